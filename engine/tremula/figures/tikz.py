"""Arc diagrams for LaTeX, in plain TikZ, laid out as the SVG is."""

from collections.abc import Iterator

from tremula.figures.arcs import Diagram
from tremula.figures.layout import LONGEST_WORD, Route, lay_out, thickness
from tremula.figures.text import escape_latex, shorten

_POINTS = 0.6  # to a pixel, which makes room for 10 pt words
_WORD_ROW = 42


def to_tikz(diagram: Diagram) -> str:
    """A `tikzpicture` to paste or `\\input`. It needs only `\\usepackage{tikz}`."""
    layout = lay_out(diagram)
    colours = sorted({arc.colour[1:] for arc in [*diagram.above, *diagram.below]})
    lines = [
        r"% Needs \usepackage{tikz}. Other scripts than Latin need XeLaTeX or LuaLaTeX and a font.",
        rf"\begin{{tikzpicture}}[x={_POINTS}pt, y={_POINTS}pt, >=stealth]",
        *(rf"  \definecolor{{arc{colour}}}{{HTML}}{{{colour}}}" for colour in colours),
    ]
    for form, tag, x in zip(diagram.forms, diagram.tags, layout.centres, strict=True):
        form, tag = (escape_latex(shorten(text, LONGEST_WORD)) for text in (form, tag))
        lines.append(rf"  \node[anchor=base] at ({x:.1f},-19) {{{form}}};")
        lines.append(rf"  \node[anchor=base, font=\tiny, gray] at ({x:.1f},-35) {{{tag}}};")
    routes = [(route, 0, route.height) for route in layout.above]
    routes += [(route, -_WORD_ROW, -_WORD_ROW - route.height) for route in layout.below]
    lines += [_arc(*placed) for placed in routes]
    lines += [label for route, _, apex in routes for label in _label(route, apex)]
    return "\n".join([*lines, r"\end{tikzpicture}", ""])


def _arc(route: Route, base: float, apex: float) -> str:
    arc, start, end = route.arc, route.start, route.end
    style = f"->, arc{arc.colour[1:]}, line width={0.4 * thickness(arc):.2f}pt"
    if arc.share is not None:
        style += f", opacity={min(1, 0.25 + arc.share):.2f}"
    if arc.wrong:
        style += ", dashed"
    course = f"({end:.1f},{apex:.1f}) -- ({end:.1f},{base})"
    if arc.head:
        radius = _POINTS * min(abs(end - start) / 2, route.height - 12)
        style += f", rounded corners={radius:.1f}pt"
        course = f"({start:.1f},{base}) -- ({start:.1f},{apex:.1f}) -- {course}"
    return rf"  \draw[{style}] {course};"


def _label(route: Route, apex: float) -> Iterator[str]:
    arc = route.arc
    mark = r"$\times$" if arc.wrong else r"$\star$" if arc.gold else ""
    if text := f"{mark} {escape_latex(arc.label)}".strip():
        style = rf"fill=white, text=arc{arc.colour[1:]}, inner sep=1pt, font=\scriptsize"
        yield rf"  \node[{style}] at ({(route.start + route.end) / 2:.1f},{apex:.1f}) {{{text}}};"
