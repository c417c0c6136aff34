import numpy as np
import pytest

from tremula.measure import trust


def test_the_measures_agree_with_their_definitions():
    chance = np.random.default_rng(0)
    sure = chance.integers(0, 9, 300) / 8
    right = chance.random(300) < sure**2
    pairs = np.subtract.outer(sure[right], sure[~right])
    assert trust.auroc(sure, right) == pytest.approx(np.mean((pairs > 0) + (pairs == 0) / 2))
    gaps = [abs((sure - right)[sure == value].sum()) for value in set(sure)]
    assert trust.calibration_error(sure, right) == pytest.approx(sum(gaps) / 300)
    for threshold, covered, accuracy in trust.coverage(sure, right).to_numpy():
        kept = sure >= threshold
        assert (covered, accuracy) == pytest.approx((kept.mean(), right[kept].mean()))


def test_confidences_that_differ_by_rounding_error_are_tied():
    assert trust.auroc(np.array([0.1 + 0.2, 0.3]), np.array([True, False])) == 0.5
