"""Given the same settings and seed, models and commands answer as they did in the release."""

import json
import runpy
import sys
from functools import cache

import pytest

import tremula
from tests.parsers.labeller.test_choice import errors
from tests.release import observe
from tremula import corpora

RELEASE = json.loads((observe.RECORDED / "answers.json").read_text("utf-8"))
# The release broke ties by rounding error, and gave 0.529 on one processor and 0.549 on another.
TIED = "evaluate trees.conllu -m shift-reduce-v1.npz --method kbest -k 5 --json"
RELEASE["commands"][TIED]["json"]["auroc"] = 162 / 297

dependencies = cache(observe.dependencies)


def assert_holds(now, then, where="answer"):
    """Later releases may add keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, where
            if not key.endswith("_las"):  # Relations have a test of their own.
                assert_holds(now[key], value, f"{where}: {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for new, old in zip(now, then, strict=True):
            assert_holds(new, old, where)
    else:
        assert now == (pytest.approx(then, abs=2e-4) if isinstance(then, float) else then), where


@pytest.mark.parametrize("aspect", ["trees", "confidence"])
@pytest.mark.parametrize("model", observe.MODELS)
def test_a_parser_answers_as_it_did(model, aspect):
    assert_holds(dependencies(model)[aspect], RELEASE["dependencies"][model][aspect])


@pytest.mark.parametrize("model", observe.MODELS)
def test_relations_change_only_in_trees_that_the_validator_rejected(model):
    then, now = RELEASE["dependencies"][model]["relations"], dependencies(model)["relations"]
    assert now.keys() == then.keys()
    for sentence in tremula.read(observe.TREES) if then else ():
        old, new = then[sentence.id].split(), now[sentence.id].split()
        tree = sentence.tags, sentence.feats, sentence.heads
        assert not errors(*tree, new)
        assert new == old or errors(*tree, old)
        free = observe.model_called(model).labeller.without_rules()
        assert list(free.label(sentence, sentence.heads)) == old


def test_a_list_of_trees_answers_as_it_did():
    assert_holds(observe.list_methods(), RELEASE["list methods"])


def test_a_tagger_answers_as_it_did():
    assert_holds(observe.tags(), RELEASE["tags"])


def test_a_constituency_parser_answers_as_it_did():
    assert_holds(observe.phrases(), RELEASE["phrases"])


@pytest.mark.parametrize("line", observe.SAME_OUTPUT)
def test_a_command_gives_the_output_that_it_gave(line):
    assert_holds(observe.command(line), RELEASE["commands"][line])


@pytest.mark.parametrize("line", observe.SAME_KEYS)
def test_a_command_gives_the_files_and_keys_that_it_gave(line):
    assert set(observe.keys(observe.command(line))) >= set(RELEASE["keys"][line])


# These take hours, and tests/experiments/ runs them in small. Here they get as far as the data.
POOL = "--treebanks empty --workers 1 --scheduler tcp://127.0.0.1:port"
LONG_RUNS = [
    *(
        f"{name} {POOL} {output} out {more}"
        for output, vectors in (("-o", "--vectors"), ("--output", "--encoder"))
        for name, more in {
            "experiment light": "",
            "experiment cross": "",
            "experiment full": "",
            "experiment constituency": "",
            "experiment kg": "",
            "experiment tagging": f"--english empty {vectors} empty",
            "rebuild": "--work work",
        }.items()
    )
]
APP = "app --treebanks {} --port 8765 --host localhost"


@pytest.mark.parametrize("line", LONG_RUNS)
def test_a_long_run_takes_its_options_and_looks_in_the_folder(run, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    ran = run(*line.split())
    assert ran.status == 1
    assert "empty" in ran.err or "neural" in ran.err


def test_the_app_takes_its_options(run, tiny_treebanks, monkeypatch):
    started = []
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: started.append(" ".join(sys.argv)))
    monkeypatch.setenv("TREMULA_TREEBANKS", "")
    assert run(*(word.format(tiny_treebanks) for word in APP.split())).status == 0
    assert "--server.address localhost" in started[0] and "--server.port 8765" in started[0]
    assert corpora.available()["Danish-Other"].present


def test_every_option_of_the_release_is_tried_above():
    lines = [*observe.SAME_OUTPUT, *observe.SAME_KEYS, *LONG_RUNS, APP]
    for command, options in RELEASE["options"].items():
        tried = {word for line in lines if line.startswith(f"{command} ") for word in line.split()}
        assert set(options) <= tried, command
