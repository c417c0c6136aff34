"""Turning a list's votes into probabilities that can be trusted, and measuring that trust.

Vote shares are overconfident: all the samples come from one model, and share its blind spots. So
each word's heads get weights (votes + prior) ** power, which are then made to sum to 1. Even a
head that no sample chose keeps some probability, and a short list is less sure than a long one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tremula.klist import KList

BINS = 10


@dataclass(frozen=True)
class Calibration:
    power: float
    prior: float

    def __post_init__(self) -> None:
        if not (0 < self.power <= 10 and 0 < self.prior <= 100):
            raise ValueError("The calibration is out of range")

    def __call__(self, trees: KList) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the probability that each arc is right."""
        weights = (trees.marginals * len(trees) + self.prior) ** self.power
        np.fill_diagonal(weights, 0)
        weights /= weights.sum(axis=0)
        weights[:, 0] = 0
        return weights


def fit(lists: Sequence[KList], golds: Sequence[np.ndarray]) -> Calibration:
    """The calibration under which the gold heads are likeliest."""
    from scipy.optimize import minimize  # Slow to import, and parsing does not need it.

    votes, words, right, unsampled = [], [], [], []
    start = 0
    for trees, gold in zip(lists, golds, strict=True):
        counts = trees.marginals[:, 1:] * len(trees)
        heads, dependents = counts.nonzero()
        votes.append(counts[heads, dependents])
        words.append(start + dependents)
        right.append(counts[gold, np.arange(len(gold))])
        unsampled.append(len(gold) - np.count_nonzero(counts, axis=0))
        start += len(gold)
    vote, word, gold_votes, others = map(np.concatenate, (votes, words, right, unsampled))

    def loss(logs: np.ndarray) -> float:
        power, prior = np.exp(logs)
        totals = np.bincount(word, (vote + prior) ** power) + others * prior**power
        return float(np.mean(np.log(totals) - power * np.log(gold_votes + prior)))

    best = minimize(loss, [0.0, -1.0], bounds=[(-2, 1.5), (-9, 4)])
    return Calibration(*(float(f"{value:.4g}") for value in np.exp(best.x)))


def reliability(confidence: np.ndarray, right: np.ndarray) -> pd.DataFrame:
    """For each of ten equal-width bins that has arcs: their number, confidence and accuracy."""
    arcs = pd.DataFrame({"confidence": confidence, "accuracy": right.astype(float)})
    groups = arcs.groupby(np.minimum((confidence * BINS).astype(int), BINS - 1))
    return groups.mean().assign(arcs=groups.size()).reset_index(drop=True)


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The gap between confidence and accuracy, averaged over the bins by their arcs."""
    bins = reliability(confidence, right)
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["arcs"]))


def auroc(confidence: np.ndarray, right: np.ndarray) -> float:
    """The chance that a right arc has more confidence than a wrong one. A tie counts half."""
    good, bad = int(right.sum()), int((~right).sum())
    if not good or not bad:
        return np.nan
    ranks = pd.Series(confidence).rank().to_numpy()
    return float((ranks[right].sum() - good * (good + 1) / 2) / (good * bad))


def coverage(confidence: np.ndarray, right: np.ndarray) -> pd.DataFrame:
    """For each threshold in steps of 0.01: the share of arcs that reach it, and their accuracy."""
    arcs = pd.Series(right).groupby(np.floor(confidence * 100) / 100).agg(["size", "sum"])
    kept = arcs.iloc[::-1].cumsum()
    return pd.DataFrame(
        {"coverage": kept["size"] / len(right), "accuracy": kept["sum"] / kept["size"]}
    ).reset_index(names="threshold")
