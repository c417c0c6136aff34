"""How the time and memory of splitting grow from one line of 1 MB to one of 10 MB."""

import io
import multiprocessing
import resource
import sys
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import tremula
from benchmarks.timing import Figure
from tremula.base import notes
from tremula.text import raw

_MEGABYTE = 1_000_000
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_LINES = {
    "English with no punctuation": ("english", "the children saw her duck near the old bridge "),
    "Chinese with no punctuation": ("chinese", "学生在图书馆看书老师在教室里写字"),
    "One letter with no space": ("english", "a"),
}


def measure(treebanks: Path) -> Iterator[Figure]:
    # Each run has a new process, and so a peak of its own.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        for name, line in _LINES.items():
            small, small_peak = pool.apply(split_line, (*line, 1))
            large, large_peak = pool.apply(split_line, (*line, 10))
            yield f"{name}, 10 MB", large, "s"
            yield "Against 1 MB", large / small, "times the time"
            yield "Peak memory at 1 MB", small_peak, "MB"
            yield "Peak memory at 10 MB", large_peak, "MB"


def split_line(language: str, unit: str, megabytes: int) -> tuple[float, float]:
    """The processor's seconds, and the peak megabytes of the process."""
    splitter = tremula.load(language).text_splitter()
    raw.read(unit, splitter)  # Loads the kernels.
    line = unit.encode() * (megabytes * _MEGABYTE // len(unit.encode()))
    start = time.process_time()
    with notes.collected():
        deque(raw.stream(io.BytesIO(line), splitter), maxlen=0)
    seconds = time.process_time() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT / _MEGABYTE
