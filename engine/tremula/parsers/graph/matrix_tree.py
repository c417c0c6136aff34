"""The distribution in which a single-root tree's probability is proportional to exp(score).

By the Matrix-Tree theorem its normaliser is a determinant (Koo et al. 2007). The usual inverse of
the Laplacian cancels catastrophically once a cycle scores far above every tree. So the words are
eliminated one at a time, with no subtraction, as Grassmann, Taksar and Heyman (1985) do for Markov
chains. Eliminating the word v adds each detour h → v → d to the arc h → d. Undoing the eliminations
gives the marginals here, and exact samples in `gibbs`.

The kernels here work in logarithms, and so cannot overflow. `plain_weights` has quicker ones for
scores that are not hundreds of nats apart.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.spanning import best_tree
from tremula.parsers.graph import plain_weights

NEGLIGIBLE = -40.0
"""The logarithm of a share that a float64 cannot add to 1."""


class Elimination(NamedTuple):
    """Matrices are [dependent, head], over words renumbered so that word 1 can be the root."""

    order: np.ndarray  # Swaps the old numbers and the new, both ways.
    arcs: np.ndarray  # The scores, less each dependent's best.
    reduced: np.ndarray  # What `_eliminate` makes of them.
    log_partition: float


def eliminated(scores: np.ndarray) -> Elimination:
    """`scores` is (n+1, n+1), [head, dependent], and -inf bars an arc."""
    order, arcs, taken = _arranged(scores)
    if (weights := plain_weights.eliminated(arcs)) is None:
        reduced = _in_logarithms(arcs)
    else:
        with np.errstate(divide="ignore"):
            reduced = np.log(weights)
    return Elimination(order, arcs, reduced, float(reduced[1:, 1:].trace() + reduced[1, 0] + taken))


def log_partition(scores: np.ndarray) -> float:
    """The logarithm of the sum of exp(score) over all single-root trees."""
    return eliminated(scores).log_partition


def marginals(scores: np.ndarray) -> np.ndarray:
    """(n+1, n+1), [head, dependent]: the probability of each arc."""
    order, arcs, _ = _arranged(scores)
    if (weights := plain_weights.eliminated(arcs)) is None:
        shares = np.zeros_like(arcs)
        _fill_marginals(_in_logarithms(arcs), np.empty_like(arcs), shares)
    else:
        shares = plain_weights.marginals(weights)
    shares[arcs == -np.inf] = 0  # Not even a rounding error.
    shares[1:] /= shares[1:].sum(axis=1, keepdims=True)  # So that rounding leaves none above 1.
    return shares.T[np.ix_(order, order)]


def _arranged(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The `order` and `arcs` of an `Elimination`, and what that takes from each tree's score."""
    order = np.arange(len(scores))
    root = int(best_tree(scores).argmin()) + 1
    order[[1, root]] = root, 1
    arcs = np.array(scores.T[np.ix_(order, order)], np.float64, order="C")
    np.fill_diagonal(arcs, -np.inf)
    arcs[0] = -np.inf
    best = arcs[1:].max(axis=1, keepdims=True)
    arcs[1:] -= best
    return order, arcs, float(best.sum())


def _in_logarithms(arcs: np.ndarray) -> np.ndarray:
    reduced = arcs.copy()
    _eliminate(reduced)
    return reduced


@kernel
def _eliminate(arcs: np.ndarray) -> None:
    """Eliminate words n to 2 in place. Some tree has root word 1.

    Afterwards each arc has the score that it had when the first of its words went, less its
    dependent's pivot, which is on the diagonal. The root is left out of each pivot, as if its arcs
    were infinitely light, which leaves only the trees that have one of them.
    """
    for v in range(len(arcs) - 1, 1, -1):
        pivot = -np.inf
        for head in range(1, v):
            pivot = _log_add(pivot, arcs[v, head])
        for head in range(len(arcs)):
            arcs[v, head] -= pivot
        arcs[v, v] = pivot
        for word in range(1, v):
            for head in range(v):
                if head != word:
                    arcs[word, head] = _log_add(arcs[word, head], arcs[word, v] + arcs[v, head])
    arcs[1, 1] = 0.0


@kernel
def _fill_marginals(reduced: np.ndarray, whole: np.ndarray, shares: np.ndarray) -> None:
    """Write the marginals into `shares`, [dependent, head], putting the words back one by one.

    `whole` is room for the marginal of each arc together with all its detours.
    """
    size = len(reduced)
    whole[1, 0] = shares[1, 0] = 1.0
    for v in range(2, size):
        dependents = 0.0
        for word in range(1, v):
            for head in range(v):
                if shares[word, head] > 0:
                    odds = reduced[word, v] + reduced[v, head] - reduced[word, head]
                    if odds > NEGLIGIBLE:
                        detour = min(whole[word, head] * np.exp(odds), shares[word, head])
                        shares[word, head] -= detour
                        shares[word, v] += detour
                        shares[v, head] += detour
            whole[word, v] = shares[word, v]
            dependents += shares[word, v]
        # Each detour gave v a head, and it needs exactly one.
        for head in range(1, v):
            shares[v, head] = max(shares[v, head] + (1 - dependents) * np.exp(reduced[v, head]), 0)
        for head in range(v):
            whole[v, head] = shares[v, head]


@kernel(inline="always")
def _log_add(a: float, b: float) -> float:
    high, gap = max(a, b), -abs(a - b)  # The gap between two barred arcs is NaN.
    return high + np.log(1 + np.exp(gap)) if gap > NEGLIGIBLE else high
