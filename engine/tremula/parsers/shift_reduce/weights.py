"""The hash table of weights: a row holds a feature's weight for each action, and then its key.

Weights are integers, so that a sum is the same in any order and equal scores are truly equal.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tremula.base.jit import inner, kernel
from tremula.parsers.shift_reduce.lanes import address, as_vectors, rows

KEY = 3
UNIT = 32
"""The stored size of one perceptron update. Additive sigma is measured in updates."""

MAX_WEIGHT = 2**15 - 1
"""Weights, noisy ones too, are held to 16 bits: 1,024 updates."""

SPARSENESS = 3
"""The least number of rows for each feature."""

_LINE = 4  # Rows in a cache line.


def table_of(keys: np.ndarray, weights: np.ndarray, spare: int = 0) -> np.ndarray:
    """A table of `keys` (F,) with `weights` (F, 3), and room for `spare` more features."""
    table = rows(_LINE << ((len(keys) + spare) * SPARSENESS // _LINE).bit_length(), 4)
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


@inner(forceinline=True)
def find(table: np.ndarray, key: int) -> np.uint64:
    """The row of a key, or else a free row, whose weights are 0: callers need not ask which.

    Linear probing, a cache line at a time. The first line nearly always settles it, so the
    processor can run ahead and overlap the cache misses of a state's look-ups.
    """
    size, line = np.uint64(len(table)), np.uint64(_LINE)
    row = (np.uint64(np.uint32(key)) * size >> np.uint64(32)) & ~np.uint64(_LINE - 1)
    while True:
        place = _place_in_line(table, row, key)
        if place < line:
            return row + place
        row = (row + line) & (size - np.uint64(1))


@intrinsic
def _place_in_line(typing: Any, table: Any, row: Any, key: Any) -> Any:
    """Which of the rows from `row` on is the first to hold `key` or be free; `_LINE` if none."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        vector, mask = ir.VectorType(ir.IntType(32), 4 * _LINE), ir.IntType(4 * _LINE)
        line = code.load(code.bitcast(address(context, code, signature, args), vector.as_pointer()))
        [keys] = as_vectors(context, code, [key], args[2:], 4 * _LINE)
        hits = code.or_(
            code.icmp_signed("==", line, keys), code.icmp_signed("==", line, keys.type(None))
        )
        in_key_column = mask(sum(1 << (4 * place + KEY) for place in range(_LINE)))
        first = code.cttz(code.and_(code.bitcast(hits, mask), in_key_column), ir.IntType(1)(0))
        return code.zext(code.lshr(first, mask(2)), ir.IntType(64))

    return types.uint64(table, row, key), emit
