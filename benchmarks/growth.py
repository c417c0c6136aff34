"""How time and memory grow at ten times the sentence length, K and corpus size."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import psutil

from benchmarks import udpipe
from benchmarks.engines import engines, in_turns, peer
from benchmarks.timing import Figure, danish
from tremula import Sentence
from tremula.models.training import train_parser
from tremula.text import treebank

WORDS = 10_000
_LONG = 200
_LENGTHS = (20, _LONG), (100, 1000)
_COPIES = 2  # Of the test set, in the smaller corpus. It must take longer than start-up.


def measure(treebanks: Path) -> Iterator[Figure]:
    data, test = danish(treebanks)
    yield from _of_lists(data, test)
    yield from _of_corpora(data, test)


def _of_lists(data: Sequence[Sentence], test: Sequence[Sentence]) -> Iterator[Figure]:
    theirs = peer(udpipe.train(udpipe.converted(data), "iterations=1"))  # As fast as after ten.
    cut = {n: _cut(test, n) for pair in _LENGTHS for n in pair}
    with engines(data) as (now, then):
        work = {("UDPipe's one tree", n): (theirs, cut[n]) for n in _LENGTHS[0]}
        for who, engine, lengths in ("A list", now, cut), ("The release's", then, _LENGTHS[0]):
            for n in lengths:
                sample = engine.work(f"{n} words", "shift-reduce", "sample", k=100, sigma=0.5)
                work[who, n] = sample, cut[n]
        for k in (100, 1000):
            work["K", k] = now.work(f"K {k}", "shift-reduce", "sample", k=k, sigma=0.5), test[:100]
        work["One tree", _LONG] = now.work("One tree", "shift-reduce", "parse"), cut[_LONG]
        times = in_turns(work, rounds=3)
    for who, n in work:
        if who != "K" and (who, 10 * n) in work:
            short, long = (1000 * times[who, each] / len(cut[each]) for each in (n, 10 * n))
            unit = f"times the time: {long:,.1f} ms and {short:.2f}"
            yield f"{who}, {10 * n:,} words against {n}", long / short, unit
    share = times["A list", _LONG] / (100 * times["One tree", _LONG])
    yield f"A list at {_LONG} words against 100 plain decodes", share, "of their time"
    yield "K = 1,000 against 100", times["K", 1000] / times["K", 100], "times the time"


def _of_corpora(data: Sequence[Sentence], test: Sequence[Sentence]) -> Iterator[Figure]:
    corpus = _COPIES * list(test)
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder, "model.npz")
        train_parser(data, parser="shift-reduce").save(stored)
        texts = [Path(folder, f"{name}.conllu") for name in ("one", "small", "large")]
        for text, sentences in zip(texts, (test[:1], corpus, 10 * corpus), strict=True):
            text.write_text("".join(map(treebank.write, sentences)), encoding="utf-8")
        options = ("-m", str(stored), "--threads", "1", "-o", os.devnull)
        # The short runs are repeated on both sides of the long one, and take about as long in all.
        order = 4 * texts[:2] + texts[2:] + 4 * texts[:2]
        runs = [(text, *_command("parse", str(text), *options)) for text in order]
    start_up, small, large = (median(run[1] for run in runs if run[0] == text) for text in texts)
    _, small_peak, large_peak = (max(run[2] for run in runs if run[0] == text) for text in texts)
    yield "`tremula parse`, one sentence", start_up, "CPU s"
    growth, sizes = (large - start_up) / (small - start_up), (len(corpus), 10 * len(corpus))
    yield f"{sizes[1]:,} sentences against {sizes[0]:,}, less that", growth, "times the time"
    yield f"Its peak memory, {sizes[0]:,} sentences", small_peak, "MB"
    yield f"Its peak memory, {sizes[1]:,} sentences", large_peak, "MB"
    yield "`tremula --help`", _command("--help")[0], "CPU s"


def _cut(sentences: Sequence[Sentence], n: int) -> Sequence[Sentence]:
    """The first `WORDS` words of the text, cut every n words."""
    forms = [form for sentence in sentences for form in sentence.forms]
    tags = [tag for sentence in sentences for tag in sentence.tags]
    return [treebank.from_words(forms[i : i + n], tags[i : i + n]) for i in range(0, WORDS, n)]


def _command(*args: str) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a run of the command."""
    before, peak = os.times(), 0
    process = psutil.Popen([sys.executable, "-m", "tremula", *args], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"tremula {args[0]} failed")
    after = os.times()
    spent = after.children_user + after.children_system
    return spent - before.children_user - before.children_system, peak / 1e6
