"""Timing rivals in turn, so that a change in the machine's speed falls on all of them."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from tremula.experiments import protocols
from tremula.models import corpora
from tremula.text.treebank import Sentence

Name = TypeVar("Name")
Figure = tuple[str, float, str]


def fastest(
    work: Mapping[Name, Callable[[], object]],
    rounds: int = 3,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[Name, float]:
    """The least time of each piece of work, in seconds."""
    best = dict.fromkeys(work, float("inf"))
    for _ in range(rounds):
        for name, function in work.items():
            start = clock()
            function()
            best[name] = min(best[name], clock() - start)
    return best


def danish(treebanks: Path) -> tuple[list[Sentence], list[Sentence]]:
    """The 300 training sentences of the light experiment, and the test set."""
    [corpus] = [corpus for corpus in corpora.in_folder(treebanks) if corpus.id == "Danish-DDT"]
    return protocols.light_sample(corpus.read("train")), corpus.read("test")
