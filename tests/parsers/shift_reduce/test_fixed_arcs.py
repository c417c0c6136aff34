import random

import numpy as np
import pytest

from tests.parsers.shift_reduce.naive import Naive, noisy_weights
from tests.trees import all_trees, is_projective, is_tree, projective_trees, random_sentence
from tremula.lists.constraints import FREE, Constraints
from tremula.lists.noise import Noise
from tremula.parsers.parser import TrainingSet
from tremula.parsers.scored import ScoredSentence, constrained
from tremula.parsers.shift_reduce.fixed_arcs import crossing
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.parsers.shift_reduce.templates import LEXICALISED
from tremula.parsers.shift_reduce.transitions import lift

RANDOM = [random_sentence(n, seed) for seed in range(5) for n in range(1, 9)]


@pytest.fixture(scope="module")
def parser():
    return ShiftReduce.train_with(LEXICALISED, TrainingSet(RANDOM, epochs=2))


def part_of(tree, chance):
    """Some of a tree's heads. Some of its other words may not be the root."""
    share = chance.random()
    heads = np.array([head if chance.random() < share else FREE for head in tree], np.int32)
    barred = np.array([head != 0 and chance.random() < 0.4 for head in tree])
    return Constraints(heads, Constraints.of_heads(heads).may_be_root & ~barred)


def holds(constraints, tree):
    fixed = zip(constraints.heads, tree, strict=True)
    return constraints.may_be_root[tree.index(0)] and all(a in (FREE, b) for a, b in fixed)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 6])
def test_arcs_cross_just_when_no_projective_tree_holds_them(n):
    chance = random.Random(n)
    for _ in range(200):
        constraints = part_of(chance.choice(all_trees(n)), chance)
        possible = any(holds(constraints, tree) for tree in projective_trees(n))
        assert crossing(constraints).any() != possible


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_kbest_is_the_projective_trees_that_hold_the_arcs_in_order(parser, n):
    chance, sentence = random.Random(n), random_sentence(n, 100 + n)
    naive, weights = Naive(parser.templates, sentence), noisy_weights(parser)
    scores = {tree: naive.tree_score(weights, tree) for tree in projective_trees(n)}
    for _ in range(100):
        constraints = part_of(chance.choice(projective_trees(n)), chance)
        given = constrained(ScoredSentence.of(sentence), constraints)
        listed = list(map(tuple, parser.kbest(given, 1000, beam=512).tolist()))
        assert sorted(listed) == [tree for tree in scores if holds(constraints, tree)]
        assert [scores[tree] for tree in listed] == sorted(map(scores.get, listed), reverse=True)


@pytest.mark.parametrize("backward", [False, True])
def test_not_even_a_beam_of_one_meets_a_dead_end(parser, backward):
    parser = ShiftReduce(parser.templates, parser.keys, parser.weights, backward)
    chance = random.Random(0)
    for seed in range(400):
        sentence = random_sentence(chance.randint(2, 24), seed)
        lift(sentence.heads)
        constraints = part_of(sentence.heads, chance)
        given = constrained(ScoredSentence.of(sentence), constraints)
        noisy = parser.sample(given, 3, Noise("additive", 5.0, seed))
        for tree in [*parser.kbest(given, 1, beam=1).tolist(), *noisy.tolist()]:
            assert is_tree(tree) and is_projective(tree) and holds(constraints, tree)
