"""The hash table of weights: a row holds a feature's weight for each action, and then its key.

Weights are integers, so that a sum is the same in any order and equal scores are truly equal.
"""

import numpy as np

from tremula.jit import kernel
from tremula.shift_reduce.lanes import rows

KEY = 3
UNIT = 64
"""The stored size of one perceptron update. Additive sigma is measured in updates."""

MAX_WEIGHT = 2**20
"""Noisy weights are held to this, 16,384 updates, so that scores fit 32 bits."""

SPARSENESS = 4
"""The least number of rows for each feature. Nearly every look-up then ends at its first row."""


def table_of(keys: np.ndarray, weights: np.ndarray, spare: int = 0) -> np.ndarray:
    """A table of `keys` (F,) with `weights` (F, 3), and room for `spare` more features."""
    table = rows(1 << ((len(keys) + spare) * SPARSENESS).bit_length(), 4)
    table["lane"] = 0
    table["lane"][places(table, keys), :KEY] = weights
    return table


def places(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The row of each key, which is added if it is new."""
    found = np.empty(len(keys), np.int64)
    _claim(table, np.array(keys, np.int32), found)
    return found


@kernel
def _claim(table: np.ndarray, keys: np.ndarray, found: np.ndarray) -> None:
    for i in range(len(keys)):
        found[i] = find(table, keys[i])
        table[found[i]].lane[KEY] = keys[i]


@kernel(forceinline=True)
def find(table: np.ndarray, key: int) -> np.uint64:
    """The row of a key, or else a free row, whose weights are 0: callers need not ask which."""
    size = np.uint64(len(table))
    row = (np.uint64(np.uint32(key)) * size) >> np.uint64(32)
    while True:
        held = table[row].lane[KEY]
        # One test, nearly always true, where `held == key or held == 0` would be a coin toss.
        if min(np.uint32(held), np.uint32(held ^ key)) == 0:
            return row
        row = (row + np.uint64(1)) & (size - np.uint64(1))
