"""The signs of an error, each against a naive twin, and fitting their weights."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit, logit

import tremula
from benchmarks.cases import Case, changed_cells
from benchmarks.corrections import held_out
from benchmarks.fitting import regression
from tremula import Sentence
from tremula.review import weights
from tremula.review.arc_prior import ArcPrior
from tremula.review.evidence import OUTSIDE, SEATS, Evidence, crossings
from tremula.review.habits import Habits
from tremula.review.judge import review
from tremula.review.opinion import Labels, mean
from tremula.review.variation import REACH, Variation


def random_sentence(chance):
    n = chance.randint(1, 7)
    order, heads = chance.sample(range(1, n + 1), n), [0] * n
    for place, word in enumerate(order[1:], 1):
        heads[word - 1] = chance.choice(order[:place])
    deprels = [chance.choice(["obj", "obl", "obl:arg"]) if head else "root" for head in heads]
    return Sentence.from_words(chance.choices("ab", k=n), chance.choices("XY", k=n), heads, deprels)


def test_repeats_equal_naive_counts():
    chance = random.Random(0)
    sentences = list({s.forms: s for s in (random_sentence(chance) for _ in range(60))}.values())
    variation = Variation(sentences)

    def cells(sentence):
        for i, head in enumerate(sentence.heads - 1):
            around = ("", *sentence.forms, "")[i : i + 3]
            yield ("tag", i, around), sentence.tags[i]
            if head >= 0 and abs(head - i) <= REACH:
                run = i < head, sentence.forms[min(i, head) : max(i, head) + 1]
                yield ("relation", i, run), sentence.deprels[i][:3]

    counts = Counter((k[0], k[2], value) for s in sentences for k, value in cells(s))
    for sentence in sentences:
        found = variation.of(sentence)
        for (cell, i, key), value in cells(sentence):
            other = sum(
                n for (c, k, v), n in counts.items() if (c, k) == (cell, key) and v != value
            )
            assert found[cell][i][:2] == (counts[cell, key, value] - 1, other)


def test_a_link_that_the_same_words_have_elsewhere_is_offered_and_copies_count_once():
    def phrase(first, heads):
        return Sentence.from_words([first, "of", "course"], ["X", "ADP", "NOUN"], heads)

    odd, usual = phrase("No", [0, 1, 1]), [phrase(word, [0, 1, 2]) for word in ("Yes", "So", "so")]
    variation = Variation([odd, odd, *usual])
    assert variation.of(odd)["head"][2][:3] == (0, 2, 2)
    assert variation.of(usual[0])["head"][2][:3] == (1, 1, None)


def test_crossings_equal_a_naive_search():
    chance = random.Random(1)
    for _ in range(100):
        heads = random_sentence(chance).heads
        marks = np.array([chance.random() < 0.2 for _ in heads])
        spans = [sorted((word, head)) for word, head in enumerate(heads, 1)]
        others = list(itertools.compress(spans, ~marks))
        expected = [any(a < c < b < d or c < a < d < b for c, d in others) for a, b in spans]
        assert crossings(heads, marks).tolist() == expected


def test_the_fit_of_a_relation_to_each_head_equals_naive_counts(demo):
    def contexts(sentence, head, word):
        tag, above = sentence.tags[word - 1], sentence.tags[head - 1] if head else None
        side = np.sign(word - head) if head else 0
        band = sum(abs(word - head) >= start for start in (1, 2, 3, 4, 6, 10, 16)) * side
        return (tag,), (tag, side), (tag, side, above), (tag, side, above, band)

    seen = {}
    for sentence in demo[1:]:
        for word, (head, deprel) in enumerate(
            zip(sentence.heads, sentence.deprels, strict=True), 1
        ):
            for context in contexts(sentence, head, word):
                seen.setdefault(context, []).append(deprel.partition(":")[0])
    sentence, fits = demo[0], ArcPrior(demo[1:]).fits(demo[0])
    for i, head in np.ndindex(fits.shape):
        chance = 1 / len(set().union(*seen.values()))
        for context, trust in zip(contexts(sentence, head, i + 1), (1, 1, 2, 4), strict=True):
            uses = seen.get(context, [])
            chance = (uses.count(sentence.deprels[i]) + trust * chance) / (len(uses) + trust)
        assert head == i + 1 or fits[i, head] == pytest.approx(chance)


def test_only_the_relation_that_breaks_a_rule_is_marked(demo):
    habits = Habits(demo)
    assert not any(habits.breaches(sentence).any() for sentence in demo)
    words = ["Leave", "this", "morning"], ["VERB", "DET", "NOUN"], [0, 3, 1]
    sentence = Sentence.from_words(*words, ["root", "det", "advmod"])
    assert habits.breaches(sentence).tolist() == [False, False, True]


def test_labels_keep_the_files_spelling_and_a_stranger_has_no_say():
    labels = Labels(["dobj", "nmod:poss", "nmod", "_"], ["obj", "obl"], subtypes=True)
    assert labels.names == ("nmod", "dobj", "obl")
    assert labels.projection(["obj", "nmod", "x"]).tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    assert labels.projection(["subj", "mod", "nmod"]) is None


def test_pooling_is_a_weighted_geometric_mean_that_keeps_the_impossible():
    pooled = mean([np.array([[0.9, 0.1, 0]]), None, np.array([[0.2, 0.8, 0]])], [2, 7, 1])
    odds = np.array([0.9**2 * 0.2, 0.1**2 * 0.8, 0]) ** (1 / 3)
    assert pooled[0] == pytest.approx(odds / odds.sum(), abs=1e-3) and pooled[0, 2] == 0


def test_every_panel_has_a_weight_for_each_sign_and_none_lessens_doubt(demo):
    evidence = review(demo[:1]).verdict(1).evidence
    for size in (1, 2, 3):
        for seats in itertools.combinations(SEATS, size):
            seated = evidence._replace(contests=dict.fromkeys(seats, evidence.contests[OUTSIDE]))
            for cell in weights.shipped()[seated.panel].values():
                assert set(cell) == {weights.BIAS, *seated.signs()}
                assert min(cell[sign] for sign in seated.signs()) >= 0


def test_the_regression_finds_the_slopes_and_is_not_misled_by_a_files_own_rate():
    chance, files = np.random.default_rng(0), []
    for shift, bias in ((0, -3), (2, -1)):
        signs = chance.normal(size=(20_000, 3)) + np.array([0, 0, shift])
        files.append((signs, chance.random(20_000) < expit(signs @ [1.5, -1, 0] + bias)))
    slopes, _ = regression(files)
    assert slopes[0] == pytest.approx(1.3, abs=0.15) and slopes[1] == 0 and slopes[2] < 0.05


@pytest.mark.parametrize("rate", [0.005, 0.03])
def test_a_files_rate_of_slips_is_recovered(rate):
    signs = np.random.default_rng(0).normal(3.0 * (np.arange(50_000) < 50_000 * rate))
    odds = 3 * signs - 4.5 + logit(weights.SLIP_RATE)  # Bayes' rule for those two Gaussians.
    assert weights.slip_rate(odds[None]) == pytest.approx(rate, rel=0.15)


def test_a_treebank_is_measured_with_weights_that_never_saw_it(demo):
    """Only the held-out file's errors go with a sign, so honest weights find them by chance."""
    chance, n = np.random.default_rng(0), 4_000
    names = review(demo[:1]).verdict(1).evidence.facts

    def case(telling, is_real=True):
        changed = chance.random((3, n)) < 0.02
        facts = dict.fromkeys(names, np.ones(n)) | {"breaks a rule": telling * changed.any(axis=0)}
        evidence = Evidence({seat: chance.random((4, 2, n)) for seat in SEATS}, facts)
        first = evidence._replace(contests={OUTSIDE: evidence.contests[OUTSIDE]})
        return Case("", is_real, changed, np.zeros(n, bool), evidence, first)

    held, twin, plain, slips = case(1.0), case(1.0), case(0.0), case(0.0, is_real=False)
    assert all(row["heads"] < 20 for row in held_out(held, [held, plain, slips]))
    assert all(row["heads"] > 50 for row in held_out(held, [held, twin, slips]))


def test_a_changed_word_counts_once_and_a_subtype_is_no_change():
    words = ["a", "b", "c", "d"]
    before = Sentence.from_words(words, list("XXXX"), [0, 1, 1, 1], ["root", "obj", "obj", "obl"])
    after = Sentence.from_words(words, list("YYYX"), [0, 3, 1, 1], ["root", "acl", "cc", "obl:x"])
    assert np.argwhere(changed_cells(before, after)).tolist() == [[0, 1], [1, 2], [2, 0]]


def test_the_chances_of_relations_and_tags_agree_with_the_best_ones(demo):
    model, sentence = tremula.load("english"), demo[0]
    tags = model.tagger.probabilities(sentence)
    assert tuple(np.array(model.tagger.tags)[tags.argmax(axis=1)]) == model.tagger.tag(sentence)
    chances = model.labeller.chances(sentence, sentence.heads)
    best = model.labeller.without_rules().label(sentence, sentence.heads)
    own = model.labeller.confidence(sentence, sentence.heads, best)
    assert own == pytest.approx(np.where(sentence.heads, chances.max(axis=1), 1), abs=0.01)
    assert np.allclose(chances.sum(axis=1), 1) and np.allclose(tags.sum(axis=1), 1)
