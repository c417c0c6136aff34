"""Arc diagrams as SVG.

A drawing has no ids and no style sheet, so any number can share a page. Text takes the page's
colour. Classes and `data-` attributes are there for a page to add hovering and clicking.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tremula.figures.arcs import Arc, Diagram, percent
from tremula.figures.layout import (
    LABEL_SIZE,
    LONGEST_WORD,
    TAG_SIZE,
    WORD_SIZE,
    Layout,
    Route,
    caption,
    lay_out,
    thickness,
)
from tremula.figures.text import escape_xml, right_to_left, shorten, text_width

_FONT = "'Source Sans', 'Source Sans 3', 'Noto Sans', Helvetica, Arial, sans-serif"
_UP, _DOWN = -1, 1
_PADDING = 12
_LABEL_HEIGHT = 15
_LABEL_PLACES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9)  # along the arc, the best first


def to_svg(diagram: Diagram) -> str:
    """The diagram as a whole SVG document. Right-to-left sentences start at the right."""
    layout = lay_out(diagram)
    weighted = any(arc.share is not None for arc in [*diagram.above, *diagram.below])
    top = _PADDING + max(route.height for route in layout.above)
    bottom = top + (54 if weighted else 42)
    height = bottom + max((route.height + _PADDING for route in layout.below), default=0)
    sides = [(layout.above, top, _UP), (layout.below, bottom, _DOWN)]
    faintest = min(0.2, 15 / (len(layout.below) + 1))  # so that many rare arcs make no solid mass
    parts = [
        *(
            _arc(route, base, way, faintest, diagram.forms)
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


def _arc(route: Route, base: float, way: int, faintest: float, forms: Sequence[str]) -> str:
    arc, start, end = route.arc, route.start, route.end
    weight = thickness(arc)
    barb = 1.9 + 0.75 * weight
    neck, apex = base + way * 1.7 * barb, base + way * route.height
    if arc.head:
        reach = route.reach if end > start else -route.reach
        bend = 0.45 * reach  # with 0.55 of the height, a cubic curve is all but a quarter ellipse
        waist = base + way * 0.55 * route.height
        course = (
            f"M{start:.1f} {base:.1f}C{start:.1f} {waist:.1f} {start + bend:.1f} {apex:.1f} "
            f"{start + reach:.1f} {apex:.1f}H{end - reach:.1f}"
            f"C{end - bend:.1f} {apex:.1f} {end:.1f} {waist:.1f} {end:.1f} {neck:.1f}"
        )
    else:
        course = f"M{end:.1f} {apex:.1f}V{neck:.1f}"
    opacity = 1 if arc.share is None or arc.gold else min(1, faintest + 1.1 * arc.share**0.7)
    dashes = ' stroke-dasharray="5 3"' if arc.wrong and arc.share is None else ""
    return (
        f'<g class="arc{" wrong" * arc.wrong}" {_ends(arc)} opacity="{opacity:.2f}">'
        f"<title>{escape_xml(_describe(arc, forms))}</title>"
        f'<path d="{course}" fill="none" stroke="{arc.colour}" stroke-width="{weight:.1f}"'
        f"{dashes}/>"
        f'<path d="M{end:.1f} {base:.1f}L{end - barb:.1f} {neck + way:.1f}h{2 * barb:.1f}z"'
        f' fill="{arc.colour}"/></g>'
    )


def _ends(arc: Arc) -> str:
    return f'data-head="{arc.head}" data-word="{arc.dependent}"'


def _describe(arc: Arc, forms: Sequence[str]) -> str:
    head = forms[arc.head - 1] if arc.head else "the root"
    share = "" if arc.share is None else f": {percent(arc.share)}"
    verdict = " (wrong)" if arc.wrong else " (gold)" if arc.gold else ""
    return f"{forms[arc.dependent - 1]} depends on {head}{share}{verdict}"


def _labels(routes: Sequence[Route], base: float, way: int) -> Iterator[str]:
    """Labels, the weightiest first. One that finds no free place is hidden until hovered over."""
    taken: list[tuple[float, float, float]] = []
    for route in sorted(routes, key=lambda route: (not route.arc.gold, -(route.arc.share or 0))):
        arc = route.arc
        shown = bool(text := caption(arc))
        if not shown and arc.share is not None:
            text = percent(arc.share)
        if not arc.head and arc.label.lower() != "root":
            text, shown = f"root {text}".strip() if shown else "root", shown or way == _UP
        if not text:
            continue
        width = text_width(text, LABEL_SIZE) + 6
        places = [route.point(along) for along in (_LABEL_PLACES if shown else _LABEL_PLACES[:1])]
        free = [
            (x, rise)
            for x, rise in places
            if not shown
            or not any(
                abs(x - x2) < (width + width2) / 2 and abs(rise - rise2) < _LABEL_HEIGHT - 1
                for x2, rise2, width2 in taken
            )
        ]
        x, rise = (free or places)[0]
        y = base + way * rise
        if shown := shown and (bool(free) or way == _UP):
            taken.append((x, rise, width))
        hidden = "" if shown else ' display="none"'
        yield (
            f'<g class="label" {_ends(arc)}{hidden}>'
            f'<rect class="paper" x="{x - width / 2:.1f}" y="{y - _LABEL_HEIGHT / 2:.1f}"'
            f' width="{width:.1f}" height="{_LABEL_HEIGHT}" rx="7" fill="#fff"/>'
            f'<text x="{x:.1f}" y="{y + 4:.1f}" font-size="{LABEL_SIZE}" font-weight="600"'
            f' direction="ltr" fill="{arc.colour}">{escape_xml(text)}</text></g>'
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
