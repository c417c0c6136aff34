"""The wheel, in a new environment outside the checkout. This needs the package index."""

import re
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest
from playwright.sync_api import expect

from pages.parts.runtime.navigation import PAGES
from tests.browser.driver import settle
from tests.conftest import ROOT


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
def installed(wheel, tmp_path_factory):
    """The new environment's folder of programs."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel)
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


def test_the_installed_command_parses_as_the_checkouts_does(installed, run, tmp_path):
    file = shutil.copy(ROOT / "data" / "demo" / "de.conllu", tmp_path)
    where = call(installed / "python", "-c", "import tremula; print(tremula)", cwd=tmp_path)
    assert str(installed.parent) in where
    parsed = call(installed / "tremula", "parse", file, cwd=tmp_path)
    assert "HeadProb=" in parsed and parsed == run("parse", file).out


def test_the_installed_app_serves_every_page(installed, start_server, visit, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(installed / "python"))
        server = start_server()
    page = visit(on=server, k=2)
    for title in PAGES.values():
        page.get_by_role("link", name=title, exact=True).first.click()
        expect(page).to_have_title(re.compile(title))
        settle(page)
        figure = page.locator(".stMain .js-plotly-plot, .stMain svg .word, .stMain table")
        expect(figure.first).to_be_attached()
        assert not page.get_by_test_id("stException").count(), title
