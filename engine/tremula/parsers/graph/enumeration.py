"""Every tree of a short sentence, found by trying every choice of heads."""

from functools import cache

import numpy as np


@cache
def all_trees(n: int) -> np.ndarray:
    """Heads (n^(n-1), n) of the single-root trees over n words."""
    heads = np.indices((1, *[n + 1] * n), np.int32).reshape(n + 1, -1).T  # The root heads itself.
    heads = heads[(heads[:, 1:] == 0).sum(axis=1) == 1]
    above = heads
    for _ in range(n):
        above = np.take_along_axis(heads, above, axis=1)
    trees = heads[~above.any(axis=1), 1:]
    trees.flags.writeable = False
    return trees


def tree_scores(scores: np.ndarray, trees: np.ndarray) -> np.ndarray:
    """The sum of the arcs' `scores` [head, dependent] in each of `trees` (..., n)."""
    return scores[trees, np.arange(1, len(scores))].sum(axis=-1)
