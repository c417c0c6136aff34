"""Finding hashed keys in a sorted array, in about one step."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel

_SHIFT = 15


class Index(NamedTuple):
    sorted: np.ndarray  # The keys, of uint32.
    buckets: np.ndarray  # Where the keys with each value of the high bits begin.


def index_of(keys: np.ndarray) -> Index:
    counts = np.bincount(keys >> _SHIFT, minlength=1 << (32 - _SHIFT))
    return Index(keys, np.concatenate([[0], np.cumsum(counts)]).astype(np.int32))


def gaps_of(index: Index) -> np.ndarray:
    """The keys as a file holds them. Small numbers compress better."""
    return np.diff(index.sorted, prepend=np.uint32(0))


def from_gaps(gaps: np.ndarray) -> Index:
    """Even keys that are out of order give buckets that stay within the array."""
    return index_of(np.cumsum(gaps.astype(np.uint32, casting="safe").ravel(), dtype=np.uint32))


@kernel(forceinline=True)
def find(index: Index, key: np.uint32) -> int:
    """The place of the key, or -1."""
    bucket = np.int64(key) >> _SHIFT
    for place in range(index.buckets[bucket], index.buckets[bucket + 1]):
        if index.sorted[place] == key:
            return place
    return -1
