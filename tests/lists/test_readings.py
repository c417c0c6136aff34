import pickle
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremula
from tests.conftest import STORED
from tests.trees import all_trees, ancestors, random_sentence
from tremula.lists.choices import whole_percentages

KITE = tremula.Sentence.from_words(
    ["Ana", "hit", "the", "kite", "with", "a", "stick", "."],
    ["PROPN", "VERB", "DET", "NOUN", "ADP", "DET", "NOUN", "PUNCT"],
)
TOOL, PART = [2, 0, 4, 2, 7, 7, 2, 2], [2, 0, 4, 2, 7, 7, 4, 2]


@st.composite
def lists(draw):
    n = draw(st.integers(1, 5))
    pool = draw(st.lists(st.sampled_from(all_trees(n).tolist()), min_size=1, max_size=8))
    heads = draw(st.lists(st.sampled_from(pool), min_size=1, max_size=40))
    return tremula.KList(heads, random_sentence(n, draw(st.integers(0, 9))))


def test_a_choice_names_its_phrase_and_its_rival_heads():
    readings = tremula.KList([PART] * 3 + [TOOL] * 5, KITE).readings()
    [choice] = readings.choices
    assert str(choice) == "“with a stick” goes with “hit” (63%) or with “kite” (37%)"
    assert [(r.text, r.share) for r in readings] == [
        ("Ana hit [the kite] [with a stick] .", 62.5),
        ("Ana hit [the kite [with a stick]] .", 37.5),
    ]
    assert [r.heads.tolist() for r in readings] == [TOOL, PART]


def test_punctuation_makes_no_reading():
    readings = tremula.KList([TOOL, [*TOOL[:-1], 7]], KITE).readings()
    assert (readings.choices, [r.share for r in readings]) == ((), [100])


def test_heads_that_change_together_are_one_choice_and_others_are_two():
    swapped = [2, 0, 2, 3, 7, 7, 2, 2]  # "the" above "kite".
    [choice] = tremula.KList([TOOL, swapped], KITE).readings().choices
    assert sorted(choice.words) == [3, 4]
    apart = tremula.KList([TOOL, swapped, PART, [2, 0, 2, 3, 7, 7, 4, 2]], KITE).readings()
    assert sorted(sorted(c.words) for c in apart.choices) == [[3, 4], [7]]
    assert [r.share for r in apart] == [25] * 4


def test_many_choices_do_not_crumble_the_readings():
    free = product((1, 2), repeat=5)
    readings = tremula.KList([[0, 1, *heads] for heads in free]).readings()
    assert (len(readings.choices), readings.deciding) == (5, 2)
    assert readings.percentages() == [25, 25, 25, 25, 0]


def test_among_equal_trees_the_one_with_the_usual_tags_speaks_for_a_reading():
    trees = tremula.KList([TOOL, TOOL], KITE)
    trees.tags = (("X",) * 8, KITE.tags)
    assert trees.readings()[0].places.tolist() == [1, 0]


def test_a_rare_answer_goes_to_the_remainder():
    readings = tremula.KList([TOOL] * 12 + [PART] * 7 + [[2, 0, 4, 2, 7, 7, 1, 2]], KITE).readings()
    assert readings.percentages() == readings.choices[0].percentages() == [60, 35, 5]


@given(lists())
def test_readings_are_what_counting_the_trees_gives(trees):
    readings, rows = trees.readings(), trees.heads.tolist()
    for choice in readings.choices:
        counts = Counter(row[choice.words[0] - 1] for row in rows)
        for answer in choice.answers:
            assert answer.share == pytest.approx(100 * counts.pop(answer.head) / len(rows))
        assert all(count < 0.1 * len(rows) for count in counts.values())
        assert choice.remainder == pytest.approx(100 * counts.total() / len(rows))
        assert sum(choice.percentages()) == 100

    def answers(row):
        return [row[choice.words[0] - 1] for choice in readings.choices[: readings.deciding]]

    assert readings.deciding <= 1 or readings.remainder <= 40
    for reading in readings:
        same = [i for i, row in enumerate(rows) if answers(row) == answers(reading.heads)]
        assert sorted(reading.places) == same
        assert reading.share == pytest.approx(100 * len(same) / len(rows))
        assert reading.text.replace("[", "").replace("]", "") == trees.sentence.text
    assert sum(r.share for r in readings) + readings.remainder == pytest.approx(100)
    assert sum(readings.percentages()) == 100


@given(lists())
def test_each_word_with_two_common_heads_is_in_one_choice(trees):
    named = [word for choice in trees.readings().choices for word in choice.words]
    contested = np.flatnonzero((trees.marginals >= 0.1).sum(axis=0) > 1)
    assert len(set(named)) == len(named) and set(contested) <= set(named)


@given(lists())
def test_a_phrase_holds_only_words_that_nearly_always_hang_from_its_head(trees):
    words = [f"w{i + 1}" for i in range(trees.heads.shape[1])]
    trees = tremula.KList(trees.heads, tremula.Sentence.from_words(words))
    for choice in trees.readings().choices:
        for word in (words.index(form) + 1 for form in choice.phrase.split()):
            under = [choice.words[0] in ancestors(row, word) for row in trees.heads.tolist()]
            assert np.mean(under) >= 0.9


@given(st.lists(st.integers(0, 50), min_size=1).filter(any))
def test_rounded_shares_add_up_and_stay_within_one(counts):
    shares = [100 * count / sum(counts) for count in counts]
    whole = whole_percentages(shares)
    assert sum(whole) == 100 and np.abs(np.subtract(whole, shares)).max() < 1


def test_a_models_list_names_relations_and_is_pickled_without_the_model(demo):
    model = tremula.load(STORED / "mixed-v1.npz")
    trees = model.sample(demo[0], 30, sigma=6)
    readings = trees.readings()
    assert readings.choices and all(a.relation for c in readings.choices for a in c.answers)
    assert readings[0].relations == model.label(demo[0], readings[0].heads)
    again = pickle.loads(pickle.dumps(trees))
    assert again.maker is None and again.readings().percentages() == readings.percentages()


def test_words_that_spell_their_token_stay_together(demo):
    sentence = next(s for s in demo if "neighbour's" in s.text)
    assert tremula.KList([sentence.heads], sentence).readings()[0].text == sentence.text


def test_reprs_say_what_is_inside():
    assert repr(tremula.KList([TOOL, TOOL, PART], KITE)) == (
        "<KList of 3 trees over “Ana hit the kite with a stick .”: 2 distinct>"
    )
    assert "hit/VERB the/DET" in repr(KITE)


def test_rival_heads_that_are_spelt_alike_are_told_apart():
    sentence = tremula.Sentence.from_words(["ran", "and", "ran", "home"])
    [choice] = tremula.KList([[0, 3, 1, 1], [0, 3, 1, 3]], sentence).readings().choices
    assert str(choice) == "“home” goes with “ran”, word 1 (50%) or with “ran”, word 3 (50%)"
