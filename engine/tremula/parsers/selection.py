"""Fixed arcs for a parser that knows nothing of them, such as a given list."""

import numpy as np

from tremula.base.limits import MAX_K
from tremula.base.notes import note
from tremula.lists.constraints import Constraints
from tremula.lists.klist import arc_counts
from tremula.lists.spanning import best_tree
from tremula.parsers.graph.kbest import best_trees


def pool_size(k: int) -> int:
    """How many trees to ask a parser for, in the hope that k of them hold the arcs."""
    return min(max(10 * k, 1000), MAX_K)


def selected(
    trees: np.ndarray, k: int, constraints: Constraints, ranked: bool
) -> tuple[np.ndarray, list[int]]:
    """Up to k allowed trees of a long list, and their places in it.

    If it has none, they are decoded from the list's votes for each arc, and have no places.
    """
    places = np.flatnonzero(constraints.held_by(trees))[:k]
    if len(places):
        if len(places) < min(k, len(trees)):
            note(
                "Only the parser's trees that hold the fixed arcs were kept, so lists are shorter."
            )
        return trees[places], places.tolist()
    note(
        "Where none of the parser's trees holds the fixed arcs, "
        "the nearest trees that do were taken."
    )
    shares = constraints.masked(arc_counts(trees) / len(trees))
    if ranked:
        return best_trees(shares, k), []
    # A tree keeps as many of its own arcs as it can, and the list's votes choose the others.
    nearest = [best_tree(shares / len(shares) + arc_counts(tree[None])) for tree in trees[:k]]
    return np.array(nearest), []
