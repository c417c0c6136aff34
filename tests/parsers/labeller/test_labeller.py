"""The relation labeller: against naive twins, on odd files, and against the UD tools."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremula
from tremula.base import notes
from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.base.limits import MAX_RELATIONS
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.models import shipped
from tremula.parsers.labeller import perceptron
from tremula.parsers.labeller.features import LEXICALISED, compile_templates, keys_of
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.labeller.relations import RELATIONS, las, universal
from tremula.text import treebank

CASES = Path(__file__).parents[2] / "cases"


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
    return [replace(s, deprels=tuple(map(rename, s.deprels))) for s in sentences]


def reloaded(labeller):
    meta, arrays = labeller.stored()
    return Labeller.restore(json.loads(json.dumps(meta)), arrays)


def accuracy(labeller, sentences):
    pairs = [p for s in sentences for p in zip(labeller.label(s, s.heads), s.deprels, strict=True)]
    return np.mean([universal(ours) == universal(gold) for ours, gold in pairs])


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
    tags = draw(st.lists(st.sampled_from(["NOUN", "ADP", "AUX", "DET"]), min_size=n, max_size=n))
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
        "determiner.w": min((w for w in children if sentence.tags[w - 1] == "DET"), default=0),
        "auxiliary.w": max((w for w in children if sentence.tags[w - 1] == "AUX"), default=0),
        "head.last.w": max(siblings) if head else 0,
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
    bounds = np.array([3, 7, 7, 12, 14])  # Three families and the root's, of 4, 1, 5 and 2 members.
    starts = keys[:, :5].astype(np.int64) * (len(weights) - 14) >> 32
    scores = weights[starts[..., None] + np.arange(14)].sum(axis=1)
    assert np.array_equal(perceptron.family_scores(keys, 5, weights, bounds), scores[:, :3])
    families = random.integers(0, 4, len(keys))
    spans = [row[bounds[f] : bounds[f + 1]] for row, f in zip(scores, families, strict=True)]
    members = perceptron.best_members(keys, 5, weights, bounds, families)
    assert members.tolist() == [span.argmax() if len(span) else 0 for span in spans]


@given(trees())
def test_root_is_exactly_where_the_head_is_0(model, tree):
    sentence, heads = tree
    for relation, head in zip(model.label(sentence, heads), heads, strict=True):
        assert universal(relation) in RELATIONS if head else relation == "root"


@pytest.mark.parametrize("heads", [[0], [0, 3], [-1, 0], [0.0, 1.0], [[0, 1]], []])
def test_heads_that_do_not_fit_are_refused(model, heads):
    with pytest.raises(InputError, match="each of the 2 words a head"):
        model.label(treebank.from_words(["Dogs", "bark"], ["NOUN", "VERB"]), heads)


def test_it_learns_a_real_treebank_with_or_without_morphology(danish):
    train, dev = danish
    labeller = Labeller.train(train)
    assert accuracy(labeller, dev) > 0.92
    assert accuracy(labeller, [replace(s, feats=("_",) * len(s)) for s in dev]) > 0.92
    assert accuracy(Labeller.train(train, delex=True), dev) > 0.88


def test_a_delexicalised_model_reads_only_tags(english):
    blind = [replace(s, forms=("x",) * len(s), feats=("_",) * len(s)) for s in english]
    for delex in (True, False):
        one, other = (tremula.train(data, delex=delex).labeller for data in (english, blind))
        assert np.array_equal(one.weights, other.weights) == delex


@pytest.mark.parametrize("deprel", ["_", "root"])
def test_a_file_without_relations_gives_root_and_dep(english, deprel):
    labeller = reloaded(Labeller.train(relabelled(english, lambda _: deprel)))
    sentence = english[0]
    expected = tuple("dep" if head else "root" for head in sentence.heads)
    assert labeller.label(sentence, sentence.heads) == expected


@pytest.mark.parametrize("delex", [False, True])
def test_a_tiny_file_gets_its_own_labels_back(delex, tmp_path):
    sentences = tremula.read(CASES / "other-tools" / "own-labels.conllu")
    tremula.train(sentences, delex=delex).save(tmp_path / "model")
    model = tremula.load(tmp_path / "model")
    assert [model.label(s, s.heads) for s in sentences] == [s.deprels for s in sentences]


@pytest.mark.parametrize(
    ("rename", "ud"),
    [
        (str.upper, False),
        (lambda d: "ROOT" if d == "root" else d, True),
        (lambda d: "Pred" if d == "root" else "Atr", False),
        (lambda d: f"{d}:own", True),
        (lambda d: {"obj": "dobj", "fixed": "mwe"}.get(d, d), True),
        (lambda d: {"obj": "nsubj", "case": "prep", "obl": "pobj"}.get(d, d), False),
        (lambda d: d if d == "det" else "主语", False),
    ],
)
def test_relations_are_learned_as_the_file_has_them(english, rename, ud):
    sentences = relabelled(english, rename)
    labeller = reloaded(Labeller.train(sentences))
    assert labeller.scheme.ud == ud
    assert [labeller.label(s, s.heads) for s in sentences] == [s.deprels for s in sentences]


def test_ud_relations_on_other_tags_are_free_of_the_rules(english):
    sentences = [replace(s, tags=tuple(t[:2] for t in s.tags)) for s in english]
    assert not Labeller.train(sentences).scheme.ud


def test_a_convention_of_the_file_outranks_a_rule_but_a_slip_does_not(english):
    def with_articles_as(tag, s):
        return replace(s, tags=tuple(tag if t == "DET" else t for t in s.tags))

    odd = [with_articles_as("ADJ", s) for s in english]
    with notes.collected() as said:
        learned = reloaded(Labeller.train(odd))
        slip = Labeller.train(odd[:2] + english[2:])
    assert ["mostly use det in" in text for text in said] == [True]
    assert learned.scheme.ud
    assert learned.label(odd[0], odd[0].heads) == odd[0].deprels
    assert "det" not in slip.label(odd[0], odd[0].heads)


def numbered(count):
    """Two-word sentences with `count` relations in all, which only the forms tell apart."""
    words = [([f"a{i}", f"b{i}"], [f"L{i // 9}:{i}", f"Top{i % 2}"]) for i in range(count - 2)]
    return [tremula.Sentence.from_words(forms, ["X", "X"], [2, 0], names) for forms, names in words]


def test_hundreds_of_relations_and_several_for_the_root():
    sentences = numbered(MAX_RELATIONS)
    labeller = reloaded(Labeller.train(sentences))
    assert np.mean([labeller.label(s, s.heads) == s.deprels for s in sentences]) > 0.99


def test_too_many_relations_are_refused_before_any_training():
    with pytest.raises(InputError, match="1,001 different relations"):
        tremula.train(numbered(MAX_RELATIONS + 1), progress=pytest.fail)


def test_heads_with_a_cycle_still_get_relations(model):
    sentence = treebank.from_words(list("abcd"), ["NOUN", "NOUN", "PUNCT", "VERB"])
    assert [name == "root" for name in model.label(sentence, [2, 1, 3, 0])] == [0, 0, 0, 1]


@pytest.mark.parametrize("source", ["trained", "released"])
def test_no_head_gets_two_subjects_or_two_objects(model, source):
    labeller = (model if source == "trained" else shipped.all_languages()).labeller
    free = labeller.without_rules()
    words = ["she", "he", "saw", "goats", "cows"]
    sentence = treebank.from_words(words, ["PRON", "PRON", "VERB", "NOUN", "NOUN"])
    heads = [3, 3, 0, 3, 3]
    assert max(map(free.label(sentence, heads).count, ("nsubj", "obj"))) == 2
    assert list(map(labeller.label(sentence, heads).count, ("nsubj", "obj"))) == [1, 1]


@pytest.mark.parametrize(
    ("ours", "gold", "known", "right"),
    [
        ("nmod:poss", "nmod", (), True),
        ("nmod", "nmod:poss", (), True),
        ("SBJ", "SBJ", (), True),
        ("sbj", "SBJ", (), False),
        ("obj", "dobj", (), True),
        ("dobj", "dobj", ("dobj",), True),
        ("nsubj", "nsubjpass", ("nsubj", "nsubjpass"), False),
    ],
)
def test_las_compares_relations_without_their_subtypes(ours, gold, known, right):
    sentence = tremula.Sentence.from_words(["a", "b"], ["X", "X"], [2, 0], [gold, "root"])
    assert las(sentence, sentence.heads, [ours, "root"], known) == (100 if right else 50)


@pytest.mark.parametrize(
    "change",
    [
        {"families": []},
        {"families": [["dep"], ["punct"], []]},
        {"families": [["dep"], ["punct"], ["a\tb"]]},
        {"families": [["dep"], ["punct"], [3]]},
        {"families": [["dep"], ["punct"], ["a"] * 600_000]},
        {"families": [["nsubj"]]},
        {"roots": []},
    ],
)
def test_a_damaged_scheme_is_refused(model, change):
    meta, arrays = model.labeller.stored()
    with pytest.raises(ValueError):
        Labeller.restore(meta | {"scheme": meta["scheme"] | change}, arrays)


def test_typographic_variants_of_a_form_have_the_same_features():
    typed, plain = (
        treebank.from_words(forms, ["X"] * 3)
        for forms in (["l\u2019", "cafe\u0301", "\ufb01n\xadal"], ["l'", "café", "final"])
    )
    for plain_forms in (True, False):
        features = compile_templates(LEXICALISED, plain_forms)
        keys = [keys_of(features, sentence, np.array([2, 0, 2])) for sentence in (typed, plain)]
        assert np.array_equal(*keys) == plain_forms


def test_a_released_labeller_is_the_same_after_it_is_stored_again(english):
    released = tremula.load(CASES.with_name("stored") / "mixed-v1.npz").labeller
    again = reloaded(released)
    assert again.stored()[0] == released.stored()[0]
    assert not again.stored()[0]["plain_forms"]
    assert all(again.label(s, s.heads) == released.label(s, s.heads) for s in english)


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
        (["head.head.head.t"], np.zeros(99, np.int8)),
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


@pytest.mark.parametrize("rename", [str, str.upper, lambda d: d.replace("nmod:poss", "nsubjpass")])
def test_las_agrees_with_udeval(run, danish, tmp_path, rename):
    danish = [relabelled(part, rename) for part in danish]
    model, gold, parsed = tmp_path / "model", tmp_path / "gold.conllu", tmp_path / "parsed.conllu"
    tremula.train(danish[0], parser="graph", epochs=1).save(model)
    gold.write_text(
        "".join(treebank.write(s, s.heads, s.deprels) for s in danish[1][:50]), encoding="utf-8"
    )
    scores = json.loads(run("evaluate", gold, "-m", model, "--json").out)
    for name, options in (("mom_las", []), ("best_las", ["--method", "1best"])):
        assert run("parse", gold, "-m", model, "-o", parsed, *options).status == 0
        if rename is str:
            tool("udvalidate", "--lang", "da", "--level", "2", parsed)
        theirs = re.search(r"^LAS F1 Score: (\S+)", tool("udeval", gold, parsed), re.MULTILINE)
        assert f"{scores[name]:.2f}" == theirs[1]
        assert scores[name] > 60
