"""The eliminations of `matrix_tree` on the weights themselves, and not on their logarithms.

That takes a multiplication and an addition for each detour, in vectors. It is as exact, unless a
product underflows, and so it is used only where every weight stays within `_RANGE` nats of 1.
Matrices are [dependent, head].
"""

import numpy as np

from tremula.base.jit import kernel

_RANGE = 230.0  # A float64 holds the product of three such weights.
_LEAST, _MOST = np.exp(-_RANGE), np.exp(_RANGE)


def eliminated(arcs: np.ndarray) -> np.ndarray | None:
    """The exponential of `Elimination.reduced`, or None if the scores are too far apart."""
    if ((arcs < -_RANGE) & (arcs > -np.inf)).any():
        return None
    weights = np.exp(arcs)
    return weights if _eliminate(weights) else None


def marginals(weights: np.ndarray) -> np.ndarray:
    """From what `eliminated` gave. Rounding may leave a word's total a little off 1."""
    shares = np.zeros_like(weights)
    _fill_marginals(weights, np.empty_like(weights), shares)
    return shares


@kernel
def _eliminate(weights: np.ndarray) -> bool:
    for v in range(len(weights) - 1, 1, -1):
        own, pivot = weights[v], 0.0
        for head in range(1, v):
            pivot += own[head]
        for head in range(len(own)):
            own[head] /= pivot
        own[v] = pivot
        for weight in own:
            if weight != 0 and not _LEAST <= weight <= _MOST:
                return False
        for word in range(1, v):
            other, through = weights[word], weights[word, v]
            for head in range(v):
                other[head] += through * own[head]
            other[word] = 0.0
    weights[1, 1] = 1.0
    for weight in weights[1]:  # noqa: SIM110  A kernel cannot call all().
        if weight != 0 and not _LEAST <= weight <= _MOST:
            return False
    return True


@kernel(fastmath={"reassoc", "nnan", "nsz"})
def _fill_marginals(weights: np.ndarray, rates: np.ndarray, shares: np.ndarray) -> None:
    """`rates` is room for the marginal of each arc with all its detours, over their weight."""
    shares[1, 0], rates[1, 0], rates[1, 1] = 1.0, 1 / weights[1, 0], 0.0
    for v in range(2, len(weights)):
        own, heads, dependents = weights[v], shares[v], 0.0
        for word in range(1, v):
            left, rate, through, moved = shares[word], rates[word], weights[word, v], 0.0
            for head in range(v):
                detour = min(rate[head] * through * own[head], left[head])
                left[head] -= detour
                heads[head] += detour
                moved += detour
            left[v], rate[v] = moved, moved / max(through, _LEAST)
            dependents += moved
        for head in range(1, v):  # Each detour gave v a head, and it needs exactly one.
            heads[head] = max(heads[head] + (1 - dependents) * own[head], 0)
        for head in range(v):
            rates[v, head] = heads[head] / max(own[head], _LEAST)
        rates[v, v] = 0.0
