from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from tremula.measure.significance import holm, sign_flip_p
from tremula.measure.standings import SCORES, corrected, standings


def every_flip(differences):
    signs = np.array(list(product((1, -1), repeat=len(differences))))
    return np.mean(abs(signs @ differences) >= abs(sum(differences)) - 1e-9)


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=9), st.integers(1, 3))
def test_p_is_the_share_of_all_flips_that_are_as_far_out(differences, scale):
    assert sign_flip_p(scale * np.array(differences)) == pytest.approx(every_flip(differences))


def test_p_has_no_floor():
    differences = np.repeat([1, -1, 0], [1200, 800, 500])
    assert sign_flip_p(differences) == pytest.approx(binomtest(1200, 2000).pvalue, abs=0, rel=1e-9)


@given(st.lists(st.sampled_from([np.nan, 0, 0.001, 0.01, 0.02, 0.04, 0.3, 1]), max_size=8))
def test_holm_rejects_what_stepping_down_rejects(values):
    p = np.array(values, float)
    assert (np.isnan(holm(p)) == np.isnan(p)).all()
    for level in (0.0011, 0.025, 0.05, 0.11, 0.99):
        left = sorted(p[~np.isnan(p)])
        while left and left[0] <= level / len(left):
            left.pop(0)
        assert ((holm(p) <= level) == (p < min(left, default=2))).all()


def test_gains_and_spread_equal_those_of_plain_loops():
    random = np.random.default_rng(0)
    words = random.integers(5, 30, 10)

    def tally(skill):
        right = {t: random.binomial(words, skill).tolist() for t in ("best", "mom", "oracle")}
        scores = dict.fromkeys(SCORES, 100 * sum(right["mom"]) / sum(words))
        return {"scores": scores, "longest": 5, "right": right}

    runs = {"a": [tally(0.6), tally(0.6)], "b": [tally(0.7) for _ in range(3)], "c": [tally(0.6)]}
    table = corrected(standings(runs, words, "a"))
    assert table.loc["a"].filter(regex="gain|_p$|holm").isna().all()
    assert np.isnan(table.loc["c", "uas_sd"])
    scores = [one["scores"]["uas"] for one in runs["b"]]
    assert table.loc["b", ["uas", "uas_sd"]].tolist() == pytest.approx(
        [np.mean(scores), np.std(scores, ddof=1)]
    )
    for name, tree in product("bc", ("mom", "oracle")):
        ours, theirs = (np.mean([t["right"][tree] for t in runs[n]], axis=0) for n in (name, "a"))
        more, row = ours - theirs, table.loc[name]
        draws = random.integers(10, size=(5000, 10))
        bounds = np.percentile([100 * more[d].sum() / words[d].sum() for d in draws], [2.5, 97.5])
        assert row[f"{tree}_gain"] == pytest.approx(100 * more.sum() / words.sum())
        assert row[[f"{tree}_gain_low", f"{tree}_gain_high"]].tolist() == pytest.approx(
            bounds, abs=0.06 * np.ptp(bounds)
        )
        assert row[f"{tree}_p"] == pytest.approx(every_flip(more))
    least = table[["mom_p", "oracle_p"]].min(axis=None)
    assert table[["mom_p_holm", "oracle_p_holm"]].min(axis=None) == pytest.approx(4 * least)
