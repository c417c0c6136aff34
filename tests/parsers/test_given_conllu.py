"""Other parsers' plain CoNLL-U: one file is a tree a sentence, and several are a list."""

import gzip
import json

import pytest

import tremula
from tremula import Sentence
from tremula.text import treebank

WORDS = ["I", "saw", "her", "duck"]
RELATIONS = ["nsubj", "root", "nmod:poss", "obj"]
TREES = {"gold": [2, 0, 4, 2], "a": [2, 0, 2, 2], "b": [4, 0, 4, 2], "c": [2, 0, 4, 1]}


def text(heads, relations=RELATIONS, words=WORDS, name="0"):
    return treebank.write(Sentence.from_words(words, None, heads, relations, id=name))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, heads in TREES.items():
        relations = ["own", *RELATIONS[1:]] if name == "a" else RELATIONS
        (tmp_path / name).write_text(text(heads, relations, name=name))


def test_one_file_is_one_tree_with_its_own_relations(run, tmp_path):
    (tmp_path / "a.gz").write_bytes(
        gzip.compress(b"\xef\xbb\xbf\n" + (tmp_path / "a").read_bytes())
    )
    report = json.loads(run("evaluate", "gold", "--lists", "a.gz", "--json").out)
    assert (report["k"], report["best_uas"], report["best_las"]) == (1, 75, 50)
    assert report["calibration_error"] is None
    assert "HeadProb" not in run("parse", "gold", "--lists", "a").out


def test_several_files_vote(run, tmp_path):
    (tmp_path / "c").write_text(json.dumps({"heads": [TREES["c"]]}))
    lists = ("--lists", "a", "--lists", "b", "--lists", "c")
    report = json.loads(run("evaluate", "gold", *lists, "--json", "-o", "out").out)
    assert [report[key] for key in ("k", "best_uas", "mom_uas", "oracle_uas")] == [3, 75, 100, 75]
    [mom] = tremula.read("out")
    assert mom.deprels == ("own", *RELATIONS[1:])
    assert treebank.misc_of(mom, "HeadProb") == ("0.67", "1.00", "0.67", "0.67")
    assert "replace the input" in run("parse", "gold", *lists, "-o", "a").err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text(TREES["b"], words=[*WORDS[:3], "goose"]), "b, line 6: Word 4 is 'goose', but 'duck'"),
        (text([2, 0], RELATIONS[:2], WORDS[:2]), "has 2 words, but sentence gold has 4"),
        (text(TREES["b"]) * 2, "number of trees is 2, but of sentences 1"),
        (text(None, None), "has not been parsed"),
        (text(TREES["b"]).replace("\t4\tnsubj", "\t0\tnsubj"), "one root"),
        (text(TREES["b"]).replace("\t", " "), "separated by tabs"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_file_that_does_not_fit_is_named(run, tmp_path, content, cause):
    (tmp_path / "b").write_text(content)
    ran = run("evaluate", "gold", "--lists", "a", "--lists", "b")
    assert (ran.status, ran.out) == (1, "") and cause in ran.err


def test_a_short_file_is_refused_and_a_bad_tree_can_be_skipped(run, tmp_path):
    (tmp_path / "gold").write_text(text(TREES["gold"]) * 2)
    assert "ends before sentence number 2" in run("evaluate", "gold", "--lists", "a").err
    (tmp_path / "a").write_text(text(None, None) + text(TREES["gold"]))
    report = json.loads(run("evaluate", "gold", "--lists", "a", "--skip-invalid", "--json").out)
    assert (report["skipped"], report["best_uas"]) == (1, 100)
