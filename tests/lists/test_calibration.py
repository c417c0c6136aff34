import numpy as np
import pytest

from tests.trees import all_trees
from tremula import KList
from tremula.lists import calibration


@pytest.mark.parametrize("powers", [(0.7,), (0.2, 0.6)])
def test_fitting_recovers_the_calibration_that_made_the_gold(powers):
    chance, true = np.random.default_rng(0), calibration.Calibration(powers, 0.4)
    votes = [
        np.array(
            [KList(all_trees(5)[chance.choice(chance.choice(625, 3), 40)]).counts for _ in powers]
        )
        for _ in range(800)
    ]
    golds = [np.array([chance.choice(6, p=column) for column in true(one).T[1:]]) for one in votes]
    found = calibration.fit(votes, golds)
    assert found.powers == pytest.approx(powers, abs=0.1)
    assert found.prior == pytest.approx(0.4, rel=0.5)


def test_confidence_is_a_distribution_that_grows_with_the_list():
    calibrate = calibration.Calibration((1,), 0.5)
    short, long = (calibrate(KList([[0, 1, 1]] * k).counts[None]) for k in (2, 100))
    assert short[:, 1].tolist() == pytest.approx([5 / 7, 0, 1 / 7, 1 / 7])
    assert long.sum(axis=0) == pytest.approx([0, 1, 1, 1])
    assert short[0, 1] < long[0, 1] < 1


def test_the_measures_agree_with_their_definitions():
    chance = np.random.default_rng(0)
    sure = chance.integers(0, 9, 300) / 8
    right = chance.random(300) < sure**2
    pairs = np.subtract.outer(sure[right], sure[~right])
    assert calibration.auroc(sure, right) == pytest.approx(np.mean((pairs > 0) + (pairs == 0) / 2))
    gaps = [abs((sure - right)[sure == value].sum()) for value in set(sure)]
    assert calibration.calibration_error(sure, right) == pytest.approx(sum(gaps) / 300)
    for threshold, covered, accuracy in calibration.coverage(sure, right).to_numpy():
        kept = sure >= threshold
        assert (covered, accuracy) == pytest.approx((kept.mean(), right[kept].mean()))


def test_confidences_that_differ_by_rounding_error_are_tied():
    assert calibration.auroc(np.array([0.1 + 0.2, 0.3]), np.array([True, False])) == 0.5
