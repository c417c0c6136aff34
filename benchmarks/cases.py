"""Files with known errors, and the evidence that Review gathers on them, kept on disk."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.planting import KINDS, planted
from tremula.base import archive
from tremula.models import lookup
from tremula.parsers.labeller.relations import universal
from tremula.review.evidence import OUTSIDE, SEATS, Evidence
from tremula.review.habits import punctuation_of
from tremula.review.judge import review
from tremula.review.report import Review
from tremula.review.weights import SLIP_RATE
from tremula.text import treebank
from tremula.text.treebank import Sentence

PLANTED = ("German-GSD", "Indonesian-GSD", "Russian-GSD", "Swedish-Talbanken")
"""The treebanks whose planted errors the weights learn from. Others are kept to measure with."""

_SENTENCES = 300
_KIND, _VERSION = "review evidence", 1

Pair = tuple[Sequence[Sentence], Sequence[Sentence]]


class Case(NamedTuple):
    name: str
    is_real: bool
    changed: np.ndarray  # (cells, words). Only the first of a word's changed cells is marked.
    punctuation: np.ndarray
    evidence: Evidence  # Of all three judges.
    provisional: Evidence

    def before(self, seats: Sequence[str]) -> Evidence:
        """The evidence that a panel of just these judges would have had."""
        return self.evidence._replace(contests={s: self.evidence.contests[s] for s in seats})


def real_case(before: Path, cache: Path) -> Case:
    after = before.with_name(before.name.replace(".before.", ".after."))
    name = before.name.partition(".")[0]
    return _case(name, True, lambda: (treebank.read(before), treebank.read(after)), cache)


def planted_case(name: str, treebanks: Path, cache: Path) -> Case:
    def pair() -> Pair:
        [file] = (treebanks / f"UD_{name}").glob("*-test.conllu*")
        damaged = sound = treebank.read(file)[:_SENTENCES]
        for seed, kind in enumerate(KINDS):
            damaged = planted(damaged, kind, SLIP_RATE / len(KINDS), seed)
        return damaged, sound

    return _case(f"{name} planted", False, pair, cache)


def changed_cells(before: Sentence, after: Sentence) -> np.ndarray:
    head = before.gold() != after.gold()
    relations = (list(map(universal, sentence.deprels)) for sentence in (before, after))
    relation = np.not_equal(*map(np.array, relations)) & ~head
    return np.array([head, relation, (np.array(before.tags) != after.tags) & ~head & ~relation])


def _case(name: str, is_real: bool, pair: Callable[[], Pair], cache: Path) -> Case:
    path = cache / f"{name}.npz"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        archive.save(path, _KIND, _VERSION, *_gathered(*pair()))
    with archive.opened(path, _KIND, _VERSION) as (meta, arrays):
        facts = dict(zip(meta["facts"], arrays["facts"], strict=True))
        final = Evidence({seat: arrays[seat] for seat in SEATS}, facts)
        first = Evidence({OUTSIDE: arrays["provisional"]}, facts)
        return Case(name, is_real, arrays["changed"], arrays["punctuation"], final, first)


def _gathered(
    before: Sequence[Sentence], after: Sequence[Sentence]
) -> tuple[dict[str, list[str]], dict[str, np.ndarray]]:
    """As `tremula review FILE --with multilingual` does, with no language named."""
    early: list[Review] = []
    found = review(before, second=lookup.model(lookup.MULTILINGUAL), early=early.append, threads=1)
    numbers = range(1, len(before) + 1)
    final, first = ([each.verdict(n).evidence for n in numbers] for each in (found, *early))
    parts = {seat: [each.contests[seat] for each in final] for seat in SEATS} | {
        "provisional": [each.contests[OUTSIDE] for each in first],
        "facts": [np.array(list(each.facts.values())) for each in final],
        "changed": list(map(changed_cells, before, after)),
        "punctuation": list(map(punctuation_of, before)),
    }
    arrays = {name: np.concatenate(each, axis=-1) for name, each in parts.items()}
    return {"facts": list(final[0].facts)}, arrays
