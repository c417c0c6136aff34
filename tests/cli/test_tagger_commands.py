import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.cli import cli
from tremula.text import treebank

GERMAN = DATA / "demo" / "de.conllu"


def run(*words, text=None):
    result = CliRunner().invoke(cli, list(map(str, words)), text, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def rows(conllu):
    return [line.split("\t") for line in conllu.split("\n") if line[:1].isdigit()]


def test_train_tag_and_evaluate(tmp_path):
    model = tmp_path / "german"
    run("tagger", "train", GERMAN, "-o", model)
    tagged = run("tagger", "tag", GERMAN, "-m", model, "-k", 20, "--threads", 1)
    assert tagged == run("tagger", "tag", GERMAN, "-m", model, "-k", 20, "--threads", 2)
    pairs = [p for p in zip(rows(tagged), rows(GERMAN.read_text()), strict=True) if p[0][3] != "_"]
    assert all(new[:3] + new[4:9] == old[:3] + old[4:9] for new, old in pairs)
    assert all("TagProb=" in new[9] for new, _ in pairs)
    right = 100 * sum(new[3] == old[3] for new, old in pairs) / len(pairs)
    report = json.loads(run("tagger", "evaluate", GERMAN, "-m", model, "-k", 20, "--json"))
    assert report["vote_accuracy"] == pytest.approx(right)
    assert right > 95


def test_plain_text_is_tagged_and_then_parsed():
    tagged = run("tagger", "tag", "-", "--text", text="I saw her duck/VERB.\r\n\r\nDogs bark\r\n")
    assert [row[3] for row in rows(tagged)][:5] == ["PRON", "VERB", "PRON", "VERB", "PUNCT"]
    parsed = rows(run("parse", "-", "-m", "english", text=tagged))
    assert (len(parsed), parsed[0][6:8]) == (7, ["2", "nsubj"])


def test_parse_tags_only_on_request_and_only_what_is_missing(cases, tmp_path):
    with pytest.raises(InputError, match="UPOS is missing") as refusal:
        run("parse", cases / "no-tags.conllu")
    assert "--language or --tagger" in refusal.value.command_hint
    assert "_" not in [
        row[3] for row in rows(run("parse", cases / "no-tags.conllu", "--tagger", "english"))
    ]
    partly = treebank.write(treebank.from_words(["The", "dog", "sleeps"], ["_", "X", "_"]))
    tags = [row[3] for row in rows(run("parse", "-", "--tagger", "english", text=partly))]
    assert tags[:2] == ["DET", "X"]


def test_bad_input_is_named_and_nothing_is_lost(cases, tmp_path):
    notes, model = tmp_path / "notes.txt", tmp_path / "tagger"
    notes.write_text("Dogs bark\n" + "woof " * 1001)
    run("tagger", "train", GERMAN, "-o", model)
    before = notes.read_bytes(), model.read_bytes()
    for words, message in [
        (("tagger", "train", cases / "no-tags.conllu", "-o", model), r"line \d+: UPOS is missing"),
        (("tagger", "train", GERMAN, "--xpos", "-o", model), "XPOS is missing"),
        (("tagger", "tag", notes, "--text", "-o", model), "line 2: .*1,000 words"),
        (("tagger", "tag", notes, "--text", "-o", notes), "would replace"),
        (("tagger", "tag", GERMAN, "-m", model, "-o", model), "would replace"),
        (("parse", GERMAN, "--tagger", model, "-o", model), "would replace"),
        (("parse", GERMAN, "-m", model), "This is a tagger, not a dependency model"),
    ]:
        with pytest.raises(InputError, match=message):
            run(*words)
    assert (notes.read_bytes(), model.read_bytes()) == before
    assert len(rows(run("tagger", "tag", notes, "--text", "--skip-invalid"))) == 2


def test_the_core_and_the_app_do_without_torch(tmp_path):
    script = f"""
import importlib, pathlib, sys
sys.modules["torch"] = sys.modules["transformers"] = None
for page in pathlib.Path("pages").glob("[a-z]*.py"):
    importlib.import_module(f"pages.{{page.stem}}")
import tremula.cli, tremula.experiments.tagging
sys.argv = ["tremula", "experiment", "kg", "--treebanks", ".", "-o", {str(tmp_path)!r}]
tremula.cli.main()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=DATA.parent, capture_output=True)
    assert done.stderr.strip().endswith(b'pip install ".[neural]"')
