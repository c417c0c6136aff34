"""What an arc diagram shows, apart from how it is drawn."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from tremula.figures.palette import COLOURS, WRONG

Heads = Sequence[int] | np.ndarray

CROSS, STAR = "✕", "★"
CERTAIN = 0.945  # A greater share is not worth printing.
LABELLED_FROM = 0.095  # Lesser ones would bury the drawing in numbers.
MOST_RIVALS = 1500  # a browser stalls on many more


@dataclass(frozen=True)
class Arc:
    head: int  # 0 is the root
    dependent: int
    colour: str
    share: float | None = None  # the marginal, which sets the line's weight
    label: str = ""
    wrong: bool = False
    gold: bool = False  # a gold arc that the tree above the words lacks
    fixed: bool = False  # a person chose it, and it is drawn as a double line

    @property
    def span(self) -> tuple[int, int]:
        return min(self.head, self.dependent), max(self.head, self.dependent)


@dataclass(frozen=True)
class Diagram:
    """Words with a tree above them and, perhaps, its rival arcs below."""

    forms: Sequence[str]
    tags: Sequence[str]
    above: Sequence[Arc]
    below: Sequence[Arc] = ()
    left_out: int = 0  # rivals too many and too rare to draw


def tree_diagram(
    forms: Sequence[str],
    tags: Sequence[str],
    heads: Heads,
    colour: str = COLOURS["MOM"],
    *,
    gold: Heads | None = None,
    labels: Sequence[str] | None = None,
    fixed: Container[int] = (),
) -> Diagram:
    """One tree. Arcs that differ from `gold` are marked wrong; `labels` has one text a word.

    `fixed` holds the words, from 1, whose arcs are fixed.
    """
    arcs = []
    for index, head in enumerate(heads):
        wrong = gold is not None and bool(head != gold[index])
        label = "" if labels is None or labels[index] == "_" else labels[index]
        ink, word = WRONG if wrong else colour, index + 1
        arcs.append(Arc(int(head), word, ink, None, label, wrong, fixed=word in fixed))
    return Diagram(forms, tags, arcs)


def marginal_diagram(
    forms: Sequence[str],
    tags: Sequence[str],
    marginals: np.ndarray,  # (n+1, n+1), [head, dependent]
    heads: Heads,
    colour: str = COLOURS["multiplicative"],
    *,
    gold: Heads | None = None,
    fixed: Container[int] = (),
) -> Diagram:
    """Every arc of a list, weighted by its marginal.

    The MOM tree `heads` stands above the words, and all other arcs hang below them in `colour`.
    """
    above, below = [], []
    for dependent, chosen in enumerate(map(int, heads), 1):
        right = None if gold is None else int(gold[dependent - 1])
        for head in sorted({chosen, *np.flatnonzero(marginals[:, dependent]).tolist()}):
            share = float(marginals[head, dependent])
            if head == chosen:
                wrong = right not in (None, head)
                held, ink = dependent in fixed, WRONG if wrong else COLOURS["MOM"]
                label = "fixed" if held else percent(share) if share < CERTAIN else ""
                above.append(Arc(head, dependent, ink, share, label, wrong, fixed=held))
            else:
                starred = head == right
                label = percent(share) if starred or share >= LABELLED_FROM else ""
                ink = COLOURS["gold"] if starred else colour
                below.append(Arc(head, dependent, ink, share, label, gold=starred))
    drawn = sorted(below, key=lambda arc: (not arc.gold, -(arc.share or 0)))[:MOST_RIVALS]
    return Diagram(forms, tags, above, drawn, len(below) - len(drawn))


def percent(share: float) -> str:
    """Only a share of exactly 0 or 1 is shown as 0% or 100%. The viewer's script does the same."""
    whole = math.floor(100 * share + 0.5 + 1e-9)
    return "<1%" if whole == 0 < share else ">99%" if whole == 100 and share < 1 else f"{whole}%"
