"""The manual of the release 86e28da stays true. `manual/` holds its examples, a file to a page."""

import inspect
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, STORED
from tests.release.observe import NOISES, TREES
from tests.release.own_parsers import OWN

# What is true of the names that each page's examples leave behind.
EXAMPLES = {
    "commands": "len(trees) == 100 and len(heads) == len(sentence)",
    "constituency": "str(trees.mom()).startswith('(TOP (S (NP (PRP She))')",
    "graph": "np.load('scores.npz')['arr_0'].shape == (3, 3)",
    "pages": "svg.startswith('<svg') and all(form in svg for form in sentence.forms)",
    "review": "len(found.table(5)) and 'highlight' in found.conllu(5) and not len(found.problems)",
    "tagging": "sequences.marginals.shape == (len(sequences.tags), len(sequences.vote()))",
}

# Each module that the manual showed: its name today, and what the manual took from it.
MODULES = {
    "const": ("const", "load read train shipped_model"),
    "corpora": ("models.corpora", "demos"),
    "english": ("models.english", "tagger"),
    "figures.arcs": ("figures.arcs", "marginal_diagram"),
    "figures.results": ("figures.results", "markdown"),
    "figures.svg": ("figures.svg", "to_svg"),
    "graph.arc_parser": ("parsers.graph.arc_parser", "ArcParser"),
    "jit": ("base.jit", "kernel"),
    "model": ("models.model", "PARSERS"),
    "noise": ("lists.noise", "normals stream"),
    "parser": ("parsers.parser", "Parser"),
    "review.judge": ("review.judge", "review"),
    "shipped": ("models.shipped", "cross_lingual"),
    "spanning": ("lists.spanning", "best_tree"),
    "tagger": ("tagger", "load train"),
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_an_example_runs(page, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    path, names = Path(__file__).parent / "manual" / f"{page}.txt", {}
    exec(compile(path.read_text("utf-8"), path, "exec"), names)
    assert eval(EXAMPLES[page], names)


@pytest.mark.parametrize("name", OWN)
def test_a_users_parser_works_in_the_commands(run, name, tmp_path, monkeypatch):
    monkeypatch.setitem(import_module("tremula.model").PARSERS, name, OWN[name])
    model, noise = tmp_path / "own.npz", NOISES[name][0]
    training = ("--parser", name, "--seed", 3, "--epochs", 2, "--dev", TREES)
    assert run("train", TREES, *training, "-o", model).status == 0
    learned = run("learn-sigma", TREES, "-m", model, "--noise", noise, "-k", 5, "--json")
    scores = json.loads(run("evaluate", TREES, "-m", model, "--json").out)
    assert (scores["noise"], scores["sigma"]) == (noise, json.loads(learned.out)["sigma"])
    for method in ("kbest", "perturb"):
        parsed = run("parse", TREES, "-m", model, "--method", method, "-k", 5).out
        assert parsed.count("HeadProb=") == scores["words"]


@pytest.mark.parametrize("old", MODULES)
def test_an_old_name_gives_the_very_module(old):
    new, names = MODULES[old]
    module = import_module(f"tremula.{old}")
    assert module is import_module(f"tremula.{new}") and module.__name__ == f"tremula.{new}"
    assert all(hasattr(module, name) for name in names.split())


def test_each_form_of_import_works_in_a_new_process():
    script = """
import tremula.graph.arc_parser
from tremula import english
from tremula.parsers.graph import arc_parser
import tremula.models.english, tremula.noise, tremula.tagger
assert tremula.graph.arc_parser is arc_parser and english is tremula.models.english
assert tremula.noise.normals and tremula.tagger.train and "mixed" in tremula.model.PARSERS
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT / "engine")


def test_the_results_print_as_markdown():
    command = [sys.executable, "-m", "tremula.figures.results", ROOT / "data" / "results"]
    assert "| K-best |" in subprocess.check_output(command, encoding="utf-8", cwd=ROOT / "engine")


def test_read_gives_sentences_from_a_path_or_an_open_file(cases):
    with TREES.open("rb") as file:
        sentence = tremula.read(source=file)[0]
    assert sentence.forms == tremula.read(str(TREES))[0].forms
    lines = TREES.read_text("utf-8").partition("\n\n")[0].split("\n")
    assert {f"# sent_id = {sentence.id}", f"# text = {sentence.text}"} <= set(lines)
    rows = [line.split("\t") for line in lines if line[0].isdigit()]
    assert len(sentence) == len(rows)
    assert list(
        zip(sentence.forms, sentence.tags, sentence.heads, sentence.deprels, strict=True)
    ) == [(row[1], row[3], int(row[6]), row[7]) for row in rows]
    assert np.array_equal(sentence.gold(), sentence.heads)

    [unsound] = [s for s in tremula.read(cases / "cycle.conllu") if s.heads is None]
    with pytest.raises(ValueError, match="cycle") as raised:
        unsound.gold()
    error = raised.value
    assert isinstance(error, tremula.InputError) and "cycle" in error.cause
    assert error.source.endswith("cycle.conllu") and error.line > 0


def test_arguments_keep_their_names_and_places():
    model = tremula.load(source=STORED / "graph-v1.npz")
    for function, places, keywords in [
        (tremula.train, "sentences", "parser delex dev seed epochs progress"),
        (tremula.KList, "heads", ""),
        (model.parse, "sentence", ""),
        (model.sample, "sentence k", "noise sigma seed"),
        (model.kbest, "sentence k", ""),
        (model.gibbs, "sentence k", "seed"),
        (model.marginals, "sentence", ""),
        (model.confidence, "sentence trees", ""),
        (model.label, "sentence heads", ""),
        (model.sigma, "noise", ""),
        (model.save, "path", ""),
        (tremula.KList([[0]]).support, "heads", ""),
        *(
            (getattr(tremula.KList([[0]]), name), "gold", "")
            for name in ("uas", "oracle", "oracle_uas", "oracle_curve", "uas_percentiles")
        ),
    ]:
        bind, named = inspect.signature(function).bind, {name: name for name in keywords.split()}
        given = bind(*places.split(), **named).arguments
        assert all(name == value for name, value in given.items()), function
    assert model.sigma() == model.sigma("multiplicative") == 1.5
