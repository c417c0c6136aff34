"""`--text` and `--language`, as a user of the commands meets them."""

import json
import re

import pytest

import tremula
from tests.conftest import ROOT, STORED
from tremula.text import treebank

DEMO = ROOT / "data" / "demo"
GERMAN = "Meine Tante wohnt im Süden.  Sie malt gern!\n\nKommst du mit\nins Kino?\n"


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.setenv("TREMULA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "text.txt").write_text(GERMAN, "utf-8")
    return tmp_path / "text.txt"


def sentences_of(ran):
    assert ran.status == 0, ran.err
    return list(treebank.strictly(treebank.from_lines(ran.out.split("\n"), "")))


def test_text_is_parsed_as_the_api_parses_it(run, text):
    ran = run("parse", text, "--text", "--language", "DE")
    assert (ran.err, ran.out) == ("", run("parse", text, "--text", "-m", "german").out)
    model = tremula.load("german")
    found = sentences_of(ran)
    assert [s.text for s in found] == [
        "Meine Tante wohnt im Süden.",
        "Sie malt gern!",
        "Kommst du mit ins Kino?",
    ]
    assert found[0].forms[3:5] == ("in", "dem")
    for ours, theirs in zip(found, model.read_text(GERMAN), strict=True):
        assert (ours.tags, ours.heads.tolist()) == (
            theirs.tags,
            model.sample(theirs).mom().tolist(),
        )
    assert len(sentences_of(run("parse", text, "--text", "--lines", "-m", "de"))[1]) == 3


def test_a_model_without_a_tagger_borrows_the_languages(run, text):
    own = sentences_of(run("parse", text, "--text", "--language", "de"))
    for name in ("cross", STORED / "graph-v1.npz"):
        found = sentences_of(run("parse", text, "--text", "--language", "de", "-m", name))
        assert [(s.forms, s.tags) for s in found] == [(s.forms, s.tags) for s in own]
    tagged = sentences_of(run("tagger", "tag", text, "--text", "--language", "German"))
    assert tagged[0].tags[:3] == own[0].tags[:3] == ("DET", "NOUN", "VERB")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--text",), "taken to be English"),
        (("--text", "-m", "en", "--language", "de"), "trained on English, not on German"),
        (("--text", "-m", "all", "--tagger", "de"), "no trained splitter"),
    ],
)
def test_what_is_guessed_is_said_once(run, text, words, said):
    ran = run("parse", text, *words)
    assert ran.status == 0 and ran.err.count(said) == 1


def test_text_in_another_script_gets_a_hint(run, text):
    text.write_text("Моя тётя живёт на юге.", "utf-8")
    assert "Russian" in run("parse", text, "--text", "--language", "de").err
    assert not run("parse", text, "--text", "--language", "ru").err


def test_a_model_of_no_known_language_knows_its_script(run, text, cases, tmp_path):
    model = tmp_path / "mine.npz"
    assert run("train", cases / "clean.conllu", "--parser", "graph", "-o", model).status == 0
    for typed, hinted in (("学生在看书。", True), ("Le chat dort.", False)):
        text.write_text(typed, "utf-8")
        assert ("It may be Chinese" in run("parse", text, "--text", "-m", model).err) == hinted


def test_words_without_upos_are_tagged_and_that_is_said(run, cases):
    for command in ("parse", "review"):
        ran = run(command, cases / "no-tags.conllu", "-m", "english")
        assert ran.err.count("predicted tags") == 1
        assert all("_" not in s.tags for s in sentences_of(ran))


def test_refusals_say_what_to_do(run, text, cases):
    for words, advice in [
        (("parse", text, "--text", "--language", "Danish"), "no model for Danish.*tremula train"),
        (("tagger", "tag", text, "--text", "--language", "da"), "no model for Danish"),
        (("parse", text, "--text", "--language", "Gernan"), "Did you mean German"),
        (("parse", text, "--text", "--language", "da", "-m", "cross"), "needs a /TAG"),
        (("parse", text, "--lines"), "give --text too"),
        (("parse", text), "give --text"),
        (("parse", text, "--text", "-m", "de", "-o", text), "would replace the input"),
        (("parse", text, "--text", "--lists", cases / "clean.conllu"), "Leave out --text"),
    ]:
        ran = run(*words)
        assert ran.status == 1 and re.search(advice, ran.err), ran.err
    assert text.read_text("utf-8") == GERMAN


@pytest.mark.slow
def test_a_trained_model_reads_text(run, text, tmp_path):
    model = tmp_path / "model.npz"
    assert run("train", DEMO / "de.conllu", "--parser", "graph", "-o", model).status == 0
    gold = tremula.read(DEMO / "de.conllu")[:3]
    text.write_text(" ".join(s.text for s in gold), "utf-8")
    ran = run("parse", text, "--text", "-m", model)
    assert not ran.err
    assert [(s.forms, s.tags) for s in sentences_of(ran)] == [(s.forms, s.tags) for s in gold]


@pytest.mark.parametrize("code", ["fr", "zh"])
def test_evaluate_gives_udevals_scores_of_what_it_writes(run, tmp_path, code):
    from udtools import udeval

    gold, output = DEMO / f"{code}.conllu", tmp_path / "system.conllu"
    ours = json.loads(
        run("evaluate", gold, "--text", "--language", code, "-o", output, "--json").out
    )
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, output)))
    names = {"tokens_f1": "Tokens", "sentences_f1": "Sentences", "words_f1": "Words"}
    for key, name in (names | {key: key.upper() for key in ("upos", "uas", "las", "clas")}).items():
        assert ours[key] == pytest.approx(100 * theirs[name].f1)
    assert 40 < ours["las"] < 100
    by_line = run("evaluate", gold, "--text", "--lines", "-m", code, "--json")
    assert json.loads(by_line.out)["sentences_f1"] == 100


def test_scores_on_text_that_is_already_split_say_so(run, cases):
    options = "--text", "--language", "en", "-k", 2
    assert "too easy" in run("evaluate", cases / "conll-x.conllu", *options).err
    assert "too easy" not in run("evaluate", DEMO / "en.conllu", *options).err
