"""A model whose parser looks each sentence up, so that all that follows a model works on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self
from weakref import finalize

import numpy as np

from tremula.base.errors import InputError
from tremula.base.files import Source
from tremula.lists.calibration import fit
from tremula.lists.klist import KList
from tremula.models import shipped
from tremula.models.model import Model, Training
from tremula.parsers.given import evidence, layouts
from tremula.parsers.given.entry import Entry, Item
from tremula.parsers.given.parser import Given, GivenLists, GivenScores, key_of
from tremula.parsers.labeller.labeller import checked_heads
from tremula.text import treebank
from tremula.text.fixed import Fixable, as_fixed
from tremula.text.treebank import Sentence, check_sentence, checked_sentences


@dataclass(frozen=True, eq=False)
class GivenModel(Model):
    """It needs no tags. With UPOS, the shipped labeller gives the relations that are not given."""

    parser: Given = field(repr=False)

    @classmethod
    def empty(cls, kind: type[Given], layout: str | None = None) -> Self:
        named = layouts.named(layout)
        if named is not None and kind is not GivenScores:
            raise InputError("Only scores have a layout")
        parser = kind() if named is None else GivenScores(named)
        return cls(parser, Training(kind.contents, False, sentences=0, words=0, seed=0, tags=()))

    @classmethod
    def read(
        cls,
        kind: type[Given],
        source: Source | Sequence[Source],
        items: Iterable[Item],
        max_bytes: int | None = None,
        *,
        skip_invalid: bool = False,
        layout: str | None = None,
    ) -> Self:
        """The model for all the sentences of a file.

        With `skip_invalid`, a sentence whose array is faulty is refused later, by `check`.
        """
        model = cls.empty(kind, layout)
        held, faults = model.parser.held, model.parser.faults
        for item, entry in model.parser.entries(source, items, max_bytes):
            if isinstance(item, Sentence):
                try:
                    held[key_of(item)] = entry(item)
                except InputError as error:
                    if not skip_invalid:
                        raise
                    faults[key_of(item)] = InputError(error.cause, error.source, error.line)
        if faults and not held:
            raise next(iter(faults.values()))
        return model

    def paired(self, source: Source | Sequence[Source], items: Iterable[Item]) -> Iterator[Item]:
        """The items, each one known to the model by then, or else turned invalid.

        An array is dropped with its sentence, so memory does not grow while a file streams past.
        """
        for item, entry in self.parser.entries(source, items):
            if isinstance(item, Sentence):
                try:
                    self.parser.held[key_of(item)] = entry(item)
                    finalize(item, self.parser.held.pop, key_of(item), None)
                except InputError as error:
                    item = treebank.invalid(item, error)
            yield item

    def label(
        self, sentence: Sentence, heads: np.ndarray, *, fixed: Fixable = None
    ) -> tuple[str, ...]:
        check_sentence(sentence)
        heads, fixed = checked_heads(sentence, heads), as_fixed(fixed)
        named, words = self.parser.named_arcs(sentence), fixed.tagged(sentence)
        given = [named.get((head, word)) for word, head in enumerate(heads, 1)]
        ours = tuple("dep" if head else "root" for head in heads)
        if (
            not (named and all(given))
            and "_" not in words.tags
            and not treebank.foreign_tags(words)
        ):
            ours = shipped.all_languages().label(words, heads, fixed=fixed)
        pairs = zip(given, ours, strict=True)
        return fixed.labelled(words, heads, (theirs or own for theirs, own in pairs))

    def calibrated(self, dev: Sequence[Sentence], lists: Sequence[KList]) -> Self:
        """Until this is called, an arc's confidence is its plain share of the list."""
        votes = [trees.counts[None] for trees in lists]
        return replace(self, calibration=fit(votes, [sentence.gold() for sentence in dev]))


def read_scores(
    source: Source,
    items: Iterable[Item],
    *,
    layout: str | None = None,
    max_bytes: int | None = None,
    skip_invalid: bool = False,
) -> GivenModel:
    """The model of a file of arc scores, for these sentences."""
    return GivenModel.read(
        GivenScores, source, items, max_bytes, skip_invalid=skip_invalid, layout=layout
    )


def read_lists(
    sources: Source | Sequence[Source],
    items: Iterable[Item],
    *,
    max_bytes: int | None = None,
    skip_invalid: bool = False,
) -> GivenModel:
    """The model of saved lists or parsed CoNLL-U files, joined in order, for these sentences."""
    return GivenModel.read(GivenLists, sources, items, max_bytes, skip_invalid=skip_invalid)


def from_scores(
    sentences: Sentence | Iterable[Sentence], scores: Any, layout: str | None = None
) -> Model:
    """A model for a sentence and its arc scores, or for several of each.

    A sentence of n words has an (n+1, n+1) array of log-scores, [head, dependent], unless `layout`
    names another, such as "dependent-head" or "supar", or the shapes or sums settle on one.
    """
    if isinstance(sentences, Sentence):
        sentences, scores = [sentences], [scores]
    if isinstance(scores, str | bytes | Mapping) or not np.iterable(scores):
        kind = type(scores).__name__
        raise InputError(f"Give a list of scores, with a matrix for each sentence, not {kind}")
    sentences, matrices = checked_sentences(sentences), list(scores)
    if len(matrices) != len(sentences):
        raise InputError(f"There are {len(matrices)} matrices for {len(sentences)} sentences")
    first = []
    for sentence, matrix in zip(sentences[: evidence.SENTENCES], matrices, strict=False):
        with suppress(InputError):  # It is raised below, with the sentence's name.
            first.append((sentence, layouts.numbers(matrix)))
    model, found = GivenModel.empty(GivenScores), evidence.judged(first, layouts.named(layout))
    for sentence, matrix in zip(sentences, matrices, strict=True):
        try:
            checked = layouts.checked_scores(matrix, len(sentence), found)
        except InputError as error:
            raise InputError(f"The matrix for sentence {sentence.id} {error.cause}") from None
        held = model.parser.held.setdefault(key_of(sentence), Entry(checked))
        if not np.array_equal(held.array, checked):
            raise InputError(f"Two sentences have the same words and the id {sentence.id}")
    return model
