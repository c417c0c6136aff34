"""The K best single-root trees in O(Kn²) (Camerini et al. 1980; Zmigrod et al. 2021).

The trees not yet listed fall into parts, each defined by arcs that it requires and arcs that it
bars. A part's best tree is listed already. Its runner-up is the best tree without one of that
tree's arcs, and once that is listed too, the part splits on this arc.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from tremula.jit import kernel
from tremula.spanning import best_tree


class _Part(NamedTuple):
    best: np.ndarray
    score: float
    required: tuple[int, ...]  # The words that keep their head in `best`.
    barred: tuple[int, ...]  # Flat indices of arcs.


def best_trees(scores: np.ndarray, k: int) -> np.ndarray:
    """Heads (K, n) of up to k distinct trees, best first. -inf bars an arc."""
    scores = np.ascontiguousarray(scores, np.float64)
    size = len(scores)
    words, allowed = np.arange(1, size), np.empty_like(scores)
    queue: list[tuple[float, int, int, _Part]] = []
    arrivals = count()

    def restrict(part: _Part) -> np.ndarray:
        required, barred = np.array(part.required, np.int64), np.array(part.barred, np.int64)
        _restrict(scores, part.best, required, barred, allowed)
        return allowed

    def enqueue(part: _Part) -> None:
        loss, word = _cheapest_change(restrict(part), part.best)
        if word:
            heapq.heappush(queue, (loss - part.score, next(arrivals), word, part))

    trees = [best_tree(scores)]
    # Scores are kept relative to the best tree's, so that a large common part rounds nothing away.
    first = scores[trees[0], words]
    enqueue(_Part(trees[0], 0.0, (), ()))
    while queue and len(trees) < k:
        *_, word, part = heapq.heappop(queue)
        without = part._replace(barred=(*part.barred, int(part.best[word - 1]) * size + word))
        tree = best_tree(restrict(without))
        trees.append(tree)
        enqueue(part._replace(required=(*part.required, word)))
        enqueue(without._replace(best=tree, score=float((scores[tree, words] - first).sum())))
    return np.array(trees)


@kernel
def _restrict(
    scores: np.ndarray, heads: np.ndarray, required: np.ndarray, barred: np.ndarray, out: np.ndarray
) -> None:
    size = len(scores)
    for head in range(size):
        for word in range(size):
            out[head, word] = scores[head, word]
    for word in required:
        for head in range(size):
            if head != heads[word - 1]:
                out[head, word] = -np.inf
    for arc in barred:
        out[arc // size, arc % size] = -np.inf


@kernel(allocates=True)
def _cheapest_change(scores: np.ndarray, heads: np.ndarray) -> tuple[float, int]:
    """How far the runner-up is behind the best tree `heads`, and a word whose head it changes.

    The word is 0 if there is no other tree. This is Camerini's NEXT: Chu-Liu-Edmonds again, noting
    each node's second choice. Working up from the leaves of the known tree, a cycle is always an
    arc back from a descendant, and ties cannot lead to another tree.
    """
    size = len(scores)
    below = np.zeros((size, size), np.bool_)
    depth = np.zeros(size, np.int64)
    for word in range(1, size):
        above = word
        while above:
            below[above, word] = True
            depth[word] += 1
            above = heads[above - 1]

    # A node is a contracted piece of the tree, known by its top word. Its row holds the gain from
    # giving it each other head in place of its own.
    gains = np.empty((size, size))
    node_of = np.arange(size)
    least, changed = np.inf, 0
    for level in range(size - 1, 0, -1):
        for node in range(1, size):
            if depth[node] != level:
                continue
            own, row = heads[node - 1], gains[node]
            for head in range(size):
                row[head] = -np.inf if head == own else scores[head, node]
            kept = scores[own, node]
            while True:
                # The root arc is the last resort, as in `spanning`.
                back, best = 0, kept if own else -np.inf
                for head in range(1, size):
                    if below[node, head] and node_of[head] != node and row[head] > best:
                        back, best = head, row[head]
                if not back:
                    break
                kept -= best
                for head in range(size):
                    row[head] -= best
                member = node_of[back]
                while member != node:
                    for head in range(size):
                        row[head] = max(row[head], gains[member, head])
                        if node_of[head] == member:
                            node_of[head] = node
                    member = node_of[heads[member - 1]]
            for head in range(size):
                row[head] -= kept
                if not below[node, head] and (head == 0) == (own == 0) and -row[head] < least:
                    least, changed = -row[head], node
    return least, changed
