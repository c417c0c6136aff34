"""The Python API, used as people use it."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import tremula
from tests.conftest import STORED
from tests.trees import all_trees
from tremula import InputError, KList, Sentence, const
from tremula.measure.evaluation import outcome
from tremula.measure.sigma import learn_sigma
from tremula.models import english
from tremula.parsers.graph import parser as graph
from tremula.parsers.graph.arc_parser import ArcParser


@pytest.fixture(scope="module", params=["shift-reduce", "graph", "mixed"])
def model(request):
    return tremula.load(STORED / f"{request.param}-v1.npz")


def test_a_copy_of_a_model_gives_the_same_trees(model, demo):
    expected = model.sample(demo[0], 20)
    clones = [copy.copy(model), copy.deepcopy(model)]
    clones += [pickle.loads(pickle.dumps(model, protocol)) for protocol in (2, 4, 5)]
    for clone in clones:
        trees = clone.sample(copy.deepcopy(demo[0]), 20)
        assert (trees.heads == expected.heads).all()
        assert (clone.confidence(demo[0], trees) == model.confidence(demo[0], expected)).all()


def test_every_kind_of_model_works_in_another_process(demo):
    words = [("Dogs", "NNS"), ("bark", "VBP")]
    scores = np.random.default_rng(0).normal(size=(len(demo[0]) + 1,) * 2)
    jobs = [(tremula.load(STORED / f"{p}-v1.npz"), demo[0]) for p in ("shift-reduce", "mixed")]
    jobs += [(english.parser(), demo[0]), (tremula.from_scores(demo[0], scores), demo[0])]
    jobs += [(english.tagger(), demo[0]), (const.load(STORED / "constituency-v1.npz"), words)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for maker, sentence in jobs:
            there = pool.submit(maker.sample, sentence, 5).result()
            assert list(map(str, there)) == list(map(str, maker.sample(sentence, 5)))


@pytest.mark.parametrize("name", ["graph", "mixed"])
def test_a_sentence_is_scored_once_for_every_question(name, demo, monkeypatch):
    model, scored, fill = tremula.load(STORED / f"{name}-v1.npz"), [], graph.fill_scores
    monkeypatch.setattr(graph, "fill_scores", lambda *args: scored.append(fill(*args)))
    for sentence in demo[:2]:
        for trees in (
            model.sample(sentence),
            model.kbest(sentence),
            model.sample(sentence, seed=1),
        ):
            outcome(model, sentence, trees)
        if model.parser.has_gibbs:
            model.gibbs(sentence), model.marginals(sentence)
    assert len(scored) == 2


def test_changing_an_answer_does_not_change_the_next(model, demo):
    expected = model.parse(demo[0]).tolist()
    model.parse(demo[0])[:] = 0
    assert model.parse(demo[0]).tolist() == expected


def test_a_parser_in_training_is_never_given_old_scores(demo):
    class Changing(ArcParser):
        noises, stored, restore, train = ("gumbel",), None, None, None

        def scores(self, sentence):
            return self.table

    parser, chance = Changing(), np.random.default_rng(0)
    trees = set()
    for _ in range(3):
        parser.table = chance.normal(size=(len(demo[0]) + 1,) * 2)
        trees.add(tuple(parser.parse(demo[0])))
    assert len(trees) == 3


@pytest.mark.parametrize("kind", [np.uint8, np.int32, np.uint32, np.int64, np.uint64])
def test_numpy_integers_are_integers(model, demo, kind):
    seed = min(np.iinfo(kind).max, 2**32 - 1)
    trees = model.sample(demo[0], kind(250), seed=kind(seed), sigma=np.float32(0.5))
    assert (trees.heads == model.sample(demo[0], 250, seed=seed, sigma=0.5).heads).all()


def test_training_takes_a_numpy_seed(demo, tmp_path):
    seed = np.int32(2**31 - 1)
    trained = [tremula.train(demo[:4], seed=s, epochs=np.int8(1)) for s in (seed, int(seed))]
    learned = [
        learn_sigma(trained[0], demo[4:7], k=np.int8(5), seed=s, max_sentences=2)
        for s in (seed, int(seed))
    ]
    learned[0].model.save(tmp_path / "model.npz")
    assert learned[0].sigma == learned[1].sigma
    assert (trained[0].sample(demo[9]).heads == trained[1].sample(demo[9]).heads).all()


def test_a_misspelt_noise_has_no_sigma(model):
    for anything in (model, const.load(STORED / "constituency-v1.npz")):
        with pytest.raises(InputError, match="not 'addative'"):
            anything.sigma("addative")


@pytest.mark.parametrize("wrong", ["Dogs bark", ["Dogs", "bark"], None, 3, np.zeros(2), {}])
def test_what_is_not_a_sentence_is_refused(model, demo, wrong):
    trees = model.kbest(demo[0], 2)
    for ask in (
        *(model.parse, model.sample, model.kbest, model.gibbs, model.marginals),
        lambda sentence: model.confidence(sentence, trees),
        lambda sentence: model.label(sentence, trees[0]),
        lambda sentence: tremula.train([sentence]),
        lambda sentence: tremula.from_scores([sentence], [np.zeros((3, 3))]),
    ):
        with pytest.raises(InputError, match="A Sentence is needed"):
            ask(wrong)


@pytest.mark.parametrize("wrong", ["train.conllu", None, Sentence.from_words(["Hm"])])
def test_training_needs_a_list_of_sentences(wrong):
    with pytest.raises(InputError, match="A list of sentences is needed"):
        tremula.train(wrong)


def test_uas_takes_a_sentence_its_heads_or_nothing():
    sentence = Sentence.from_words(["Dogs", "bark", "!"], heads=[2, 0, 2])
    trees = KList([[2, 0, 2], [0, 1, 2], [2.0, 0.0, 1.0]], sentence)
    for gold in (None, sentence, sentence.heads, [2, 0, 2], (2.0, 0.0, 2.0)):
        assert trees.uas(gold) == pytest.approx([100, 100 / 3, 200 / 3])
    for wrong in ("abc", sentence.forms, [2, 0], [2, 0, 1.5], [2, 0, 4], [None] * 3, trees):
        with pytest.raises(InputError):
            trees.uas(wrong)
    with pytest.raises(InputError, match="does not know its sentence"):
        KList(trees.heads).uas()
    with pytest.warns(match="a sentence with other words"):
        trees.oracle_uas(Sentence.from_words(["Stop", "it", "!"], heads=[0, 1, 1]))


@pytest.mark.parametrize("heads", [[0], [0, 1, 1], [0, 3]])
def test_given_scores_label_only_heads_that_fit_the_sentence(heads):
    sentence = Sentence.from_words(["Cats", "purr"])
    model = tremula.from_scores(sentence, np.arange(9.0).reshape(3, 3), "head-dependent")
    with pytest.raises(InputError, match="each of the 2 words a head"):
        model.label(sentence, heads)


@pytest.mark.parametrize(
    ("heads", "cause"),
    [
        ([[0, 1, 1], [0, 3, 2]], "tree 2 is not a tree: words 2 and 3 head each other"),
        ([[0, 2]], "its own head"),
        ([[0, 0]], "one root"),
        ([[0, 1.5]], "whole number"),
        ([[0, np.nan]], "whole number"),
        (np.array([[0, 2**32 + 1]]), "from 0 to 2"),
    ],
)
def test_a_list_holds_only_trees(heads, cause):
    with pytest.raises(InputError, match=cause):
        KList(heads)


def test_arc_scores_in_memory_give_the_exact_distribution():
    sentence = Sentence.from_words(["I", "saw", "her", "duck"])
    scores = np.random.default_rng(1).normal(size=(5, 5))
    before, model = scores.copy(), tremula.from_scores(sentence, scores)
    trees = np.array(all_trees(4))
    weights = np.exp(scores[trees, np.arange(1, 5)].sum(axis=1))
    assert (model.kbest(sentence, 64).heads == trees[np.argsort(-weights)]).all()
    assert model.marginals(sentence)[0, 2] == pytest.approx(
        weights[trees[:, 1] == 0].sum() / weights.sum()
    )
    assert model.sample(sentence).method.noise == "gumbel"
    assert (scores == before).all()
    other = replace(sentence, id="2")
    both = tremula.from_scores([sentence, other], [scores.tolist(), -scores])
    assert (both.parse(other) == trees[weights.argmin()]).all()
    for arguments, cause in (
        ((sentence, scores[2:]), r"shape \(3, 5\)"),
        ((sentence, [[0], [0, 1]]), "not an array"),
        (([sentence], [scores, scores]), "2 matrices for 1"),
        (([sentence, sentence], [scores, -scores]), "same words and the id 1"),
    ):
        with pytest.raises(InputError, match=cause):
            tremula.from_scores(*arguments)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_list_still_has_its_relations(model, demo, clone):
    trees = model.sample(demo[0], 5)
    twin = clone(trees)
    assert twin.relations(0) == model.label(demo[0], trees[0])
    assert np.shares_memory(twin.heads, trees.heads) == (clone is copy.copy)


def test_confidence_needs_a_list_of_the_same_sentence(model):
    first, other = (Sentence.from_words([w, "bark"], ["NOUN", "VERB"]) for w in ("Dogs", "Seals"))
    trees = model.sample(first, 5)
    for confidence in (model.confidence, model.sentence_confidence):
        with pytest.raises(InputError, match="another sentence: “Dogs bark”"):
            confidence(other, trees)
        with pytest.raises(InputError, match="comes from a KList"):
            confidence(first, trees.heads)


def test_a_sigma_in_quotes_is_called_a_string(model, demo):
    with pytest.raises(InputError, match=r"not the string '0\.3'"):
        model.sample(demo[0], sigma="0.3")


def test_text_in_another_script_comes_with_a_warning():
    with pytest.warns(match="Cyrillic script, which English does not use. It may be Russian"):
        tremula.load("english").read_text("Моя тётя живёт на юге.")
