"""Whether a gain is more than chance: the paired bootstrap (Koehn 2004)."""

from typing import NamedTuple

import numpy as np

RESAMPLES = 2000
_AT_ONCE = 50  # resamples, so that memory stays small on a large corpus


class Ratios(NamedTuple):
    """Scores such as UAS or F1: the sum of a column of `amounts` over that of `sizes`.

    Both are (units, columns).
    """

    amounts: np.ndarray
    sizes: np.ndarray

    def over(self, draws: np.ndarray) -> np.ndarray:
        """The scores when each unit counts as often as `draws` (..., units) says."""
        sizes = draws @ self.sizes
        return draws @ self.amounts / np.where(sizes > 0, sizes, np.nan)


class Interval(NamedTuple):
    gain: np.ndarray
    low: np.ndarray
    high: np.ndarray


def paired_bootstrap(ours: Ratios, baseline: Ratios, seed: int = 0) -> Interval:
    """For each column, how far our score is above the baseline's, with a 95% interval.

    A unit, such as a sentence, is drawn whole, because the errors in it go together. Every column
    needs a size somewhere, and has no interval unless two units do.
    """
    units, chance = len(ours.amounts), np.random.default_rng(seed)
    gains = []
    for _ in range(RESAMPLES // _AT_ONCE):
        draws = chance.multinomial(units, np.full(units, 1 / units), _AT_ONCE).astype(float)
        gains.append(ours.over(draws) - baseline.over(draws))
    bounds = np.nanpercentile(np.concatenate(gains), [2.5, 97.5], axis=0)
    bounds[:, np.count_nonzero(ours.sizes, axis=0) < 2] = np.nan
    return Interval(ours.over(np.ones(units)) - baseline.over(np.ones(units)), *bounds)
