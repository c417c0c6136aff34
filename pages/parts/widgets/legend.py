"""The keys to drawings and plots, as HTML."""

from collections.abc import Iterable

import streamlit as st

from tremula.figures.arcs import CROSS, STAR
from tremula.figures.marks import Look
from tremula.figures.palette import COLOURS, WRONG
from tremula.figures.text import escape_xml


def show(keys: Iterable[str]) -> None:
    st.html(f'<div class="legend">{"".join(f"<span>{key}</span>" for key in keys)}</div>')


def swatch(colour: str) -> str:
    return f'<span class="swatch" style="background:{colour}"></span>'


def verdicts(gold: str) -> list[str]:
    """The keys to the cross and to the star, which `gold` explains."""
    return [
        f'<b style="color:{WRONG}">{CROSS}</b> wrong',
        f'<b style="color:{COLOURS["gold"]}">{STAR}</b> {gold}',
    ]


def marked(name: str, look: Look) -> str:
    """A list's name, which is plain text, after its marker in the plots."""
    glyph = (
        f'<span class="glyph" aria-hidden="true" style="color:{look.colour}">{look.glyph}</span>'
    )
    return glyph + escape_xml(name)
