"""Single trees: the four that matter, and a browser of each list's members."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts.explore.view import Listed, View
from pages.parts.widgets import charts, trees
from pages.parts.widgets.containers import Container
from pages.parts.widgets.glossary import TERMS
from tremula.figures.arcs import Diagram, tree_diagram
from tremula.figures.layout import lay_out
from tremula.figures.palette import COLOURS
from tremula.lists import metrics
from tremula.models.tag_doubt import distinct_with_tags
from tremula.text import treebank
from tremula.text.treebank import Sentence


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


def members(view: View) -> None:
    """Each list's distinct trees, and below them the tree that is chosen in each."""
    with st.grid(len(view.lists), min_column_width=320):
        chosen = [_browse(view, listed) for listed in view.lists]
    with _grid(view):
        for (kind, *_), (number, heads, tags) in zip(view.lists, chosen, strict=True):
            with st.card(f"{kind.label} tree {number}") as card:
                name = f"{kind.label.lower()}-tree"
                _draw(view, name, heads, kind.colour, card.header_extras, tags=tags)


def _grid(view: View) -> Container:
    return trees.grid(lay_out(Diagram(view.sentence.forms, view.sentence.tags, above=())).width)


def _browse(view: View, listed: Listed) -> tuple[int, np.ndarray, Sequence[str] | None]:
    """The chosen tree's number and heads, and its tags if it was parsed with tags of its own."""
    distinct, counts = distinct_with_tags(listed.trees)
    table = pd.DataFrame({"Tree": range(1, len(distinct) + 1), "Count": counts})
    if view.gold is not None:
        table["UAS"] = distinct.uas(view.gold)
    table["Heads unlike 1-best"] = (distinct.heads != view.best).sum(axis=1)
    if distinct.tags:
        table["Other tags"] = [_other_tags(view.sentence, tags) for tags in distinct.tags]
        table["Tags"] = list(map(" ".join, distinct.tags))
    table["Heads"] = [" ".join(map(str, heads)) for heads in distinct.heads.tolist()]
    name = listed.kind.label.lower()
    title = f"{listed.kind.label} · {len(distinct)} distinct of {len(listed.trees)}"
    with st.card(title, help=TERMS[listed.kind.term], key=f"members-{name}"):
        uas = st.column_config.NumberColumn(format="%.1f", help=TERMS["UAS"])
        row = charts.browser(table, f"{name}-trees", column_config={"UAS": uas, "Tags": None})
    return row + 1, distinct[row], distinct.tags[row] if distinct.tags else None


def _other_tags(sentence: Sentence, tags: Sequence[str]) -> str:
    words = zip(sentence.forms, sentence.tags, tags, strict=True)
    return " ".join(f"{form}/{tag}" for form, usual, tag in words if tag != usual)


def _draw(
    view: View,
    name: str,
    heads: np.ndarray,
    colour: str,
    menu: Container,
    deprels: Sequence[str] | None = None,
    tags: Sequence[str] | None = None,
) -> None:
    sentence = treebank.with_tags(view.sentence, tags) if tags else view.sentence
    relations = deprels or view.settings.model.label(sentence, heads)
    # A model that learned no relations would only write "dep" on every arc.
    labels = None if set(relations) <= {"root", "dep"} else relations
    diagram = tree_diagram(
        sentence.forms, sentence.tags, heads, colour, gold=view.gold, labels=labels
    )
    trees.show(diagram, f"tree-{name}")
    # Written now and not on the click, so that the page can show what the writer has to say.
    written = treebank.with_tree(sentence, heads.tolist(), relations)
    with menu:
        trees.downloads(diagram, name, lambda: treebank.preamble(written) + treebank.write(written))
