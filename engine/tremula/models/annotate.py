"""Writing what was parsed: a sentence's final tree as CoNLL-U, and its whole list as JSON."""

import json
from dataclasses import dataclass, field, replace
from typing import IO, NamedTuple

import numpy as np

from tremula.base.notes import note
from tremula.lists.klist import KList
from tremula.lists.methods import PERTURB, Method
from tremula.models.model import Model
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence
from tremula.text.writer import Misc, unchecked, unless_checked

CONFIDENCE, FIXED_ARCS = "mean_head_prob", "fixed_arcs"  # Our comments on a written tree.


def parsed(model: Model, sentence: Sentence, trees: KList) -> Sentence:
    """The sentence with the list's MOM tree, its relations, and `HeadProb` in MISC."""
    return treebank.with_tree(*_annotation(model, sentence, trees))


def annotated(
    model: Model, sentence: Sentence, trees: KList, confidence: bool = False, rel_prob: bool = False
) -> str:
    """The `parsed` sentence as CoNLL-U, perhaps with its `confidence` in a comment, and RelProb."""
    known = confidence and _shows_doubt(sentence, trees)
    if confidence and not known:
        note("A list of one tree says nothing about doubt, so its sentence gets no confidence.")
    value = f"{model.sentence_confidence(sentence, trees):.2f}" if known else None
    # An earlier run's comments are on another tree, so they go even if no new one is asked for.
    annotation = _annotation(model, sentence, trees, rel_prob)
    return treebank.write(*annotation, comments={CONFIDENCE: value, FIXED_ARCS: None})


def _shows_doubt(sentence: Sentence, trees: KList) -> bool:
    """A single tree says nothing about doubt, unless it is the only one there is."""
    return len(trees) > 1 or len(sentence) == 1


def _annotation(
    model: Model, sentence: Sentence, trees: KList, rel_prob: bool = False
) -> tuple[Sentence, list[int], tuple[str, ...], Misc]:
    heads = trees.mom()
    confidence = model.confidence(sentence, trees)[heads, np.arange(1, len(heads) + 1)]
    known = _shows_doubt(sentence, trees)
    misc = {"HeadProb": [f"{p:.2f}" if known else None for p in confidence.tolist()]}
    tagged = model.tagged(trees.fixed.tagged(sentence))
    deprels = model.label(sentence, heads, fixed=trees.fixed)
    misc["RelProb"] = [None] * len(heads)  # An earlier run's are for other relations.
    if rel_prob and len(model.labeller.scheme.families) == 1:
        note("The model has no labeller of its own, so the relations get no RelProb.")
    elif rel_prob:
        chances = enumerate(model.labeller.confidence(tagged, heads, deprels).tolist(), 1)
        misc["RelProb"] = [f"{1 if w in trees.fixed.deprels else p:.2f}" for w, p in chances]
    if any(treebank.checked(sentence)):
        tagged = without_false_marks(sentence, tagged, heads, deprels)
    return tagged, heads.tolist(), deprels, unless_checked(tagged, misc)


def without_false_marks(
    old: Sentence, tagged: Sentence, heads: np.ndarray, deprels: tuple[str, ...]
) -> Sentence:
    """A list that did not hold a checked word must not pass its own answer off as checked."""
    before = (
        treebank.cells_of(old, treebank.HEAD),
        treebank.cells_of(old, treebank.DEPREL),
        old.tags,
    )
    cells = np.array(before)
    changed = ((cells != [heads.astype(str), deprels, tagged.tags]) & (cells != "_")).any(axis=0)
    if not (lost := changed & treebank.checked(old)).any():
        return tagged
    note("Checked=Yes is left off the words where the written tree differs from the file.")
    return unchecked(tagged, lost)


def saved_list(sentence: Sentence, trees: KList) -> str:
    record = {"sent_id": sentence.id, "heads": trees.heads.tolist(), "version": 1}
    if trees.tags:
        record["tags"] = trees.tags
    return json.dumps(record, separators=(",", ":")) + "\n"


def suits_calibration(model: Model, method: Method) -> bool:
    """A calibration holds only for the model's own noise and sigma. `method` must be settled."""
    usual = model.settled(replace(method, kind=PERTURB, noise=None, sigma=None))
    return method == usual and not model.stale_calibration


class Texts(NamedTuple):
    conllu: str
    saved_list: str


@dataclass(frozen=True)
class Writer:
    """Makes the texts that its streams need, in any thread, to be written later in order."""

    model: Model
    trees: IO[bytes] | None
    lists: IO[bytes] | None
    confidence: bool = field(default=False, kw_only=True)
    rel_prob: bool = field(default=False, kw_only=True)

    def texts(self, sentence: Sentence, trees: KList) -> Texts:
        asked = self.confidence, self.rel_prob
        corrected = self.trees and len(trees) > 1 and self.model.corrects_marginals
        if corrected and trees.method and not suits_calibration(self.model, trees.method):
            note("HeadProb was calibrated for another method, noise or sigma, so it may be off.")
        return Texts(
            annotated(self.model, sentence, trees, *asked) if self.trees else "",
            saved_list(sentence, trees) if self.lists else "",
        )

    def unchanged(self, skipped: Invalid) -> Texts:
        return Texts(skipped.unchanged(), "")

    def write(self, texts: Texts) -> None:
        for stream, text in zip((self.trees, self.lists), texts, strict=True):
            if stream:
                stream.write(text.encode())
