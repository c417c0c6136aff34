"""Parsers that look each sentence up, in arc scores or in lists that were made elsewhere."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NoReturn

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.files import Source
from tremula.lists.klist import KList
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, WEIGHT_NOISES, Noise
from tremula.parsers.given import joining, scores
from tremula.parsers.given.entry import Entries, Entry, Item
from tremula.parsers.given.layouts import Layout
from tremula.parsers.graph.arc_noise import GAUSSIAN, GUMBEL
from tremula.parsers.graph.arc_parser import ArcParser
from tremula.parsers.parser import NO_NOISE, Parser, TrainingSet
from tremula.text import treebank
from tremula.text.fixed import refusal
from tremula.text.treebank import Sentence


class Given(Parser):
    """It holds an array for each sentence of one file."""

    contents: ClassVar[str]
    needs_tags = parses_new_sentences = False
    calibration = None  # One that was fitted to our parsers says nothing of another.

    @abstractmethod
    def entries(self, source: Any, items: Iterable[Item], max_bytes: int | None = None) -> Entries:
        """The reader of its files."""

    def __init__(self) -> None:
        self.held: dict[Hashable, Entry] = {}
        self.faults: dict[Hashable, InputError] = {}  # Why a sentence has no array.

    def named_arcs(self, sentence: Sentence) -> dict[tuple[int, int], str]:
        """The relation of each (head, dependent), from the first file that names one."""
        entry = self.held.get(key_of(sentence))
        return {(head, word): name for head, word, name in reversed(entry.arcs if entry else ())}

    @property
    def names_every_arc(self) -> bool:
        return all(len(entry.arcs) == entry.array.size for entry in self.held.values())

    def array(self, sentence: Sentence) -> np.ndarray:
        if fault := self.faults.get(key_of(sentence)):
            raise InputError(fault.cause, fault.source, fault.line)
        if key_of(sentence) not in self.held:
            cause = f"The given {self.contents} do not cover sentence {sentence.id}"
            raise InputError(f"{cause}. Choose a model to parse it")
        return self.held[key_of(sentence)].array

    def check(self, sentence: Sentence) -> None:
        self.array(sentence)

    @classmethod
    def train(cls, data: TrainingSet) -> NoReturn:
        raise InputError(f"Given {cls.contents} cannot be trained")

    def stored(self) -> NoReturn:
        raise InputError(f"Given {self.contents} cannot be stored as a model")

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> NoReturn:
        raise ValueError("No model file holds given arrays")


class GivenScores(Given, ArcParser):
    """The weight noises take each score as a weight. Additive noise is thus Gaussian arc noise."""

    contents = "scores"
    noises = (GUMBEL, *WEIGHT_NOISES, GAUSSIAN)
    duplicate_noises = (ADDITIVE,)
    sigmas = MappingProxyType({GUMBEL: 1.0, GAUSSIAN: 1.0, ADDITIVE: 1.0, MULTIPLICATIVE: 0.2})

    def __init__(self, layout: Layout | None = None) -> None:
        super().__init__()
        self.named_layout = layout

    def entries(
        self, source: Source, items: Iterable[Item], max_bytes: int | None = None
    ) -> Entries:
        return scores.entries(source, items, max_bytes, self.named_layout)

    def scores(self, sentence: Sentence) -> np.ndarray:
        return self.array(sentence)

    def check_fixed(self, sentence: Sentence) -> None:
        try:
            self.parse(sentence)
        except InputError:
            cause = "the given scores bar every tree that holds the fixed arcs"
            raise refusal(sentence, 1, cause) from None


class GivenLists(Given):
    """The list stands in for the samples, its distinct trees for K-best, its first for 1-best."""

    contents = "lists"
    noises = (NO_NOISE,)
    has_kbest = False

    def entries(
        self, source: Source | Sequence[Source], items: Iterable[Item], max_bytes: int | None = None
    ) -> Entries:
        return joining.entries(source, items, max_bytes)

    @property
    def longest(self) -> int:
        """The most trees that any sentence has."""
        return max((len(entry.array) for entry in self.held.values()), default=0)

    def parse(self, sentence: Sentence) -> np.ndarray:
        return self.array(sentence)[0]

    def kbest(self, sentence: Sentence, k: int) -> np.ndarray:
        trees = KList.parsed(self.array(sentence))
        return trees.heads[trees.firsts[:k]]

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        return self.array(sentence)[:k]


def key_of(sentence: Sentence) -> Hashable:
    """The same each time that the file is read, and different for a sentence that it repeats."""
    return treebank.line_of(sentence), sentence.id, sentence.forms
