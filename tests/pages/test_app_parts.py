import ast
import runpy
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

from pages.parts.runtime import navigation
from pages.parts.runtime.navigation import PAGES
from pages.parts.sidebar import models
from tremula.base.errors import InputError
from tremula.cli import cli
from tremula.experiments import protocols
from tremula.models import corpora

FOLDER = Path(__file__).parents[2] / "pages"


def test_every_file_in_pages_is_listed():
    assert {path.stem for path in FOLDER.glob("*.py")} - {"__init__"} == set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_run_as_a_script_starts_the_frame(name, monkeypatch):
    """A link into a server that has yet to run app.py makes Streamlit run the page's own file."""
    started = []
    monkeypatch.setattr(navigation, "run", lambda: started.append(name))
    runpy.run_path(str(FOLDER / f"{name}.py"), run_name="__main__")
    assert started == [name]


def test_a_change_is_kept_even_if_the_next_request_stops_its_callback():
    def page():
        import streamlit as st

        from pages.parts.runtime import url

        with url.synchronised("page"):
            seed = url.number("seed", 0, 9, 0)
            st.number_input("Seed", 0, 9, **url.widget("seed"))
            st.text(seed)

    app = AppTest.from_function(page, default_timeout=60).run()
    app.session_state["seed"] = 5  # The widget has the new value, and no callback is due.
    assert app.run().text[0].value == "5"


def test_imports_point_from_a_pages_own_folder_to_the_shared_parts_and_never_round():
    imports = {}
    for path in FOLDER.rglob("*.py"):
        statements = [
            node
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom)
        ]
        names = {f"{node.module}.{alias.name}" for node in statements for alias in node.names}
        module = ".".join(path.relative_to(FOLDER.parent).with_suffix("").parts)
        imports[module] = names | {node.module for node in statements}
        folders = {name.split(".")[2] for name in names if name.startswith("pages.parts.")}
        own = path.stem if path.parent == FOLDER else path.parent.name
        assert folders & set(PAGES) <= {own}, module
    TopologicalSorter(imports).prepare()


def test_the_streamed_light_sample_is_the_experiments(treebanks):
    danish = corpora.available(treebanks / "ud")["Danish-DDT"]
    expected = protocols.light_sample(danish.read("train"))
    assert [s.id for s in models._light_sample(danish)] == [s.id for s in expected]


def test_a_folder_with_no_treebanks_is_refused(tmp_path):
    with pytest.raises(InputError, match="No files match UD_"):
        CliRunner().invoke(cli, ["app", "--treebanks", str(tmp_path)], catch_exceptions=False)
