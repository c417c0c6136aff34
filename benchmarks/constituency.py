"""The left-corner parser on CRAFT: training, the beam search, and lists against one tree."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.timing import Figure, fastest
from tremula import const
from tremula.base.parallel import ordered_map
from tremula.experiments.constituency import SAMPLE, sample


def measure(data: Path) -> Iterator[Figure]:
    craft = data / "const" / "craft"
    trees, test = (
        const.read(craft / "train.mrg.gz"),
        sample(const.read(craft / "test.mrg.gz"), SAMPLE),
    )
    const.train(trees[:20], const.Recipe(epochs=1)).sample(test[0], 2).mom()  # Compiles.

    start = time.process_time()
    model = const.train(trees, const.Recipe(epochs=1))
    yield "Training on CRAFT, Freq ≥ 20, set-up and one epoch", time.process_time() - start, "CPU s"

    def each(function: Callable[[const.Tree], object], every: int, threads: int = 1) -> Callable:
        return lambda: deque(ordered_map(function, test[::every], threads), 0)

    seconds = fastest({threads: each(model.parse, 1, threads) for threads in (1, 2)}, rounds=1)
    yield "Beam 100, one thread", len(test) / seconds[1], "sentences a second"
    yield "Beam 100, two threads", len(test) / seconds[2], "sentences a second"

    lists = {
        "One tree": each(model.parse, 10),
        "K = 100 samples and MOM": each(lambda tree: model.sample(tree).mom(), 10),
        "100-best and MOM": each(lambda tree: model.kbest(tree).mom(), 10),
    }
    times = fastest(lists, rounds=1)
    one = times.pop("One tree")
    for name, taken in times.items():
        yield name, taken / one, "times one tree at beam 100"
