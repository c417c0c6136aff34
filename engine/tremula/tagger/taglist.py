"""A list of K tag sequences for one sentence, whatever made it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tremula.base.errors import InputError
from tremula.lists import metrics

Tags = tuple[str, ...]


class TagList:
    """`numbers` is (K, n): a sequence a row, as indices into `tags`. Scores are percentages.

    >>> sequences = TagList([[0, 1], [0, 0], [1, 1]], ["NOUN", "VERB"])
    >>> sequences.vote()
    ('NOUN', 'VERB')
    """

    def __init__(self, numbers: np.ndarray | list[list[int]], tags: Sequence[str]) -> None:
        self.numbers = np.asarray(numbers, np.int32)
        self.tags = tuple(tags)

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

    def vote(self) -> Tags:
        """Each word's commonest tag. A tie goes to the one that comes first in the list."""
        words = np.arange(self.numbers.shape[1])
        winners = self.numbers[self.marginals[self.numbers, words].argmax(axis=0), words]
        return tuple(self.tags[number] for number in winners.tolist())

    def support(self) -> np.ndarray:
        """(n,): the marginal of each tag of the vote."""
        return self.marginals.max(axis=0)

    def distinct(self) -> tuple["TagList", np.ndarray]:
        """Each sequence once, and how often it occurs: commonest first, then in list order."""
        first, counts = metrics.distinct(self.numbers)
        return TagList(self.numbers[first], self.tags), counts

    def accuracy(self, gold: Sequence[str]) -> np.ndarray:
        """(K,): the accuracy of each sequence."""
        if len(gold) != self.numbers.shape[1]:
            raise InputError(f"There are {len(gold)} gold tags for {self.numbers.shape[1]} words")
        wanted = [self.tags.index(tag) if tag in self.tags else -1 for tag in gold]
        return 100 * (self.numbers == wanted).mean(axis=1)

    def pairwise_distance(self) -> float:
        """The mean percentage of words on whose tags two members differ."""
        return 100 * float(metrics.disagreement(self.marginals, len(self)).mean())
