import pytest

from tests.const.conftest import tree_of
from tremula import InputError, const
from tremula.const.scoring import Score, score
from tremula.measure.phrases import gain_interval

# Gold, predicted, and the matched, gold and predicted brackets that evalb counts with COLLINS.prm.
CASES = {
    "the root is not counted": ("(TOP (S (A a) (B b)))", "(TOP (X (A a) (B b)))", (0, 1, 1)),
    "punctuation may attach anywhere": (
        "(TOP (S (NP (A a) (, ,)) (VP (B b)) (. .)))",
        "(TOP (S (NP (A a)) (VP (, ,) (B b) (. .))))",
        (3, 3, 3),
    ),
    "round brackets are not punctuation": (
        "(TOP (S (NP (A a) (-RRB- -RRB-)) (B b)))",
        "(TOP (S (NP (A a)) (-RRB- -RRB-) (B b)))",
        (1, 2, 2),
    ),
    "a phrase of punctuation is not counted": (
        "(TOP (S (A a) (PRN (: -))))",
        "(TOP (S (A a) (: -)))",
        (1, 1, 1),
    ),
    "PRT is ADVP": ("(TOP (S (A a) (PRT (B b))))", "(TOP (S (A a) (ADVP (B b))))", (2, 2, 2)),
    "duplicates count": ("(TOP (NP (NP (A a))))", "(TOP (NP (NP (NP (A a)))))", (2, 2, 3)),
    "function tags and traces go": (
        "(TOP (S (NP-SBJ (-NONE- *)) (VP=1 (B b))))",
        "(TOP (S (VP (B b))))",
        (2, 2, 2),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_counts_are_those_of_evalb(case):
    gold, predicted, counts = CASES[case]
    assert score(tree_of(gold), tree_of(predicted)) == counts


def test_a_corpus_sums_its_counts():
    gold, predicted = ([tree_of(case[side]) for case in CASES.values()] for side in (0, 1))
    result = const.evaluate(gold, predicted)
    assert result == (11, 13, 14)
    assert (result.recall, result.precision, result.f1) == (1100 / 13, 1100 / 14, 2200 / 27)


def test_other_sentences_are_refused(demo):
    with pytest.raises(InputError, match="20 gold trees but 19"):
        const.evaluate(demo, demo[1:])
    with pytest.raises(InputError, match="Sentence 2 has other words"):
        const.evaluate(demo[:2], [demo[0], demo[2]])


def test_a_round_bracket_is_the_same_word_however_it_is_spelled():
    gold = tree_of("(NP (-LRB- -LRB-) (NN a))")
    assert const.evaluate([gold], [const.Tree(("(", "a"), gold.tags, gold.spans)]).f1 == 100


def test_the_interval_is_paired():
    baseline = [Score(matched, 10, 10) for matched in range(10)]
    better = [Score(matched + 1, 10, 10) for matched in range(10)]
    assert gain_interval(better, baseline) == pytest.approx((10, 10))
    low, high = gain_interval(baseline[::-1], baseline)
    assert low < 0 < high
