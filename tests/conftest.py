import os
import sys
from collections import namedtuple
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

import tremula
from tremula.cli import main
from tremula.text import treebank

ROOT = Path(__file__).parent.parent
STORED = ROOT / "tests" / "stored"

settings.register_profile("tremula", deadline=None, derandomize=True, database=None)
settings.load_profile("tremula")


@pytest.hookimpl(tryfirst=True)  # Before -m chooses among the tests.
def pytest_collection_modifyitems(items):
    """Whatever reads real treebanks is too slow for `make check`."""
    for item in items:
        if "treebanks" in item.fixturenames:
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def main_module():
    """AppTest leaves its script as the main module, which later tests' processes would run."""
    module = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = module


def need(present, reason):
    """Skip for a user who lacks something, but never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def treebanks():
    """The folder that holds ud/, ud-2.16/, ud-full/ and const/."""
    folder = Path(os.environ.get("TREMULA_TEST_DATA", ROOT.parent / "shared" / "data"))
    need((folder / "ud").is_dir(), "needs real treebanks: set TREMULA_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def demo():
    """The English demo sentences."""
    return tremula.read(ROOT / "data" / "demo" / "en.conllu")


@pytest.fixture(scope="session")
def tiny_treebanks(tmp_path_factory):
    """Demo sentences, under the names that the protocols look for."""
    folder = tmp_path_factory.mktemp("ud")
    for name, code in {"Danish-DDT": "de", "Danish-Other": "en", "Greek-GDT": "fr"}.items():
        sentences = tremula.read(ROOT / "data" / "demo" / f"{code}.conllu")
        (folder / f"UD_{name}").mkdir()
        for split, part in (("train", slice(8)), ("dev", slice(8, 10)), ("test", slice(10, 13))):
            text = "".join(map(treebank.write, sentences[part]))
            (folder / f"UD_{name}" / f"{code}-ud-{split}.conllu").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def run(monkeypatch, capfd):
    """Run the command in this process, and return its exit status, output and messages."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["tremula", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        status = stop.value.code
        return Ran(1, out, err + status) if isinstance(status, str) else Ran(status, out, err)

    return run


Ran = namedtuple("Ran", "status out err")


def need_torch():
    need(find_spec("torch") and find_spec("transformers"), "needs the neural extra")


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    """The folder of a tiny encoder, which stands in for the real one in the whole module."""
    from tests.tiny_encoder import in_place_of_the_real_one

    with in_place_of_the_real_one(tmp_path_factory.mktemp("multilingual")) as folder:
        yield folder


@pytest.fixture(scope="session")
def real_encoder():
    from tremula.parsers.encoder import hub

    need(hub.folder(), "needs the encoder: parse once with -m multilingual --download")
    return hub.folder()
