from dataclasses import replace

import numpy as np
import pytest

from tests.parsers.shift_reduce.naive import Naive, noisy_weights
from tests.trees import (
    all_trees,
    ancestors,
    is_projective,
    is_tree,
    projective_trees,
    random_sentence,
)
from tremula.lists.noise import Noise
from tremula.parsers.parser import TrainingSet
from tremula.parsers.shift_reduce import transitions
from tremula.parsers.shift_reduce.beams import most_lanes
from tremula.parsers.shift_reduce.decode import decode
from tremula.parsers.shift_reduce.parser import BEAM, ShiftReduce
from tremula.parsers.shift_reduce.sampler import new_room
from tremula.parsers.shift_reduce.templates import DELEXICALISED, LEXICALISED, RICH_LEXICALISED
from tremula.parsers.shift_reduce.weights import MAX_WEIGHT
from tremula.parsers.shift_reduce.workspace import for_thread, new_workspace

RANDOM = [random_sentence(n, seed) for seed in range(5) for n in range(1, 9)]


@pytest.fixture(scope="module", params=["lexicalised", "rich", "ties", "empty"])
def parser(request):
    templates = {"lexicalised": LEXICALISED, "rich": RICH_LEXICALISED}.get(request.param)
    trained = ShiftReduce.train_with(templates or DELEXICALISED, TrainingSet(RANDOM, epochs=2))
    if templates:
        return trained
    kept = slice(0, None if request.param == "ties" else 0, 9)
    return ShiftReduce(DELEXICALISED, trained.keys[kept], np.sign(trained.weights[kept]), False)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_kbest_agrees_with_enumeration(parser, n):
    sentence = random_sentence(n, 100 + n)
    naive, weights = Naive(parser.templates, sentence), noisy_weights(parser)
    scores = {tree: naive.tree_score(weights, tree) for tree in projective_trees(n)}
    listed = [tuple(tree) for tree in parser.kbest(sentence, 1000, beam=512).tolist()]
    assert sorted(listed) == sorted(scores)
    assert [scores[tree] for tree in listed] == sorted(scores.values(), reverse=True)
    if n <= 3:  # Then a beam of 8 prunes nothing that matters.
        assert scores[tuple(parser.parse(sentence))] == max(scores.values())


def test_kbest_of_a_pruned_forest_is_distinct_ordered_and_nested(parser):
    sentence = random_sentence(14, 1)
    naive, weights = Naive(parser.templates, sentence), noisy_weights(parser)
    listed = parser.kbest(sentence, 60)
    scores = [naive.tree_score(weights, tree) for tree in listed.tolist()]
    assert len(np.unique(listed, axis=0)) == 60
    assert scores == sorted(scores, reverse=True)
    assert (parser.kbest(sentence, 7) == listed[:7]).all()


@pytest.mark.parametrize("n", [1, 2, 5, 9, 16])
def test_the_beam_agrees_with_the_naive_one(parser, n):
    for seed in range(3):
        sentence = random_sentence(n, 200 + seed)
        expected = Naive(parser.templates, sentence).parse(noisy_weights(parser))
        assert parser.parse(sentence).tolist() == expected


@pytest.mark.parametrize("kind", ["multiplicative", "additive"])
@pytest.mark.parametrize("sigma", [0.02, 1.0])
def test_the_sampler_agrees_with_one_decode_a_sample(parser, kind, sigma):
    sentence, noise = random_sentence(11, 300), Noise(kind, sigma, seed=7)
    naive, trees = Naive(parser.templates, sentence), parser.sample(sentence, 140, noise)
    for k in (0, 1, 63, 64, 127, 128, 139):
        assert trees[k].tolist() == naive.parse(noisy_weights(parser, noise, k))


def test_each_template_has_its_own_sigma(parser):
    sigmas = tuple(i % 3 for i in range(len(parser.templates)))
    sentence, noise = random_sentence(9, 301), Noise("additive", sigmas)
    naive = Naive(parser.templates, sentence)
    expected = [naive.parse(noisy_weights(parser, noise, k)) for k in range(5)]
    assert parser.sample(sentence, 5, noise).tolist() == expected


def test_sigma_zero_gives_the_best_tree(parser):
    for sentence in RANDOM[:8]:
        for kind in ("multiplicative", "additive"):
            assert (parser.sample(sentence, 3, Noise(kind, 0)) == parser.parse(sentence)).all()


def test_a_sample_depends_on_its_seed_and_number_alone(demo):
    parser, noise = ShiftReduce.train(TrainingSet(demo[5:])), Noise("multiplicative", 1.0, 3)
    first = parser.sample(demo[0], 300, noise)
    for other in demo:
        parser.sample(other, 100, Noise("additive", 2.0))
    assert (parser.sample(demo[0], 37, noise) == first[:37]).all()
    assert (parser.sample(demo[0], 37, replace(noise, seed=4)) != first[:37]).any()


def decoded(parser, sentence, noise, samples):
    """The plain search's tree under each of these samples of the noise."""
    tables = (np.array(list(noisy_weights(parser, noise, k).values())) for k in samples)
    noisy = (ShiftReduce(parser.templates, parser.keys, t.reshape(-1, 3), False) for t in tables)
    return [each.parse(sentence).tolist() for each in noisy]


@pytest.mark.parametrize("k", [1, 8, 17, 33, 40, 100])
def test_every_lane_agrees_with_the_plain_search_however_many_there_are(parser, k):
    sentence, noise = random_sentence(30, k), Noise("additive", 0.1, seed=k)
    samples = range(k - 1, -1, -1 - k // 12)
    trees = parser.sample(sentence, k, noise)
    assert trees[samples].tolist() == decoded(parser, sentence, noise, samples)


def test_sums_past_sixteen_bits_are_exact(parser):
    noise = Noise("multiplicative", 0.3)
    scale = MAX_WEIGHT // np.abs(parser.weights).max(initial=1)
    heavy = ShiftReduce(parser.templates, parser.keys, parser.weights * scale, False)
    for seed, each in enumerate((parser, heavy, heavy, parser)):
        sentence = random_sentence(12, seed)
        assert each.sample(sentence, 9, noise).tolist() == decoded(each, sentence, noise, range(9))
        if each is heavy and parser.templates != DELEXICALISED:
            assert for_thread(new_room).sums.tally["carried"][0]


def test_samples_are_the_same_after_the_caches_have_filled_and_been_emptied():
    parser = ShiftReduce.train_with(RICH_LEXICALISED, TrainingSet(RANDOM, epochs=2))
    sentence, sums = random_sentence(60, 0), for_thread(new_room).sums
    era, emptied = sums.tally["era"][0], 0
    for seed in range(40):
        used, noise = sums.weights.used[0], Noise("multiplicative", 1.0, seed)
        trees = parser.sample(sentence, 128, noise)
        if sums.weights.used[0] < used or seed % 10 == 0:
            assert trees[[0, 127]].tolist() == decoded(parser, sentence, noise, (0, 127))
        emptied += sums.weights.used[0] < used
    assert emptied
    assert sums.tally["era"][0] > era


def test_a_long_sentence_takes_its_samples_in_several_searches():
    parser = ShiftReduce.train(TrainingSet(RANDOM, epochs=1))
    sentence, noise = random_sentence(400, 0), Noise("multiplicative", 0.7)
    samples = [0, most_lanes(400) - 1, most_lanes(400), 99]
    trees = parser.sample(sentence, 100, noise)
    assert trees[samples].tolist() == decoded(parser, sentence, noise, samples)
    assert len(np.unique(trees, axis=0)) > 50


@pytest.mark.parametrize("n", range(3, 13))
def test_a_chart_needs_room_only_for_the_states_that_it_keeps(parser, n):
    """The longest sentence leaves it less to spare than a step's candidates would take."""
    sentence, work = random_sentence(n, n), new_workspace(BEAM)
    given = parser._features, parser._table, *parser._input(sentence)
    heads = np.empty(n, np.int32)
    assert decode(*given, work, heads)
    kept = work.chart.steps[2 * n - 2]["end"]
    for room in (kept, kept - 1):
        chart = work.chart._replace(states=work.chart.states[:room])
        assert decode(*given, work._replace(chart=chart), heads) == (room == kept)


def test_the_longest_sentence_under_strong_noise():
    parser = ShiftReduce.train(TrainingSet(RANDOM, epochs=1))
    sentence, noise = random_sentence(1000, 0), Noise("multiplicative", 5.0)
    trees = parser.sample(sentence, 40, noise)
    assert (trees[:2] == parser.sample(sentence, 2, noise)).all()
    assert is_tree(trees[-1].tolist())
    assert is_tree(parser.kbest(sentence, 5)[-1].tolist())


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_lifting_and_derivations(n):
    stack, actions = np.empty(n + 2, np.int64), np.empty(2 * n, np.int8)
    for tree in all_trees(n).tolist():
        lifted, rebuilt = np.array(tree, np.int32), np.empty(n, np.int32)
        transitions.lift(lifted)
        assert is_projective(lifted.tolist())
        assert (lifted.tolist() == tree) == is_projective(tree)
        assert all(h == 0 or h in ancestors(tree, word)[1:] for word, h in enumerate(lifted, 1))
        transitions.to_actions(lifted, stack, actions)
        transitions.to_heads(actions, stack, rebuilt)
        assert (rebuilt == lifted).all()


@pytest.mark.parametrize("backward", [False, True])
def test_training_fits_its_sentences_and_repeats(demo, backward):
    one, two = (ShiftReduce.train_with(LEXICALISED, TrainingSet(demo), backward) for _ in range(2))
    assert np.mean(np.concatenate([one.parse(s) == s.heads for s in demo])) > 0.97
    assert np.array_equal(one.weights, two.weights)


def test_the_first_update_is_gold_less_guess():
    sentence = next(s for s in RANDOM if len(s) == 6 and is_projective(s.heads.tolist()))
    naive, expected = Naive(DELEXICALISED, sentence), {}
    # With no weights every step ties, and so the last one is taken as the worst violation.
    for heads, change in ((sentence.heads.tolist(), 32), (naive.parse({}), -32)):
        for view, action in naive.derivation(heads):
            for key in naive.keys(view):
                expected.setdefault(key, [0, 0, 0])[action] += change
    trained = ShiftReduce.train(TrainingSet([sentence], delex=True, epochs=1))
    learned = dict(zip(trained.keys.tolist(), trained.weights.tolist(), strict=True))
    assert learned == {key: row for key, row in expected.items() if any(row)} != {}
