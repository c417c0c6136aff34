"""Small tables as HTML, which draws faster than a grid and can explain its headings."""

from collections.abc import Iterable, Sequence

import streamlit as st


def show(
    head: Sequence[str],
    rows: Iterable[Sequence[str]],
    groups: Sequence[tuple[str, int]] = (),
    style: str = "",
) -> None:
    """Every text is HTML. Each of `groups` is a heading above that many columns."""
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
