"""The best single-root spanning tree: Chu-Liu-Edmonds in O(n²), without recursion.

The contraction follows Tarjan (1977). As in Gabow and Tarjan (1984), a node takes an arc from the
root only when it has no other, which gives the best of the trees with the fewest root arcs, and
needs no large penalty that would round small differences away.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.base.jit import kernel


def best_tree(scores: np.ndarray) -> np.ndarray:
    """Heads (..., n) of the best tree for each matrix of `scores` (..., n+1, n+1).

    Scores are [head, dependent], and -inf bars an arc.
    """
    size = scores.shape[-1]
    batch = np.ascontiguousarray(scores, np.float64).reshape(-1, size, size)
    heads = np.empty((len(batch), size - 1), np.int32)
    if not _best_trees(batch, heads, workspace(size)):
        raise InputError("The barred arcs leave no tree with a single root")
    return heads.reshape(*scores.shape[:-2], size - 1)


_NODE = np.dtype(
    [
        ("row", np.int32),  # Its row of the workspace's matrices.
        ("head", np.int32),  # The arc that it chose, as two words, and that arc's score.
        ("dependent", np.int32),
        ("score", np.float64),
        ("cycle", np.int32),  # The node that it was contracted into.
        ("below", np.int32),  # The node before it on the path.
        ("status", np.int32),
    ],
    align=True,
)
_NEW, _ON_PATH, _DONE, _REPLACED = range(4)


class Workspace(NamedTuple):
    """A node is a word or a contracted cycle. Rows are nodes, and columns are words as heads."""

    incoming: np.ndarray  # The score of the best arc from the word into the node.
    dependent: np.ndarray  # The word inside the node that this arc enters.
    node_of: np.ndarray  # The outermost node around each word.
    nodes: np.ndarray


def workspace(size: int) -> Workspace:
    return Workspace(
        np.empty((size, size)),
        np.empty((size, size), np.int32),
        np.empty(size, np.int32),
        np.empty(2 * size, _NODE),
    )


@kernel
def _best_trees(scores: np.ndarray, heads: np.ndarray, work: Workspace) -> bool:
    for i in range(len(scores)):  # noqa: SIM110
        if not decode(scores[i], heads[i], work):
            return False
    return True


@kernel
def decode(scores: np.ndarray, heads: np.ndarray, work: Workspace) -> bool:
    """Write the best tree into `heads` (n,), or return False if there is none."""
    incoming, dependent, node_of, nodes = work
    size = len(scores)
    for word in range(size):
        for head in range(size):
            incoming[word, head] = scores[head, word]
            dependent[word, head] = word
        incoming[word, word] = -np.inf
        node_of[word] = word
        nodes[word].row = word
        nodes[word].status = _NEW
    nodes[0].status = _DONE

    # Follow best incoming arcs backwards, contracting each cycle as it closes.
    count = size
    roots = 0
    for start in range(1, size):
        current, last = node_of[start], 0
        while nodes[current].status == _NEW:
            node = nodes[current]
            best, score = 0, -np.inf
            for head in range(1, size):
                if incoming[node.row, head] > score:
                    best, score = head, incoming[node.row, head]
            if best == 0:
                roots += 1
                if roots > 1 or not incoming[node.row, 0] > -np.inf:
                    return False
            node.head, node.dependent, node.score = best, dependent[node.row, best], score
            node.below, node.status = last, _ON_PATH
            last, current = current, node_of[best]
            if nodes[current].status == _ON_PATH:
                _contract(work, last, current, count)
                last, current = nodes[current].below, count
                count += 1
        while last:
            nodes[last].status = _DONE
            last = nodes[last].below

    # Expand from the outside in. An arc into a cycle replaces the choices of the nodes it enters.
    for current in range(count - 1, 0, -1):
        node = nodes[current]
        if node.status != _REPLACED:
            heads[node.dependent - 1] = node.head
            inner = node.dependent
            while inner != current:
                nodes[inner].status = _REPLACED
                inner = nodes[inner].cycle
    return True


@kernel(inline="always")
def _contract(work: Workspace, last: int, first: int, cycle: int) -> None:
    """Make the path from `last` back to `first` into the node `cycle`."""
    incoming, dependent, node_of, nodes = work
    size = len(node_of)
    row = nodes[last].row
    offset = nodes[last].score
    for head in range(size):
        incoming[row, head] -= offset
    member = last
    while True:
        nodes[member].cycle = cycle
        for word in range(size):
            node_of[word] = cycle if node_of[word] == member else node_of[word]
        if member == first:
            break
        member = nodes[member].below
        other, offset = nodes[member].row, nodes[member].score
        for head in range(size):
            gain = incoming[other, head] - offset
            better = gain > incoming[row, head]
            incoming[row, head] = gain if better else incoming[row, head]
            dependent[row, head] = dependent[other, head] if better else dependent[row, head]
    for word in range(size):
        incoming[row, word] = -np.inf if node_of[word] == cycle else incoming[row, word]
    nodes[cycle].row, nodes[cycle].status = row, _NEW
