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


def tenths(share: float) -> str:
    """A percentage that is exact for 1,000 samples, so that sums and products can be checked."""
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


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
        if (head, word) not in marked:
            return f'<td style="{style}">{text(values[head, word])}</td>'
        framed = f'class="marked" style="{style};border-color:{colour}"'
        return f"<td {framed}><strong>{text(values[head, word])}</strong></td>"

    words = range(1, len(names))
    top = "".join(f'<th scope="col">{names[word]}</th>' for word in words)
    rows = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(cell(head, word) for word in words)}</tr>'
        for head, name in enumerate(names)
    )
    corner = "<td><small>word →<br>head ↓</small></td>"
    about = "Every arc, with a row for each head and a column for each word"
    return f'<table class="matrix" aria-label="{about}"><tr>{corner}{top}</tr>{rows}</table>'


def matrix_diagram(
    forms: Sequence[str],
    values: np.ndarray,
    marked: Collection[Pair],
    colour: str,
    text: Callable[[float], str] = signed,
) -> Diagram:
    """The `marked` arcs with their values. A word's greatest is above it, and its others below."""
    above: dict[int, Arc] = {}
    below = []
    for head, word in sorted(marked, key=lambda pair: -values[pair]):
        arc = Arc(head, word, colour, label=text(values[head, word]))
        if above.setdefault(word, arc) is not arc:
            below.append(arc)
    return Diagram(forms, [""] * len(forms), [above[word] for word in sorted(above)], below)
