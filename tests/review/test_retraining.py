"""Retraining on checked words: it learns them, and nothing else."""

from dataclasses import replace

import numpy as np
import pytest

import tremula
from benchmarks import retraining as benchmark
from tests.conftest import ROOT, need_torch
from tremula import InputError
from tremula.base import notes
from tremula.models import lookup, shipped
from tremula.parsers.parser import TrainingSet
from tremula.review.retraining import retrain
from tremula.text import treebank

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def checked(sentence, marks, heads=None, deprels=None, tags=None):
    misc = {"Checked": ["Yes" if mark else None for mark in marks]}
    heads = sentence.heads if heads is None else heads
    tree = treebank.with_tree(sentence, heads, deprels or sentence.deprels, misc)
    return treebank.with_tags(tree, tags or sentence.tags)


def stops_on_the_word_before(sentence):
    """A convention that no shipped model has: the full stop hangs on its neighbour."""
    n = len(sentence)
    return checked(sentence, np.arange(n) == n - 1, [*sentence.heads[:-1], n - 1])


def follows(model, sentences):
    return np.mean([model.parse(s)[-1] == len(s) - 1 for s in sentences])


@pytest.fixture(scope="module")
def english():
    return tremula.load("english")


@pytest.mark.parametrize("parser", ["mixed", "graph", "shift-reduce"])
def test_it_learns_a_convention_from_one_word_a_sentence(demo, parser):
    base = lookup.model("english", parser=parser)
    taught = list(map(stops_on_the_word_before, demo))
    model = retrain(taught * 3, base)
    assert follows(base, demo) < 0.3 and follows(model, demo) > 0.7
    inner = [(model.parse(s) == base.parse(s))[:-1] for s in demo]
    assert np.concatenate(inner).mean() > 0.9, "It keeps what it knew"


def test_it_learns_relations_and_tags(demo, english):
    def renamed(s):
        marks = [form.lower() == "the" for form in s.forms]
        deprels = ["amod:odd" if m else d for m, d in zip(marks, s.deprels, strict=True)]
        tags = ["ADJ" if m else t for m, t in zip(marks, s.tags, strict=True)]
        return checked(s, marks, None, deprels, tags)

    with notes.collected() as said:
        model = retrain(list(map(renamed, demo)) * 3, english)
    assert any("never choose amod:odd" in note for note in said)
    [new] = model.read_text("We painted the fence.")
    assert (new.tags[2], model.label(new, [2, 0, 4, 2, 2])[2]) == ("ADJ", "amod")
    assert english.read_text("We painted the fence.")[0].tags[2] == "DET"


def test_unchecked_words_teach_nothing_and_the_model_can_be_saved(demo, english, tmp_path):
    def first_word_checked(s, spoil):
        heads = [
            s.heads[0],
            *([0 if w == s.heads[0] else s.heads[0] for w in range(2, len(s) + 1)]),
        ]
        deprels = [s.deprels[0], *["dep"] * (len(s) - 1)]
        return checked(s, np.arange(len(s)) == 0, *((heads, deprels) if spoil else ()))

    sentences = [s for s in demo if s.heads[0]]
    one, other = (retrain([first_word_checked(s, x) for s in sentences], english) for x in (0, 1))
    other.save(tmp_path / "model.npz")
    loaded = tremula.load(tmp_path / "model.npz")
    assert np.array_equal(one.parser.graph.weights, loaded.parser.graph.weights)
    assert np.array_equal(one.labeller.weights, loaded.labeller.weights)
    for sentence in demo[:4]:
        assert np.array_equal(one.sample(sentence, 20).heads, loaded.sample(sentence, 20).heads)
        assert one.tagger.sample(sentence, 5)[4] == loaded.tagger.sample(sentence, 5)[4]


def test_a_shift_reduce_parser_that_is_already_right_keeps_its_weights(demo, english):
    parser = english.parser.forward
    agreed = [replace(s, heads=parser.parse(s)) for s in demo]
    again, used = parser.adapted(TrainingSet(agreed)), parser.weights.any(axis=1)
    assert np.array_equal(again.keys, parser.keys[used])
    assert np.array_equal(again.weights, parser.weights[used])


@pytest.mark.parametrize(
    ("language", "start"),
    [("English", "English model"), ("Danish", "cross-lingual"), ("", "cross-lingual")],
)
def test_it_says_where_it_started_when_the_base_cannot_learn(demo, language, start):
    given = tremula.from_scores(demo[:1], [np.zeros((len(demo[0]) + 1,) * 2)])
    with notes.collected() as said:
        model = retrain([stops_on_the_word_before(demo[0])], given, language=language)
    assert start in said[0] and model.training.delex == (start == "cross-lingual")


def test_it_says_what_it_could_not_learn_from(demo):
    base = shipped.all_languages()
    with pytest.raises(InputError, match="No word is checked"):
        retrain(demo, base)
    untagged = checked(demo[1], [True] * len(demo[1]), tags=["_"] * len(demo[1]))
    with pytest.raises(InputError, match="UPOS is missing"):
        retrain([untagged], base)
    with notes.collected() as said:
        retrain([untagged, stops_on_the_word_before(demo[0])], base)
    assert "left out 1 of the 2" in said[0]


@pytest.mark.slow
def test_the_multilingual_model_learns_too(demo, tiny_encoder, tmp_path):
    need_torch()
    base = lookup.model("multilingual", "English")
    model = retrain(list(map(stops_on_the_word_before, demo)) * 8, base)
    model.save(tmp_path / "model.npz")
    assert follows(tremula.load(tmp_path / "model.npz"), demo) > follows(base, demo) + 0.4
    assert (
        model.tagger.reader
        is model.labeller.reader
        is model.parser.reader
        is not base.parser.reader
    )


def test_the_benchmarks_annotator_checks_as_many_words_as_asked(english):
    german = tremula.read(ROOT / "data" / "demo" / "de.conllu")
    marks = [treebank.checked(s) for s in benchmark.with_doubtful_checked(english, german, 7)]
    assert sum(map(sum, marks)) == 7
