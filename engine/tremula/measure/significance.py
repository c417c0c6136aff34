"""How likely a gain is by chance alone, in one test and among many."""

import numpy as np


def sign_flip_p(differences: np.ndarray) -> float:
    """The exact two-sided p of the paired permutation test, for a whole number a sentence.

    If two systems are alike, each difference is as likely to have the other sign. Adding one
    sentence at a time gives the distribution of the losses (Zmigrod et al. 2022). A sampled p has a
    floor, which Holm's correction would lift over 0.05 in a large table.
    """
    differences = differences // (np.gcd.reduce(differences) or 1)
    rarer = min(differences[differences > 0].sum(), -differences[differences < 0].sum())
    chances = np.zeros(rarer + 1)  # Of each sum of losses, as far as the one observed.
    chances[0] = 1
    for size in np.abs(differences[differences != 0]).tolist():
        chances[size:] += chances[:-size]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def holm(p: np.ndarray) -> np.ndarray:
    """The p-values of a family of tests, adjusted as in Holm (1979). NaN is no test."""
    tests = np.count_nonzero(~np.isnan(p))
    order = np.argsort(p, axis=None)[:tests]
    adjusted = np.full(p.shape, np.nan)
    adjusted.flat[order] = np.maximum.accumulate(p.flat[order] * np.arange(tests, 0, -1))
    return np.minimum(adjusted, 1)
