"""The commands, on files as other tools write them."""

import io
import subprocess
import sys

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT
from tremula.text import treebank

CLEAN = ROOT / "tests" / "cases" / "clean.conllu"
OTHER = CLEAN.with_name("other-tools")
WRITERS = [("parse", "-k", 3, "--skip-invalid"), ("review",), ("tagger", "tag", "--skip-invalid")]


def read(text):
    return tremula.read(io.BytesIO(text.encode()))


@pytest.mark.parametrize("name", ["chain", "zeros"])
def test_a_placeholder_is_parsed_but_never_scored_or_learned(run, tmp_path, name):
    path = OTHER / f"placeholder-{name}.conllu"
    for command in (["evaluate"], ["train", "-o", tmp_path / "model"]):
        ran = run(*command, path)
        assert (ran.status, "no gold tree: its HEAD column is only a" in ran.err) == (1, True)
    for command in ("parse", "review"):
        ran = run(command, path)
        assert ran.err.count("placeholder, as") == 1
        assert read(ran.out)[1].gold().tolist() == [2, 3, 0, 3, 3]


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_file_is_written_back_in_its_own_layout(run, tmp_path, command):
    lines = ["\ufeff# global.columns = ID FORM NER UPOS", "2\tlost\tO\tX", ""]
    lines += ["1\tAna\tPER\tPROPN", "2\tsings\tO\tVERB", "", "1\tRain\tO\tNOUN", "", ""]
    (path := tmp_path / "a.conllup").write_bytes("\r\n".join(lines).encode())
    ran = run(*command, path, "-o", path)
    assert (ran.status, ran.err.count("columns that it lacked")) == (0, 1)
    new = [line for line in path.read_bytes().decode().split("\r\n") if "highlight" not in line]
    assert new[0].startswith(lines[0])
    assert [line.split("\t")[:3] for line in new[1:]] == [
        line.split("\t")[:3] for line in lines[1:]
    ]
    assert {line.count("\t") + 1 for line in new if "\t" in line} == {len(new[0].split()[3:])}


def test_what_was_scored_can_be_read_again_without_its_first_sentence(run, tmp_path):
    text = (OTHER / "plus-six-columns.conllup").read_bytes().replace(b"3\tthe", b"9\tthe")
    (path := tmp_path / "a").write_bytes(text)
    run("evaluate", path, "-k", 3, "--skip-invalid", "-o", tmp_path / "b")
    assert [sentence.id for sentence in tremula.read(tmp_path / "b")] == ["s2"]


def test_another_tag_set_is_named_and_can_be_replaced(run):
    path = OTHER / "penn-tags.conllu"
    for command in ("parse", "evaluate", "review"):
        ran = run(command, path)
        assert (ran.status, "another tag set" in ran.err, "--tagger" in ran.err) == (1, True, True)
    assert "cannot be scored" in run("tagger", "evaluate", path).err
    ran = run("parse", path, "--tagger", "english", "-k", 3)
    assert ran.err.count("were replaced") == 1
    for new, old in zip(read(ran.out), tremula.read(path), strict=True):
        assert set(new.tags) <= set(treebank.UNIVERSAL_TAGS)
        assert treebank.xpos_of(new) == old.tags


def test_stale_deps_is_noted_once(run):
    assert run("parse", OTHER / "stale-deps.conllu", "-k", 3).err.count("DEPS") == 1


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_token_of_white_space_is_kept(run, command):
    [sentence] = read(run(*command, OTHER / "space-token.conllu").out)
    assert sentence.forms == ("Rain", " ", "fell", ".")


def test_plain_text_points_to_its_flag(run, tmp_path):
    (path := tmp_path / "a.txt").write_text("It rains.\n")
    assert "plain text, not CoNLL-U. To read plain text, give --text" in run("parse", path).err


@pytest.mark.parametrize("option", ["--lists", "--scores"])
def test_given_trees_may_come_through_a_pipe(run, option):
    chains = [list(range(7)), list(range(5))]
    np.savez(scores := io.BytesIO(), *(99 * np.eye(n, k=1) for n in (8, 6)))
    lists = "".join(f'{{"heads": [{heads}]}}\n' for heads in chains).encode()
    command = [sys.executable, "-m", "tremula", "parse", CLEAN, option, "-"]
    piped = lists if option == "--lists" else scores.getvalue()
    out = subprocess.run(command, input=piped, capture_output=True, check=True).stdout
    assert [sentence.gold().tolist() for sentence in read(out.decode())] == chains
    assert "standard input" in run("parse", "-", option, "-").err
