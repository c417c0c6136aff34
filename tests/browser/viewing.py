"""Reading the viewer off the screen, in any of its homes."""

import pytest
from playwright.sync_api import expect

_ARCS = """all => all.map(arc =>
    [+arc.dataset.head, +arc.dataset.word, arc.dataset.below === "true", +arc.dataset.share])"""

# WCAG 2's ratio for each piece of text, against all the backgrounds behind it laid over each other.
_CONTRASTS = """(root) => {
    const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const luminance = (colours) => {
        for (const colour of ["white", ...colours]) {
            pen.fillStyle = colour;
            pen.fillRect(0, 0, 1, 1);
        }
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
            .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (element) => !element ? [] : [
        ...behind(element.parentElement ?? element.getRootNode().host),
        getComputedStyle(element).backgroundColor,
    ];
    const own = (element) => [...element.childNodes].filter((node) => node.nodeType === 3);
    return [...root.querySelectorAll("*")]
        .filter((e) => own(e).some((node) => node.data.trim()) && e.checkVisibility())
        .filter((element) => !element.closest(":disabled"))
        .map((element) => {
            const style = getComputedStyle(element);
            const ink = element instanceof SVGElement ? style.fill : style.color;
            const ratio = luminance([...behind(element), ink]) / luminance(behind(element));
            return [element.textContent, Math.max(ratio, 1 / ratio)];
        });
}"""


def _arcs(picture):
    expect(picture.locator(".arc").first).to_be_attached()
    return picture.locator(".arc").evaluate_all(_ARCS)


def shares(picture):
    return {(head, word): share for head, word, _, share in _arcs(picture)}


def tree(picture):
    """The heads that are drawn above the words."""
    above = {word: head for head, word, below, _ in _arcs(picture) if not below}
    return [above[word] for word in sorted(above)]


def assert_shows(picture, trees):
    sampled = zip(*trees.marginals.nonzero(), strict=True)
    assert shares(picture) == pytest.approx({arc: trees.marginals[arc] for arc in sampled})


def faint_texts(root):
    found = root.evaluate(_CONTRASTS)
    assert found
    return {text: round(ratio, 2) for text, ratio in found if ratio < 4.5}
