import numpy as np
import pytest

from tests.const import naive
from tests.const.conftest import tree_of
from tremula import const
from tremula.const.explain import explain
from tremula.const.gradient import backpropagate, join
from tremula.const.network import ABLATIONS, blank
from tremula.const.training import example
from tremula.const.vocabulary import Vocabulary

TREES = [
    tree_of("(S (NP (NP (DT a) (NN b)) (PP (IN c) (NP (NN d)))) (VP (VB e)) (NN b))"),
    tree_of("(NP (DT a) (NN d))"),
]


@pytest.mark.parametrize("ablation", ABLATIONS)
def test_the_gradient_is_the_numerical_one(ablation):
    vocabulary, net = naive.random_network(TREES, ablation, hidden=4)
    parts = [example(vocabulary, net, tree) for tree in TREES]
    random = np.random.default_rng(1)
    keeps = [random.choice(np.float32([0, 1, 2]), (len(part.steps), 4)) for part in parts]

    def loss(flat):
        return -sum(
            naive.log_probability(net, part.words, part.decisions, ablation, flat, keep)
            for part, keep in zip(parts, keeps, strict=True)
        )

    gradient = blank(vocabulary, 4, ablation)
    found = backpropagate(net, join(parts), np.concatenate(keeps), gradient)
    assert found == pytest.approx(loss(net.flat), rel=1e-4)
    # Every weight takes part in every direction, so a few directions check them all.
    for direction in random.normal(size=(12, len(net.flat))):
        slope = (loss(net.flat + 1e-6 * direction) - loss(net.flat - 1e-6 * direction)) / 2e-6
        assert gradient.flat @ direction == pytest.approx(slope, abs=5e-3)


def test_the_vocabularies():
    assert not Vocabulary.of(TREES, None).pairs
    assert set(Vocabulary.of(TREES, 2).pairs) == {("DT", "a"), ("NN", "b"), ("NN", "d")}
    odd = tree_of("(NP (NN B) (NN x) (NN y) (NN X1) (NEW a) (NEW z))")
    assert len({tuple(row) for row in Vocabulary.of(TREES, None).encode(odd)}) == 1
    vocabulary = Vocabulary.of(TREES, 2)
    known, x, y, digit, new_a, new_z = vocabulary.encode(odd)[:, 1]
    assert (known, new_a) == (vocabulary.pairs["NN", "b"], vocabulary.pairs["DT", "a"])
    assert x == y == new_z != digit


def test_training_learns_and_is_reproducible(demo):
    recipe = const.Recipe(min_count=1, hidden=64, epochs=60)
    model = const.train(demo, recipe)
    assert const.evaluate(demo, [model.parse(tree, 10) for tree in demo]).f1 > 90
    short = [const.train(demo, const.Recipe(hidden=8, epochs=1, seed=s)) for s in (0, 0, 1)]
    assert np.array_equal(short[0].net.flat, short[1].net.flat)
    assert not np.array_equal(short[0].net.flat, short[2].net.flat)


def test_the_kept_epoch_is_the_one_that_was_scored(demo):
    model = const.train(demo[:15], const.Recipe(hidden=16, epochs=6), dev=demo[15:])
    parsed = [model.parse(tree, 5) for tree in demo[15:]]
    assert model.about["dev_f1"] == const.evaluate(demo[15:], parsed).f1


def test_explaining_a_derivation(english, demo):
    tree, vocabulary = demo[0], english.vocabulary
    steps = explain(english, tree)
    assert [step.decision for step in steps[:3]] == ["predict DT", "project NP", "predict NN"]
    assert all(sum(step.options.values()) == pytest.approx(1, abs=1e-4) for step in steps)
    expected = naive.log_probability(english.net, vocabulary.encode(tree), vocabulary.derive(tree))
    assert steps[-1].log_probability == pytest.approx(expected, abs=1e-2)


def test_an_unseen_label_has_no_chance_and_the_likeliest_one_stands_in(english):
    brackets = "(S ({} (DT The) (NN ferry)) (VP (VBZ leaves)))"
    odd, usual = (explain(english, tree_of(brackets.format(label))) for label in ("ODD", "NP"))
    assert [step.stand_in for step in odd] == ["", "NP"] + [""] * (len(usual) - 2)
    assert (odd[1].decision, odd[1].options["project ODD"]) == ("project ODD", 0)
    assert odd[0].log_probability > odd[1].log_probability == -np.inf
    assert [step.options for step in odd[2:]] == [step.options for step in usual[2:]]
    assert odd[-1].after.closed[0].label == "ODD"
