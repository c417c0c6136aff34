import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import tremula
from tests.trees import all_trees, is_tree, random_sentence
from tremula.lists.methods import Method
from tremula.models.annotate import saved_list
from tremula.models.tag_doubt import with_tag_doubt
from tremula.models.training import train_parser
from tremula.parsers.mixed.mix import Mix, interleave, schedule, tuned
from tremula.tagger import TagList
from tremula.text import treebank


@pytest.fixture(scope="module")
def model(demo):
    return tremula.train(demo[:14], parser="mixed")


@pytest.mark.parametrize("shares", [(1, 1, 1), (2, 2, 1), (1, 1, 5)])
def test_every_beginning_of_a_list_has_the_shares(shares):
    for k in range(1, 40):
        order = schedule(shares, k)
        assert (order == schedule(shares, 100)[:k]).all()
        assert (
            np.abs(np.bincount(order, minlength=3) - np.multiply(shares, k / sum(shares))).max() < 1
        )
        trees = interleave(
            shares, k, lambda member, count: np.array([[member, i] for i in range(count)])
        )
        assert trees.tolist() == [[m, (order[:i] == m).sum()] for i, m in enumerate(order)]


def test_lists_are_nested_and_hold_trees(model, demo):
    for noise in ("multiplicative", "additive"):
        trees = model.sample(demo[15], 60, noise=noise, seed=2)
        assert all(is_tree(tree) for tree in trees.heads.tolist())
        assert trees.diversity().distinct_trees > 5
        for k in (1, 2, 17):
            assert (model.sample(demo[15], k, noise=noise, seed=2).heads == trees.heads[:k]).all()


def test_sigma_zero_gives_each_members_best_tree(model, demo):
    parser = model.parser
    for sentence in demo[14:]:
        expected = [
            member.parse(sentence) for member in (parser.forward, parser.backward, parser.graph)
        ]
        trees = model.sample(sentence, 9, sigma=0)
        assert (trees.heads == np.array(expected)[schedule(parser.mix.shares, 9)]).all()


def test_kbest_agrees_with_enumeration(model):
    sentence, words = random_sentence(4, 0), np.arange(1, 5)
    scores = model.parser.scores(sentence)
    listed = scores[model.kbest(sentence, 100).heads, words].sum(axis=1)
    assert listed == pytest.approx(np.sort(scores[all_trees(4), words].sum(axis=1))[::-1])


def test_tuning_favours_the_member_and_the_sigma_that_are_right():
    gold, wrong = np.array([0, 1, 2]), np.array([2, 3, 0])

    def sample(member, scale, count):
        right = member == 0 and scale < 1
        return [np.array([gold if right else wrong] * count)] * 30

    start = Mix((1, 1, 1), 1.0, 1.0)
    assert tuned(start, [gold] * 30, sample) == replace(start, sigma=0.7)

    def only_graph(member, scale, count):
        return [np.array([gold if member == 2 or i % 4 == 0 else wrong for i in range(count)])] * 30

    assert tuned(replace(start, shares=(5, 5, 1)), [gold] * 30, only_graph).shares != (5, 5, 1)


def test_dev_sentences_set_the_sigma_and_make_their_own_heads_likelier(model, demo):
    dev = demo[14:]
    with_dev = train_parser(demo[:14], parser="mixed", dev=dev)
    assert dict(model.sigmas) == {}
    assert with_dev.sample(dev[0]).method.sigma == with_dev.parser.mix.sigma

    def surprise(calibration):
        tried = replace(with_dev, calibration=calibration)
        arcs = [
            tried.confidence(s, tried.sample(s))[s.heads, np.arange(1, len(s) + 1)] for s in dev
        ]
        return -np.log(np.concatenate(arcs)).mean()

    fitted = with_dev.calibration
    rivals = [replace(fitted, powers=tuple(p * f for p in fitted.powers)) for f in (0.8, 1.2)]
    assert surprise(fitted) < min(map(surprise, [None, *rivals]))


def test_each_tree_names_the_member_that_gave_it(model, demo):
    for sentence in demo[14:]:
        trees = model.sample(sentence, 10, sigma=0)
        assert Counter(trees.sources) == {"forward": 4, "backward": 4, "graph": 2}
        for tree, source in zip(trees, trees.sources, strict=True):
            assert (tree == model.parser.members[source].parse(sentence)).all()


def test_confidence_does_not_depend_on_the_order_of_a_list(model, demo):
    sentence, order = demo[15], np.random.default_rng(0).permutation(30)
    best, sampled = model.kbest(sentence, 30), model.sample(sentence, 30)
    for trees, shuffled in (
        (best, best.take(order)),
        (best, tremula.KList(best.heads[order])),
        (sampled, sampled.take(order)),
    ):
        expected = model.confidence(sentence, trees)
        np.testing.assert_allclose(model.confidence(sentence, shuffled), expected)


def test_with_tag_doubt_each_tree_comes_from_its_own_member_and_tags(model, demo):
    sentence, tags = demo[15], treebank.UNIVERSAL_TAGS
    own = np.array([tags.index(tag) for tag in sentence.tags])
    variants = np.array([own, np.roll(own, 1), own[::-1]])
    sequences = TagList(variants[np.random.default_rng(0).integers(3, size=60)], tags)
    trees = with_tag_doubt(model, sentence, sequences, Method(sigma=0))
    assert trees.sources == model.sample(sentence, 60).sources
    assert trees.tags == tuple(sequences)
    for tree, source, tagged in zip(trees, trees.sources, trees.tags, strict=True):
        member = model.parser.members[source]
        assert (tree == member.parse(treebank.with_tags(sentence, tagged))).all()
    noisy = with_tag_doubt(model, sentence, sequences, Method(seed=3))
    shorter = with_tag_doubt(model, sentence, sequences.first(25), Method(seed=3))
    assert (shorter.heads == noisy.heads[:25]).all()
    assert json.loads(saved_list(sentence, noisy))["tags"] == [list(row) for row in sequences]


@pytest.mark.parametrize("parser", ["mixed", "graph"])
def test_without_words_a_genitive_is_known_by_its_case(parser):
    def pair(first, second, heads):
        sentence = treebank.from_words(["a", "b"], ["NOUN", "NOUN"])
        return replace(sentence, feats=(first, second), heads=np.array(heads))

    data = [pair("Case=Gen", "Case=Ill", [2, 0]), pair("Case=Ill", "Case=Gen", [0, 1])]
    model = tremula.train(20 * data, parser=parser, delex=True)
    assert model.parse(pair("Case=Gen|Number=Plur", "Case=Abl", [])).tolist() == [2, 0]
    assert model.parse(pair("Case=Abl", "Animacy=Inan|Case=Gen", [])).tolist() == [0, 1]


@pytest.mark.parametrize("k", [1, 2])
def test_a_list_too_short_for_every_member_still_has_confidence(model, demo, k):
    confidence = model.confidence(demo[15], model.sample(demo[15], k))
    np.testing.assert_allclose(confidence[:, 1:].sum(axis=0), 1)
