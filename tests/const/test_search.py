from dataclasses import replace

import numpy as np
import pytest

from tests.const import naive
from tests.const.conftest import tree_of
from tremula import InputError, const
from tremula.const.derivation import ATTACH, MODIFY, PREDICT, PROJECT
from tremula.const.search import MAX_PROJECTIONS, Search
from tremula.experiments.constituency import sample
from tremula.lists.noise import WEIGHT_NOISES, Noise, perturb


def derivations(n, labels, done=(), depth=0, run=0):
    """Every legal derivation of n more words."""
    on_word = done[-1:] == (PREDICT,)
    if n and not on_word:
        yield from derivations(n - 1, labels, (*done, PREDICT), depth + 1)
    if depth == 1 and not n:
        yield (*done, ATTACH)
    for decision in (ATTACH, MODIFY) * (depth > 1):
        yield from derivations(n, labels, (*done, decision), depth - 1)
    for label in range(labels if depth and run < MAX_PROJECTIONS else 0):
        yield from derivations(n, labels, (*done, PROJECT + label), depth, run + 1)


@pytest.mark.parametrize(
    ("trees", "seed"),
    [(["(X (A a) (B b))", "(X (A b))"], 0), (["(X (A a))", "(Y (B b))", "(Y (A c))"], 1)],
)
def test_a_wide_beam_agrees_with_full_enumeration(trees, seed):
    trees = list(map(tree_of, trees))
    vocabulary, net = naive.random_network(trees, seed=seed)
    words = vocabulary.encode(trees[0])
    scores = {
        decisions: naive.log_probability(net, words, decisions)
        for decisions in derivations(len(words), net.labels)
    }
    found = Search(net, words, beam=500).run(net.choices, 500)
    assert len({tuple(decisions) for _, decisions in found}) == len(found) == len(scores) > 50
    ranked = sorted(scores.values(), reverse=True)
    for (score, decisions), wanted in zip(found, ranked, strict=True):
        assert score == pytest.approx(scores[tuple(decisions)], abs=1e-3)
        assert score == pytest.approx(wanted, abs=1e-3)


def test_a_narrow_beam_scores_its_derivations_truly(english, demo):
    words = english.vocabulary.encode(demo[3])
    for score, decisions in Search(english.net, words, beam=5).run(english.net.choices, 5):
        assert score == pytest.approx(
            naive.log_probability(english.net, words, decisions), abs=0.01
        )


def test_branching_limits_the_labels_tried():
    trees = [tree_of(f"(L{label} (A a))") for label in range(12)]
    vocabulary, net = naive.random_network(trees)
    for branching in (3, 10):
        found = Search(net, vocabulary.encode(trees[0]), 1000, branching).run(net.choices, 1000)
        assert len({decisions[1] for _, decisions in found}) == branching


@pytest.mark.parametrize("noise", WEIGHT_NOISES)
def test_samples_are_those_of_separate_perturbed_models(english, demo, noise):
    drawn = Noise(noise, 1.5 * english.sigma(noise), seed=3)
    trees = english.sample(demo[0], 12, noise=noise, sigma=drawn.sigma, seed=3)
    assert len(set(trees.trees)) > 1
    for k, tree in enumerate(trees.trees):
        net = english.net._replace(choices=perturb(english.net.choices, drawn, k))
        assert replace(english, net=net).parse(demo[0], beam=10) == tree


def test_sigma_zero_gives_the_best_tree(english, demo):
    for tree in demo[:4]:
        assert english.sample(tree, 3, sigma=0, beam=100).trees == [english.parse(tree)] * 3


def test_kbest_trees_are_distinct_and_ordered(english, demo):
    trees = english.kbest(demo[0], 50, weighted=True)
    assert len(set(trees.trees)) == 50
    assert trees[0] == english.parse(demo[0])
    assert (np.diff(trees.weights) <= 0).all()


@pytest.mark.parametrize(
    "pairs",
    [
        [("?", "NEW")],
        [("שלום", "X"), ("(", "-LRB-"), ("zzz", "NN")],
        [(",", ",")] * 30,
        [("of", "IN")] * 400,
    ],
    ids=len,
)
def test_every_sentence_gets_a_tree(english, pairs):
    wild = english.sample(pairs, 3, noise="additive", sigma=20, beam=2).trees
    for tree in [english.parse(pairs, 1), english.parse(pairs, 10), *wild]:
        assert list(zip(tree.words, tree.tags, strict=True)) == pairs
        assert tree_of(str(tree)).spans == tree.spans


@pytest.mark.parametrize(
    "call",
    [
        lambda model, words: model.parse([]),
        lambda model, words: model.parse(words * 401),
        lambda model, words: model.parse("Dogs bark"),
        lambda model, words: model.parse([("two words", "NN")]),
        lambda model, words: model.parse(words, beam=0),
        lambda model, words: model.sample(words, 0),
        lambda model, words: model.sample(words, sigma=float("nan")),
        lambda model, words: model.sample(words, noise="pink"),
        lambda model, words: model.kbest(words, 1001),
    ],
)
def test_bad_requests_are_refused(english, call):
    with pytest.raises(InputError):
        call(english, [("a", "DT")])


def test_the_shipped_model_parses_real_text(english, treebanks):
    gold = sample(const.read(treebanks / "const" / "gum" / "dev.mrg.gz"), 150)
    assert const.evaluate(gold, [english.parse(tree, 20) for tree in gold]).f1 > 83
