"""Exact inference against a list of every tree."""

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import binom

from tremula import InputError, KList
from tremula.parsers.graph import plain_weights
from tremula.parsers.graph.enumeration import all_trees, tree_scores
from tremula.parsers.graph.gibbs import sample_trees
from tremula.parsers.graph.kbest import best_trees
from tremula.parsers.graph.matrix_tree import eliminated, log_partition, marginals

KINDS = {
    "smooth": lambda random, shape: 2 * random.normal(size=shape),
    "equal": lambda random, shape: np.zeros(shape),
    "tied": lambda random, shape: random.integers(3, size=shape).astype(float),
    "nearly tied": lambda random, shape: 0.1 * random.integers(4, size=shape),
    "huge": lambda random, shape: 1e6 * random.normal(size=shape),
    "huge and tied": lambda random, shape: 1e6 * random.integers(3, size=shape),
    "two scales": lambda random, shape: (
        1e5 * random.integers(2, size=shape) + random.normal(size=shape)
    ),
    "masked": lambda random, shape: np.where(
        random.random(shape) < 0.3, -1e6, random.normal(size=shape)
    ),
    "near underflow": lambda random, shape: (
        110 * random.integers(3, size=shape) + random.normal(size=shape)
    ),
}
every_kind = pytest.mark.parametrize("kind", KINDS)


def problems(kind, count, longest=5):
    """Matrices, half of them with barred arcs, each with its trees and their scores."""
    random = np.random.default_rng(list(KINDS).index(kind))
    while count:
        n = random.integers(1, longest + 1)
        scores = KINDS[kind](random, (n + 1, n + 1))
        scores[random.random(scores.shape) < 0.4 * (count % 2)] = -np.inf
        totals = tree_scores(scores, all_trees(n))
        if (possible := totals > -np.inf).any():
            count -= 1
            yield scores, all_trees(n)[possible], totals[possible]


def is_tree(heads):
    above = np.append(0, heads)
    for _ in range(len(heads).bit_length()):
        above = above[above]
    return (heads == 0).sum() == 1 and not above.any()


@pytest.mark.parametrize("n", range(1, 7))
def test_enumeration_meets_cayleys_formula(n):
    assert len(np.unique(all_trees(n), axis=0)) == len(all_trees(n)) == n ** (n - 1)
    assert all(map(is_tree, all_trees(n)))


@every_kind
def test_kbest_lists_every_tree_in_order(kind):
    for scores, trees, totals in problems(kind, 40):
        found = best_trees(scores, 10_000)
        assert sorted(found.tolist()) == sorted(trees.tolist())
        np.testing.assert_allclose(tree_scores(scores, found), -np.sort(-totals), 0, 1e-8)


@every_kind
def test_kbest_stops_at_k(kind):
    for scores, _, totals in problems(kind, 30, longest=6):
        found = tree_scores(scores, best_trees(scores, 30))
        np.testing.assert_allclose(found, -np.sort(-totals)[:30], 0, 1e-8)


@every_kind
def test_marginals_and_partition(kind):
    for scores, trees, totals in problems(kind, 80):
        expected = np.zeros(scores.shape)
        np.add.at(expected, (trees, np.arange(1, len(scores))), softmax(totals)[:, None])
        found = marginals(scores)
        np.testing.assert_allclose(found, expected, 0, 1e-8)
        assert 0 <= found.min() <= found.max() <= 1
        assert not found[scores == -np.inf].any()
        assert log_partition(scores) == pytest.approx(logsumexp(totals), abs=1e-8)


@every_kind
def test_gibbs_draws_each_tree_as_often_as_it_should(kind):
    k = 10_000
    for seed, (scores, trees, totals) in enumerate(problems(kind, 24)):
        drawn, counts = KList(sample_trees(scores, k, seed)).distinct()
        seen = dict(zip(map(tuple, drawn.heads), counts, strict=True))
        counts = np.array([seen.get(tuple(tree), 0) for tree in trees])
        assert counts.sum() == k
        low, high = binom.interval(1 - 1e-7, k, softmax(totals))
        assert ((low <= counts) & (counts <= high)).all()


@pytest.mark.parametrize("scale", [1, 10, 25])
def test_plain_weights_agree_with_logarithms(scale, monkeypatch):
    scores = scale * np.random.default_rng(scale).normal(size=(81, 81))
    assert plain_weights.eliminated(eliminated(scores).arcs) is not None
    quick = marginals(scores), log_partition(scores), sample_trees(scores, 20, 0)
    monkeypatch.setattr(plain_weights, "eliminated", lambda arcs: None)
    np.testing.assert_allclose(quick[0], marginals(scores), 0, 1e-11)
    assert quick[1] == pytest.approx(log_partition(scores), abs=1e-9)
    assert (quick[2] == sample_trees(scores, 20, 0)).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_chain_of_weak_arcs_does_not_underflow(seed):
    """The one tree has only weak arcs, whose product no float holds. Each is in range alone."""
    chain = np.append(0, 1 + np.random.default_rng(seed).permutation(12))
    scores = np.full((13, 13), -np.inf)
    scores[chain[:-1], chain[1:]] = -200
    scores[chain[2:], chain[1:-1]] = 0
    np.testing.assert_allclose(marginals(scores)[chain[:-1], chain[1:]], 1)
    assert log_partition(scores) == pytest.approx(-2400)


def test_gibbs_is_unbiased_where_drawing_the_root_first_is_not():
    # Three equally likely trees. Words 1 and 2 have equal root arcs, but word 1 roots two trees.
    scores = np.full((4, 4), -np.inf)
    scores[[0, 0, 1, 2, 1, 3], [1, 2, 2, 1, 3, 2]] = 0
    trees = KList(sample_trees(scores, 10_000, 0))
    assert trees.marginals[0, 1] == pytest.approx(2 / 3, abs=0.02)


def test_gibbs_sample_depends_on_the_seed_and_its_number_alone():
    scores = np.random.default_rng(0).normal(size=(9, 9))
    assert (sample_trees(scores, 5, 1) == sample_trees(scores, 50, 1)[:5]).all()
    assert (sample_trees(scores, 5, 1) != sample_trees(scores, 5, 2)).any()


@pytest.mark.parametrize("scale", [1, 30, 1e4, 1e17, 1e100])
def test_long_sentences_at_any_scale(scale):
    scores = scale * np.random.default_rng(0).normal(size=(61, 61))
    exact, drawn, best = marginals(scores), sample_trees(scores, 2000, 0), best_trees(scores, 50)
    assert 0 <= exact.min() <= exact.max() <= 1
    np.testing.assert_allclose(exact[:, 1:].sum(axis=0), 1)
    assert exact[0].sum() == pytest.approx(1)
    assert np.abs(KList(drawn).marginals - exact).max() < 0.05
    assert all(map(is_tree, [*drawn[:100], *best]))
    assert len(np.unique(best, axis=0)) == 50
    assert (np.diff(tree_scores(scores, best)) <= 1e-12 * scale).all()


@pytest.mark.parametrize(
    "method", [marginals, lambda s: best_trees(s, 3), lambda s: sample_trees(s, 3, 0)]
)
def test_scores_that_need_two_roots_are_refused(method):
    scores = np.full((3, 3), -np.inf)
    scores[0] = 0
    with pytest.raises(InputError, match="no tree with a single root"):
        method(scores)
