import io

import pytest

from tests.const.conftest import PHRASES
from tremula import const
from tremula.const.tree import unparsed
from tremula.lists.methods import KBEST, PERTURB, Method
from tremula.measure.phrase_corpus import parse_corpus

NOISY, RANKED = Method(PERTURB, 5, "additive", 0.2, 3), Method(KBEST, 5)


def test_scores_count_the_brackets_of_the_sentences_that_have_gold():
    model, gold = const.shipped_model(), [PHRASES[0], PHRASES[2], PHRASES[4]]
    sentences = [unparsed(PHRASES[1]), *gold]
    corpus = parse_corpus(model, sentences, [NOISY, RANKED], threads=1)
    sampled = [model.sample(tree, 5, noise="additive", sigma=0.2, seed=3) for tree in sentences]
    for method, lists in ((NOISY, sampled), (RANKED, [model.kbest(t, 5) for t in sentences])):
        summary, moms = corpus.summary(method), [trees.mom() for trees in lists]
        assert summary["best_f1"] == const.evaluate(gold, list(map(model.parse, gold))).f1 < 100
        assert summary["f1"] == const.evaluate(gold, moms[1:]).f1
        assert summary["oracle_f1"] == const.evaluate(gold, [t.oracle() for t in lists[1:]]).f1
        assert summary["distinct_trees"] == pytest.approx(sum(len({*t.trees}) for t in lists) / 4)
        assert const.read(io.BytesIO(corpus.brackets(method).encode())) == moms
    assert corpus.table(NOISY)["f1"].isna().tolist() == [True, False, False, False]


def test_a_corpus_without_gold_has_trees_and_no_scores():
    model, sentence = const.shipped_model(), unparsed(PHRASES[1])
    corpus = parse_corpus(model, [sentence], [RANKED], threads=1)
    assert not any("f1" in name for name in [*corpus.summary(RANKED), *corpus.table(RANKED)])
    assert corpus.brackets() == f"{model.parse(sentence)}\n"
