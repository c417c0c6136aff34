"""A short sentence's arcs with their numbers, as an HTML table and as an arc diagram."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from tremula.figures.arcs import Arc, Diagram
from tremula.figures.palette import translucent
from tremula.figures.text import escape_xml, figure

Pair = tuple[int, int]  # head, dependent


def pairs(heads: np.ndarray) -> list[Pair]:
    return [(head, word) for word, head in enumerate(heads.tolist(), 1)]


def signed(score: float) -> str:
    return figure(score, "z.1f")


def matrix_table(
    forms: Sequence[str],
    values: np.ndarray,  # (n+1, n+1), [head, dependent]
    marked: Collection[Pair],
    colour: str,
    text: Callable[[float], str] = signed,
) -> str:
    """A column a word and a row a head. Greater values are darker, and `marked` arcs framed."""
    names = ["<i>root</i>", *map(escape_xml, forms)]
    finite = values[np.isfinite(values)]

    def cell(head: int, word: int) -> str:
        if head == word:
            return "<td></td>"
        shade = (values[head, word] - finite.min()) / (np.ptp(finite) or 1)
        style = f"background:{translucent(colour, round(0.05 + 0.4 * shade**2, 2))}"
        mark = f' class="marked" style="{style};border-color:{colour}"'
        plain = f' style="{style}"'
        return f"<td{mark if (head, word) in marked else plain}>{text(values[head, word])}</td>"

    words = range(1, len(names))
    top = "".join(f'<th scope="col">{names[word]}</th>' for word in words)
    rows = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(cell(head, word) for word in words)}</tr>'
        for head, name in enumerate(names)
    )
    corner = "<td><small>word →<br>head ↓</small></td>"
    return f'<table class="matrix"><tr>{corner}{top}</tr>{rows}</table>'


def matrix_diagram(
    forms: Sequence[str],
    values: np.ndarray,
    marked: Collection[Pair],
    colour: str,
    text: Callable[[float], str] = signed,
) -> Diagram:
    """The `marked` arcs, labelled with their values."""
    arcs = [Arc(head, word, colour, label=text(values[head, word])) for head, word in marked]
    return Diagram(forms, [""] * len(forms), arcs)
