"""What the lesson says about its sentence is true."""

import numpy as np

from tremula.lists.spanning import best_tree
from tremula.parsers import toy
from tremula.parsers.graph.kbest import best_trees

BIRD, DODGE, DODGING = [2, 0, 4, 2], [2, 0, 2, 2], [2, 0, 2, 3]


def test_the_first_three_trees_are_those_with_a_meaning():
    trees = toy.ranked()[0]
    assert trees[:3].tolist() == best_trees(toy.SCORES, 3).tolist() == [BIRD, DODGE, DODGING]
    assert [toy.reading(tree) is not None for tree in trees] == [True] * 3 + [False] * 61


def test_a_nudge_flips_the_meaning():
    assert best_tree(toy.rescored(2.1)).tolist() == BIRD
    assert best_tree(toy.rescored(2.3)).tolist() == DODGE


def test_the_shakes_are_the_samples():
    shaken = [best_tree(toy.shaken(draw)) for draw in range(1, 21)]
    np.testing.assert_array_equal(shaken, toy.samples(20).heads)


def test_two_rivals_outvote_the_best_tree():
    samples = toy.samples(1000)
    bird, dodge, dodging, *_ = toy.counts(samples)
    assert max(dodge, dodging) < bird < dodge + dodging
    assert samples.mom().tolist() == toy.samples(100).mom().tolist() == DODGE
