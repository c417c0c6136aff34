"""A wheel and a git URL, each in a new environment outside the checkout. This needs the index."""

import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

import tremula
from pages.parts.runtime.navigation import PAGES
from tests.browser.driver import settle
from tests.browser.viewing import assert_shows
from tests.conftest import ROOT, need

TEXT = "Wir gehen zum Bahnhof. Dort sehen wir die Frau mit der Kamera."


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """Of a repository that holds the checkout as it is now, with all that git does not ignore."""
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", "--git-dir", folder, "--work-tree", ROOT, "-c", "core.compression=0"]
    call("git", "init", "--bare", folder)
    call(*git, "add", "--all", cwd=ROOT)
    call(*git, "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "All")
    return f"git+{folder.as_uri()}"


@pytest.fixture(autouse=True)
def outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="module", params=["wheel", "git_url"])
def installed(request, tmp_path_factory):
    """The new environment's folder of programs. It has the newest version of each dependency."""
    need(find_spec("uv"), "needs uv, from the dev extra")
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    python, source = folder / "bin" / "python", request.getfixturevalue(request.param)
    # pip would fetch the same dependencies, in ten times the time.
    uv = [sys.executable, "-m", "uv", "pip", "install", "--python", python]
    call(*uv, "-r", ROOT / "pyproject.toml")
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile"]
    call(*pip, source, env=os.environ | {"PYTHONPATH": ""})
    # The kernels that other tests have compiled save minutes. Each is checked against its source.
    [packages] = folder.glob("lib/*/site-packages")
    for file in (ROOT / "engine").rglob("*.nbc"):
        copy = packages / file.relative_to(ROOT / "engine")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    return folder / "bin"


def test_the_wheel_holds_no_caches(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert "tremula/app/.streamlit/config.toml" in names
    assert not [name for name in names if "__pycache__" in name or "/jobs/" in name]


def test_the_installed_command_reads_raw_text_and_saves_a_page(installed, run, open_file, tmp_path):
    where = call(installed / "python", "-c", "import tremula; print(tremula)")
    assert str(installed.parent) in where
    (tmp_path / "text.txt").write_text(TEXT, encoding="utf-8")
    words = ("text.txt", "--text", "--language", "German", "-k", "20")
    parsed = call(installed / "tremula", "parse", *words)
    assert "3-4\tzum" in parsed and parsed == run("parse", *words).out
    call(installed / "tremula", "show", *words, "-o", "page.html")
    model, page = tremula.load("German"), open_file(tmp_path / "page.html")
    assert_shows(page.locator(".picture"), model.sample(model.read_text(TEXT)[0], 20))


@pytest.mark.parametrize(
    ("installed", "titles"),
    [("wheel", list(PAGES.values())), ("git_url", ["Results"])],  # pip makes a wheel of the second.
    indirect=["installed"],
    ids=["wheel", "git_url"],
    scope="module",
)
def test_the_installed_app_serves_its_pages(installed, titles, start_server, visit, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(installed / "python"))
        server = start_server()
    page = visit(on=server, k=2, corpus="German-demo", text=TEXT)
    expect(page.locator(".picture .form").nth(4)).to_have_text("Bahnhof")
    for title in titles:
        page.get_by_role("link", name=title, exact=True).first.click()
        expect(page).to_have_title(re.compile(title))
        settle(page)
        figure = page.locator(".stMain .js-plotly-plot, .stMain svg .word, .stMain table")
        expect(figure.first).to_be_attached()
        assert not page.get_by_test_id("stException").count(), title
