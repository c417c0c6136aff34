"""A model whose parser looks each sentence up, so that all that follows a model works on it."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, ClassVar, NoReturn, Self
from weakref import finalize

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.files import Source
from tremula.lists.klist import KList
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, WEIGHT_NOISES, Noise
from tremula.models import shipped
from tremula.models.model import Model, Training
from tremula.parsers.given import lists, scores
from tremula.parsers.given.entry import Entries, Item
from tremula.parsers.graph.arc_noise import GAUSSIAN, GUMBEL
from tremula.parsers.graph.arc_parser import ArcParser
from tremula.parsers.parser import NO_NOISE, Parser, TrainingSet
from tremula.text import treebank
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence


class Given(Parser):
    """It holds an array for each sentence of one file."""

    contents: ClassVar[str]

    @staticmethod
    @abstractmethod
    def entries(source: Source, items: Iterable[Item], max_bytes: int | None = None) -> Entries:
        """The reader of its files."""

    def __init__(self) -> None:
        self.arrays: dict[Hashable, np.ndarray] = {}

    def array(self, sentence: Sentence) -> np.ndarray:
        if _key(sentence) not in self.arrays:
            cause = f"The given {self.contents} do not cover sentence {sentence.id}"
            raise InputError(f"{cause}. Choose a model to parse it")
        return self.arrays[_key(sentence)]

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
    entries = staticmethod(scores.entries)
    noises = (GUMBEL, *WEIGHT_NOISES, GAUSSIAN)
    sigmas = MappingProxyType({GUMBEL: 1.0, GAUSSIAN: 1.0, ADDITIVE: 1.0, MULTIPLICATIVE: 0.2})

    def scores(self, sentence: Sentence) -> np.ndarray:
        return self.array(sentence)


class GivenLists(Given):
    """The list stands in for the samples, its distinct trees for K-best, its first for 1-best."""

    contents = "lists"
    entries = staticmethod(lists.entries)
    noises = (NO_NOISE,)

    def parse(self, sentence: Sentence) -> np.ndarray:
        return self.array(sentence)[0]

    def kbest(self, sentence: Sentence, k: int) -> np.ndarray:
        trees = KList(self.array(sentence))
        return trees.heads[trees.firsts[:k]]

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        return self.array(sentence)[:k]


@dataclass(frozen=True, eq=False)
class GivenModel(Model):
    """It needs no tags. Where there are UPOS tags, the shipped labeller gives the relations."""

    parser: Given = field(repr=False)

    @classmethod
    def empty(cls, kind: type[Given]) -> Self:
        return cls(kind(), Training(kind.contents, False, sentences=0, words=0, seed=0, tags=()))

    @classmethod
    def read(
        cls, kind: type[Given], source: Source, items: Iterable[Item], max_bytes: int | None = None
    ) -> Self:
        """The model for all the sentences of a file."""
        model = cls.empty(kind)
        for item, array in kind.entries(source, items, max_bytes):
            if isinstance(item, Sentence):
                model.parser.arrays[_key(item)] = array(item)
        return model

    def paired(self, source: Source, items: Iterable[Item]) -> Iterator[Item]:
        """The items, each one known to the model by then, or else turned invalid.

        An array is dropped with its sentence, so memory does not grow while a file streams past.
        """
        for item, array in self.parser.entries(source, items):
            if isinstance(item, Sentence):
                try:
                    self.parser.arrays[_key(item)] = array(item)
                    finalize(item, self.parser.arrays.pop, _key(item), None)
                except InputError as error:
                    item = treebank.invalid(item, error)
            yield item

    def check(self, sentence: Sentence) -> None:
        self.parser.array(sentence)

    def label(self, sentence: Sentence, heads: np.ndarray) -> tuple[str, ...]:
        if set(sentence.tags) <= set(UNIVERSAL_TAGS):
            return shipped.all_languages().label(sentence, heads)
        return tuple("dep" if head else "root" for head in heads)

    def confidence(self, sentence: Sentence, trees: KList) -> np.ndarray:
        """The plain marginals: a calibration fitted to our parsers says nothing of another."""
        return trees.marginals


def _key(sentence: Sentence) -> Hashable:
    """The same each time that the file is read, and different for a sentence that it repeats."""
    return treebank.line_of(sentence), sentence.id, sentence.forms
