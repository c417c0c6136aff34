"""The verdict on one sentence: how doubtful each word is, why, and what may be right instead."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tremula.review import reasons
from tremula.review.evidence import Evidence, Facts
from tremula.review.opinion import CELLS, HEAD, RELATION, TAG, Inventory, Opinion
from tremula.review.weights import overall
from tremula.text import treebank
from tremula.text.treebank import Sentence

INCONSISTENCY = "inconsistency"
RIVALS = 3

_SHOWN = 0.01  # A less likely value is not offered.


class Finding(NamedTuple):
    """The main doubt about a word. `head`, `deprel` and `tag` are its likelier annotation."""

    kind: str  # The cell, or INCONSISTENCY if the same words are annotated otherwise elsewhere.
    cell: str  # HEAD, RELATION or TAG: the one that is in question.
    head: int
    deprel: str
    tag: str
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """Arrays have an item for each word. Methods take a word's ID."""

    sentence: Sentence  # With the tree that was judged.
    supplied: np.ndarray  # Whether the head is a parser's guess.
    doubts: np.ndarray  # For each of CELLS, a row of them. A checked word has none.
    opinion: Opinion
    facts: Facts
    evidence: Evidence
    inventory: Inventory
    _relations: Callable[[Sentence, np.ndarray], np.ndarray | None]  # In another tree.

    @property
    def parsed(self) -> bool:
        return bool(self.supplied.any())

    @cached_property
    def doubt(self) -> np.ndarray:
        return overall(self.doubts)

    @cached_property
    def checked(self) -> np.ndarray:
        return np.array(treebank.checked(self.sentence))

    @cached_property
    def punctuation(self) -> np.ndarray:
        return np.array(self.sentence.tags) == "PUNCT"

    @cached_property
    def confidence(self) -> np.ndarray:
        """The judges', in each word's head."""
        return self.opinion.head[np.arange(len(self.sentence)), self.sentence.gold()]

    def rivals_of(self, word: int) -> list[tuple[int, float]]:
        """The other heads worth showing, likeliest first, each with the judges' confidence."""
        barred = word, self.sentence.gold()[word - 1]
        return [pair for pair in _ranked(self.opinion.head[word - 1]) if pair[0] not in barred][
            :RIVALS
        ]

    def relations_of(self, word: int, head: int | None = None) -> list[tuple[str, float]]:
        """The likely relations, likeliest first, under the word's own head or under another."""
        heads, chances = self.sentence.gold().copy(), self.opinion.relation
        if head is not None and head != heads[word - 1]:
            if head and heads[head - 1] == word:  # The two change places.
                heads[head - 1] = heads[word - 1]
            heads[word - 1] = head
            chances = self._relations(self.sentence, heads)
        if not heads[word - 1]:
            return [("root", 1.0)]
        ranked = [] if chances is None else _ranked(chances[word - 1])
        return [(self.inventory.relations.names[number], p) for number, p in ranked]

    def tags_of(self, word: int) -> list[tuple[str, float]]:
        """The likely tags, likeliest first. There are none if no judge has a tagger."""
        ranked = [] if self.opinion.tag is None else _ranked(self.opinion.tag[word - 1])
        return [(self.inventory.tags.names[number], p) for number, p in ranked]

    def finding(self, word: int) -> Finding:
        """With no alternative to offer, the annotation is the word's present one."""
        sentence, i = self.sentence, word - 1
        present = Finding(
            HEAD, HEAD, int(sentence.gold()[i]), sentence.deprels[i], sentence.tags[i], ""
        )
        if self.checked[i]:
            return present._replace(reason=reasons.CHECKED)
        for place in np.argsort(-self.doubts[:, i], kind="stable"):
            if found := self._alternative(word, CELLS[place]):
                kind, value, reason = found
                present = present._replace(kind=kind, cell=CELLS[place], reason=reason)
                return self._changed(word, present, value)
        return present._replace(reason=reasons.NO_ALTERNATIVE)

    def _alternative(self, word: int, cell: str) -> tuple[str, int | str, str] | None:
        """The kind of doubt about one cell, the value to offer, and the reason."""
        i, place = word - 1, CELLS.index(cell)
        own, chances = self.inventory.values(self.sentence)[place][i], self.opinion[place]
        ranked = [] if chances is None or own < 0 else _ranked(chances[i])
        rivals = [pair for pair in ranked if pair[0] != own]
        labels = {RELATION: self.inventory.relations, TAG: self.inventory.tags}.get(cell)

        def named(number: int) -> int | str:
            return labels.names[number] if labels else number

        variant = self.facts.variants[cell][i]
        if variant.other and variant.other >= variant.same and not self.supplied[i]:
            value = variant.value
            if labels:
                value = named(labels.numbers([str(value)])[0])
            elif value is None:
                value = next((head for head, _ in rivals), None)
            if value is not None:
                return INCONSISTENCY, value, reasons.repeated(self.sentence, word, cell, variant)
        if not rivals or chances is None:
            return None
        value, chance = named(rivals[0][0]), rivals[0][1]
        reason = reasons.likelier(self.sentence, word, cell, value, chance, chances[i, own])
        breach = self.facts.breaches[i]
        return cell, value, f"{reasons.breach(self.sentence, word)} {reason}" if breach else reason

    def _changed(self, word: int, finding: Finding, value: int | str) -> Finding:
        if isinstance(value, str):
            return finding._replace(**{"tag" if finding.cell == TAG else "deprel": value})  # type: ignore[arg-type]
        if finding.deprel == "_":
            return finding._replace(head=value)
        names = [name for name, _ in self.relations_of(word, value)]
        deprel = names[0] if names else finding.deprel if finding.head else "dep"
        new, old = self.inventory.relations.numbers([deprel, finding.deprel])
        is_same = value and finding.head and new == old  # The file's subtype then stays.
        return finding._replace(head=value, deprel=finding.deprel if is_same else deprel)


def _ranked(chances: np.ndarray) -> list[tuple[int, float]]:
    order = np.argsort(-chances, kind="stable")
    return [(int(number), float(chances[number])) for number in order if chances[number] >= _SHOWN]
