"""The lines and labels of a saved arc diagram, for SVG and TikZ alike.

A point is an x in pixels from the left, and a rise: its distance from the row of words.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tremula.figures.arcs import Arc
from tremula.figures.layout import LABEL_SIZE, Route, caption, thickness
from tremula.figures.text import text_width

Point = tuple[float, float]

LABEL_HEIGHT = 15
_PLACES = sorted((step / 20 for step in range(1, 20)), key=lambda along: abs(along - 0.5))


class Label(NamedTuple):
    arc: Arc
    text: str
    x: float
    rise: float
    width: float
    crowded: bool = False  # It found no free place, and must not be printed.


def course(route: Route) -> list[list[Point]]:
    """An arc's start, and then its pieces: one point for a line, and three for a cubic curve."""
    start, end, apex, neck = route.start, route.end, route.height, 1.7 * _barb(route.arc)
    if not route.arc.head:
        return [[(end, apex)], [(end, neck)]]
    reach = route.reach if end > start else -route.reach
    bend, waist = 0.45 * reach, 0.55 * apex  # These make a cubic all but a quarter ellipse.
    return [
        [(start, 0)],
        [(start, waist), (start + bend, apex), (start + reach, apex)],
        [(end - reach, apex)],
        [(end - bend, apex), (end, waist), (end, neck)],
    ]


def arrowhead(route: Route) -> list[Point]:
    barb = _barb(route.arc)
    return [(route.end, 0), (route.end - barb, 1.7 * barb + 1), (route.end + barb, 1.7 * barb + 1)]


def opacity(arc: Arc, rivals: int) -> float:
    faintest = min(0.2, 15 / (rivals + 1))  # So that many rare arcs make no solid mass.
    return 1 if arc.share is None or arc.gold else min(1, faintest + 1.1 * arc.share**0.7)


def labels(routes: Sequence[Route], above: bool) -> list[Label]:
    """Those of one side of the words. Each slides along its arc to where it covers no other."""
    placed: list[Label] = []
    for route in sorted(routes, key=lambda route: (not route.arc.gold, -(route.arc.share or 0))):
        arc, text = route.arc, caption(route.arc)
        if not arc.head and arc.label.lower().partition(" ")[0] != "root" and (text or above):
            text = f"root {text}".strip()
        if text:
            width = text_width(text, LABEL_SIZE) + 6
            options = [Label(arc, text, *point, width) for point in _points(route)]
            free = (label for label in options if not any(_meet(label, old) for old in placed))
            placed.append(next(free, options[0]._replace(crowded=True)))
    return placed


def _barb(arc: Arc) -> float:
    return 1.9 + 0.75 * thickness(arc)


def _points(route: Route) -> Iterator[Point]:
    """Places for a label, the best first. None is so low that it would hide an arrowhead."""
    yield route.point(0.5)
    if route.arc.head:
        yield from (point for point in map(route.point, _PLACES) if point[1] > LABEL_HEIGHT)
    else:
        yield from ((route.end, rise) for rise in range(int(route.height), LABEL_HEIGHT, -3))


def _meet(new: Label, old: Label) -> bool:
    beside = abs(new.x - old.x) >= (new.width + old.width) / 2
    return not (old.crowded or beside or abs(new.rise - old.rise) >= LABEL_HEIGHT - 1)
