"""Telling the layout of arc scores from the scores themselves.

Two things settle it: a shape that is not square, and each word's heads summing to 1. Two more only
point to it: each word's best head being the gold one, and those heads forming a tree. They can stop
a reading, but never change it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.lists.trees import first_unsound
from tremula.parsers.given.layouts import MOST_PROBABLE, Layout, by_head, own_heads
from tremula.text.treebank import Sentence

SENTENCES = 100
"""So many of the first sentences are enough to judge by."""

_SLACK = 0.02  # Of a sum. Half precision loses a little, and so does a softmax over padding.
_NEARLY_ALL = 0.9
_LONG = 5  # The best heads of n words form a tree by chance one time in n.
_MANY_HEADS, _MANY_TREES = 8, 5  # Leads that chance seldom gives.


@dataclass
class _Side:
    """Counts over the matrices, when they are read one way round."""

    shaped: int = 0  # Matrices that can be read only this way.
    words: int = 0
    outside: int = 0  # Scores that cannot be probabilities.
    varied: int = 0  # Words whose heads do not all score alike.
    summing: int = 0  # Words whose heads' scores sum to 1,
    summing_logs: int = 0  # and whose exponentials do.
    gold: int = 0
    right: int = 0
    long: int = 0
    trees: int = 0

    def add(self, arcs: np.ndarray, sentence: Sentence) -> None:
        own = own_heads(len(sentence))
        others = np.where(own | np.isnan(arcs), -np.inf, arcs)
        heads = others.argmax(axis=0).astype(np.int32)
        self.words += len(sentence)
        self.outside += int(((others < 0) | (others > MOST_PROBABLE))[~own].sum())
        self.varied += int(((others < others.max(axis=0)) & ~own).any(axis=0).sum())
        with np.errstate(all="ignore"):
            self.summing += _summing(arcs, own)
            self.summing_logs += _summing(np.exp(arcs), own)
        if sentence.heads is not None:
            self.gold += len(sentence)
            self.right += int((heads == sentence.heads).sum())
        if len(sentence) >= _LONG:
            self.long += 1
            self.trees += first_unsound(heads[None]) is None

    @property
    def probabilities(self) -> bool:
        return not self.outside and self.summing > _NEARLY_ALL * self.words

    @property
    def agrees(self) -> bool:
        return self.right > self.gold / 2

    @property
    def normalised(self) -> bool:
        return self.probabilities or self.summing_logs > _NEARLY_ALL * self.words


def _summing(values: np.ndarray, own: np.ndarray) -> int:
    """Some parsers' softmax lets a word head itself, and others leave anything in that cell."""
    sums = np.array([values.sum(axis=0), values.sum(axis=0, where=~own)])
    return int((abs(sums - 1) <= _SLACK).any(axis=0).sum())


def judged(pairs: Iterable[tuple[Sentence, np.ndarray]], named: Layout | None) -> Layout:
    """The layout to read these matrices in. It says what it finds, unless that was expected."""
    sides = {False: _Side(), True: _Side()}
    for sentence, array in pairs:
        readings = {way: by_head(array, len(sentence), way) for way in sides}
        for way, arcs in readings.items():
            if arcs is not None:
                sides[way].shaped += readings[not way] is None
                if len(sentence) > 1:
                    sides[way].add(arcs, sentence)

    expected = named or Layout()
    way, reasons = expected.transposed, []
    this, other = sides[way], sides[not way]
    if other.shaped > this.shaped:
        short, long = ("n + 1", "n") if way else ("n", "n + 1")
        reasons.append(f"a sentence of n words has {short} rows of {long}")
    elif not this.shaped and other.normalised and not this.normalised:
        sums = "sums to 1" if other.probabilities else "has exponentials that sum to 1"
        reasons.append(f"each word's {'column' if way else 'row'} {sums}")
    if reasons and named:
        raise _against(named, other, reasons[0])
    if reasons:
        way, this, other = not way, other, this

    layout = Layout(way, expected.probabilities or this.probabilities)
    if expected.probabilities and this.outside:
        cause = "The scores are not probabilities, as some are not from 0 to 1"
        raise _stop(cause, Layout(way))
    if this.probabilities and not expected.probabilities:
        reasons.append("each word's heads have scores from 0 to 1 that sum to 1")
    if reasons:
        note(f"The scores were read as {layout}, because {', and '.join(reasons)}.")
    if not this.shaped and (other.normalised or not this.normalised):
        _check_trees(layout, this, other, insisted=named is not None)
    if this.varied and not this.outside and not layout.probabilities:
        note(
            "The scores all lie from 0 to 1, but do not sum to 1, so they were read as log-scores. "
            f"If they are probabilities, name the layout {Layout(way, True).name}."
        )
    return layout


def _check_trees(layout: Layout, this: _Side, other: _Side, insisted: bool) -> None:
    if other.right > max(2 * this.right, other.gold / 4):
        reason = (
            f"read that way, the best head is the file's own for {other.right:,} of "
            f"{other.gold:,} words, and not for just {this.right:,}"
        )
        sure = other.right - this.right >= _MANY_HEADS
    elif other.trees > max(3 * this.trees, other.long / 4) and not this.agrees:
        reason = (
            f"read that way, the words' best heads form a tree in {other.trees:,} of "
            f"{other.long:,} sentences, and not in just {this.trees:,}"
        )
        sure = other.trees - this.trees >= _MANY_TREES and not insisted
    else:
        if this.varied and not (insisted or this.agrees or this.trees > other.trees):
            note(
                "Nothing in the scores shows which way round they are, so they were read as "
                f"{layout.axes}. Name the layout to be sure."
            )
        return
    if sure:
        raise _against(layout, other, reason)
    turned = layout._replace(transposed=not layout.transposed)
    note(
        f"The scores were read as {layout.axes}, but they make better trees as {turned.axes}. "
        f"If they are that, name the layout {turned.name}."
    )


def _against(layout: Layout, other: _Side, reason: str) -> InputError:
    turned = Layout(not layout.transposed, other.probabilities)
    return _stop(f"The scores look like {turned.axes}, not {layout.axes}: {reason}", turned)


def _stop(cause: str, better: Layout) -> InputError:
    error = InputError(f"{cause}. Name the layout {better.name}")
    return error.hinted("The option is --scores-layout")
