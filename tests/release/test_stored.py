"""What a release has written must open in every later one. Never regenerate these files."""

import json
import re
import shutil

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, STORED
from tremula import InputError, const, tagger
from tremula.experiments.runner import Job, Runner, read_results
from tremula.parsers.encoder import hub

LOADERS = {
    **dict.fromkeys(["shift-reduce", "graph", "mixed"], tremula.load),
    "tagger": tagger.load,
    "constituency": const.load,
}


def heads(path):
    return [json.loads(line)["heads"] for line in path.read_text().splitlines()]


@pytest.mark.parametrize("parser", ["shift-reduce", "graph", "mixed"])
def test_a_version_1_model_gives_the_lists_that_it_gave(run, cases, parser, tmp_path):
    model, old = STORED / f"{parser}-v1.npz", STORED / f"{parser}-v1.jsonl"
    text, new = cases / "clean.conllu", tmp_path / "new.jsonl"
    assert tremula.load(model).training.parser == parser
    assert run("parse", text, "-m", model, "-k", 8, "--save-lists", new).status == 0
    assert heads(new) == heads(old)
    assert json.loads(run("evaluate", text, "--lists", old, "--json").out)["k"] == 8


def test_a_version_2_model_gives_the_lists_and_trees_that_it_gave(run, cases, tmp_path):
    """Its parser borrowed from a second treebank, and its tagger tags the file."""
    model, new = STORED / "mixed-v2.npz", tmp_path / "new.jsonl"
    ran = run("parse", cases / "no-tags.conllu", "-m", model, "-k", 8, "--save-lists", new)
    assert heads(new) == heads(STORED / "mixed-v2.jsonl")
    assert ran.out == (STORED / "mixed-v2.conllu").read_text("utf-8")
    found = tremula.load(model).read_text("Dogs bark. Cats don't.")
    assert [s.forms for s in found] == [("Dogs", "bark", "."), ("Cats", "do", "n't", ".")]


@pytest.mark.parametrize("name", ["tagger-v1", "tagger-v2"])
def test_a_tagger_gives_the_tags_and_shares_that_it_gave(run, cases, name):
    ran = run("tagger", "tag", cases / "no-tags.conllu", "-m", STORED / f"{name}.npz")
    assert ran.out == (STORED / f"{name}.conllu").read_text("utf-8")


def test_a_version_1_constituency_model_still_parses():
    tree = const.read(ROOT / "data" / "demo" / "en.mrg")[1]
    assert const.load(STORED / "constituency-v1.npz").parse(tree) == tree


def test_stored_scores_give_the_trees_that_they_favour(run, cases):
    ran = run("evaluate", cases / "clean.conllu", "--scores", STORED / "scores-v1.npz", "--json")
    assert json.loads(ran.out)["best_uas"] == 100


def test_a_version_3_model_starts_from_its_own_noise_sigma_and_k(run, cases, tmp_path):
    new = tmp_path / "new.jsonl"
    run("parse", cases / "clean.conllu", "-m", STORED / "graph-v3.npz", "--save-lists", new)
    assert heads(new) == heads(STORED / "graph-v3.jsonl")


def test_a_version_1_fit_gives_its_settings(run, cases):
    given = "--scores", STORED / "scores-v1.npz", "--fit", STORED / "fit-v1.json"
    found = json.loads(run("evaluate", cases / "clean.conllu", *given, "--json").out)
    assert (found["noise"], found["sigma"], found["k"]) == ("gaussian", 1.5, 7)


def test_version_1_results_open():
    results = read_results(STORED / "results-v1")
    assert results.settings["experiment"] == "light"
    assert results.tables["scores"]["system"].tolist() == ["1-best", "K-best", "AFN", "MFN"]


def test_a_version_1_run_resumes_unless_its_job_is_cut(tmp_path):
    folder = shutil.copytree(STORED / "results-v1", tmp_path / "results")
    old, [file] = read_results(folder), folder.glob("jobs/*")
    (folder / "scores.csv").unlink()
    jobs = [Job(file.stem, pytest.fail)]
    assert Runner(folder, 1).run(old.settings, jobs).tables["scores"].equals(old.tables["scores"])
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{file.name}: The file is cut short.*Delete it"):
        Runner(folder, 1).run(old.settings, jobs)


@pytest.mark.parametrize("kind", LOADERS)
def test_a_cut_or_newer_model_is_named_as_such(kind, tmp_path):
    whole, path = (STORED / f"{kind}-v1.npz").read_bytes(), tmp_path / "model.npz"
    for size in (0, 1, 30, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"model\.npz: The .* is cut short"):
            LOADERS[kind](path)
    with np.load(STORED / f"{kind}-v1.npz") as file:
        header = {"kind": json.loads(file["header"].tobytes())["kind"], "version": 99}
    np.savez(path, header=np.frombuffer(json.dumps(header).encode(), np.uint8))
    with pytest.raises(InputError, match=r"model\.npz: .*newer format version 99.*Upgrade"):
        LOADERS[kind](path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-9], "line 2: .*cut short"),
        (
            lambda text: text.replace('"version":1', '"version":2'),
            "line 1: .*newer format version 2",
        ),
    ],
)
def test_cut_or_newer_lists_are_named_as_such(run, cases, tmp_path, change, cause):
    path = tmp_path / "lists.jsonl"
    path.write_text(change((STORED / "mixed-v1.jsonl").read_text()))
    assert re.search(cause, run("evaluate", cases / "clean.conllu", "--lists", path).err)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("scores.csv", lambda text: text[:-3], "cut short"),
        ("scores.csv", lambda text: "", "cut short"),
        ("settings.json", lambda text: text[:-9], "cut short"),
        ("settings.json", lambda text: '{"version": 2}', "newer format version 2"),
    ],
)
def test_cut_or_newer_results_are_named_as_such(tmp_path, name, change, cause):
    path = shutil.copytree(STORED / "results-v1", tmp_path / "results") / name
    path.write_text(change(path.read_text()))
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_results(path.parent)


def test_a_version_2_encoder_model_gives_the_lists_that_it_gave(cases, tiny_encoder, monkeypatch):
    hub.encoder()  # Checked now. The stored model has no hashes, which vary with the libraries.
    monkeypatch.setattr(hub, "PINNED", hub.PINNED._replace(sha256={}))
    model = tremula.load(STORED / "encoder-v2.npz")
    lists = [model.sample(s, 8).heads.tolist() for s in tremula.read(cases / "clean.conllu")]
    assert lists == heads(STORED / "encoder-v2.jsonl")
