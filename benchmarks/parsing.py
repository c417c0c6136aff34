"""Lists and training on Danish, beside UDPipe, the first release and one decode a sample."""

import re
import statistics
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from operator import truediv
from pathlib import Path
from typing import Any

import numba
import numpy as np

from benchmarks import udpipe
from benchmarks.engines import Work, engines, in_turns, peer
from benchmarks.timing import Figure, danish, fastest
from tremula import KList, Model, Sentence
from tremula.base.parallel import ordered_map
from tremula.lists.noise import normals
from tremula.models.training import train_parser
from tremula.parsers.shift_reduce.noisy_weights import Samples, fetch, new_noisy_weights
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.parsers.shift_reduce.weights import MAX_WEIGHT, table_of

K = 100

_PEER, _PAPERS, _MIXED = "UDPipe, one tree", "Shift-reduce, sigma 0.5", "Mixed"
_LISTS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "Shift-reduce, one tree": ("shift-reduce", "parse", {}),
    _PAPERS: ("shift-reduce", "sample", {"k": K, "sigma": 0.5}),
    "Shift-reduce, sigma 1": ("shift-reduce", "sample", {"k": K, "sigma": 1.0}),
    "Shift-reduce, K-best": ("shift-reduce", "kbest", {"k": K}),
    "Graph, Gumbel noise": ("graph", "sample", {"k": K, "noise": "gumbel"}),
    "Graph, exact K-best": ("graph", "kbest", {"k": K}),
    "Graph, exact Gibbs samples": ("graph", "gibbs", {"k": K}),
    _MIXED: ("mixed", "sample", {"k": K}),
}


def measure(treebanks: Path) -> Iterator[Figure]:
    data, test = danish(treebanks)
    with engines(data) as (now, then), ThreadPoolExecutor(1) as other_core:
        work: dict[str, Work] = {}
        for name, (parser, method, options) in _LISTS.items():
            work[name] = now.work(name, parser, method, **options)
            if name in (_PAPERS, _MIXED):
                work[f"{name}, in the first release"] = then.work(name, parser, method, **options)
        compiled = other_core.map(lambda run: run(test[:1], 0), work.values())
        start = time.thread_time()
        stored = udpipe.train(udpipe.converted(data))
        theirs = time.thread_time() - start
        deque(compiled, 0)
        work = {_PEER: peer(stored), **work}
        times = in_turns({name: (run, test) for name, run in work.items()}, rounds=2)

    model = train_parser(data, parser="shift-reduce")
    times["The same trees as at sigma 0.5, by one decode a sample"] = _twin(model, test)
    for name, seconds in times.items():
        yield name, 1000 * seconds / len(test), f"ms: {seconds / times[_PEER]:.2f} of UDPipe's time"
    yield "Two threads against one", _two_threads(model, test), "times faster"

    yield "Training on 300 sentences, UDPipe", theirs, "s"
    parsers = ("shift-reduce", "graph", "mixed")
    trainings = {name: partial(train_parser, data, parser=name) for name in parsers}
    for name, seconds in fastest(trainings, rounds=1, clock=time.process_time).items():
        yield f"Training, {name}", seconds, f"s: {theirs / seconds:.0f} times faster"
    yield "Vectors in the loop that draws noise", noise_vector_bits(), "bits"


def _two_threads(model: Model, sentences: Sequence[Sentence]) -> float:
    def run(threads: int) -> None:
        sample = partial(model.sample, k=K, sigma=0.5, seed=next(seeds))
        deque(ordered_map(lambda sentence: sample(sentence).mom(), sentences, threads), 0)

    seeds, pair = count(1), {threads: partial(run, threads) for threads in (1, 2)}
    return statistics.median(truediv(*fastest(pair, rounds=1).values()) for _ in range(5))


def _twin(model: Model, sentences: Sequence[Sentence]) -> float:
    seconds, lists = one_decode_a_sample(model, sentences, sigma=0.5)
    for sentence, trees in zip(sentences, lists, strict=True):
        if not np.array_equal(model.sample(sentence, K, sigma=0.5).heads, trees):
            raise AssertionError(f"The sampler and its twin differ on {sentence.id}")
    return seconds


def noise_vector_bits() -> int:
    """The one loop that is left to LLVM's vectoriser, known by its square root."""
    cached: Any = fetch
    samples = Samples(True, np.ones(1, np.float32), 0, 0, K, 0)
    fresh = numba.njit(error_model="numpy", _nrt=False)(cached.py_func)  # A cached one has no IR.
    fresh(table_of(np.empty(0), np.empty((0, 3))), samples, new_noisy_weights(), 0)
    widths = re.findall(r"llvm\.sqrt\.v(\d+)f32", fresh.inspect_llvm(fresh.signatures[0]))
    return 32 * max(map(int, widths), default=1)


def one_decode_a_sample(
    model: Model, sentences: Sequence[Sentence], sigma: float
) -> tuple[float, list[np.ndarray]]:
    """The seconds that K compiled parsers take, and their lists. Making their weights is free."""
    parser = model.parser
    assert isinstance(parser, ShiftReduce)
    ids = 3 * parser.keys.astype(np.int64)[:, None] + np.arange(3)
    lists = [np.empty((K, len(sentence)), np.int32) for sentence in sentences]
    seconds = 0.0
    for k in range(K):
        change = np.rint(np.float32(sigma) * parser.weights * normals(ids, 0, k))
        weights = (parser.weights + change).clip(-MAX_WEIGHT, MAX_WEIGHT)
        noisy = ShiftReduce(parser.templates, parser.keys, weights, backward=False)
        start = time.process_time()
        for sentence, trees in zip(sentences, lists, strict=True):
            trees[k] = noisy.parse(sentence)
        seconds += time.process_time() - start
    start = time.process_time()
    for trees in lists:
        KList.parsed(trees).mom()
    return seconds + time.process_time() - start, lists
