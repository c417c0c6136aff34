"""How time and memory grow at ten times the sentence length, K and corpus size."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from itertools import count
from pathlib import Path

import psutil

from benchmarks.timing import Figure, danish, fastest
from tremula import Sentence
from tremula.models.training import train_parser
from tremula.text import treebank

WORDS = 4000


def measure(treebanks: Path) -> Iterator[Figure]:
    data, test = danish(treebanks)
    model = train_parser(data, parser="shift-reduce")

    def sample(sentences: Sequence[Sentence], k: int) -> None:
        seed = next(seeds)  # No round inherits the noise that an earlier one drew.
        for sentence in sentences:  # A copy, since a model remembers its last few sentences.
            model.sample(copy(sentence), k, sigma=0.5, seed=seed)

    seeds = count(1)
    sample([test[0], _cut(test, 200)[0]], 100)  # Compiles both widths of vector.
    times = fastest({n: partial(sample, _cut(test, n), 100) for n in (20, 100, 200, 1000)})
    yield "Sampling 200 words against 20", 10 * times[200] / times[20], "times the time"
    yield "Sampling 1,000 words against 100", 10 * times[1000] / times[100], "times the time"
    long = _cut(test, 200)
    twin = 100 * fastest({"": lambda: [model.parse(copy(s)) for s in long]})[""]
    yield "The same 200 words against 100 plain decodes", times[200] / twin, "of their time"
    times = fastest({k: partial(sample, test[:100], k) for k in (100, 1000)})
    yield "Sampling K = 1,000 against 100", times[1000] / times[100], "times the time"

    with tempfile.TemporaryDirectory() as folder:
        stored, text = Path(folder, "model.npz"), Path(folder, "text.conllu")
        model.save(stored)
        runs = []
        for sentences in (test[:1], test, 10 * test):
            text.write_text("".join(map(treebank.write, sentences)), encoding="utf-8")
            command = ("parse", str(text), "-m", str(stored), "-o", os.devnull)
            runs.append(min(_command(*command) for _ in range(2)))
    (start_up, _), (small, small_peak), (large, large_peak) = runs
    yield "`tremula parse`, one sentence", start_up, "s"
    growth = (large - start_up) / (small - start_up)
    yield f"{10 * len(test):,} sentences against {len(test)}, less that", growth, "times the time"
    yield f"Its peak memory, {len(test)} sentences", small_peak, "MB"
    yield f"Its peak memory, {10 * len(test):,} sentences", large_peak, "MB"
    yield "`tremula --help`", _command("--help")[0], "s"


def _cut(sentences: Sequence[Sentence], n: int) -> list[Sentence]:
    """The first `WORDS` words of the text, cut every n words."""
    forms = [form for sentence in sentences for form in sentence.forms]
    tags = [tag for sentence in sentences for tag in sentence.tags]
    return [treebank.from_words(forms[i : i + n], tags[i : i + n]) for i in range(0, WORDS, n)]


def _command(*args: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a run of the command."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "tremula", *args], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"tremula {args[0]} failed")
    return time.perf_counter() - start, peak / 1e6
