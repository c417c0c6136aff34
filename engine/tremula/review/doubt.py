"""The verdict on one sentence: how doubtful each word is, why, and what may be right instead."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tremula.review import reasons
from tremula.review.evidence import Evidence, Facts
from tremula.review.finding import Finding, Inquiry
from tremula.review.habits import Habits, punctuation_of
from tremula.review.opinion import HEAD, Opinion, contest, ranked
from tremula.review.weights import overall, weighed
from tremula.text import treebank
from tremula.text.treebank import Sentence

RIVALS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """Arrays have an item for each word. Methods take a word's ID."""

    sentence: Sentence  # With the tree that was judged.
    guessed: np.ndarray  # (cells, words): whether a parser filled it in.
    odds: np.ndarray  # The `weights.log_odds` of the evidence.
    slips: float  # Their rate in the file.
    opinion: Opinion
    facts: Facts
    evidence: Evidence
    habits: Habits
    _relations: Callable[[Sentence, np.ndarray], np.ndarray | None]  # In another tree.

    @property
    def supplied(self) -> np.ndarray:
        """Whether the head is a parser's guess."""
        return self.guessed[0]

    @property
    def parsed(self) -> bool:
        return bool(self.supplied.any())

    @cached_property
    def doubts(self) -> np.ndarray:
        """(cells, words). A parser's guess is as doubtful as it is unlikely."""
        pairs = zip(self.opinion, self.habits.inventory.values(self.sentence), strict=True)
        unlikely = [1 - contest(*pair)[0] for pair in pairs]
        annotated = weighed(self.evidence, self.odds, self.slips)
        return np.where(self.guessed, unlikely, annotated).clip(0, 1) * ~self.checked

    @cached_property
    def doubt(self) -> np.ndarray:
        return overall(self.doubts)

    @cached_property
    def checked(self) -> np.ndarray:
        return np.array(treebank.checked(self.sentence))

    @cached_property
    def punctuation(self) -> np.ndarray:
        return punctuation_of(self.sentence)

    @cached_property
    def confidence(self) -> np.ndarray:
        """The judges', in each word's head."""
        return self.opinion.head[np.arange(len(self.sentence)), self.sentence.gold()]

    def rivals_of(self, word: int) -> list[tuple[int, float]]:
        """The other heads worth showing, likeliest first, each with the judges' confidence."""
        own = self.sentence.gold()[word - 1]
        return [pair for pair in ranked(self.opinion.head[word - 1]) if pair[0] != own][:RIVALS]

    def relations_of(self, word: int, head: int | None = None) -> list[tuple[str, float]]:
        """The likely relations, likeliest first, under the word's own head or under another."""
        heads, chances = self.sentence.gold().copy(), self.opinion.relation
        if head is not None and head != heads[word - 1]:
            if head and heads[head - 1] == word:  # The two change places.
                heads[head - 1] = heads[word - 1]
            heads[word - 1] = head
            chances = self._relations(self.sentence, heads)
        if not heads[word - 1]:
            return [(self.sentence.deprels[self.sentence.gold().argmin()], 1.0)]
        likely = [] if chances is None else ranked(chances[word - 1])
        return [(self.habits.inventory.relations.names[number], p) for number, p in likely]

    def tags_of(self, word: int) -> list[tuple[str, float]]:
        """The likely tags, likeliest first. There are none if no judge has a tagger."""
        likely = [] if self.opinion.tag is None else ranked(self.opinion.tag[word - 1])
        return [(self.habits.inventory.tags.names[number], p) for number, p in likely]

    def finding(self, word: int) -> Finding:
        """With no alternative to offer, the annotation is the word's present one."""
        under = partial(self.relations_of, word)
        inquiry = Inquiry(self.sentence, word, self.opinion, self.facts, self.habits, under)
        if self.checked[word - 1]:
            return Finding(HEAD, HEAD, *inquiry.present, reasons.CHECKED)
        return inquiry.finding(self.doubts[:, word - 1])
