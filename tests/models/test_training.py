"""What `train` makes beside the parser, and how it learns from several treebanks."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremula
from tremula.models import training
from tremula.parsers.mixed.pruning import pruned
from tremula.parsers.shift_reduce.weights import UNIT
from tremula.tagger.training import Trainer
from tremula.text.attributes import attributes
from tremula.text.sentence import Sentence


@pytest.fixture(scope="module")
def model(demo):
    return tremula.train(demo)


def test_a_saved_model_reads_the_text_that_it_was_trained_on(model, demo, tmp_path):
    model.save(tmp_path / "model.npz")
    loaded = tremula.load(tmp_path / "model.npz")
    found = loaded.read_text(" ".join(sentence.text for sentence in demo))
    assert [(s.forms, s.tags) for s in found] == [(s.forms, s.tags) for s in demo]
    right = [loaded.parse(ours) == gold.heads for ours, gold in zip(found, demo, strict=True)]
    assert np.concatenate(right).mean() > 0.95


@pytest.mark.parametrize("parser", ["shift-reduce", "graph"])
def test_the_papers_parsers_get_a_tagger_and_keep_their_weights(demo, parser):
    whole, plain = (train(demo, parser=parser) for train in (tremula.train, training.train_parser))
    assert whole.tagger and whole.splitter and not plain.tagger and not plain.splitter
    np.testing.assert_equal(whole.parser.stored(), plain.parser.stored())


def test_dev_sentences_tune_a_model_as_they_do_afterwards(demo):
    data, dev = demo[:6], demo[14:]
    at_once = tremula.train(data, dev=dev)
    later = training.tuned(training.train_language(data, []), dev)
    assert at_once.calibration and at_once.calibration == later.calibration
    assert at_once.sigmas == later.sigmas == {"multiplicative": later.parser.mix.sigma}


def test_a_delexicalised_model_holds_no_words(demo):
    model = tremula.train(demo[:3], parser="graph", delex=True)
    assert not model.tagger and not model.splitter


def test_with_too_many_tags_for_a_tagger_the_parser_is_trained_alone():
    sentences = [Sentence.from_words(["a", "b"], [f"T{i}", "X"], [0, 1]) for i in range(100)]
    with pytest.warns(match="over 100 different tags"):
        model = tremula.train(sentences, parser="graph", epochs=1)
    assert not model.tagger and model.parse(sentences[0]).tolist() == [0, 1]


@pytest.mark.parametrize("parser", ["shift-reduce", "mixed"])
def test_progress_never_goes_back_and_ends_whole(demo, parser):
    shares = []
    tremula.train(demo[:4], parser=parser, progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares) and shares[-1] == 1


def test_one_sentence_of_one_word_is_enough():
    model = tremula.train([Sentence.from_words(["Go"], ["VERB"], [0], ["root"])])
    assert model.read_text("Stop")[0].tags == ("VERB",)


def test_jackknifed_tags_come_from_a_tagger_that_never_saw_the_sentence():
    common = [Sentence.from_words([f"w{i}"], ["NOUN"]) for i in range(19)]
    trainer = Trainer([[*common, Sentence.from_words(["odd"], ["INTJ"])]])
    assert trainer.tagger().tag(["odd"]) == ("INTJ",)
    assert trainer.jackknifed()[-1] == ("NOUN",)


@given(st.integers(1, 9), st.integers(0, 9))
def test_two_epochs_show_each_sentence_in_both_views(main, others):
    visits = Counter(np.concatenate(training._rounds(main, others)).tolist())
    expected = [2 if others else 1] * main + [1] * others
    assert [visits[i] for i in range(2 * (main + others))] == expected * 2


def test_a_model_follows_the_main_treebank_against_a_larger_one():
    def treebank(size, tag, heads, relations):
        words = (["big", f"n{i}", "runs"] for i in range(size))
        return [Sentence.from_words(w, [tag, "NOUN", "VERB"], heads, relations) for w in words]

    main = treebank(10, "ADJ", [2, 3, 0], ["amod", "nsubj", "root"])
    model = training.train_language(main, [treebank(60, "DET", [3, 3, 0], ["dep", "obj", "root"])])
    sentence = model.retagged(Sentence.from_words(["big", "n40", "runs"]))
    assert sentence.tags == main[0].tags
    assert model.parse(sentence).tolist() == [2, 3, 0]
    assert model.label(sentence, main[0].heads) == main[0].deprels


def test_typography_and_digits_do_not_change_what_the_parser_reads():
    plain, fancy = (Sentence.from_words(w) for w in (["n't", '"', "1999"], ["N’T", "“", "2024"]))
    assert (attributes(plain, "WXYP") == attributes(fancy, "WXYP")).all()


def test_pruning_keeps_the_largest_weights(model):
    whole, small = model.parser, pruned(model.parser, features=500, least=4)
    for old, new in ((whole.forward, small.forward), (whole.backward, small.backward)):
        kept, sizes = np.isin(old.keys, new.keys), np.abs(old.weights).sum(axis=1)
        assert kept.sum() == 500 and sizes[kept].min() >= sizes[~kept].max()
        assert np.abs(new.weights - old.weights[kept]).max() <= UNIT / 4
    large = np.abs(whole.graph.weights) >= 4
    assert large.any() and (small.graph.weights == np.where(large, whole.graph.weights, 0)).all()
