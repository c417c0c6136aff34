"""How usual an arc is, going by nothing but its two tags, its side and its length.

A list of trees gives no votes both to a near miss and to an absurd head. This tells them apart.
"""

from collections.abc import Iterable

import numpy as np

from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

_NUMBERS = {tag: number for number, tag in enumerate(UNIVERSAL_TAGS)}
_OTHER, _ROOT, _TAGS = range(len(UNIVERSAL_TAGS), len(UNIVERSAL_TAGS) + 3)
_LENGTHS = (1, 2, 3, 4, 6, 10, 16)  # Where each band of lengths starts.
_BANDS = 2 * len(_LENGTHS) + 1  # To the left, to the right, and from the root.


class ArcPrior:
    """For each shape of arc, the share of the pairs of words of that shape that are linked."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        counts = np.zeros((2, _TAGS * _TAGS, _BANDS))
        arcs, pairs = counts
        for sentence in sentences:
            shapes = _shapes(sentence)
            loops = np.eye(len(sentence) + 1, dtype=bool)[:, 1:]
            np.add.at(pairs.ravel(), shapes[~loops], 1.0)
            np.add.at(arcs.ravel(), shapes[sentence.gold(), np.arange(len(sentence))], 1.0)
        by_band = (arcs.sum(axis=0) + 1) / (pairs.sum(axis=0) + 2)
        self._rates = ((arcs + by_band) / (pairs + 1)).ravel()

    def of(self, sentence: Sentence) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: a distribution over each word's heads, with no zeros."""
        rates = self._rates[_shapes(sentence)]
        np.fill_diagonal(rates[1:], 0)
        return np.hstack([np.zeros((len(rates), 1)), rates / rates.sum(axis=0)])


def _shapes(sentence: Sentence) -> np.ndarray:
    """(n+1, n): the number of the shape of the arc from each head to each word."""
    tags = np.array([_ROOT, *(_NUMBERS.get(tag, _OTHER) for tag in sentence.tags)])
    offsets = np.arange(1, len(tags)) - np.arange(len(tags))[:, None]
    offsets[0] = 0
    bands = np.sign(offsets) * np.searchsorted(_LENGTHS, np.abs(offsets), "right") + len(_LENGTHS)
    return (tags[:, None] * _TAGS + tags[1:]) * _BANDS + bands
