from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.const.conftest import tree_of
from tremula.const import Span, Tree, TreeList
from tremula.const.attachments import agreeing, joints

_KITE = "(S (NP (N Ana)) (VP (V hit) {}) (. .))"
_THE_KITE, _STICK = "(NP (D the) (N kite))", "(PP (P with) (NP (D a) (N stick)))"
TOOL = tree_of(_KITE.format(f"{_THE_KITE} {_STICK}"))
PART = tree_of(_KITE.format(f"(NP {_THE_KITE} {_STICK})"))


@st.composite
def lists(draw):
    tags = draw(st.lists(st.sampled_from("NNN,"), min_size=1, max_size=7))
    sentence = Tree(tuple(f"w{place}" for place in range(len(tags))), tuple(tags))
    random = draw(st.randoms(use_true_random=False))

    def spans(start, end):
        yield from (Span(random.choice("AAB"), start, end) for _ in range(random.randint(0, 2)))
        if end - start > 1:
            split = random.randint(start + 1, end - 1)
            yield from (*spans(start, split), *spans(split, end))

    pool = [sentence.with_spans(spans(0, len(tags))) for _ in range(draw(st.integers(1, 5)))]
    members = draw(st.lists(st.sampled_from(pool), min_size=1, max_size=25))
    logs = [random.randint(-2, 0) for _ in members] if draw(st.booleans()) else None
    return TreeList(members, logs)


def naive_attachments(tree):
    """For each word, the first word and the label of the smallest phrase over it and the last."""
    words = [place for place, tag in enumerate(tree.tags) if tag != ","]
    found = {}
    for before, word in pairwise(words):
        over = [s for s in (("TOP", 0, len(tree)), *tree.spans) if s[1] <= before and word < s[2]]
        label, start, _ = over[-1]
        found[word] = (word, min(place for place in words if place >= start), label)
    return found


def test_a_choice_names_its_phrase_and_what_it_goes_with():
    trees = TreeList([PART] * 3 + [TOOL] * 5)
    readings = trees.readings()
    [choice] = readings.choices
    assert str(choice) == (
        "“with a stick” goes with “hit the kite” (VP, 63%) or with “the kite” (NP, 37%)"
    )
    assert [(reading.text, reading.share, reading.tree) for reading in readings] == [
        ("Ana [VP hit the kite [PP with a stick]] .", 62.5, TOOL),
        ("Ana hit [NP the kite [PP with a stick]] .", 37.5, PART),
    ]
    assert trees.take(choice.answers[1].places).trees == [PART] * 3


@pytest.mark.parametrize("mark", ["(. .)", "(-RRB- -RRB-)", "(PU 。)"])
def test_punctuation_makes_no_reading(mark):
    outside, inside = (
        tree_of(f"(S (N a) (VP (V b) (N c){a} {mark}{b})") for a, b in [(")", ""), ("", ")")]
    )
    readings = TreeList([outside, inside]).readings()
    assert (readings.choices, [reading.share for reading in readings]) == ((), [100])


def test_phrases_that_change_together_are_one_choice_and_others_are_two():
    left, right = "(X (X (N a) (N b)) (N c))", "(X (N a) (X (N b) (N c)))"
    four = [tree_of(f"(S {first} {second})") for first in (left, right) for second in (left, right)]
    [choice] = TreeList([four[0], four[3]]).readings().choices
    assert sorted(choice.words) == [2, 5]
    apart = TreeList(four).readings()
    assert sorted(choice.words for choice in apart.choices) == [(2,), (5,)]
    assert [reading.share for reading in apart] == [25] * 4


def test_a_rare_answer_goes_to_the_remainder():
    rare = tree_of(f"(S (NP (N Ana)) (VP (V hit) {_THE_KITE}) {_STICK} (. .))")
    readings = TreeList([TOOL] * 12 + [PART] * 7 + [rare]).readings()
    assert readings.percentages() == readings.choices[0].percentages() == [60, 35, 5]


@given(lists())
def test_trees_whose_phrases_cross_differ_in_an_attachment(trees):
    first, last = trees[0], trees[-1]
    assert {w: joint.attachment for w, joint in joints(first).items()} == naive_attachments(first)
    words = {place for place, tag in enumerate(first.tags) if tag != ","}
    ours, theirs = ([words & {*range(*s[1:])} for s in tree.spans] for tree in (first, last))
    if any(a & b and a - b and b - a for a in ours for b in theirs):
        assert naive_attachments(first) != naive_attachments(last)


@given(lists())
def test_readings_are_what_counting_the_trees_gives(trees):
    readings, rows = trees.readings(), list(map(naive_attachments, trees.trees))
    shares = 100 * trees.weights / trees.weights.sum()
    counts = {word: Counter() for word in rows[0]}
    for row, share in zip(rows, shares, strict=True):
        for word, attachment in row.items():
            counts[word][attachment] += share
    named = [word for choice in readings.choices for word in choice.words]
    contested = {word for word in counts if sum(n > 10.001 for n in counts[word].values()) > 1}
    assert len(set(named)) == len(named) and contested <= set(named)

    for choice in readings.choices:
        word = choice.words[0]
        assert choice.phrase.split()[0] == f"w{word}"
        for answer in choice.answers:
            same = [place for place, row in enumerate(rows) if row[word] == answer.attachment]
            assert answer.places.tolist() == same == agreeing(trees.trees, [answer.attachment])
            assert answer.share == pytest.approx(counts[word].pop(answer.attachment))
        assert all(share < 10.001 for share in counts[word].values())
        assert choice.remainder == pytest.approx(counts[word].total())
        assert sum(choice.percentages()) == 100

    def answers(row):
        return [row[choice.words[0]] for choice in readings.choices]

    def distance(tree):
        return shares @ [len(set(tree.spans) ^ set(other.spans)) for other in trees.trees]

    for reading in readings:
        own = answers(naive_attachments(reading.tree))
        same = [place for place, row in enumerate(rows) if answers(row) == own]
        assert sorted(reading.places) == same
        assert reading.share == pytest.approx(shares[same].sum())
        assert distance(reading.tree) == pytest.approx(min(distance(trees[i]) for i in same))
    assert len({reading.text for reading in readings}) == len(readings)
    assert np.all(np.diff([reading.share for reading in readings]) < 1e-9)
    assert sum(reading.share for reading in readings) + readings.remainder == pytest.approx(100)
    assert sum(readings.percentages()) == 100
