"""A model whose parser looks each sentence up, so that all that follows a model works on it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self
from weakref import finalize

import numpy as np

from tremula.base.errors import InputError
from tremula.base.files import Source
from tremula.models import shipped
from tremula.models.model import Model, Training
from tremula.parsers.given.entry import Item
from tremula.parsers.given.parser import Given, GivenScores, key_of
from tremula.parsers.given.scores import checked_scores
from tremula.text import treebank
from tremula.text.fixed import Fixable, as_fixed
from tremula.text.treebank import Sentence, check_sentence, checked_sentences


@dataclass(frozen=True, eq=False)
class GivenModel(Model):
    """It needs no tags. Where there are UPOS tags, the shipped labeller gives the relations."""

    parser: Given = field(repr=False)

    @classmethod
    def empty(cls, kind: type[Given]) -> Self:
        return cls(kind(), Training(kind.contents, False, sentences=0, words=0, seed=0, tags=()))

    @classmethod
    def read(
        cls,
        kind: type[Given],
        source: Source,
        items: Iterable[Item],
        max_bytes: int | None = None,
        *,
        skip_invalid: bool = False,
    ) -> Self:
        """The model for all the sentences of a file.

        With `skip_invalid`, a sentence whose array is faulty is refused later, by `check`.
        """
        model = cls.empty(kind)
        arrays, faults = model.parser.arrays, model.parser.faults
        for item, array in kind.entries(source, items, max_bytes):
            if isinstance(item, Sentence):
                try:
                    arrays[key_of(item)] = array(item)
                except InputError as error:
                    if not skip_invalid:
                        raise
                    faults[key_of(item)] = InputError(error.cause, error.source, error.line)
        if faults and not arrays:
            raise next(iter(faults.values()))
        return model

    def paired(self, source: Source, items: Iterable[Item]) -> Iterator[Item]:
        """The items, each one known to the model by then, or else turned invalid.

        An array is dropped with its sentence, so memory does not grow while a file streams past.
        """
        for item, array in self.parser.entries(source, items):
            if isinstance(item, Sentence):
                try:
                    self.parser.arrays[key_of(item)] = array(item)
                    finalize(item, self.parser.arrays.pop, key_of(item), None)
                except InputError as error:
                    item = treebank.invalid(item, error)
            yield item

    def label(
        self, sentence: Sentence, heads: np.ndarray, *, fixed: Fixable = None
    ) -> tuple[str, ...]:
        check_sentence(sentence)
        fixed = as_fixed(fixed)
        sentence = fixed.tagged(sentence)
        if "_" not in sentence.tags and not treebank.foreign_tags(sentence):
            return shipped.all_languages().label(sentence, heads, fixed=fixed)
        return fixed.labelled(sentence, heads, ("dep" if head else "root" for head in heads))


def from_scores(sentences: Sentence | Iterable[Sentence], scores: Any) -> Model:
    """A model for a sentence and its arc scores, or for several of each.

    A sentence of n words has an (n+1, n+1) array of log-scores, [head, dependent].
    """
    if isinstance(sentences, Sentence):
        sentences, scores = [sentences], [scores]
    if isinstance(scores, str | bytes | Mapping) or not np.iterable(scores):
        kind = type(scores).__name__
        raise InputError(f"Give a list of scores, with a matrix for each sentence, not {kind}")
    sentences, matrices = checked_sentences(sentences), list(scores)
    if len(matrices) != len(sentences):
        raise InputError(f"There are {len(matrices)} matrices for {len(sentences)} sentences")
    model = GivenModel.empty(GivenScores)
    for sentence, matrix in zip(sentences, matrices, strict=True):
        try:
            checked = checked_scores(matrix, len(sentence))
        except InputError as error:
            raise InputError(f"The matrix for sentence {sentence.id} {error.cause}") from None
        if not np.array_equal(model.parser.arrays.setdefault(key_of(sentence), checked), checked):
            raise InputError(f"Two sentences have the same words and the id {sentence.id}")
    return model
