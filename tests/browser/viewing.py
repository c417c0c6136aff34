"""Reading the viewer off the screen, in any of its homes."""

import pytest
from playwright.sync_api import Locator, Page, expect

from tremula.lists.klist import KList

_ARCS = """all => all.map(arc =>
    [+arc.dataset.head, +arc.dataset.word, arc.dataset.below === "true", +arc.dataset.share])"""


def _arcs(picture: Locator) -> list[tuple[int, int, bool, float]]:
    expect(picture.locator(".arc").first).to_be_attached()
    return picture.locator(".arc").evaluate_all(_ARCS)


def shares(picture: Locator) -> dict[tuple[int, int], float]:
    return {(head, word): share for head, word, _, share in _arcs(picture)}


def tree(picture: Locator) -> list[int]:
    """The heads that are drawn above the words."""
    above = {word: head for head, word, below, _ in _arcs(picture) if not below}
    return [above[word] for word in sorted(above)]


def fixed(picture: Locator) -> dict[int, int]:
    """The heads that are drawn as double lines, by word."""
    return {word: head for head, word, *_ in picture.locator(".arc.fixed").evaluate_all(_ARCS)}


def word(page: Page, number: int) -> Locator:
    return page.locator(f'.picture .word[data-word="{number}"]')


def middle(element: Locator) -> tuple[float, float]:
    box = element.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def keys(page: Page, names: str) -> None:
    for name in names.split():
        page.keyboard.press(name)


def assert_shows(picture: Locator, trees: KList) -> None:
    sampled = zip(*trees.marginals.nonzero(), strict=True)
    assert shares(picture) == pytest.approx({arc: trees.marginals[arc] for arc in sampled})
