import numpy as np
import pytest
from scipy import stats

from tremula import InputError
from tremula.lists.noise import Noise, gaussian, normals, perturb, stream, uniform


@pytest.fixture(scope="module")
def z():
    """[sample, weight], for neighbouring numbers of both, which is the hard case for a hash."""
    return np.array([normals(np.arange(1000), 0, k) for k in range(1000)], float)


def test_draws_are_standard_normal(z):
    assert stats.kstest(z.ravel(), "norm").pvalue > 0.01
    assert (z.mean(), z.std(), stats.kurtosis(z.ravel())) == pytest.approx((0, 1, 0), abs=0.015)
    assert np.mean(np.abs(z) > 3) == pytest.approx(0.0027, rel=0.08)


def test_the_quantile_function_is_as_close_as_stated():
    key = np.uint64(stream(0, 0))
    exact = stats.norm.ppf([(1 + float(uniform(key, k))) / 2 for k in range(5000)])
    assert [gaussian(key, k) for k in range(5000)] == pytest.approx(exact, rel=0.002)


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("between", ["samples", "weights"])
def test_draws_are_independent(z, between, power):
    values = (z if between == "samples" else z.T) ** power
    correlations = np.corrcoef(values)[np.triu_indices(1000, 1)] * np.sqrt(1000)
    assert correlations.std() == pytest.approx(1, abs=0.01)
    assert abs(correlations.mean()) < 0.01
    # Of half a million pairs, the extreme one is near 5 for true normals, and 6 for their squares.
    assert np.abs(correlations).max() < {1: 5.5, 2: 7.5}[power]


def test_seeds_are_independent_and_fixed_for_good(z):
    assert abs(np.corrcoef(z[0], normals(np.arange(1000), 1, 0))[0, 1]) < 0.1
    assert z[1, :3] == pytest.approx([0.376559, -1.082122, 1.78588], abs=1e-6)


def test_the_two_kinds(z):
    weights = np.array([2.0, -3.0, 0.5])
    additive, multiplicative = (Noise(kind, 0.5) for kind in ("additive", "multiplicative"))
    assert perturb(weights, additive, 4) == pytest.approx(weights + 0.5 * z[4, :3])
    assert perturb(weights, multiplicative, 4) == pytest.approx(weights * (1 + 0.5 * z[4, :3]))


@pytest.mark.parametrize("sigma", [np.nan, np.inf, -0.1, 20.5, "1", (1, -1)])
def test_bad_sigmas_are_refused(sigma):
    with pytest.raises(InputError, match="Sigma must be a number from 0 to 20"):
        Noise("additive", sigma)
