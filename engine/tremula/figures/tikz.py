"""Arc diagrams for LaTeX, in plain TikZ, laid out as the SVG is."""

from collections.abc import Iterator
from typing import NamedTuple

from tremula.figures import strokes
from tremula.figures.arcs import Arc, Diagram
from tremula.figures.latex import escape_latex, figure
from tremula.figures.layout import CORE, LONGEST_WORD, Route, lay_out, thickness
from tremula.figures.text import right_to_left, shorten

_POINTS = 0.6  # To a pixel, which makes room for 10 pt words.
_WIDEST = 8000  # In points. TeX cannot measure much more than twice this.
_WORD_ROW = 42
# The layout leaves room for these sizes, whatever the document's own.
_STYLES = (
    r"word/.style={anchor=base, font=\fontsize{10}{12}\selectfont}",
    r"tag/.style={anchor=base, text=black!65, font=\sffamily\fontsize{6}{7}\selectfont}",
    r"note/.style={fill=white, inner sep=0.8pt, font=\sffamily\fontsize{7}{8}\selectfont}",
)


class _Side(NamedTuple):
    """Above or below the words."""

    scale: float
    base: float
    way: int

    def at(self, x: float, rise: float) -> str:
        return f"({self.scale * x:.2f},{self.scale * (self.base + self.way * rise):.2f})"


def to_tikz(diagram: Diagram) -> str:
    """A picture to paste or `\\input`. Its opening comment says what the preamble needs."""
    layout, arcs = lay_out(diagram), [*diagram.above, *diagram.below]
    scale = min(_POINTS, _WIDEST / layout.width)
    above, below = _Side(scale, 0, 1), _Side(scale, -_WORD_ROW, -1)
    sides = [(layout.above, above), (layout.below, below)]
    lines = [
        rf"\begin{{tikzpicture}}[x=1pt, y=1pt, every node/.style={{scale={scale / _POINTS:.3g}}},",
        ",\n".join(f"    {style}" for style in _STYLES) + "]",
        *sorted({rf"  \definecolor{{{_ink(arc)}}}{{HTML}}{{{arc.colour[1:]}}}" for arc in arcs}),
    ]
    mirrored = right_to_left(diagram.forms)
    for form, tag, x in zip(diagram.forms, diagram.tags, layout.centres, strict=True):
        for style, text, rise in (("word", form, -20), ("tag", tag, -36)):
            shown = escape_latex(shorten(text, LONGEST_WORD), mirrored)
            lines.append(rf"  \node[{style}] at {above.at(x, rise)} {{{shown}}};")
    for routes, side in sides:
        for route in sorted(routes, key=lambda route: route.arc.share or 0):
            lines += _arc(route, side, len(layout.below))
    for routes, side in sides:
        lines += [_label(label, side) for label in strokes.labels(routes, side is above)]
    texts = [*diagram.forms, *diagram.tags, *(arc.label for arc in arcs)]
    return figure("tikz", texts, [*lines, r"\end{tikzpicture}"])


def _ink(arc: Arc) -> str:
    return f"arc{arc.colour[1:]}"


def _arc(route: Route, side: _Side, rivals: int) -> Iterator[str]:
    arc = route.arc
    ink = f"{_ink(arc)}, opacity={strokes.opacity(arc, rivals):.2f}"
    [start], *pieces = ([side.at(*point) for point in piece] for piece in strokes.course(route))
    path = " ".join(
        f".. controls {' and '.join(controls)} .. {end}" if controls else f"-- {end}"
        for *controls, end in pieces
    )
    yield rf"  \draw[{ink}, {_line(arc, 0.7 * side.scale)}] {start} {path};"
    yield rf"  \fill[{ink}] {' -- '.join(side.at(*point) for point in strokes.arrowhead(route))};"


def _line(arc: Arc, scale: float) -> str:
    if arc.fixed:
        each = scale * (thickness(arc) - CORE) / 2
        return f"line width={each:.2f}pt, double, double distance={scale * CORE:.2f}pt"
    return f"line width={scale * thickness(arc):.2f}pt{', dashed' * arc.wrong}"


def _label(label: strokes.Label, side: _Side) -> str:
    style, place = f"note, text={_ink(label.arc)}!70!black", side.at(label.x, label.rise)
    node = rf"\node[{style}] at {place} {{{escape_latex(label.text)}}};"
    return f"  % No room for: {node}" if label.crowded else f"  {node}"
