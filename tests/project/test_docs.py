import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import tremula
from tests.conftest import ROOT
from tremula.cli import cli
from tremula.models.model import PARSERS

PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def name_of(page):
    return str(page.relative_to(ROOT))


def test_the_results_tables_are_those_of_the_shipped_files():
    command = [sys.executable, "-m", "tremula.figures.results", ROOT / "data" / "results"]
    printed = subprocess.check_output(command, encoding="utf-8", cwd=ROOT / "engine").splitlines()
    manual = (ROOT / "docs" / "results.md").read_text("utf-8")
    parts = re.findall(r"(?:## Tables|### Confirmed).*?(?=### With a|## Confidence)", manual, re.S)
    rows = [line for part in parts for line in part.splitlines() if line.startswith("|")]
    assert len(rows) > 60 and not set(rows) - set(printed)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def run_python(page):
    """A page's examples, each of which may build on the ones before. Returns what they define."""
    names = {}
    for example in examples(page, "python"):
        exec(compile(example, str(page), "exec"), names)
    return names


@pytest.fixture(autouse=True)
def beside_the_data(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TREMULA_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "python")], ids=name_of)
def test_python_examples_run(page):
    run_python(page)


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "sh")], ids=name_of)
def test_shell_examples_run(run, page):
    """Those in blocks marked sh. Others are synopses, or need treebanks and hours."""
    for line in "".join(examples(page, "sh")).strip().split("\n"):
        program, *words = shlex.split(line, comments=True)
        if Path(program).name == "tremula" and words[0] != "app":
            assert run(*words).status == 0, line


def test_each_command_and_option_that_the_manual_shows_exists():
    shown = [
        line
        for page in PAGES
        for line in re.findall(
            r"(?:^|`|\| )tremula ([a-z][^`\n]*?)(?:`|$| \| )", page.read_text("utf-8"), re.MULTILINE
        )
    ]
    assert len(shown) > 10
    for line in shown:
        command, words = get_command(cli), line.split()
        while words and hasattr(command, "commands") and words[0].islower():
            command = command.commands[words.pop(0).split("|")[0]]
        options = {option for parameter in command.params for option in parameter.opts}
        assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", line)) <= options, line


def test_the_example_parser_and_noise_work_in_the_commands(run, cases, monkeypatch):
    monkeypatch.setitem(PARSERS, "new", run_python(ROOT / "docs" / "architecture.md")["ByHead"])
    text = cases / "clean.conllu"
    assert run("train", text, "--parser", "new", "--dev", text, "-o", "new.npz").status == 0
    learned = run("learn-sigma", text, "-m", "new.npz", "--noise", "by-head", "-k", 5, "--json")
    scores = json.loads(run("evaluate", text, "-m", "new.npz", "--json").out)
    assert (scores["noise"], scores["sigma"]) == ("by-head", json.loads(learned.out)["sigma"])
    assert scores["distinct_trees"] > 1


@pytest.mark.parametrize(("name", "noise"), [("Nearest", "gumbel"), ("ByHead", "by-head")])
def test_the_example_parsers_sample_with_their_first_noise(demo, monkeypatch, name, noise):
    monkeypatch.setitem(PARSERS, "new", run_python(ROOT / "docs" / "architecture.md")[name])
    model = tremula.train(demo[:2], parser="new")
    trees = model.sample(demo[2])
    assert (trees.method.noise, trees.method.sigma) == (noise, model.sigma())
    assert (trees.heads == model.sample(demo[2], noise=noise).heads).all()
