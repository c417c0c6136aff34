"""Arc diagrams as SVG.

A drawing has no ids and no style sheet, so any number can share a page. Text takes the page's
colour. Classes and `data-` attributes are there for a page to add hovering and clicking.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tremula.figures import strokes
from tremula.figures.arcs import Arc, Diagram, percent
from tremula.figures.layout import (
    CORE,
    LABEL_SIZE,
    LONGEST_WORD,
    TAG_SIZE,
    WORD_SIZE,
    Layout,
    Route,
    lay_out,
    thickness,
)
from tremula.figures.strokes import LABEL_HEIGHT
from tremula.figures.text import escape_xml, right_to_left, shorten, text_width

_FONT = "'Source Sans', 'Source Sans 3', 'Noto Sans', Helvetica, Arial, sans-serif"
_UP, _DOWN = -1, 1
_PADDING = 12


def to_svg(diagram: Diagram) -> str:
    """The diagram as a whole SVG document. Right-to-left sentences start at the right."""
    layout = lay_out(diagram)
    weighted = any(arc.share is not None for arc in [*diagram.above, *diagram.below])
    top = _PADDING + max(route.height for route in layout.above)
    bottom = top + (54 if weighted else 42)
    height = bottom + max((route.height + _PADDING for route in layout.below), default=0)
    sides = [(layout.above, top, _UP), (layout.below, bottom, _DOWN)]
    parts = [
        *(
            _arc(route, base, way, len(layout.below), diagram.forms)
            for routes, base, way in sides
            for route in sorted(routes, key=lambda route: route.arc.share or 0)
        ),
        *(label for routes, base, way in sides for label in _labels(routes, base, way)),
        *_words(diagram, layout, top, bottom),
    ]
    return document(layout.width, height, "Arcs", diagram.forms, parts)


def document(
    width: float, height: float, drawn: str, forms: Sequence[str], parts: Iterable[str]
) -> str:
    """SVG that runs the way `forms` do, and tells a screen reader what is `drawn` over them."""
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}"'
        f' viewBox="0 0 {width:.0f} {height:.0f}" font-family="{_FONT}" fill="currentColor"'
        f' text-anchor="middle" direction="{"rtl" if right_to_left(forms) else "ltr"}"'
        f' role="group" aria-label="{drawn} over: {escape_xml(" ".join(forms))}">'
    )
    return "\n".join([head, *parts, "</svg>"])


def legible(colour: str) -> str:
    """Attributes for text in a colour, drawn towards the page's own until it can be read."""
    return f'fill="{colour}" style="fill:color-mix(in oklab, {colour} 62%, currentColor)"'


def _arc(route: Route, base: float, way: int, rivals: int, forms: Sequence[str]) -> str:
    def spelled(points: Iterable[strokes.Point]) -> str:
        return " ".join(f"{x:.1f} {base + way * rise:.1f}" for x, rise in points)

    arc, (start, *pieces) = route.arc, strokes.course(route)
    course = "".join(("C" if piece[1:] else "L") + spelled(piece) for piece in pieces)
    dashes = ' stroke-dasharray="5 3"' if arc.wrong and arc.share is None and not arc.fixed else ""
    line = f'<path d="M{spelled(start)}{course}" fill="none"'
    core = f'{line} class="core" stroke="#fff" stroke-width="{CORE}"/>' * arc.fixed
    return (
        f'<g class="arc{" wrong" * arc.wrong}{" fixed" * arc.fixed}" {_ends(arc)}'
        f' opacity="{strokes.opacity(arc, rivals):.2f}">'
        f"<title>{escape_xml(_describe(arc, forms))}</title>"
        f'{line} stroke="{arc.colour}" stroke-width="{thickness(arc):.1f}"{dashes}/>{core}'
        f'<path d="M{spelled(strokes.arrowhead(route))}z" fill="{arc.colour}"/></g>'
    )


def _ends(arc: Arc) -> str:
    return f'data-head="{arc.head}" data-word="{arc.dependent}"'


def _describe(arc: Arc, forms: Sequence[str]) -> str:
    head = forms[arc.head - 1] if arc.head else "the root"
    share = ": fixed" if arc.fixed else "" if arc.share is None else f": {percent(arc.share)}"
    verdict = " (wrong)" if arc.wrong else " (gold)" if arc.gold else ""
    return f"{forms[arc.dependent - 1]} depends on {head}{share}{verdict}"


def _labels(routes: Sequence[Route], base: float, way: int) -> Iterator[str]:
    """A label that finds no free place, or a share too small to print, is there but hidden."""
    labels = strokes.labels(routes, way == _UP)
    labelled = {label.arc for label in labels}
    for route in routes:
        if route.arc not in labelled and route.arc.share is not None:
            text = "root " * (not route.arc.head) + percent(route.arc.share)
            width = text_width(text, LABEL_SIZE) + 6
            labels.append(strokes.Label(route.arc, text, *route.point(0.5), width, crowded=True))
    for arc, text, x, rise, width, crowded in labels:
        y, hidden = base + way * rise, ' display="none"' * crowded
        yield (
            f'<g class="label" {_ends(arc)}{hidden}>'
            f'<rect class="paper" x="{x - width / 2:.1f}" y="{y - LABEL_HEIGHT / 2:.1f}"'
            f' width="{width:.1f}" height="{LABEL_HEIGHT}" rx="7" fill="#fff"/>'
            f'<text x="{x:.1f}" y="{y + 4:.1f}" font-size="{LABEL_SIZE}" font-weight="600"'
            f' direction="ltr" {legible(arc.colour)}>{escape_xml(text)}</text></g>'
        )


def _words(diagram: Diagram, layout: Layout, top: float, bottom: float) -> Iterator[str]:
    incoming = defaultdict(list)
    for arc in [*diagram.above, *sorted(diagram.below, key=lambda arc: -(arc.share or 0))]:
        incoming[arc.dependent].append(arc)
    columns = zip(diagram.forms, diagram.tags, layout.centres, layout.widths, strict=True)
    for word, (form, tag, x, width) in enumerate(columns, 1):
        yield (
            f'<g class="word" data-word="{word}"><title>{word} {escape_xml(form)}</title>'
            f'<rect class="cell" x="{x - width / 2 + 2:.1f}" y="{top + 1:.1f}" rx="7"'
            f' width="{width - 4:.1f}" height="{bottom - top - 2:.1f}" fill="none"/>'
            f'<text class="form" x="{x:.1f}" y="{top + 21:.1f}" font-size="{WORD_SIZE}">'
            f"{escape_xml(shorten(form, LONGEST_WORD))}</text>"
            f'<text x="{x:.1f}" y="{top + 37:.1f}" font-size="{TAG_SIZE}" opacity="0.65">'
            f"{escape_xml(shorten(tag, LONGEST_WORD))}</text>"
            f"{''.join(_share_bar(incoming[word], x - 18, top + 43))}</g>"
        )


def _share_bar(arcs: Sequence[Arc], x: float, y: float) -> Iterator[str]:
    """A word's distribution over heads, as one small stacked bar."""
    for arc in arcs:
        if arc.share:
            width = 36 * arc.share
            yield (
                f'<rect x="{x:.1f}" y="{y:.1f}" width="{max(width - 0.6, 0.3):.1f}" height="4"'
                f' fill="{arc.colour}"/>'
            )
            x += width
