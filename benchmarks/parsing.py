"""Lists and training on Danish, beside UDPipe and beside one decode a sample."""

import re
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import truediv
from pathlib import Path
from typing import Any

import numba
import numpy as np

from benchmarks import udpipe
from benchmarks.timing import Figure, danish, fastest
from tremula import KList, Model, Sentence
from tremula.base.parallel import ordered_map
from tremula.lists.noise import normals
from tremula.models.training import train_parser
from tremula.parsers.shift_reduce.lanes import LANES
from tremula.parsers.shift_reduce.noisy_weights import Samples, add_up
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.parsers.shift_reduce.sampler import new_cache
from tremula.parsers.shift_reduce.weights import MAX_WEIGHT, table_of

K = 100


def measure(treebanks: Path) -> Iterator[Figure]:
    data, test = danish(treebanks)
    models = {name: train_parser(data, parser=name) for name in ("shift-reduce", "graph", "mixed")}
    model = models["shift-reduce"]

    start = time.perf_counter()
    stored = udpipe.train(udpipe.converted(data))
    theirs = time.perf_counter() - start
    yield "Training on 300 sentences, UDPipe", theirs, "s"
    ours = fastest({name: partial(train_parser, data, parser=name) for name in models}, rounds=2)
    for name, seconds in ours.items():
        yield f"Training, {name}", seconds, f"s: {theirs / seconds:.0f} times faster"

    def each(function: Callable[[Sentence], object], threads: int = 1) -> Callable[[], object]:
        # A new seed every round: no round inherits the noise that an earlier one drew.
        def run() -> None:
            seeds[0] += 1
            deque(ordered_map(function, test, threads), 0)

        return run

    def mom(model: Model, sigma: float | None = None, noise: str = "multiplicative") -> Callable:
        return lambda s: model.sample(s, K, noise=noise, sigma=sigma, seed=seeds[0]).mom()

    seeds, peer, copies = [0], udpipe.load(stored), list(udpipe.converted(test))
    work = {
        "UDPipe, one tree": lambda: [peer.parse(sentence, "") for sentence in copies],
        "One tree": each(model.parse),
        "K = 100 and MOM, sigma 0.5": each(mom(model, 0.5)),
        "K = 100 and MOM, sigma 1": each(mom(model, 1.0)),
        "K-best at K = 100, and MOM": each(lambda s: model.kbest(s, K).mom()),
        "Graph parser, K = 100 and MOM, Gumbel noise": each(mom(models["graph"], noise="gumbel")),
        "Graph parser, exact K-best": each(lambda s: models["graph"].kbest(s, K)),
        "Graph parser, 100 Gibbs samples": each(lambda s: models["graph"].gibbs(s, K)),
        "Mixed parser, K = 100 and MOM": each(mom(models["mixed"])),
    }
    times = fastest(work, rounds=3)
    peers, _, sampled, strong, kbest, *_ = times.values()
    for name, seconds in times.items():
        yield name, 1000 * seconds / len(test), f"ms: {seconds / peers:.2f} of UDPipe's time"
    naive, lists = one_decode_a_sample(model, test, sigma=0.5)
    for sentence, trees in zip(test, lists, strict=True):
        if not np.array_equal(model.sample(sentence, K, sigma=0.5).heads, trees):
            raise AssertionError(f"The sampler and its twin differ on {sentence.id}")
    yield "One decode a sample, sigma 0.5", 1000 * naive / len(test), "ms"
    yield "The sampler against that twin", naive / sampled, "times faster"
    pair = {threads: each(mom(model, 0.5), threads) for threads in (1, 2)}
    ratios = [truediv(*fastest(pair, rounds=1).values()) for _ in range(9)]
    yield "Two threads against one", statistics.median(ratios), "times faster"
    yield "K-best against sigma 1", kbest / strong, "of its time"
    yield "Vectors in the loop that draws noise", noise_vector_bits(), "bits"


def noise_vector_bits() -> int:
    """The one loop that is left to LLVM's vectoriser, known by its square root."""
    cached: Any = add_up
    work = new_cache(LANES)
    samples = Samples(True, np.ones(1, np.float32), 0, 0, K, 0)
    table, keys = table_of(np.empty(0), np.empty((0, 3))), np.ones(1, np.int32)
    fresh = numba.njit(error_model="numpy", _nrt=False)(cached.py_func)  # A cached one has no IR.
    fresh(table, keys, samples, work.weights, work.sums, 0, 0)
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
        start = time.perf_counter()
        for sentence, trees in zip(sentences, lists, strict=True):
            trees[k] = noisy.parse(sentence)
        seconds += time.perf_counter() - start
    start = time.perf_counter()
    for trees in lists:
        KList.parsed(trees).mom()
    return seconds + time.perf_counter() - start, lists
