"""Exact, independent samples of single-root trees, each with probability ∝ exp(score).

Wilson's random walk is biased if the root arc is drawn first by its weight (Stanojević 2022), and
for ever circles a cycle that scores far above every tree. This sampler takes no walk. It undoes
the eliminations of `matrix_tree`, and so its time does not depend on how peaked the scores are.

Given a tree over the words before v, each of its arcs is a detour through v with the share that
the detour has in the arc's weight. Those arcs' dependents move to v, and v draws a head from the
words that are not then below it. By Cayley's formula, this is a true sample over the words up to v.
"""

import numpy as np

from tremula.base.jit import kernel
from tremula.base.stopping import slices
from tremula.lists.noise import mix, stream
from tremula.parsers.graph.matrix_tree import NEGLIGIBLE, eliminated

_ARCS_AT_ONCE = 10**7  # A fraction of a second, after which the work can be stopped.


def sample_trees(scores: np.ndarray, k: int, seed: int) -> np.ndarray:
    """(k, n) heads. Sample i depends on the scores, the seed and i alone."""
    order, arcs, reduced, _ = eliminated(scores)
    heads = np.zeros((k, len(scores)), np.int32)
    for part in slices(k, _ARCS_AT_ONCE // scores.size):
        _sample(arcs, reduced, int(seed), part.start, heads[: part.stop])
    return order[heads[:, order[1:]]].astype(np.int32)


@kernel(allocates=True)
def _sample(
    arcs: np.ndarray, reduced: np.ndarray, seed: int, first: int, trees: np.ndarray
) -> None:
    size = len(arcs)
    odds = np.empty(size)
    detour = np.empty(size, np.int64)  # The next word to come between each word and its head.
    below = np.empty(size, np.int8)
    for i in range(first, len(trees)):
        heads, state = trees[i], stream(seed, (size << 32) + i)
        for v in range(1, size):
            if v > 1:
                for word in range(1, v):
                    if detour[word] == v:
                        heads[word] = v
                _mark_below(heads, v, below)
                odds[0] = -np.inf
                for head in range(1, v):
                    odds[head] = -np.inf if below[head] else reduced[v, head]
                state = mix(state)
                heads[v] = _draw(odds[:v], state)  # The root, if every word is below v.
            for word in range(1, v + 1):
                if word == v or heads[word] == v:
                    # The arc is new. Draw now which of its detours it is, or else itself, at v.
                    odds[v] = arcs[word, heads[word]] - reduced[word, word]
                    for later in range(v + 1, size):
                        odds[later] = reduced[word, later] + reduced[later, heads[word]]
                    state = mix(state)
                    detour[word] = v + _draw(odds[v:], state)


@kernel
def _mark_below(heads: np.ndarray, v: int, below: np.ndarray) -> None:
    """Set `below` to 1 for each earlier word that descends from v, and to 0 for the others."""
    below[:v] = -1
    below[0], below[v] = 0, 1
    for start in range(1, v):
        known = start
        while below[known] < 0:
            known = heads[known]
        word = start
        while below[word] < 0:
            below[word] = below[known]
            word = heads[word]


@kernel
def _draw(odds: np.ndarray, bits: np.uint64) -> int:
    """An index drawn by its log odds, which are overwritten; 0 if all are barred."""
    best = -np.inf
    for value in odds:
        best = max(best, value)
    total = 0.0
    for i in range(len(odds)):
        if odds[i] - best > NEGLIGIBLE:
            total += np.exp(odds[i] - best)
        odds[i] = total
    point = total * (bits >> np.uint64(12)) * 2.0**-52
    for i in range(len(odds)):
        if odds[i] > point:
            return i
    return 0
