"""Turning a list's votes into probabilities that can be trusted.

Vote shares are overconfident: the samples share their model's blind spots. So each word's heads
get weights (votes + prior) ** power, which are then made to sum to 1. Even a head that no sample
chose keeps some probability, and a short list is less sure than a long one. Where a parser has
several sources of votes, each has its own power and the weights are multiplied, so that an arc is
trusted only if all of them back it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Calibration:
    """Votes are (sources, n+1, n+1), [source, head, dependent]."""

    powers: tuple[float, ...]
    prior: float

    def __post_init__(self) -> None:
        if not (all(0 < power <= 5 for power in self.powers) and 1e-4 <= self.prior <= 100):
            raise ValueError("The calibration is out of range")

    def __call__(self, votes: np.ndarray) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the probability that each arc is right."""
        weights = np.exp(np.einsum("s,shd->hd", self.powers, np.log(votes + self.prior)))
        np.fill_diagonal(weights, 0)
        weights /= weights.sum(axis=0)
        weights[:, 0] = 0
        return weights


def fit(votes: Sequence[np.ndarray], golds: Sequence[np.ndarray]) -> Calibration:
    """The calibration under which the gold heads are likeliest."""
    from scipy.optimize import minimize  # Slow to import, and parsing does not need it.

    # Flat arrays, with each word's n possible heads one after another.
    arcs = np.hstack(
        [v[:, :, 1:].swapaxes(1, 2)[:, ~np.eye(v.shape[1], dtype=bool)[1:]] for v in votes]
    )
    right = np.hstack(
        [v[:, g, np.arange(1, len(g) + 1)] for v, g in zip(votes, golds, strict=True)]
    )
    heads = np.concatenate([np.full(len(gold), len(gold)) for gold in golds])
    starts = np.cumsum(heads) - heads

    def loss(logs: np.ndarray) -> float:
        *powers, prior = np.exp(logs)
        totals = np.add.reduceat(np.exp(np.einsum("s,sa->a", powers, np.log(arcs + prior))), starts)
        return float(np.log(totals).mean() - np.dot(powers, np.log(right + prior).mean(axis=1)))

    sources = len(arcs)
    start = [*[-np.log(sources)] * sources, -1.0]
    best = minimize(loss, start, bounds=[*[(-5, 1.5)] * sources, (-9, 4)])
    *powers, prior = (float(f"{value:.4g}") for value in np.exp(best.x))
    return Calibration(tuple(powers), prior)
