from pathlib import Path

import pytest
from typer.testing import CliRunner

from pages.parts import models
from pages.parts.navigation import PAGES
from tremula import corpora, protocols
from tremula.cli import cli
from tremula.errors import InputError

FOLDER = Path(__file__).parent.parent / "pages"


def test_every_file_in_pages_is_listed():
    assert {path.stem for path in FOLDER.glob("*.py")} - {"__init__"} == set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_run_as_a_script_starts_the_frame(name):
    source = (FOLDER / f"{name}.py").read_text("utf-8")
    assert source.endswith('if __name__ == "__main__":\n    navigation.run()\n')


def test_the_streamed_light_sample_is_the_experiments(treebanks):
    danish = corpora.available(treebanks / "ud")["Danish-DDT"]
    expected = protocols.light_sample(danish.read("train"))
    assert [s.id for s in models._light_sample(danish)] == [s.id for s in expected]


def test_a_folder_with_no_treebanks_is_refused(tmp_path):
    with pytest.raises(InputError, match="No files match UD_"):
        CliRunner().invoke(cli, ["app", "--treebanks", str(tmp_path)], catch_exceptions=False)
