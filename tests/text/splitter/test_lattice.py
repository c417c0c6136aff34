from itertools import pairwise

import numpy as np
import pytest

from tremula.text.splitter import lattice
from tremula.text.splitter.features import SLOTS
from tremula.text.splitter.lattice import UNIT, Edges, Examples, Learner

FEATURES = 12


def random_edges(rng):
    """A chain of nodes with some shortcuts, in any order. Small whole priors make ties."""
    nodes = rng.integers(2, 9)
    pairs = [(a, b) for b in range(nodes) for a in range(b) if b == a + 1 or rng.random() < 0.25]
    pairs += [pair for pair in pairs if rng.random() < 0.2]
    sources, targets = rng.permutation(pairs).T
    priors = rng.integers(-2, 3, len(pairs)).astype(float)
    return Edges(sources, targets, priors, rng.integers(0, FEATURES, (len(pairs), 3), np.int32))


def every_path(edges, node=0):
    if node == edges.targets.max():
        return [[]]
    leaving = np.flatnonzero(edges.sources == node)
    return [[edge, *rest] for edge in leaving for rest in every_path(edges, edges.targets[edge])]


@pytest.mark.parametrize("largest", [0, 127])
def test_the_best_path_is_that_of_brute_force(largest):
    rng, weights = np.random.default_rng(largest), np.zeros(SLOTS, np.int8)
    for _ in range(200):
        edges = random_edges(rng)
        weights[:FEATURES] = rng.integers(-largest, largest + 1, FEATURES)
        scores = edges.priors + UNIT * weights[edges.slots].sum(axis=1)
        taken = np.flatnonzero(lattice.best(lattice.lattice(edges), weights))
        paths = every_path(edges)
        assert set(taken) in map(set, paths)
        assert scores[taken].sum() == max(scores[path].sum() for path in paths)


def test_pieces_end_exactly_where_no_edge_crosses():
    rng = np.random.default_rng(0)
    for _ in range(100):
        edges = random_edges(rng)
        paths = lattice.lattice(edges)
        nodes = range(1, edges.targets.max() + 1)
        uncrossed = [n for n in nodes if not ((edges.sources < n) & (n < edges.targets)).any()]
        assert [paths.targets[high - 1] for _, high in pairwise(paths.pieces)] == uncrossed


def test_a_step_follows_the_gradient_of_brute_force():
    """With a feature for each edge, its first step is `rate * g / sqrt(1 + g * g)`, twice over."""
    rng = np.random.default_rng(1)
    for _ in range(4):
        edges = random_edges(rng)
        numbers = np.arange(len(edges.priors), dtype=np.int32)
        edges = edges._replace(slots=numbers[:, None])
        paths = every_path(edges)
        odds = np.exp([edges.priors[path].sum() for path in paths])
        marginals = odds @ np.array([np.isin(numbers, path) for path in paths]) / odds.sum()
        gold = np.isin(numbers, paths[rng.integers(len(paths))])

        learner = Learner(0)
        learner.epoch(Examples(lattice.lattice(edges), gold, np.zeros_like(gold)), rate=2.0)
        gradient = gold - marginals
        learned = UNIT * learner.weights(len(numbers), 0)[numbers]
        assert learned == pytest.approx(4 * gradient / np.sqrt(1 + gradient**2), abs=UNIT)


def test_each_place_takes_its_best_candidate_or_none():
    places, priors = np.array([7, 2, 7, 4, 2, 8]), np.array([1.0, -1, 2, 3, -2, 1])
    paths = lattice.choices(places, priors, np.zeros((6, 1), np.int32))
    taken = lattice.best(paths, np.zeros(SLOTS, np.int8))
    assert taken[:6].tolist() == [False, False, True, True, False, True]
    assert (taken == lattice.chosen_or_none(places, taken[:6])).all()
