"""Choosing what to say of one doubtful word, and what to offer in place of its annotation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tremula.review import reasons
from tremula.review.evidence import Facts
from tremula.review.habits import Habits
from tremula.review.opinion import CELLS, RELATION, TAG, Opinion, ranked
from tremula.text.heads import tree_fault
from tremula.text.treebank import Sentence

INCONSISTENCY = "inconsistency"

_TELLING = 2 / 3  # With so much against it elsewhere in the file, the judges do not overrule that.


class Finding(NamedTuple):
    """The main doubt about a word. `head`, `deprel` and `tag` are its likelier annotation."""

    kind: str  # The cell, or INCONSISTENCY if the same words are annotated otherwise elsewhere.
    cell: str  # HEAD, RELATION or TAG: the one that is in question.
    head: int
    deprel: str
    tag: str
    reason: str


class _Offer(NamedTuple):
    kind: str
    cell: str
    value: int | str
    reason: str
    is_likelier: bool


@dataclass(frozen=True)
class Inquiry:
    """All that is known of one word."""

    sentence: Sentence
    word: int
    opinion: Opinion
    facts: Facts
    habits: Habits
    relations_under: Callable[[int], Sequence[tuple[str, float]]]

    def finding(self, doubts: np.ndarray) -> Finding:
        """The most doubtful cell whose alternative is the likelier, or else that has one at all."""
        head, deprel, tag = self.present
        cells = [CELLS[place] for place in np.argsort(-doubts, kind="stable")]
        if self._belongs_elsewhere():  # A relation's chances hold only under the present head.
            cells.remove(RELATION)
        if not (offers := [offer for cell in cells if (offer := self._offer(cell))]):
            if self.facts.breaches[self.word - 1]:
                reason = reasons.breach(self.sentence, self.word)
                return Finding(RELATION, RELATION, head, deprel, tag, reason)
            return Finding(cells[0], cells[0], head, deprel, tag, reasons.NO_ALTERNATIVE)
        kind, cell, value, reason, _ = max(offers, key=lambda offer: offer.is_likelier)
        if isinstance(value, int):
            head, deprel = value, self._relation_under(value)
        else:
            deprel, tag = (value, tag) if cell == RELATION else (deprel, value)
        if not self._stands(head, deprel, tag):
            reason += f" {reasons.KNOCK_ON if cell != TAG else reasons.RELATION_TOO}"
        return Finding(kind, cell, head, deprel, tag, reason)

    @property
    def present(self) -> tuple[int, str, str]:
        sentence, i = self.sentence, self.word - 1
        return int(sentence.gold()[i]), sentence.deprels[i], sentence.tags[i]

    def _belongs_elsewhere(self) -> bool:
        """Whether one other head is more likely than not."""
        chances = self.opinion.head[self.word - 1]
        return bool(chances.max() > 0.5 and chances.argmax() != self.present[0])

    def _offer(self, cell: str) -> _Offer | None:
        """The file's other way with the same words, unless the judges have a better idea."""
        judged, variant = self._judged(cell), self.facts.variants[cell][self.word - 1]
        other = variant.value
        if cell == RELATION and other:  # As the file spells it.
            relations = self.habits.inventory.relations
            other = relations.names[relations.numbers([str(other)])[0]]
        elif other is None and judged:
            other = judged.value
        overruled = judged and judged.is_likelier and judged.value != other
        if (
            other is None
            or variant.other <= variant.same
            or (overruled and variant.against < _TELLING)
        ):
            return judged
        reason = reasons.repeated(self.sentence, self.word, cell, variant)
        return _Offer(INCONSISTENCY, cell, other, reason, True)

    def _judged(self, cell: str) -> _Offer | None:
        sentence, word, place = self.sentence, self.word, CELLS.index(cell)
        inventory, chances = self.habits.inventory, self.opinion[place]
        own = inventory.values(sentence)[place][word - 1]
        if chances is None or own < 0:
            return None
        names = {RELATION: inventory.relations.names, TAG: inventory.tags.names}.get(cell)
        rivals: list[tuple[int | str, float]] = [
            (names[number] if names else number, chance)
            for number, chance in ranked(chances[word - 1])
            if number != own
        ]
        if cell == RELATION:
            head, _, tag = self.present
            rivals = [each for each in rivals if self._stands(head, str(each[0]), tag)] or rivals
        if not rivals:
            return None
        (value, chance), own_chance = rivals[0], chances[word - 1, own]
        reason = reasons.likelier(sentence, word, cell, value, chance, own_chance)
        if cell == RELATION and self.facts.breaches[word - 1]:
            if chance <= own_chance:
                reason = reasons.instead(value)
            return _Offer(cell, cell, value, f"{reasons.breach(sentence, word)} {reason}", True)
        return _Offer(cell, cell, value, reason, chance > own_chance)

    def _relation_under(self, head: int) -> str:
        """The word's own relation stays, with its subtype, unless another fits the head better."""
        old_head, deprel, tag = self.present
        names = [name for name, _ in self.relations_under(head)]
        if deprel == "_" or not names:
            return deprel if old_head or deprel == "_" else "dep"
        best = next((name for name in names if self._stands(head, name, tag)), names[0])
        new, old = self.habits.inventory.relations.numbers([best, deprel])
        return deprel if head and old_head and new == old else best

    def _stands(self, head: int, deprel: str, tag: str) -> bool:
        """Whether this change alone leaves a tree, and breaks no more of UD's rules than now."""
        sentence, i = self.sentence, self.word - 1
        heads, deprels, tags = sentence.gold().copy(), [*sentence.deprels], [*sentence.tags]
        heads[i], deprels[i], tags[i] = head, deprel, tag
        if tree_fault(list(map(str, heads))):
            return False
        changed = replace(sentence, heads=heads, deprels=tuple(deprels), tags=tuple(tags))
        breaches = self.habits.breaches(changed)
        return not breaches[i] and breaches.sum() <= self.facts.breaches.sum()
