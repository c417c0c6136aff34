"""A tree under review, with the arc in question set against its rivals."""

from dataclasses import replace

from tremula.figures.arcs import Arc, Diagram, percent, tree_diagram
from tremula.figures.palette import COLOURS, NEUTRAL, WRONG
from tremula.review.doubt import Verdict

QUESTIONED, RIVAL = WRONG, COLOURS["multiplicative"]


def rivals_diagram(verdict: Verdict, word: int) -> Diagram:
    """The tree above the words, with a `?` on the word's arc, and its other heads below them."""
    sentence = verdict.sentence
    tree = tree_diagram(
        sentence.forms, sentence.tags, sentence.gold(), NEUTRAL, labels=sentence.deprels
    )
    above = [
        replace(arc, colour=QUESTIONED, label=f"{arc.label} ?".strip() if arc.head else "?")
        if arc.dependent == word
        else arc
        for arc in tree.above
    ]
    below = [Arc(head, word, RIVAL, p, percent(p)) for head, p in verdict.rivals_of(word)]
    return replace(tree, above=above, below=below)
