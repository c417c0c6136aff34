"""Small tables as HTML, whose headings can explain themselves. Every argument is HTML."""

from collections.abc import Iterable, Sequence

import streamlit as st

from tremula.figures.marks import Look
from tremula.figures.text import escape_xml


def show(
    head: Sequence[str],
    rows: Iterable[Sequence[str]],
    groups: Sequence[tuple[str, int]] = (),
    style: str = "",
) -> None:
    """Each of `groups` is a heading above that many columns, and `style` a CSS class."""
    above = "".join(f'<th class="group" colspan="{n}">{title}</th>' for title, n in groups)
    body = "".join(
        f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    st.html(
        f'<div class="wide"><table class="figures {style}"><thead>'
        f"{above and f'<tr>{above}</tr>'}"
        f"<tr>{''.join(f'<th>{title}</th>' for title in head)}</tr></thead>"
        f"<tbody>{body}</tbody></table></div>"
    )


def marked(name: str, look: Look) -> str:
    """A list's name, which is plain text, after its marker in the plots."""
    glyph = (
        f'<span class="glyph" aria-hidden="true" style="color:{look.colour}">{look.glyph}</span>'
    )
    return glyph + escape_xml(name)
