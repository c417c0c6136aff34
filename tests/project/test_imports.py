"""Imports point one way: down the table of layers in docs/architecture.md."""

import ast
import pkgutil
import re
from graphlib import TopologicalSorter

import streamlit

from tests.conftest import ROOT

ENGINE = ROOT / "engine"
FILES = {
    ".".join(path.relative_to(ENGINE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ENGINE / "tremula").rglob("*.py")
}
LOOSE = {"tremula", "tremula.__main__", "tremula.renamed"}


def imports(path):
    """Every module that a file names, inside functions too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in inner)


IMPORTS = {name: set(imports(path)) for name, path in FILES.items()}


def test_no_module_imports_from_a_later_layer():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    layers = {name: i for i, name in enumerate(re.findall(r"^\| `(\w+)/` ", text, re.MULTILINE))}
    parts = {name: name.split(".")[1] for name in FILES.keys() - LOOSE}
    assert set(parts.values()) == set(layers), "The table must list each folder"
    assert not [
        (name, other)
        for name, part in parts.items()
        for other in IMPORTS[name] & parts.keys()
        if layers[parts[other]] > layers[part]
    ]


def test_there_is_no_cycle_among_modules_or_among_folders():
    for depth in (2, 3, 4):
        graph = {}
        for name, others in IMPORTS.items():
            own, *targets = (tuple(n.split(".")[:depth]) for n in (name, *others & FILES.keys()))
            graph.setdefault(own, set()).update(set(targets) - {own})
        assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_the_engine_imports_nothing_that_is_built_on_it():
    outside = {"pages", "app", "benchmarks", "tests", "streamlit"}
    users = {name for name in FILES if outside & {other.split(".")[0] for other in IMPORTS[name]}}
    assert users == {"tremula.cli.app"}


def test_only_the_modules_in_streamlits_api_reference_are_used():
    """Any other may change with any release. `st.runtime.x` counts as much as an import."""
    documented = {"streamlit", "streamlit.testing.v1", "streamlit.typing"}
    inner = {module.name for module in pkgutil.iter_modules(streamlit.__path__)}
    inner -= {"column_config", "components", "typing"}
    inner = {name for name in inner if not callable(getattr(streamlit, name, None))}
    folders = ("engine", "pages", "tests", "benchmarks")
    for path in [ROOT / "app.py", *(p for name in folders for p in (ROOT / name).rglob("*.py"))]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            used = set()
            if isinstance(node, ast.Import):
                used = {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                used = {node.module or ""}
                if node.module == "streamlit":
                    used = {f"streamlit.{a.name}" for a in node.names if a.name in inner}
            elif isinstance(node, ast.Attribute) and node.attr in inner:
                used = {f"streamlit.{node.attr}"} if ast.unparse(node.value) == "st" else set()
            if path == FILES["tremula.cli.app"]:  # tests/browser/test_proxy.py watches this use.
                used -= {"streamlit.net_util"}
            if path.name in ("departure.py", "internals.py", "client.py"):  # Browser tests do too.
                used = {name for name in used if not re.match(r"streamlit.(runtime|proto)", name)}
            assert {name for name in used if name.split(".")[0] == "streamlit"} <= documented, path
