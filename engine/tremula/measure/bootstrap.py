"""Whether a gain is more than chance: the paired bootstrap (Koehn 2004)."""

from typing import NamedTuple

import numpy as np

RESAMPLES = 2000
_AT_ONCE = 50  # resamples, so that memory stays small on a large corpus


class Interval(NamedTuple):
    gain: np.ndarray
    low: np.ndarray
    high: np.ndarray


def paired_bootstrap(gains: np.ndarray, sizes: np.ndarray, seed: int = 0) -> Interval:
    """For each column, the ratio of the sums of `gains` and `sizes`, and its 95% interval.

    Both are (units, columns). A unit, such as a sentence, is drawn whole, because the errors in
    it go together. Every column needs a size somewhere, and has no interval unless two units do.
    """
    gains, sizes = np.asarray(gains, float), np.asarray(sizes, float)
    units, chance = len(gains), np.random.default_rng(seed)
    ratios = []
    for _ in range(RESAMPLES // _AT_ONCE):
        draws = chance.integers(units, size=(_AT_ONCE, units))
        counts = np.array([np.bincount(draw, minlength=units) for draw in draws], float)
        totals = counts @ sizes
        ratios.append(counts @ gains / np.where(totals > 0, totals, np.nan))
    bounds = np.nanpercentile(np.concatenate(ratios), [2.5, 97.5], axis=0)
    bounds[:, np.count_nonzero(sizes, axis=0) < 2] = np.nan
    return Interval(gains.sum(axis=0) / sizes.sum(axis=0), *bounds)
