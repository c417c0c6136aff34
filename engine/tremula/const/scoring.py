"""Labelled bracket scores, as `evalb` counts them with COLLINS.prm."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.const.tree import Span, Tree, escape

PUNCTUATION = frozenset({",", ":", "``", "''", "."})
SAME_LABEL = {"PRT": "ADVP"}


class Score(NamedTuple):
    """Counts of brackets. The scores are percentages, and 100 where there is nothing to count."""

    matched: int
    gold: int
    predicted: int

    @property
    def recall(self) -> float:
        return 100 * self.matched / self.gold if self.gold else 100.0

    @property
    def precision(self) -> float:
        return 100 * self.matched / self.predicted if self.predicted else 100.0

    @property
    def f1(self) -> float:
        both = self.gold + self.predicted
        return 200 * self.matched / both if both else 100.0


def total(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(Score(0, 0, 0), *scores, strict=True)))


def scored_spans(tree: Tree, tags: Sequence[str]) -> list[Span | None]:
    """Each span as it is compared: over the words that `tags` does not call punctuation.

    A span of punctuation alone is not scored, and gives None.
    """
    before = [0, *accumulate(tag not in PUNCTUATION for tag in tags)]
    return [
        Span(SAME_LABEL.get(label, label), before[start], before[end])
        if before[start] < before[end]
        else None
        for label, start, end in tree.spans
    ]


def matches(gold: Tree, predicted: Tree) -> list[bool | None]:
    """For each predicted span, whether it is right, or None if it is not scored."""
    unclaimed = Counter(scored_spans(gold, gold.tags))
    verdicts: list[bool | None] = []
    for span in scored_spans(predicted, gold.tags):
        verdicts.append(span and unclaimed[span] > 0)
        unclaimed[span] -= 1
    return verdicts


def score(gold: Tree, predicted: Tree) -> Score:
    verdicts = matches(gold, predicted)
    wanted = sum(span is not None for span in scored_spans(gold, gold.tags))
    return Score(verdicts.count(True), wanted, len(verdicts) - verdicts.count(None))


def evaluate(gold: Sequence[Tree], predicted: Sequence[Tree]) -> Score:
    """The score of a corpus. Both must hold the same sentences in the same order."""
    if not any(tree.spans for tree in gold):
        raise InputError("The gold sentences have no trees to score against")
    if len(gold) != len(predicted):
        raise InputError(f"There are {len(gold):,} gold trees but {len(predicted):,} predicted")
    for number, (wanted, found) in enumerate(zip(gold, predicted, strict=True), 1):
        if escape(wanted.text) != escape(found.text):
            raise InputError(
                f"Sentence {number} has other words than the gold one: "
                f"“{found.text[:60]}” against “{wanted.text[:60]}”"
            )
    return total(map(score, gold, predicted))
