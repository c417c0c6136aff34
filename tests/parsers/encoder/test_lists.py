"""The encoder parser and the multilingual model, with a random head on the tiny encoder."""

import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, need_torch
from tests.tiny_encoder import SHARES
from tremula import InputError, Sentence
from tremula.base import notes
from tremula.lists.methods import Method
from tremula.lists.noise import WEIGHT_NOISES, Noise, perturb
from tremula.models import lookup, multilingual
from tremula.parsers.encoder import hub
from tremula.parsers.encoder.blend import Case, tuned
from tremula.parsers.encoder.head import Head
from tremula.parsers.encoder.parser import EncoderParser, best_temperature
from tremula.parsers.encoder.reader import Reader
from tremula.parsers.encoder.transformer import softmax
from tremula.parsers.labeller.relations import RELATIONS
from tremula.text import raw, treebank

pytestmark = [
    pytest.mark.usefixtures("tiny_encoder"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]


def alone():
    return lookup.model("multilingual", "Danish", parser="encoder")


@pytest.mark.parametrize("kind", WEIGHT_NOISES)
def test_noise_on_weights_is_parsing_with_a_noisy_last_layer(demo, kind):
    model, noise = alone(), Noise(kind, 0.8, seed=3)
    weights, temperature = model.parser.reader.head.weights, model.parser.temperature
    trees = model.sample(demo[0], 30, noise=kind, sigma=0.8, seed=3)
    for k in (0, 1, 24, 25, 29):
        noisy = Head(weights | {"biaffine": perturb(weights["biaffine"], noise, k)})
        assert (trees[k] == EncoderParser(Reader(noisy), temperature).parse(demo[0])).all()
    assert len(trees.firsts) > 10


def test_each_kind_of_list_works_and_a_shorter_one_begins_a_longer(demo):
    for model in (alone(), lookup.model("multilingual")):
        noises = [Method(noise=noise) for noise in model.parser.noises]
        assert len(noises) == 4
        for method in (*noises, Method("gibbs"), Method("kbest")):
            long, short = (model.klist(demo[1], replace(method, k=k)) for k in (40, 7))
            assert (long.heads[:7] == short.heads).all() and long.sources[:7] == short.sources
            assert model.confidence(demo[1], long)[:, 1:].sum(axis=0) == pytest.approx(1)
        exact = model.marginals(demo[1])
        assert model.gibbs(demo[1], 3000).marginals == pytest.approx(exact, abs=0.04)


def test_each_tree_of_the_mix_comes_from_the_member_that_it_names(demo):
    model = lookup.model("multilingual")
    trees = model.sample(demo[0], sigma=0)
    assert Counter(trees.sources)["encoder"] == SHARES["seen"]
    assert set(trees.sources) == set(model.parser.members)
    for tree, source in zip(trees.heads, trees.sources, strict=True):
        assert (tree == model.parser.members[source].parse(demo[0])).all()


@pytest.mark.parametrize(
    ("language", "group", "words"),
    [
        ("en", "own", "the English linear parsers. The encoder has seen English trees"),
        ("Danish", "seen", "cross-lingual linear parsers. The encoder has seen Danish trees"),
        ("Basque", "unseen", "has seen no trees of this language"),
        ("Other", "unseen", "has seen no trees of this language"),
        ("", "seen", "No language is named"),
    ],
)
def test_the_language_picks_the_members_and_settings_and_a_note_says_so(language, group, words):
    with notes.collected() as said:
        model = lookup.model("multilingual", language)
    assert model.parser.blend.share == SHARES[group]
    assert words in said[0]


def test_a_multiword_token_is_split_only_in_its_own_language(tmp_path):
    french, english = (tremula.read(ROOT / "data" / "demo" / f"{c}.conllu") for c in ("fr", "en"))
    multilingual.train_splitter({"French": french * 3, "English": english}, tmp_path / "s.npz")
    text = next(sentence.text for sentence in french if " du " in sentence.text)
    for language in ("French", "English", "other", ""):
        [found] = raw.read(text, multilingual.splitter_for(tmp_path / "s.npz", language))
        assert ("du" in found.forms) == (language != "French")


def test_a_misspelt_language_is_refused():
    with pytest.raises(InputError, match=r"Did you mean German\? \(Give “other”"):
        lookup.model("multilingual", "Germn")


def test_a_sentence_is_encoded_once(monkeypatch):
    encoder, calls = hub.encoder(), []
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda forms: calls.append(forms) or encode(forms))
    words = ["Only", "this", "test", "has", "these", "words"]
    for model in (lookup.model("multilingual", "en"), alone()):
        sentence = Sentence.from_words(words)
        for sigma in (0.3, 1.0):
            trees = model.sample(sentence, 20, sigma=sigma)
        model.label(sentence, trees.mom())
        model.confidence(sentence, trees)
    assert len(calls) == 1


def test_given_tags_are_used_but_its_own_guesses_change_nothing(demo):
    model, bare = alone(), Sentence.from_words(demo[0].forms)
    without = model.parser.scores(bare)
    assert (model.parser.scores(model.tagged(bare)) == without).all()
    assert (model.parser.scores(demo[0]) != without).any()
    partly = treebank.with_tags(bare, ["SYM", *bare.tags[1:]])
    assert model.tagged(partly).tags == ("SYM", *model.tagged(bare).tags[1:])


def test_tags_and_relations_have_probabilities(demo):
    model, sentence = alone(), demo[2]
    tagger, chances = model.tagger, model.tagger.probabilities(sentence)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert tagger.tag(sentence) == tuple(tagger.tags[i] for i in chances.argmax(axis=1))
    ranked = np.log(chances)[np.arange(len(sentence)), tagger.kbest(sentence, 9).numbers].sum(1)
    assert (np.diff(ranked) <= 1e-5).all()
    assert len(tagger.sample(sentence, 20, sigma=0).firsts) == 1
    assert len(tagger.sample(sentence, 20, sigma=2).firsts) > 1

    # Under the root's child, a word whose tag allows anything has its likeliest relation.
    pair = Sentence.from_words(["the", "dog"], ["VERB", "X"])
    chances = model.labeller.probabilities(pair, [0, 1])
    assert chances.shape == (2, len(RELATIONS)) and chances.sum(axis=1) == pytest.approx(1)
    stop = Sentence.from_words(["the", "."], ["VERB", "PUNCT"])
    assert model.label(stop, [0, 1]) == ("root", "punct")


def test_sentences_at_the_limits_are_parsed(cases):
    model = alone()
    longest = Sentence.from_words(["dogs", "\u200b", "x" * 999, "."] * 250)
    for sentence in (longest, *tremula.read(cases / "odd-forms.conllu")):
        assert (model.parse(sentence) == 0).sum() == 1


def test_the_temperature_is_that_at_which_the_heads_were_drawn():
    random, scores, sentences = np.random.default_rng(0), [], []
    for _ in range(400):
        # Word 1 is the root, and each later word chooses among those before it.
        matrix = np.where(np.triu(np.ones((9, 9)), 1), random.normal(0, 4, (9, 9)), -np.inf)
        matrix[0, 2:] = -np.inf
        heads = [random.choice(9, p=softmax(column / 2)) for column in matrix.T[1:]]
        scores.append(matrix)
        sentences.append(Sentence.from_words(["a"] * 8, heads=heads))
    assert best_temperature(scores, sentences) == pytest.approx(2, rel=0.08)


def test_tuning_trusts_the_better_member(demo):
    parser = lookup.model("multilingual", "en").parser
    blend = tuned([Case(parser.encoder, parser.linear, sentence) for sentence in demo[:8]])
    assert blend.share <= 60 and blend.weight == 1  # The random head is of no use.


def test_the_model_survives_a_file_and_a_pickle(demo, tmp_path):
    model, bare = lookup.model("multilingual"), Sentence.from_words(demo[0].forms)
    model.save(tmp_path / "mine.npz")
    expected = model.sample(bare, 20)
    for copy in (tremula.load(tmp_path / "mine.npz"), pickle.loads(pickle.dumps(model))):
        assert (copy.sample(bare, 20).heads == expected.heads).all()
        assert copy.label(bare, expected[0]) == model.label(bare, expected[0])


@pytest.mark.parametrize("member", ["mixed", "graph", "shift-reduce"])
def test_a_linear_member_parses_on_the_encoders_tags_and_survives_a_file(demo, tmp_path, member):
    model, bare = lookup.model("multilingual", "Danish", member), Sentence.from_words(demo[0].forms)
    linear = lookup.model("all").parser
    parser = {"graph": linear.graph, "shift-reduce": linear.forward}.get(member, linear)
    expected = parser.parse(alone().tagged(bare))
    model.save(tmp_path / "mine.npz")
    for copy in (model, tremula.load(tmp_path / "mine.npz")):
        assert copy.tagged(bare).tags == alone().tagged(bare).tags
        assert (copy.parse(bare) == expected).all()


def test_a_head_for_another_encoder_is_refused(tmp_path, monkeypatch):
    alone().save(tmp_path / "mine.npz")
    monkeypatch.setattr(hub, "PINNED", hub.PINNED._replace(sha256={}))
    with pytest.raises(InputError, match="trained on another encoder"):
        tremula.load(tmp_path / "mine.npz")


@pytest.mark.slow
def test_training_adapts_the_head_and_keeps_the_files_subtypes(demo):
    need_torch()
    renamed = [
        Sentence.from_words(
            s.forms, s.tags, s.heads, [d.replace("det", "det:art") for d in s.deprels]
        )
        for s in demo
    ]
    before, after = alone(), tremula.train(renamed, parser="encoder", epochs=25)

    def right(model):
        return sum((model.parse(s) == s.heads).sum() for s in renamed)

    assert right(after) > 1.3 * right(before)
    labels = {label for s in renamed for label in after.label(s, s.heads)}
    assert "det" not in labels and labels <= {d for s in renamed for d in s.deprels} | {"dep"}
    with pytest.raises(InputError, match="reads the words"):
        tremula.train(demo, parser="encoder", delex=True)
