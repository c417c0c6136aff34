"""Phrase-structure trees as SVG and as LaTeX, with the words in a row along the bottom."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from tremula.const.readings import Reading
from tremula.const.scoring import matches
from tremula.const.tree import TOP, Span, Tree
from tremula.figures.arcs import CERTAIN, CROSS, percent
from tremula.figures.latex import escape_latex, figure
from tremula.figures.layout import LONGEST_WORD, TAG_SIZE, WORD_SIZE
from tremula.figures.palette import NEUTRAL, WRONG
from tremula.figures.svg import document, legible
from tremula.figures.text import escape_xml, right_to_left, shorten, text_width

PHRASE_SIZE = 13
WORD_ROW = 42
_MARGIN, _GAP, _STOREY = 12, 16, 36


class Row(NamedTuple):
    """The words' columns, in pixels from the left. Word i lies between edges i and i + 1."""

    sentence: Tree
    edges: list[float]
    width: float

    def centre(self, start: int, end: int) -> float:
        return (self.edges[start] + self.edges[end]) / 2

    def words(self, top: float, read: int | None = None) -> Iterator[str]:
        """Each tag over its word. Those after the first `read` are faint, and have no tag yet."""
        for index, pair in enumerate(zip(self.sentence.tags, self.sentence.words, strict=True)):
            tag, word = (escape_xml(shorten(text, LONGEST_WORD)) for text in pair)
            x, unread = self.centre(index, index + 1), read is not None and index >= read
            latest = f' data-word="{read}"' * (index + 1 == read)
            yield (
                f'<g class="leaf{" word" * bool(latest)}"{latest}'
                f' opacity="{0.65 if unread else 1}">'
                f"<title>{index + 1} {escape_xml(pair[1])}</title>"
                f'<text x="{x:.1f}" y="{top + 13}" font-size="{TAG_SIZE}" opacity="0.65">'
                f"{'' if unread else tag}</text>"
                f'<text class="form" x="{x:.1f}" y="{top + 33}" font-size="{WORD_SIZE}"'
                f' font-weight="{600 if latest else 400}">{word}</text></g>'
            )

    def document(self, height: float, parts: Iterable[str]) -> str:
        return document(self.width, height, "Phrases", self.sentence.words, parts)


def word_row(sentence: Tree, captions: Iterable[tuple[int, str]]) -> Row:
    """Columns wide enough for each word, its tag and the `captions` of one-word phrases."""
    widths = [
        max(
            text_width(shorten(word, LONGEST_WORD), WORD_SIZE),
            text_width(shorten(tag, LONGEST_WORD), TAG_SIZE),
            20,
        )
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
    ]
    for index, text in captions:
        widths[index] = max(widths[index], text_width(text, PHRASE_SIZE))
    edges = list(accumulate((width + _GAP for width in widths), initial=float(_MARGIN)))
    width = edges[-1] + _MARGIN
    return Row(
        sentence, [width - x for x in edges] if right_to_left(sentence.words) else edges, width
    )


def caption(label: str, share: float = 1.0, mark: str = "") -> str:
    shown = percent(share) if share < CERTAIN else ""
    return " ".join(filter(None, [mark, shorten(label, LONGEST_WORD), shown]))


def tree_svg(
    tree: Tree, colour: str, *, gold: Tree | None = None, support: Sequence[float] | None = None
) -> str:
    """A tree. Phrases that `gold` lacks are marked wrong; `support` has each phrase's marginal."""
    wrong = [verdict is False for verdict in matches(gold or tree, tree)]
    nodes = [
        (caption(span.label, share, CROSS * bad), WRONG if bad else colour, bad)
        for span, share, bad in zip(tree.spans, support or [1.0] * len(wrong), wrong, strict=True)
    ]
    return forest_svg(tree, nodes)


def reading_svg(reading: Reading, colour: str) -> str:
    """A reading's tree. The phrases at stake are in colour, and have heavy branches."""
    spans = reading.tree.spans
    nodes = [(caption(s.label), colour if s in reading.at_stake else NEUTRAL, False) for s in spans]
    return forest_svg(reading.tree, nodes, stressed=reading.at_stake)


def forest_svg(
    tree: Tree,
    nodes: Sequence[tuple[str, str, bool]],
    read: int | None = None,
    storeys: int = 0,
    stressed: Container[Span] = (),
) -> str:
    """`nodes` has each span's text, its colour and whether it is dashed.

    The drawing is at least `storeys` high, so that a series of them keeps the words in place.
    """
    n, children = len(tree), tree.children()
    narrow = zip(tree.spans, nodes, strict=True)
    row = word_row(tree, ((s.start, node[0]) for s, node in narrow if s.end - s.start == 1))
    xs = [row.centre(word, word + 1) for word in range(n)] + [0.0] * len(nodes)
    levels = heights(tree)
    for node in reversed(range(n, len(xs))):
        xs[node] = (xs[children[node][0]] + xs[children[node][-1]]) / 2
    floor = _MARGIN + _STOREY * max(*levels, storeys)

    branches, labels = [], []
    for node, (span, (text, colour, dashed)) in enumerate(zip(tree.spans, nodes, strict=True), n):
        x, top = xs[node], floor - _STOREY * levels[node]
        dashes, heavy = ' stroke-dasharray="4 3"' * dashed, span in stressed
        # A branch slants for one level and then drops straight down, so it crosses nothing.
        course = "".join(
            f"M{x:.1f} {top + 19}L{xs[child]:.1f} {top + _STOREY - 2}"
            f"V{floor - _STOREY * levels[child]}"
            for child in children[node]
        )
        branches.append(
            f'<path d="{course}" fill="none" stroke="{colour if dashed or heavy else NEUTRAL}"'
            f' stroke-width="{2.8 if heavy else 1.2}" stroke-linejoin="round"{dashes}/>'
        )
        words = " ".join(tree.words[span.start : span.end])
        labels.append(
            f'<g class="phrase{" wrong" * (colour == WRONG)}">'
            f"<title>{escape_xml(f'{span.label}: {shorten(words, 200)}')}</title>"
            f'<text x="{x:.1f}" y="{top + 14}" font-size="{PHRASE_SIZE}" font-weight="600"'
            f' direction="ltr" {legible(colour)}>{escape_xml(text)}</text></g>'
        )
    return row.document(floor + WORD_ROW, [*branches, *labels, *row.words(floor, read)])


def heights(tree: Tree) -> list[int]:
    """Each node's storey, numbered as in `Tree.children`: 0 for a word, else above its children."""
    children = tree.children()
    levels = [0] * (len(children) - 1)
    for node in reversed(range(len(tree), len(levels))):
        levels[node] = 1 + max(levels[child] for child in children[node])
    return levels


def to_forest(tree: Tree) -> str:
    """A tree for LaTeX's `forest` package. Its opening comment says what the preamble needs."""
    mirrored = right_to_left(tree.words)
    leaves = [
        f"[{{{escape_latex(tag)}}} [{{{escape_latex(word, mirrored)}}}, tier=word]]"
        for tag, word in zip(tree.tags, tree.words, strict=True)
    ]
    for label, start, end in reversed(tree.spans):
        leaves[start] = f"[{{{escape_latex(label)}}} {leaves[start]}"
        leaves[end - 1] += "]"
    body = "\n    ".join([f"  [{TOP}{', for tree={reversed}' * mirrored}", *leaves])
    texts = [*tree.words, *tree.tags, *(span.label for span in tree.spans)]
    return figure("forest", texts, [r"\begin{forest}", f"{body}]", r"\end{forest}"])
