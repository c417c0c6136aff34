"""Checking that what a caller gives as heads is heads, and that what it gives as trees is trees."""

from typing import Any

import numpy as np

from tremula.base.errors import InputError
from tremula.text.heads import tree_fault


def checked_heads(heads: Any, words: int) -> np.ndarray:
    """(words,) of int32. They need not make a tree."""
    numbers = _numbers(heads, 1, "Give a tree as a list of heads, one for each word")
    if len(numbers) != words:
        raise InputError(f"The tree has {len(numbers)} words, not {words}")
    return _in_range(numbers)


def checked_trees(trees: Any) -> np.ndarray:
    """(K, n) of int32, in which every row has one root and no cycle."""
    numbers = _numbers(trees, 2, "Give a list of trees, each a list of the same number of heads")
    if not numbers.size:
        raise InputError("A list needs a tree, and a tree needs a word")
    heads = _in_range(numbers)
    if (row := first_unsound(heads)) is not None:
        _, cause = tree_fault(list(map(str, heads[row].tolist()))) or (0, "")
        raise InputError(f"In the list, tree {row + 1} is not a tree: {cause}")
    return heads


def first_unsound(heads: np.ndarray) -> int | None:
    """The first row of `heads` (K, n) that has a cycle or several roots."""
    above = np.pad(heads, ((0, 0), (1, 0)))
    for _ in range(heads.shape[1].bit_length()):  # Each pass doubles the steps towards the root.
        above = np.take_along_axis(above, above, axis=1)
    unsound = above.any(axis=1) | ((heads == 0).sum(axis=1) != 1)
    return int(unsound.argmax()) if unsound.any() else None


def _numbers(values: Any, dimensions: int, advice: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        numbers = array if array.dtype.kind in "iu" else array.astype(float)
    except (ValueError, TypeError, OverflowError):
        raise InputError(advice) from None
    if numbers.ndim != dimensions:
        raise InputError(advice)
    return numbers


def _in_range(numbers: np.ndarray) -> np.ndarray:
    n = numbers.shape[-1]
    if not ((numbers >= 0) & (numbers <= n)).all() or (numbers % 1).any():
        raise InputError(f"In a tree of {n} words, each head must be a whole number from 0 to {n}")
    return numbers.astype(np.int32, copy=False)
