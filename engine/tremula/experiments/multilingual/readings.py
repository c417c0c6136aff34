"""A benchmark of whether a list's doubt is the sentence's: data/readings.tsv.

In an ambiguous sentence, the word marked [*] may hang on that marked [1] or on that marked [2].
A sentence with no marks is plain. The sentences and their readings are model-labelled.
"""

import csv
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tremula.base.folders import DATA
from tremula.lists.klist import KList
from tremula.text.treebank import Sentence

TUNE, TEST = "tune", "test"
READING_SHARE, PLAIN_SHARE = 0.1, 0.7


class Example(NamedTuple):
    language: str
    sentence: Sentence
    word: int  # The one that has two heads, numbered from 1, or 0 in a plain sentence.
    heads: tuple[int, ...]

    @property
    def kind(self) -> str:
        return "ambiguous" if self.word else "plain"

    def share(self, trees: KList) -> float:
        """That of the rarer reading or, in a plain sentence, that of the commonest tree."""
        if self.word:
            return float(trees.marginals[self.heads, self.word].min())
        return float(trees.distinct()[1][0] / len(trees))

    def shown(self, trees: KList) -> bool:
        return self.share(trees) >= (READING_SHARE if self.word else PLAIN_SHARE)


def examples(half: str) -> list[Example]:
    with (DATA / "readings.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["half"] == half]
    found = []
    for row in rows:
        forms, _, marks = zip(*(word.partition("[") for word in row["words"].split()), strict=True)
        word, *heads = [marks.index(f"{mark}]") + 1 for mark in "*12"] if any(marks) else [0]
        found.append(Example(row["language"], Sentence.from_words(forms), word, tuple(heads)))
    return found


def percentages(lists: Iterable[tuple[Example, KList]]) -> dict[str, float]:
    """For each kind of sentence, how many are shown as they should be."""
    shown: dict[str, list[bool]] = {}
    for example, trees in lists:
        shown.setdefault(example.kind, []).append(example.shown(trees))
    return {kind: 100 * float(np.mean(flags)) for kind, flags in shown.items()}
