"""What lists of dependency trees, of tag sequences and of phrase structures have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np

from tremula.base.errors import InputError
from tremula.lists.methods import Method

Member = TypeVar("Member")
Input = TypeVar("Input")


class Analyses(ABC, Generic[Member, Input]):
    """K analyses of one `sentence`, made by `method`. Scores are percentages.

    `sources` names the parser or tagger that gave each member. A list that was put together by
    hand may know none of these, and then has None for the first two and "" for each source.
    Wherever `gold` is left out, it is the sentence's own analysis.
    """

    is_selection = False
    """Whether the members were picked from a list, so that `method` alone would not give them."""

    def __init__(
        self, sentence: Input | None, method: Method | None, sources: str | Sequence[str]
    ) -> None:
        self.sentence, self.method = sentence, method
        self.sources = (sources,) * len(self) if isinstance(sources, str) else tuple(sources)
        if len(self.sources) != len(self):
            raise InputError(f"There are {len(self.sources)} sources for a list of {len(self)}")

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, index: int) -> Member: ...

    @property
    @abstractmethod
    def marginals(self) -> Any:
        """The share of the members that hold each part: an arc, a word's tag or a span."""

    @abstractmethod
    def mom(self) -> Member:
        """The analysis whose parts have the highest marginals. It need not be in the list."""

    @abstractmethod
    def support(self, member: Member) -> Any:
        """The marginal of each part of an analysis."""

    @abstractmethod
    def accuracy(self, gold: Any = None) -> np.ndarray:
        """(K,): the UAS, the tagging accuracy or the F1 of each member."""

    @abstractmethod
    def diversity(self) -> tuple[int, float, int, float]:
        """Distinct members, the distance between two, distinct parts, and bits of entropy."""

    @abstractmethod
    def _members_at(self, places: np.ndarray) -> dict[str, Any]:
        """The attributes that hold something for each member, cut down to these places."""

    @abstractmethod
    def _find_distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each distinct member first occurs, and how often, in the order of `distinct`."""

    def take(self, places: Sequence[int] | np.ndarray) -> Self:
        """The members at these places, each still with its source."""
        chosen = np.arange(len(self))[list(places)]
        if not len(chosen):
            raise InputError("A list needs at least one member")
        taken = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(taken, name)
        vars(taken).update(self._members_at(chosen))
        taken.sources = tuple(self.sources[place] for place in chosen.tolist())
        taken.is_selection = self.is_selection or not np.array_equal(chosen, range(len(self)))
        return taken

    def first(self, k: int) -> Self:
        """The list that the same method gives for a smaller K."""
        shorter = self.take(range(min(k, len(self))))
        shorter.method = self.method and replace(self.method, k=min(k, self.method.k))
        shorter.is_selection = self.is_selection
        return shorter

    def distinct(self) -> tuple[Self, Any]:
        """Each member once, and how often it occurs: commonest first, and then in list order."""
        places, counts = self._distinct
        return self.take(places), counts.copy()

    @property
    def firsts(self) -> np.ndarray:
        """The place in the list where each distinct member first occurs."""
        return np.sort(self._distinct[0])

    def oracle(self, gold: Any = None) -> Member:
        """The first of the most accurate members."""
        return self[int(self.accuracy(gold).argmax())]

    def oracle_curve(self, gold: Any = None) -> np.ndarray:
        """(K,): the oracle's accuracy among the first 1, 2, ... K members."""
        return np.maximum.accumulate(self.accuracy(gold))

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, np.ndarray]:
        return self._find_distinct()

    def _own_sentence(self) -> Input:
        if self.sentence is None:
            raise InputError("There is no gold tree: the list does not know its sentence")
        return self.sentence
