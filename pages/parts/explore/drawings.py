"""Single trees: the four that matter."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from pages.parts.explore.view import View
from pages.parts.widgets import trees
from pages.parts.widgets.containers import Container
from pages.parts.widgets.glossary import TERMS
from tremula.figures.arcs import Diagram
from tremula.figures.layout import lay_out
from tremula.figures.palette import COLOURS
from tremula.lists import metrics
from tremula.text.fixed import NOTHING
from tremula.viewer import files


def final_trees(view: View) -> None:
    """Gold, 1-best, MOM and oracle."""
    _, klist, mom = view.perturbed
    with _grid(view):
        if view.gold is not None:
            title = "Gold (model-labelled)" if view.settings.corpus.model_labelled else "Gold"
            with st.card(title, help=TERMS["gold"]) as card:
                _draw(
                    view,
                    "gold",
                    view.gold,
                    COLOURS["gold"],
                    card.header_extras,
                    view.sentence.deprels,
                )
        named = {"1-best": view.best, "MOM": mom}
        if view.gold is not None:
            named["oracle"] = klist.oracle(view.gold)
        for name, heads in named.items():
            score = "" if view.gold is None else f" · UAS {metrics.uas(heads, view.gold):.1f}"
            with st.card(name[0].upper() + name[1:] + score, help=TERMS[name]) as card:
                _draw(view, name, heads, COLOURS[name], card.header_extras)


def _grid(view: View) -> Container:
    return trees.grid(lay_out(Diagram(view.sentence.forms, view.sentence.tags, above=())).width)


def _draw(
    view: View,
    name: str,
    heads: np.ndarray,
    colour: str,
    menu: Container,
    deprels: Sequence[str] | None = None,
) -> None:
    sentence, fixed = view.sentence, NOTHING if name == "gold" else view.fixed
    relations = deprels or view.settings.model.label(sentence, heads, fixed=fixed)
    diagram = files.one_tree(sentence, heads, relations, colour, fixed)
    trees.show(diagram, f"tree-{name}")
    # Written now and not on the click, so that the page can show what the writer has to say.
    written = files.with_tree(sentence, sentence, heads, tuple(relations))
    with menu:
        trees.downloads(diagram, name, lambda: files.conllu(written, fixed))
