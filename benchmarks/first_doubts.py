"""How soon Review has something to show, beside the first release in the same run."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import release
from benchmarks.timing import Figure

FILES = ("UD_English-EWT/en_ewt-ud-test.conllu.gz", "UD_Danish-DDT/da_ddt-ud-test.conllu.gz")

# Both versions run this. It prints the CPU seconds until each table, once the kernels are compiled.
_SCRIPT = """
import inspect, sys, time, tremula
from tremula.review.judge import review

def show(found):
    found.table()
    times.append(time.process_time() - start)

sentences = tremula.read(sys.argv[1])[:400]
early = {"early": show} if "early" in inspect.signature(review).parameters else {}
for part in (tremula.read(sys.argv[1].replace("-test", "-dev"))[:120], sentences):
    times, start = [], time.process_time()
    show(review(part, threads=1, **early))
print(times[0], times[-1])
"""


def measure(treebanks: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        engines = release.unpacked(Path(scratch)), str(release.ROOT / "engine")
        for file in FILES:
            (old, _), (first, last) = (_times(engine, treebanks / file) for engine in engines)
            name = f"400 sentences of {Path(file).parent.name.removeprefix('UD_')}"
            yield f"{name}, in the release", old, "s"
            yield f"{name}: the provisional ranking, in the release's time", first / old, "×"
            yield f"{name}: the final ranking, in the release's time", last / old, "×"


def _times(engine: str, file: Path) -> list[float]:
    command = [sys.executable, "-P", "-W", "ignore", "-c", _SCRIPT, str(file)]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": engine})
    return list(map(float, printed.split()))
