"""Many small trees over one short sentence, side by side, as SVG."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from tremula.figures.svg import document
from tremula.figures.text import escape_xml, text_width

_SIZE, _GAP, _HEIGHT = 13, 4, 70
_BASE = 48  # Of the arcs, from the top of a tile.


def gallery(
    forms: Sequence[str],
    trees: np.ndarray,
    weights: np.ndarray,
    labels: Sequence[str],
    colour: str,
    columns: int,
) -> str:
    """A tile a tree, with its label. `weights`, from 0 to 1, shade the tiles; 0 greys one out."""
    widths = [max(text_width(form, _SIZE), 11) + _GAP for form in forms]
    centres = [6 + edge - w / 2 for edge, w in zip(accumulate(widths), widths, strict=True)]
    width = sum(widths) + 14
    words = "".join(
        f'<text x="{x:.1f}" y="{_BASE + 13}">{escape_xml(form)}</text>'
        for form, x in zip(forms, centres, strict=True)
    )
    tiles = []
    for index, (heads, weight, label) in enumerate(zip(trees, weights, labels, strict=True)):
        row, column = divmod(index, columns)
        ink = colour if weight else "currentColor"
        facts = [f"Tree {index + 1}", label, "in the list" if weight else "not in the list"]
        about = f"{', '.join(filter(None, facts))}: {_in_words(forms, heads)}"
        tiles.append(
            f'<g class="tile{" on" if weight else ""}" role="img" aria-label="{escape_xml(about)}"'
            f' transform="translate({column * width:.1f} {row * _HEIGHT})">'
            f'<rect x="2" y="2" width="{width - 4:.1f}" height="{_HEIGHT - 4}" rx="7" fill="{ink}"'
            f' fill-opacity="{0.08 + 0.24 * weight if weight else 0.04:.2f}"'
            f' stroke="{colour if weight else "none"}" stroke-width="1.5"/>'
            f'<g opacity="{1 if weight else 0.68}">{words}'
            f'<g stroke="currentColor" stroke-width="1.1" opacity="0.8">'
            f"{''.join(_arcs(heads, centres))}</g>"
            f'<text class="count" x="{width - 7:.1f}" y="17" text-anchor="end"'
            f' font-weight="600">{escape_xml(label)}</text></g></g>'
        )
    height = -(-len(trees) // columns) * _HEIGHT
    parts = [f'<g font-size="{_SIZE}">', *tiles, "</g>"]
    return document(columns * width, height, f"{len(trees)} trees", forms, parts)


def _in_words(forms: Sequence[str], heads: np.ndarray) -> str:
    return ", ".join(
        f"{form} hangs from {forms[head - 1]}" if head else f"{form} is the root"
        for form, head in zip(forms, heads.tolist(), strict=True)
    )


def _arcs(heads: np.ndarray, centres: Sequence[float]) -> Iterator[str]:
    for word, head in enumerate(heads.tolist(), 1):
        end = centres[word - 1]
        if head:
            start = centres[head - 1] + (4 if word > head else -4)
            apex = _BASE - 6 - 9 * abs(word - head)
            course = (
                f"M{start:.1f} {_BASE}C{start:.1f} {apex} {end:.1f} {apex} {end:.1f} {_BASE - 3}"
            )
        else:
            course = f"M{end:.1f} 22V{_BASE - 3}"
        yield f'<path d="{course}" fill="none"/>'
        yield f'<path d="M{end:.1f} {_BASE + 1}l-2.6 -5h5.2z" stroke="none"/>'
