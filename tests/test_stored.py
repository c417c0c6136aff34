"""What a release has written must open in every later one. Never regenerate these files."""

import json

import pytest

import tremula
from tests.conftest import ROOT
from tremula.experiments.runner import read_results

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("parser", ["shift-reduce", "graph", "mixed"])
def test_a_version_1_model_gives_the_lists_that_it_gave(run, cases, parser, tmp_path):
    model, old = STORED / f"{parser}-v1.npz", STORED / f"{parser}-v1.jsonl"
    text, new = cases / "clean.conllu", tmp_path / "new.jsonl"
    assert tremula.load(model).training.parser == parser
    assert run("parse", text, "-m", model, "-k", 8, "--save-lists", new).status == 0
    assert [json.loads(line)["heads"] for line in new.read_text().splitlines()] == [
        json.loads(line)["heads"] for line in old.read_text().splitlines()
    ]
    assert json.loads(run("evaluate", text, "--lists", old, "--json").out)["k"] == 8


def test_version_1_results_open():
    results = read_results(STORED / "results-v1")
    assert results.settings["experiment"] == "light"
    assert results.tables["scores"]["system"].tolist() == ["1-best", "K-best", "AFN", "MFN"]
