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
