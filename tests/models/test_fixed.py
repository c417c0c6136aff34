"""Laws of `fixed=`, over every parser and method."""

import json
import pickle
import random
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from scipy.special import softmax

import tremula
from tests.conftest import need_torch
from tests.release.own_parsers import OWN, Chain
from tests.trees import all_trees, is_projective, is_tree
from tremula import Fixed, InputError, Sentence
from tremula.base.notes import collected
from tremula.lists.methods import Method
from tremula.models.given import GivenModel
from tremula.models.model import PARSERS, Model, Training
from tremula.models.tag_doubt import with_tag_doubt
from tremula.parsers.given.parser import GivenLists
from tremula.parsers.parser import NO_NOISE

SHORT = Sentence.from_words(
    ["We", "saw", "her", "duck", "today"], ["PRON", "VERB", "PRON", "NOUN", "NOUN"]
)
TREES, WORDS = all_trees(5), np.arange(1, 6)
CROSSING = {1: 3, 2: 4}


@pytest.fixture(autouse=True)
def notes():
    with collected() as notes:
        yield notes


@pytest.fixture(scope="module")
def model_of(demo, tiny_encoder):
    made = {}

    def make(name):
        if name == "scores":
            return tremula.from_scores(SHORT, np.random.default_rng(0).normal(size=(6, 6)))
        if name == "lists":
            line = json.dumps({"sent_id": SHORT.id, "heads": TREES[::60].tolist()})
            return GivenModel.read(GivenLists, BytesIO(line.encode()), [SHORT])
        if name in OWN:
            parser = Chain(0.3) if name == "chain" else OWN[name]()
            return Model(parser, Training(name, False, 1, 1, 0, ()))
        if PARSERS[name].needs_encoder:
            need_torch()
        return tremula.train(demo[:6], parser=name, epochs=1)

    return lambda name: made.get(name) or made.setdefault(name, make(name))


def some_fixed(count, projective=False):
    """Parts of random trees. A word with a fixed relation may have a free head."""
    chance = random.Random(0)
    trees = [tree for tree in TREES.tolist() if is_projective(tree) or not projective]
    for tree in chance.sample(trees, count):
        heads = {w: tree[w - 1] for w in chance.sample(range(1, 6), chance.randint(1, 5))}
        word = chance.choice([w for w in range(1, 6) if tree[w - 1]])
        yield Fixed(heads, {word: "iobj"})


def holding(trees, fixed):
    """Which trees hold the fixed heads, and have no word with a fixed relation on the root."""
    found = np.ones(len(trees), bool)
    for word, head in fixed.heads.items():
        found &= trees[:, word - 1] == head
    for word in fixed.deprels:
        found &= trees[:, word - 1] != 0
    return found


@pytest.mark.parametrize("name", [*PARSERS, *OWN, "scores", "lists"])
def test_what_is_fixed_holds_in_every_tree_of_every_method(model_of, name):
    model = model_of(name)
    methods = [
        Method("1best"),
        Method("kbest", 12),
        *[Method("gibbs", 12)] * model.parser.has_gibbs,
    ]
    noises = (None if noise == NO_NOISE else noise for noise in model.parser.noises)
    methods += [Method("perturb", 12, noise) for noise in noises]
    for fixed in some_fixed(3 if name == "chain" else 12, projective=name == "shift-reduce"):
        [word] = fixed.deprels
        for method in methods:
            trees = model.klist(SHORT, method, fixed=fixed)
            readings = list(trees.readings())
            found = np.array([*trees.heads, trees.mom(), *(each.heads for each in readings)])
            assert all(map(is_tree, found.tolist())) and holding(found, fixed).all()
            assert {each.relations[word - 1] for each in readings} <= {"iobj"}
            assert trees.relations(0)[word - 1] == "iobj" and trees.fixed == fixed
            chances = model.confidence(SHORT, trees)
            np.testing.assert_allclose(chances.sum(axis=0)[1:], 1)
            assert all(chances[head, word] == 1 for word, head in fixed.heads.items())
            if method.kind in ("perturb", "gibbs") and name not in ("chain", "lists"):
                assert len(trees) == 12


@pytest.mark.parametrize("name", ["graph", "encoder", "multilingual", "nearest", "scores"])
def test_marginals_kbest_and_gibbs_are_those_of_the_trees_that_hold_the_arcs(model_of, name):
    model = model_of(name)
    scores = model.parser.scores(SHORT)
    for fixed in some_fixed(10):
        allowed = TREES[holding(TREES, fixed)]
        totals = scores[allowed, WORDS].sum(axis=1)
        expected = np.array([softmax(totals) @ (allowed == head) for head in range(6)])
        np.testing.assert_allclose(model.marginals(SHORT, fixed=fixed)[:, 1:], expected, atol=1e-6)
        drawn = model.gibbs(SHORT, 4000, fixed=fixed).marginals
        np.testing.assert_allclose(drawn[:, 1:], expected, atol=0.04)
        ranked = model.kbest(SHORT, 1000, fixed=fixed).heads
        np.testing.assert_allclose(scores[ranked, WORDS].sum(axis=1), -np.sort(-totals), atol=1e-5)


@pytest.mark.parametrize("name", ["graph", "scores"])
def test_a_sample_that_held_the_arcs_anyway_stays_as_it_was(model_of, name):
    model = model_of(name)
    for noise in model.parser.noises:
        free = model.sample(SHORT, 50, noise=noise).heads
        fixed = Fixed({4: int(free[0, 3])})
        same = holding(free, fixed)
        assert (model.sample(SHORT, 50, noise=noise, fixed=fixed).heads[same] == free[same]).all()


def test_the_mixed_parsers_kbest_is_its_free_one_without_the_other_trees(model_of):
    model = model_of("mixed")
    scores, free = model.parser.scores(SHORT), model.kbest(SHORT, 1000).heads
    for fixed in some_fixed(10):
        ranked = model.kbest(SHORT, 1000, fixed=fixed).heads
        totals = (
            scores[trees, WORDS].sum(axis=1) for trees in (ranked, free[holding(free, fixed)])
        )
        np.testing.assert_allclose(*totals)


@pytest.mark.parametrize(("name", "able"), [("mixed", set()), ("multilingual", {"encoder"})])
def test_crossing_arcs_are_left_to_the_members_that_can_hold_them(model_of, name, able, notes):
    model = model_of(name)
    assert model.sample(SHORT, fixed={4: 2}).sources == model.sample(SHORT).sources and not notes
    assert set(model.sample(SHORT, fixed=CROSSING).sources) == {"graph", *able}
    assert "fixed arcs cross" in notes[0]


def test_the_shift_reduce_parser_refuses_crossing_arcs_unless_the_tree_is_whole(model_of):
    model = model_of("shift-reduce")
    with pytest.raises(InputError, match=r"words 1 “We” and 2 “saw”.* only projective trees"):
        model.sample(SHORT, fixed=CROSSING)
    assert model.parse(SHORT, fixed=CROSSING | {3: 0, 4: 3, 5: 3}).tolist() == [3, 4, 0, 3, 3]


def test_a_given_list_says_how_it_met_the_arcs(model_of, notes):
    given = TREES[::60]
    kept = model_of("lists").sample(SHORT, fixed={1: 2})
    assert kept.heads.tolist() == given[given[:, 0] == 2].tolist() and "shorter" in notes[0]
    model_of("lists").sample(SHORT, fixed={1: 5, 2: 1, 3: 2, 4: 3})
    assert "nearest trees" in notes[1]


def test_fixed_tags_are_read_by_the_parser_and_outlast_doubt_about_tags(model_of):
    model, fixed = model_of("mixed"), Fixed({3: 4}, tags={4: "VERB"})
    retagged = Sentence.from_words(SHORT.forms, ["PRON", "VERB", "PRON", "VERB", "NOUN"])
    trees = model.sample(SHORT, fixed=fixed)
    assert trees.sentence.tags == retagged.tags
    assert (trees.heads == model.sample(retagged, fixed={3: 4}).heads).all()
    sequences = model.tagger.sample(SHORT, 30, sigma=5)
    doubted = with_tag_doubt(model, SHORT, sequences, Method(), fixed=fixed)
    assert len(set(doubted.tags)) > 1 and {tags[3] for tags in doubted.tags} == {"VERB"}
    assert holding(doubted.heads, fixed).all()


def test_other_relations_make_way_for_a_fixed_one():
    model, heads = tremula.load("english"), [2, 0, 4, 2, 2]
    assert model.label(SHORT, heads)[0] == "nsubj"
    assert model.label(SHORT, heads, fixed=Fixed(deprels={4: "nsubj"})).count("nsubj") == 1


@pytest.mark.parametrize(
    ("fixed", "cause"),
    [
        ({1: 3, 3: 4, 4: 1}, "words 1 “We”, 3 “her” and 4 “duck” make a cycle"),
        ({2: 0, 4: 0}, "words 2 “saw” and 4 “duck” are fixed as roots"),
        ({2: 2}, "word 2 “saw” is fixed as its own head"),
        ({6: 1}, "the words are 1 to 5"),
        ({1: -1}, "the words are 1 to 5"),
        ({"1": 2}, "named by its number"),
        ({1: 2.5}, "not a word's number"),
        ([2, 0], "as a dict"),
        (Fixed({2: 1}, {2: "root"}), "has the relation root, but is fixed to word 1"),
        (Fixed(deprels=dict.fromkeys(range(1, 6), "obj")), "no word can be the root"),
    ],
)
def test_what_no_tree_can_hold_is_refused(model_of, fixed, cause):
    with pytest.raises(InputError, match=cause):
        model_of("mixed").sample(SHORT, fixed=fixed)


def test_given_scores_yield_to_a_fixed_arc_but_may_leave_no_tree():
    sentence, scores = Sentence.from_words(["a", "b"]), np.full((3, 3), -np.inf)
    scores[0, 1] = scores[1, 2] = 0
    model = tremula.from_scores(sentence, scores)
    assert model.parse(sentence, fixed={1: 2, 2: 0}).tolist() == [2, 0]
    with pytest.raises(InputError, match="bar every tree"):
        model.parse(sentence, fixed={1: 2})
    with pytest.raises(InputError, match="a matrix for each sentence, not NoneType"):
        tremula.from_scores([sentence], None)


def test_fixing_leaves_no_trace_in_the_model_and_travels_with_the_list(model_of):
    model = model_of("mixed")
    trees = model.sample(SHORT, fixed={1: 5})
    assert (model.sample(SHORT).heads == replace(model).sample(SHORT, fixed={}).heads).all()
    assert pickle.loads(pickle.dumps(trees)).fixed == trees.first(3).fixed == Fixed({1: 5})


@pytest.mark.parametrize("fixed", [Fixed(deprels={4: "root"}), Fixed({3: 4}, {3: "nmod:poss"})])
def test_a_fixed_relation_is_not_put_on_another_arc(fixed):
    bare = Sentence.from_words(SHORT.forms)
    for model, sentence in (
        (tremula.load("english"), SHORT),
        (tremula.from_scores(bare, np.zeros((6, 6))), bare),
    ):
        with pytest.raises(InputError, match="but has head 2 in this tree"):
            model.label(sentence, np.array([2, 0, 2, 2, 2]), fixed=fixed)


def test_one_arc_that_crosses_the_likely_tree_does_not_wreck_it(notes):
    model = tremula.load("english")
    [sentence] = model.read_text("A man came in yesterday who sells old books.")
    trees, before = model.sample(sentence, fixed={7: 2}), model.sample(sentence).mom()
    assert trees.mom().tolist() == [*before[:6], 2, *before[7:]] and not is_projective(trees.mom())
    assert set(trees.sources) == {"graph"} and "from the graph parser" in notes[-1]
