"""How usual an arc is, going by nothing but its two tags, its side and its length.

A list of trees gives no votes both to a near miss and to an absurd head. This tells them apart.
The shape also says which heads would suit the relation that a word has been given.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tremula.parsers.labeller.relations import universal
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

_NUMBERS = {tag: number for number, tag in enumerate(UNIVERSAL_TAGS)}
_OTHER, _ROOT, _TAGS = range(len(UNIVERSAL_TAGS), len(UNIVERSAL_TAGS) + 3)
_LENGTHS = (1, 2, 3, 4, 6, 10, 16)  # Where each band of lengths starts.
_BANDS = 2 * len(_LENGTHS) + 1  # To the left, to the right, and from the root.
_RELATIONS = 64  # The commonest so many are counted.


class ArcPrior:
    """For each shape of arc, the share of the pairs of words of that shape that are linked."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        counts = np.zeros((2, _TAGS * _TAGS, _BANDS))
        arcs, pairs = counts
        for sentence in sentences:
            shapes = _shapes(sentence)
            loops = np.eye(len(sentence) + 1, dtype=bool)[:, 1:]
            np.add.at(pairs.ravel(), shapes[~loops], 1.0)
            np.add.at(arcs.ravel(), shapes[sentence.gold(), np.arange(len(sentence))], 1.0)
        by_band = (arcs.sum(axis=0) + 1) / (pairs.sum(axis=0) + 2)
        self._rates = ((arcs + by_band) / (pairs + 1)).ravel()

        labelled = [
            (shape, universal(deprel))
            for s in sentences
            for shape, deprel in zip(_shapes(s)[s.gold(), range(len(s))], s.deprels, strict=True)
        ]
        common = Counter(name for _, name in labelled if name != "_").most_common(_RELATIONS)
        self._relations = {name: number for number, (name, _) in enumerate(common)}
        uses = np.zeros((_TAGS * _TAGS * _BANDS, len(common)))
        for shape, name in labelled:
            if name in self._relations:
                uses[shape, self._relations[name]] += 1
        self._fits = _smoothed(uses.reshape(_TAGS, _TAGS, _BANDS, len(common))).reshape(uses.shape)

    def fits(self, sentence: Sentence) -> np.ndarray:
        """(n, n+1): the chance of each word's relation under each head, or 1 if it is unknown."""
        shapes, fits = _shapes(sentence).T, np.ones((len(sentence), len(sentence) + 1))
        for i, deprel in enumerate(sentence.deprels):
            if (number := self._relations.get(universal(deprel))) is not None:
                fits[i] = self._fits[shapes[i], number]
        return fits

    def of(self, sentence: Sentence) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: a distribution over each word's heads, with no zeros."""
        rates = self._rates[_shapes(sentence)]
        np.fill_diagonal(rates[1:], 0)
        return np.hstack([np.zeros((len(rates), 1)), rates / rates.sum(axis=0)])


def _smoothed(uses: np.ndarray) -> np.ndarray:
    """[head's tag, tag, band, relation]: it backs off from length, head's tag and side in turn."""

    def shares(counts: np.ndarray, coarser: np.ndarray | float, trust: float) -> np.ndarray:
        return (counts + trust * coarser) / (counts.sum(axis=-1, keepdims=True) + trust)

    sides = np.sign(np.arange(_BANDS) - len(_LENGTHS)) + 1
    by_side = np.stack([uses[:, :, sides == side].sum(axis=2) for side in range(3)], axis=2)
    tag = shares(uses.sum(axis=(0, 2), keepdims=True), 1 / max(uses.shape[-1], 1), 1)
    side = shares(by_side.sum(axis=0, keepdims=True), tag, 1)
    return shares(uses, shares(by_side, side, 2)[:, :, sides], 4)


def _shapes(sentence: Sentence) -> np.ndarray:
    """(n+1, n): the number of the shape of the arc from each head to each word."""
    tags = np.array([_ROOT, *(_NUMBERS.get(tag, _OTHER) for tag in sentence.tags)])
    offsets = np.arange(1, len(tags)) - np.arange(len(tags))[:, None]
    offsets[0] = 0
    bands = np.sign(offsets) * np.searchsorted(_LENGTHS, np.abs(offsets), "right") + len(_LENGTHS)
    return (tags[:, None] * _TAGS + tags[1:]) * _BANDS + bands
