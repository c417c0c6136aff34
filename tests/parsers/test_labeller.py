"""The relation labeller: against naive twins, on odd files, and against the UD tools."""

import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremula
from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.parsers.labeller import perceptron
from tremula.parsers.labeller.features import compile_templates, keys_of
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.labeller.relations import RELATIONS, las, universal
from tremula.text import treebank


@pytest.fixture(scope="module")
def english():
    return tremula.read(DATA / "demo" / "en.conllu")


@pytest.fixture(scope="module")
def model(english):
    return tremula.train(english)


@pytest.fixture(scope="module")
def danish(treebanks):
    folder = treebanks / "ud" / "UD_Danish-DDT"
    return [tremula.read(folder / f"da_ddt-ud-{part}.conllu.gz")[:300] for part in ("train", "dev")]


def relabelled(sentences, rename):
    return [dataclasses.replace(s, deprels=tuple(map(rename, s.deprels))) for s in sentences]


def accuracy(labeller, sentences):
    pairs = [p for s in sentences for p in zip(labeller.label(s, s.heads), s.deprels, strict=True)]
    return np.mean([ours == universal(gold) for ours, gold in pairs])


def tool(program, *arguments):
    command = [Path(sys.executable).with_name(program), *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@st.composite
def trees(draw):
    n = draw(st.integers(1, 9))
    order = draw(st.permutations(range(1, n + 1)))
    heads = np.zeros(n, np.int32)
    for i in range(1, n):
        heads[order[i] - 1] = order[draw(st.integers(0, i - 1))]
    tags = draw(st.lists(st.sampled_from(["NOUN", "ADP", "AUX", "VERB"]), min_size=n, max_size=n))
    return treebank.from_words([f"w{i}" for i in range(n)], tags), heads


def naive_atoms(sentence, heads, word):
    head_of = [0, *heads.tolist()]
    head = head_of[word]
    children = [w for w in range(1, len(head_of)) if head_of[w] == word]
    siblings = [w for w in range(1, len(head_of)) if head_of[w] == head]
    tags = {sentence.tags[w - 1] for w in children}
    return {
        "head.w": head,
        "grand.w": head_of[head],
        "before.w": word - 1,
        "after.w": word + 1 if word < len(heads) else 0,
        "first.w": min(children, default=0),
        "last.w": max(children, default=0),
        "marker.w": min((w for w in children if sentence.tags[w - 1] == "ADP"), default=0),
        "elder.w": max((w for w in siblings if w < word), default=0),
        "younger.w": min((w for w in siblings if w > word), default=0),
        "word.side": head < word,
        "word.distance": np.clip(word - head, -4, 4),
        "word.children": tags,
        "word.markers": tags & {"ADP", "AUX"},
    }


@given(trees(), trees())
def test_keys_are_equal_exactly_where_the_atoms_are(one, other):
    atoms = [naive_atoms(s, h, w + 1) for s, h in (one, other) for w in range(len(h))]
    features = compile_templates(list(atoms[0]))
    keys = np.concatenate([keys_of(features, *one), keys_of(features, *other)])
    for name, column in zip(atoms[0], keys.T, strict=True):
        same = [[a[name] == b[name] for a in atoms] for b in atoms]
        assert np.array_equal(column[:, None] == column, same), name


def test_prediction_equals_a_naive_sum():
    random = np.random.default_rng(0)
    weights = random.integers(-63, 64, 500).astype(np.int8)
    keys = random.integers(0, 2**32, (200, 7), np.uint32)
    keys[0], keys[1] = 0, 2**32 - 1
    starts = keys[:, :5].astype(np.int64) * (len(weights) - len(RELATIONS)) >> 32
    scores = weights[starts[..., None] + np.arange(len(RELATIONS))].sum(axis=1)
    assert np.array_equal(perceptron.predict(keys, 5, weights), scores.argmax(axis=1))


@given(trees())
def test_root_is_exactly_where_the_head_is_0(model, tree):
    sentence, heads = tree
    for relation, head in zip(model.label(sentence, heads), heads, strict=True):
        assert relation in RELATIONS if head else relation == "root"


@pytest.mark.parametrize("heads", [[0], [0, 3], [-1, 0], [0.0, 1.0], [[0, 1]], []])
def test_heads_that_do_not_fit_are_refused(model, heads):
    with pytest.raises(InputError, match="each of the 2 words a head"):
        model.label(treebank.from_words(["Dogs", "bark"], ["NOUN", "VERB"]), heads)


def test_it_learns_a_real_treebank_with_or_without_morphology(danish):
    train, dev = danish
    labeller = Labeller.train(train)
    assert accuracy(labeller, dev) > 0.92
    assert accuracy(labeller, [dataclasses.replace(s, feats=("_",) * len(s)) for s in dev]) > 0.92
    assert accuracy(Labeller.train(train, delex=True), dev) > 0.88


def test_a_delexicalised_model_reads_only_tags(english):
    blind = [dataclasses.replace(s, forms=("x",) * len(s), feats=("_",) * len(s)) for s in english]
    for delex in (True, False):
        one, other = (tremula.train(data, delex=delex).labeller for data in (english, blind))
        assert np.array_equal(one.weights, other.weights) == delex


@pytest.mark.parametrize("deprel", ["_", "SBJ", "root"])
def test_a_file_without_ud_relations_gives_root_and_dep(english, deprel, tmp_path):
    tremula.train(relabelled(english, lambda _: deprel)).save(tmp_path / "model")
    sentence = english[0]
    expected = tuple("dep" if head else "root" for head in sentence.heads)
    assert tremula.load(tmp_path / "model").label(sentence, sentence.heads) == expected


def test_relations_of_another_scheme_become_dep(english):
    labeller = Labeller.train(relabelled(english, lambda d: d if d == "det" else "OTHER"))
    assert (
        accuracy(labeller, relabelled(english, lambda d: d if d in ("det", "root") else "dep"))
        > 0.99
    )


def test_ud1_names_subtypes_and_capitals_teach_the_same(english, model):
    old = relabelled(english, lambda d: {"obj": "dobj", "det": "DET", "cc": "cc:x"}.get(d, d))
    assert np.array_equal(Labeller.train(old).weights, model.labeller.weights)
    for ours, theirs in zip(english, old, strict=True):
        assert las(theirs, ours.heads, [universal(name) for name in ours.deprels]) == 100


def test_it_is_stored_with_the_model(english, model, tmp_path):
    model.save(tmp_path / "model")
    loaded = tremula.load(tmp_path / "model")
    assert np.array_equal(loaded.labeller.weights, model.labeller.weights)
    assert accuracy(loaded.labeller, english) > 0.98


@pytest.mark.parametrize(
    ("templates", "weights"),
    [
        (["word.t"], np.zeros(3, np.int8)),
        (["word.t"], np.zeros(99)),
        (["word.head"], np.zeros(99, np.int8)),
        (["side.t"], np.zeros(99, np.int8)),
        (["word"], np.zeros(99, np.int8)),
    ],
)
def test_a_damaged_labeller_is_refused(templates, weights):
    with pytest.raises(ValueError):
        Labeller.restore({"templates": templates}, {"labeller": weights})


def test_las_leaves_out_sentences_without_relations(english, model):
    def las(sentences):
        return evaluate(model, sentences, Method(k=5)).summary()["mom_las"]

    bare = relabelled(english[10:], lambda _: "_")
    assert las(english[:10] + bare) == las(english[:10]) > 50
    assert np.isnan(las(bare))


def test_output_is_valid_ud_and_las_agrees_with_udeval(run, danish, tmp_path):
    model, gold, parsed = tmp_path / "model", tmp_path / "gold.conllu", tmp_path / "parsed.conllu"
    tremula.train(danish[0], epochs=1).save(model)
    gold.write_text("".join(map(treebank.write, danish[1][:50])), encoding="utf-8")
    scores = json.loads(run("evaluate", gold, "-m", model, "--json").out)
    for name, options in (("mom_las", []), ("best_las", ["--method", "1best"])):
        assert run("parse", gold, "-m", model, "-o", parsed, *options).status == 0
        tool("udvalidate", "--lang", "da", "--level", "2", parsed)
        theirs = re.search(r"^LAS F1 Score: (\S+)", tool("udeval", gold, parsed), re.MULTILINE)
        assert f"{scores[name]:.2f}" == theirs[1]
        assert scores[name] > 60
