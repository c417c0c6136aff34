"""What a model thinks of a sentence: how likely each word's heads, relations and tags are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tremula.models.model import Model
from tremula.parsers.labeller.relations import RELATIONS, universal, without_subtype
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

HEAD, RELATION, TAG = CELLS = ("head", "relation", "tag")

_FLOOR = 1e-4  # No judge alone can make a value less likely than this.
_SHOWN = 0.01
_KNOWN = 0.9  # A model that knows the labels of fewer of a file's words has no say on labels.


class Opinion(NamedTuple):
    """Each array has a row for each word. Relations are those under the sentence's own heads."""

    head: np.ndarray  # Column 0 is the root.
    relation: np.ndarray | None  # The columns are those of the file's `Labels`.
    tag: np.ndarray | None


class Labels:
    """The relations or the tags of a file and of its judges, numbered alike for them all."""

    def __init__(self, used: Iterable[str], others: Iterable[str], subtypes: bool = False) -> None:
        """Labels that differ only in `subtypes`, or between versions of UD, share a number."""
        self._key = universal if subtypes else str
        spellings = Counter(map(without_subtype, used) if subtypes else used)
        del spellings["_"]
        names: dict[str, str] = {}
        for name in [*(name for name, _ in spellings.most_common()), *others]:
            names.setdefault(self._key(name), name)
        self.names = tuple(names.values())  # As the file spells them.
        self._numbers = {key: number for number, key in enumerate(names)}
        self._counts = np.bincount(self.numbers(spellings), [*spellings.values()], len(names))

    def numbers(self, labels: Iterable[str]) -> np.ndarray:
        """-1 stands for a label that is missing or unknown."""
        return np.array([self._numbers.get(self._key(label), -1) for label in labels], int)

    def known_to(self, labels: Iterable[str]) -> bool:
        """Whether nearly all the file's words have one of these labels."""
        known = np.isin(np.arange(len(self.names)), self.numbers(labels))
        return bool(self._counts[known].sum() >= _KNOWN * self._counts.sum())

    def projection(self, labels: Sequence[str]) -> np.ndarray | None:
        """The matrix that takes a model's columns to these, or None if it has no say."""
        if len(labels) < 2 or not self.known_to(labels):
            return None
        return (self.numbers(labels)[:, None] == np.arange(len(self.names))).astype(float)


class Inventory(NamedTuple):
    relations: Labels
    tags: Labels

    @classmethod
    def of(cls, sentences: Sequence[Sentence], models: Sequence[Model] = ()) -> "Inventory":
        """The models' own labels count only where the file has none to go by."""
        arcs = (zip(s.deprels, s.heads, strict=True) for s in sentences if s.heads is not None)
        used = [deprel for pairs in arcs for deprel, head in pairs if head]
        offered = [name for model in models for name in sorted(model.labeller.scheme.names)]
        is_ud = Labels(used, (), subtypes=True).known_to(RELATIONS)
        relations = Labels(used, [*offered, *RELATIONS] if is_ud else (), subtypes=True)
        tags = [tag for sentence in sentences for tag in sentence.tags]
        return cls(relations, Labels(tags, UNIVERSAL_TAGS))

    def values(self, sentence: Sentence) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each cell, each word's column in an `Opinion`. The root's relation has none."""
        heads = sentence.gold()
        relations = np.where(heads > 0, self.relations.numbers(sentence.deprels), -1)
        return heads, relations, self.tags.numbers(sentence.tags)

    @property
    def is_ud(self) -> bool:
        return self.relations.known_to(RELATIONS) and self.tags.known_to(UNIVERSAL_TAGS)


def pooled(opinions: Sequence[Opinion], weights: Sequence[float]) -> Opinion:
    """For each cell, a weighted geometric mean: a value is likely only if no judge rules it out."""
    heads, relations, tags = (mean(each, weights) for each in zip(*opinions, strict=True))
    assert heads is not None
    return Opinion(heads, relations, tags)


def mean(chances: Sequence[np.ndarray | None], weights: Sequence[float]) -> np.ndarray | None:
    given = [(p, weight) for p, weight in zip(chances, weights, strict=True) if p is not None]
    if len(given) < 2:
        return given[0][0] if given else None
    stack, shares = map(np.array, zip(*given, strict=True))
    odds = np.exp(np.average(np.log(stack + _FLOOR), axis=0, weights=shares)) * stack.any(axis=0)
    return odds / odds.sum(axis=1, keepdims=True).clip(min=_FLOOR)


def contest(chances: np.ndarray | None, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chance of each word's value, and of its likeliest rival. A value of -1 has no rival."""
    if chances is None:
        return np.ones(len(values)), np.zeros(len(values))
    words, others = np.arange(len(values)), chances.copy()
    others[words, values] = 0
    return np.where(values < 0, 1, chances[words, values]), others.max(axis=1) * (values >= 0)


def ranked(chances: np.ndarray) -> list[tuple[int, float]]:
    """The columns that are worth offering, likeliest first, each with its chance."""
    order = np.argsort(-chances, kind="stable")
    return [(int(number), float(chances[number])) for number in order if chances[number] >= _SHOWN]
