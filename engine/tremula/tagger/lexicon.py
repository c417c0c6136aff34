"""The tags that each word had in training: its ambiguity class."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.tagger.index import Index, find, index_of
from tremula.tagger.spelling import Spelling, hashed

UNKNOWN = 0
_RARE_TAG = 0.05  # A second tag with less than this share is more likely a slip than a reading.


class Lexicon(NamedTuple):
    """A class holds the commonest tag in its low byte and the next in its high one, from 1."""

    keys: Index
    classes: np.ndarray


@kernel(allocates=True)
def word_keys(spelling: Spelling) -> np.ndarray:
    letters, _, starts = spelling
    keys = np.empty(len(starts) - 1, np.uint32)
    for word in range(len(keys)):
        keys[word] = hashed(letters, starts[word], starts[word + 1] - 1)
    return keys


def lexicon_of(keys: np.ndarray, tags: np.ndarray, weights: np.ndarray) -> Lexicon:
    """From the keys of some words, the numbers of their tags, and what each counts for."""
    pairs, places = np.unique(keys.astype(np.int64) << 8 | tags + 1, return_inverse=True)
    counts = np.bincount(places, weights)
    order = np.lexsort((-counts, pairs >> 8))
    pairs, counts = pairs[order], counts[order]
    unique, first, sizes = np.unique(pairs >> 8, return_index=True, return_counts=True)
    second = first + (sizes > 1)
    ambiguous = (sizes > 1) & (counts[second] >= _RARE_TAG * counts[first])
    classes = pairs[first] & 255 | ambiguous * (pairs[second] & 255) << 8
    return Lexicon(index_of(unique.astype(np.uint32)), classes.astype(np.uint16))


@kernel(forceinline=True)
def word_class(lexicon: Lexicon, letters: np.ndarray, start: int, end: int) -> int:
    place = find(lexicon.keys, hashed(letters, start, end))
    return np.int64(lexicon.classes[place]) if place >= 0 else UNKNOWN  # type: ignore[return-value]
