"""The Constituency page's drawings and scores."""

import pandas as pd
import streamlit as st

from pages.parts.constituency.view import View
from pages.parts.widgets import charts, kinds, legend, trees
from pages.parts.widgets.containers import Container
from pages.parts.widgets.glossary import TERMS, term
from pages.parts.widgets.legend import swatch
from tremula.const import Tree
from tremula.const.scoring import score
from tremula.figures.palette import COLOURS
from tremula.figures.phrases import to_forest, tree_svg, word_row
from tremula.figures.spans import span_chart, span_table
from tremula.measure.phrases import describe

# The label and number of decimals for each row of the scores.
SCORES = {
    "best_f1": (f"{term('1-best')} {term('F1')}", 1),
    "f1": (f"{term('phrase MOM', 'MOM')} F1", 1),
    "oracle_f1": (f"{term('oracle', 'Oracle')} F1", 1),
    "distinct_trees": (term("distinct trees", "Distinct trees"), 0),
    "distinct_spans": (term("distinct phrases", "Distinct phrases"), 0),
    "pairwise_distance": (term("phrase distance", "Pairwise distance"), 1),
    "span_entropy": (term("phrase entropy", "Phrase entropy"), 2),
}


def marginals(view: View) -> None:
    """Every sampled phrase in one chart, and the sentence's scores."""
    svg = span_chart(view.perturbed, view.colour, view.gold)
    trees.show(svg, "spans", largest=1.15)
    keys = [
        f"{swatch(COLOURS['MOM'])}Above: the phrases of the {term('phrase MOM', 'MOM')} tree",
        f"{swatch(view.colour)}Below: other sampled phrases",
        f"Shade and %: the {term('phrase marginal', 'marginal')}",
    ]
    if view.gold:
        keys += legend.verdicts(f"a {term('gold')} phrase")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        legend.show(keys)
        trees.menu("spans", {("SVG", "svg"): lambda: svg})
    _scores(view)


def final_trees(view: View) -> None:
    """1-best, MOM, gold and oracle."""
    mom, gold = view.perturbed.mom(), view.gold
    cards = [("1-best", "1-best", view.best), ("MOM", "phrase MOM", mom)]
    if gold:
        cards += [("gold", "gold", gold), ("oracle", "oracle", view.perturbed.oracle(gold))]
    with grid(view):
        for name, meaning, tree in cards:
            title = name[0].upper() + name[1:]
            if name == "gold":
                title += " (model-labelled)" * view.model_labelled
            elif gold:
                title += f" · F1 {score(gold, tree).f1:.1f}"
            support = view.perturbed.support(tree) if name == "MOM" else None
            with st.card(title, help=f"{TERMS[meaning]}\n\nF1: {TERMS['F1']}") as card:
                svg = tree_svg(tree, COLOURS[name], gold=gold, support=support)
                draw(name, svg, tree, card.header_extras)


def _scores(view: View) -> None:
    best = {"best_f1": score(view.gold, view.best).f1} if view.gold else {}
    described = {kind: best | describe(found, view.gold) for kind, found in view.lists.items()}
    with st.grid(2, min_column_width=400):
        card = kinds.sentence_card("phrase-scores", bool(view.gold), view.model_labelled, "tree")
        kinds.scores(card, "phrase-scores", described, SCORES)
        with st.card("Every sampled phrase", help=TERMS["phrase marginal"]):
            charts.table(
                span_table(view.perturbed, view.gold),
                "phrase-marginals",
                height=215,
                row_height=30,
                column_order=["label", "words", "marginal", "in MOM", "in gold"],
                column_config={
                    "label": "Label",
                    "words": st.column_config.TextColumn("Words", width=190),
                    "marginal": st.column_config.NumberColumn("Marginal", format="percent"),
                    "in MOM": "In MOM",
                    "in gold": "In gold",
                },
            )


def members(view: View) -> None:
    """A browser of each list's trees."""
    tenths = st.column_config.NumberColumn(format="%.1f")
    formats = {"F1": tenths, "F1 against 1-best": tenths}
    with grid(view):
        for (label, _, colour, _), found in view.lists.items():
            distinct, counts = found.distinct()
            table = pd.DataFrame({"Tree": range(1, len(distinct) + 1), "Count": counts})
            if view.gold:
                table["F1"] = distinct.f1(view.gold).round(1)
            table["F1 against 1-best"] = distinct.f1(view.best).round(1)
            table["Brackets"] = list(map(str, distinct.trees))
            name = f"{label.lower()}-phrase-trees"
            with st.card(f"{label} · {len(distinct)} distinct of {len(found)}") as card:
                tree = distinct[charts.browser(table, name, column_config=formats)]
                draw(
                    label.lower(), tree_svg(tree, colour, gold=view.gold), tree, card.header_extras
                )


def grid(view: View) -> Container:
    return trees.grid(word_row(view.sentence, ()).width)


def draw(name: str, svg: str, tree: Tree, menu: Container) -> None:
    trees.show(svg, f"phrases-{name}")
    formats = {
        ("SVG", "svg"): lambda: svg,
        ("LaTeX (forest)", "tex"): lambda: to_forest(tree),
        ("Brackets", "mrg"): lambda: f"{tree}\n",
    }
    with menu:
        trees.menu(name, formats)
