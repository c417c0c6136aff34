"""Working a sentence's scores out once, however many questions are then asked about it.

A model hands its parser a `ScoredSentence`, and hands it the same one again for the next question.
A method marked `@once` leaves its result there. A plain sentence, such as a parser meets while its
weights are still changing, keeps nothing.

Where arcs are fixed, the parser gets a `ConstrainedSentence`, which leads back to the free one and
so to its scores.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields
from functools import wraps
from threading import Lock
from typing import Any, Self, TypeVar

import numpy as np
from cachetools import LRUCache

from tremula.base import recent
from tremula.base.limits import MAX_WORDS
from tremula.lists.constraints import Constraints
from tremula.text.attributes import attributes
from tremula.text.fixed import Fixed
from tremula.text.treebank import Sentence

Owner = TypeVar("Owner")
Result = TypeVar("Result")

_MOST_ARCS = 2 * MAX_WORDS**2  # Each takes a few floats, so this is some tens of megabytes.
_MOST_SENTENCES = 32
_FIELDS = [each.name for each in fields(Sentence)]


@dataclass(frozen=True, eq=False)
class ScoredSentence(Sentence):
    plain: Sentence = field(repr=False)
    # Not an argument, so that `replace` gives other words or tags an empty one.
    kept: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        return cls(**{name: getattr(sentence, name) for name in _FIELDS}, plain=sentence)


@dataclass(frozen=True, eq=False)
class ConstrainedSentence(ScoredSentence):
    free: ScoredSentence = field(repr=False)
    constraints: Constraints = field(repr=False)


def constrained(free: ScoredSentence, constraints: Constraints) -> ConstrainedSentence:
    own = {f.name: getattr(free, f.name) for f in fields(ScoredSentence) if f.init}
    return ConstrainedSentence(**own, free=free, constraints=constraints)


def constraints_of(sentence: Sentence) -> Constraints | None:
    return sentence.constraints if isinstance(sentence, ConstrainedSentence) else None


def unconstrained(sentence: Sentence) -> Sentence:
    return sentence.free if isinstance(sentence, ConstrainedSentence) else sentence


def once(method: Callable[[Owner, Sentence], Result]) -> Callable[[Owner, Sentence], Result]:
    """Keep the method's result with the sentence. Each caller gets its own copy of an array."""

    @wraps(method)
    def kept(owner: Owner, sentence: Sentence) -> Result:
        if not isinstance(sentence, ScoredSentence):
            return method(owner, sentence)
        key = method.__qualname__, id(owner)
        if key not in sentence.kept:
            # While the owner is held too, no other object can have its id.
            sentence.kept[key] = owner, method(owner, sentence)
        result: Any = sentence.kept[key][1]
        return result.copy() if isinstance(result, np.ndarray) else result  # type: ignore[return-value]

    return kept


def attributes_of(sentence: Sentence, letters: str) -> np.ndarray:
    """`attributes`, as one array for all the parsers that read the same ones. Do not change it."""
    if not isinstance(sentence, ScoredSentence):
        return attributes(sentence, letters)
    if (key := (attributes, letters)) not in sentence.kept:
        sentence.kept[key] = attributes(sentence, letters)
    values: np.ndarray = sentence.kept[key]
    return values


class RecentSentences:
    """The sentences that one model was last asked about. A copy or a pickle starts empty."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._scored: LRUCache[Hashable, ScoredSentence] = LRUCache(
            _MOST_ARCS, lambda scored: max(len(scored) ** 2, _MOST_ARCS // _MOST_SENTENCES)
        )
        recent.register(self)

    def cache_clear(self) -> None:
        with self._lock:
            self._scored.clear()

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()

    def get(self, sentence: Sentence, fixed: Fixed) -> ScoredSentence | None:
        with self._lock:
            return self._scored.get((sentence, fixed or None))

    def add(self, sentence: Sentence, fixed: Fixed, scored: ScoredSentence) -> ScoredSentence:
        with self._lock:
            # A list names the tagged sentence, so the next question may come under either name.
            for name in dict.fromkeys((sentence, scored.plain)):
                self._scored[name, fixed or None] = scored
        return scored
