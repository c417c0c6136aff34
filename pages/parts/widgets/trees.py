"""Showing a drawing, and offering it for download."""

from collections.abc import Callable, Mapping

import streamlit as st

from pages.parts.widgets import viewer
from pages.parts.widgets.containers import Container
from tremula.figures.arcs import Diagram
from tremula.figures.svg import to_svg
from tremula.figures.tikz import to_tikz
from tremula.viewer.data import of_diagram


def show(
    drawing: Diagram | str, key: str, *, word: int = 0, largest: float = 1.0, scrolls: bool = True
) -> None:
    """Draw a diagram, or SVG from `tremula.figures`. Nothing sanitises that: escape its words.

    The drawing grows to at most `largest` times its size, shrinks while it stays readable, and
    then `scrolls`. `word` is highlighted, and kept in sight.
    """
    if isinstance(drawing, Diagram):
        scene = of_diagram(drawing) | {"word": word}
        viewer.show("diagram", key, {"scene": scene, "largest": largest})
    else:
        figure = {"source": drawing, "word": word, "largest": largest, "scrolls": scrolls}
        viewer.show("figure", key, figure)


def downloads(diagram: Diagram, name: str, conllu: Callable[[], str] | None = None) -> None:
    """A menu that gives the diagram as `name`.svg and `name`.tex, and its tree as CoNLL-U."""
    formats = {("SVG", "svg"): lambda: to_svg(diagram), ("TikZ", "tex"): lambda: to_tikz(diagram)}
    menu(name, formats | ({("CoNLL-U", "conllu"): conllu} if conllu else {}))


def menu(name: str, formats: Mapping[tuple[str, str], Callable[[], str]]) -> None:
    """A download for each label and file suffix."""
    with st.popover("Save", icon=":material/download:", type="tertiary", key=f"save-{name}"):
        for (label, suffix), make in formats.items():
            file = f"{name}.{suffix}"
            st.download_button(label, make, file, key=file, on_click="ignore", type="tertiary")


def grid(width: float) -> Container:
    """Two columns where two drawings of this width fit side by side."""
    return st.grid(2, min_column_width=max(420, round(0.8 * width)))
