"""A list of K tag sequences for one sentence."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.lists import metrics
from tremula.lists.analyses import Analyses
from tremula.lists.methods import Method
from tremula.text.treebank import UPOS, Sentence, tags_in

Tags = tuple[str, ...]
Words = Sentence | Sequence[str]


class Diversity(NamedTuple):
    distinct_sequences: int
    pairwise_distance: float  # The mean percentage of words on whose tags two members differ.
    distinct_tags: int  # Pairs of a word and a tag.
    tag_entropy: float  # The mean over words, in bits.


class TagList(Analyses[Tags, Words]):
    """`numbers` is (K, n): a sequence a row, as indices into `tags`, which are `column`'s.

    >>> sequences = TagList([[0, 1], [0, 0], [1, 1]], ["NOUN", "VERB"])
    >>> sequences.vote()
    ('NOUN', 'VERB')
    """

    def __init__(
        self,
        numbers: np.ndarray | list[list[int]],
        tags: Sequence[str],
        sentence: Words | None = None,
        method: Method | None = None,
        sources: str | Sequence[str] = "",
        column: int = UPOS,
    ) -> None:
        self.numbers, self.tags, self.column = np.asarray(numbers, np.int32), tuple(tags), column
        super().__init__(sentence, method, sources)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: int) -> Tags:
        return tuple(self.tags[number] for number in self.numbers[index].tolist())

    def __repr__(self) -> str:
        return f"<TagList of {len(self)} sequences over {self.numbers.shape[1]} words>"

    @cached_property
    def marginals(self) -> np.ndarray:
        """(tags, n): the share of the sequences that give each tag to each word."""
        n = self.numbers.shape[1]
        cells = (self.numbers * n + np.arange(n)).ravel()
        return np.bincount(cells, minlength=len(self.tags) * n).reshape(-1, n) / len(self)

    def mom(self) -> Tags:
        """Each word's commonest tag. A tie goes to the one that comes first in the list."""
        words = np.arange(self.numbers.shape[1])
        winners = self.numbers[self.marginals[self.numbers, words].argmax(axis=0), words]
        return tuple(self.tags[number] for number in winners.tolist())

    vote = mom

    def support(self, tags: Sequence[str] | None = None) -> np.ndarray:
        """(n,): the marginal of each tag of a sequence, by default the vote."""
        return self.marginals.max(axis=0) if tags is None else self._matches(tags).mean(axis=0)

    def accuracy(self, gold: Words | None = None) -> np.ndarray:
        """(K,): the accuracy of each sequence, against a sentence's own tags or against tags."""
        if gold is None and not isinstance(gold := self._own_sentence(), Sentence):
            raise InputError("The list was made from bare words, so give it the gold tags")
        if isinstance(gold, Sentence) and "_" in (gold := tags_in(gold, self.column)):
            raise InputError("The sentence has no gold tags to score against")
        return 100 * self._matches(gold).mean(axis=1)

    def diversity(self) -> Diversity:
        return Diversity(len(self.firsts), *metrics.spread(self.marginals, len(self)))

    def pairwise_distance(self) -> float:
        return self.diversity().pairwise_distance

    def _matches(self, tags: Sequence[str]) -> np.ndarray:
        if len(tags) != self.numbers.shape[1]:
            raise InputError(f"There are {len(tags)} gold tags for {self.numbers.shape[1]} words")
        return self.numbers == [self.tags.index(tag) if tag in self.tags else -1 for tag in tags]

    def _members_at(self, places: np.ndarray) -> dict[str, Any]:
        return {"numbers": self.numbers[places]}

    def _find_distinct(self) -> tuple[np.ndarray, np.ndarray]:
        return metrics.distinct(self.numbers)
