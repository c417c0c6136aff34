"""Showing a drawing, with hovering and clicking, and offering it for download."""

from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st

from pages.parts.widgets.containers import Container
from tremula.figures.arcs import Diagram
from tremula.figures.svg import to_svg
from tremula.figures.tikz import to_tikz

_SCRIPT, _STYLE = (
    Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css")
)


def show(
    drawing: Diagram | str,
    key: str,
    *,
    word: int = 0,
    on_word: Callable[[int], None] | None = None,
    largest: float = 1.0,
    scrolls: bool = True,
) -> None:
    """Draw a diagram, or SVG from `tremula.figures`. Nothing sanitises that: escape its words.

    The drawing grows to at most `largest` times its size, shrinks while it stays readable, and
    then `scrolls`. `word` is highlighted, and `on_word` is called with a word that is clicked.
    """

    def clicked() -> None:
        if on_word and isinstance(number := st.session_state[key].get("word"), int):
            on_word(number)

    svg = drawing if isinstance(drawing, str) else to_svg(drawing)
    component = st.components.v2.component(
        "tremula_tree",
        html='<div class="scroller"></div><button class="fit" hidden></button>',
        css=_STYLE,
        js=_SCRIPT,
    )
    data = {"svg": svg, "word": word, "clickable": bool(on_word), "largest": largest}
    component(key=key, data=data | {"scrolls": scrolls}, on_word_change=clicked)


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
