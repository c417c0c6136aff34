"""How the time and memory of splitting grow from one line of 1 MB to one of 10 MB."""

import io
import time
import tracemalloc
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import tremula
from benchmarks.timing import Figure
from tremula.base import notes
from tremula.text import raw
from tremula.text.splitter import Splitter

_MEGABYTE = 1_000_000
_LINES = {
    "English": ("english", "Dr. Lee can't see the well-known ducks (why?) at www.example.org. "),
    "English with no punctuation": ("english", "the children saw her duck near the old bridge "),
    "Chinese with no punctuation": ("chinese", "学生在图书馆看书老师在教室里写字"),
    "One letter with no space": ("english", "a"),
}


def measure(treebanks: Path) -> Iterator[Figure]:
    for name, (language, unit) in _LINES.items():
        splitter = tremula.load(language).text_splitter()
        small, large = (unit.encode() * (n * _MEGABYTE // len(unit.encode())) for n in (1, 10))
        _seconds(unit.encode(), splitter)  # Compiles.
        seconds = _seconds(large, splitter)
        yield f"{name}: 10 MB", seconds, "s"
        yield "Against 1 MB", seconds / _seconds(small, splitter), "times the time"
        yield "Peak memory at 1 MB", _peak(small, splitter), "MB"
        yield "Peak memory at 10 MB", _peak(large, splitter), "MB"


def _seconds(line: bytes, splitter: Splitter) -> float:
    start = time.process_time()
    with notes.collected():
        deque(raw.stream(io.BytesIO(line), splitter), maxlen=0)
    return time.process_time() - start


def _peak(line: bytes, splitter: Splitter) -> float:
    tracemalloc.start()
    _seconds(line, splitter)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / _MEGABYTE
