"""The Constituency page's drawings and scores."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import charts, trees
from pages.parts.const_view import View
from pages.parts.explore.tables import swatch
from pages.parts.glossary import TERMS, term
from tremula.const import Tree, TreeList
from tremula.const.evaluation import describe
from tremula.const.scoring import score
from tremula.figures.arcs import CROSS, STAR
from tremula.figures.palette import COLOURS, WRONG
from tremula.figures.phrases import to_forest, tree_svg, word_row
from tremula.figures.spans import span_chart, span_table

# Key of a description: label, term in the glossary, decimals.
_FIGURES = {
    "f1": ("MOM F1", "phrase MOM", 1),
    "oracle_f1": ("Oracle F1", "oracle", 1),
    "distinct_trees": ("Distinct trees", "distinct trees", 0),
    "distinct_spans": ("Distinct phrases", "distinct phrases", 0),
    "pairwise_distance": ("Pairwise distance", "phrase distance", 1),
    "span_entropy": ("Phrase entropy", "phrase entropy", 2),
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
        keys += [
            f'<b style="color:{WRONG}">{CROSS}</b> wrong',
            f'<b style="color:{COLOURS["gold"]}">{STAR}</b> a {term("gold")} phrase',
        ]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(f'<div class="legend">{"".join(f"<span>{key}</span>" for key in keys)}</div>')
        _downloads("spans", svg)
    _scores(view)


def final_trees(view: View) -> None:
    """1-best, MOM, gold and oracle."""
    mom, gold = view.perturbed.mom(), view.gold
    cards = [("1-best", "1-best", view.best), ("MOM", "phrase MOM", mom)]
    if gold:
        cards += [("gold", "gold", gold), ("oracle", "oracle", view.perturbed.oracle(gold))]
    with _grid(view):
        for name, meaning, tree in cards:
            title = name[0].upper() + name[1:]
            if name == "gold":
                title += " (model-labelled)" * view.model_labelled
            elif gold:
                title += f" · F1 {score(gold, tree).f1:.1f}"
            support = view.perturbed.support(tree) if name == "MOM" else None
            with st.card(title, help=f"{TERMS[meaning]}\n\nF1: {TERMS['F1']}") as card:
                svg = tree_svg(tree, COLOURS[name], gold=gold, support=support)
                _draw(name, svg, tree, card.header_extras)


def _scores(view: View) -> None:
    lists = _lists(view)
    described = {name: describe(found, view.gold) for name, found, _ in lists}
    head = "".join(f"<th>{swatch(colour)}{name}</th>" for name, _, colour in lists)
    rows = {
        term(meaning, label): [f"{figures[key]:.{decimals}f}" for figures in described.values()]
        for key, (label, meaning, decimals) in _FIGURES.items()
        if key in described["K-best"]
    }
    title = "This sentence, which has no gold tree"
    if view.gold:
        title = "This sentence" + ", against a model-labelled tree" * view.model_labelled
        rows = {
            f"{term('1-best')} {term('F1')}": [f"{score(view.gold, view.best).f1:.1f}"] * 2
        } | rows
    body = "".join(
        f"<tr><th>{name}</th>{''.join(f'<td>{value}</td>' for value in values)}</tr>"
        for name, values in rows.items()
    )
    with st.grid(2, min_column_width=400):
        with st.card(title, key="phrase-scores") as card:
            st.html(
                f'<table class="figures scores"><thead><tr><th></th>{head}</tr></thead>'
                f"<tbody>{body}</tbody></table>"
            )
        with card.header_extras:
            table = pd.DataFrame([{"list": name, **row} for name, row in described.items()])
            charts.csv_button(table, "phrase-scores")
        with st.card("Every sampled phrase", help=TERMS["phrase marginal"]):
            charts.table(
                span_table(view.perturbed, view.gold),
                "phrase-marginals",
                height=215,
                row_height=30,
                column_order=["label", "words", "marginal", "in MOM", "in gold"],
                column_config={
                    "words": st.column_config.TextColumn(width=190),
                    "marginal": st.column_config.NumberColumn(format="percent"),
                },
            )


def members(view: View) -> None:
    """A browser of each list's trees."""
    with _grid(view):
        for label, found, colour in _lists(view):
            distinct, counts = found.distinct()
            table = pd.DataFrame({"Tree": range(1, len(distinct) + 1), "Count": counts})
            if view.gold:
                table["F1"] = distinct.f1(view.gold).round(1)
            table["F1 against 1-best"] = distinct.f1(view.best).round(1)
            table["Brackets"] = list(map(str, distinct.trees))
            name = f"{label.lower()}-phrase-trees"
            with st.card(f"{label} · {len(distinct)} distinct of {len(found)}") as card:
                event = charts.table(
                    table,
                    name,
                    height=185,
                    row_height=30,
                    on_select="rerun",
                    selection_mode="single-row-required",
                    column_order=list(table.columns[:-1]),
                )
                tree = distinct[next((i for i in event.selection.rows if i < len(distinct)), 0)]
                _draw(
                    label.lower(), tree_svg(tree, colour, gold=view.gold), tree, card.header_extras
                )


def _lists(view: View) -> list[tuple[str, TreeList, str]]:
    return [("Perturbed", view.perturbed, view.colour), ("K-best", view.kbest, COLOURS["K-best"])]


def _grid(view: View) -> DeltaGenerator:
    """Two columns where two drawings fit side by side."""
    return st.grid(2, min_column_width=max(420, round(0.78 * word_row(view.sentence, ()).width)))


def _draw(name: str, svg: str, tree: Tree, menu: DeltaGenerator) -> None:
    trees.show(svg, f"phrases-{name}")
    with menu:
        _downloads(name, svg, tree)


def _downloads(name: str, svg: str, tree: Tree | None = None) -> None:
    files = [("SVG", "svg", svg)]
    if tree:
        files += [("LaTeX (forest)", "tex", to_forest(tree)), ("Brackets", "mrg", f"{tree}\n")]
    with st.popover("Save", icon=":material/download:", type="tertiary", key=f"save-{name}"):
        for label, suffix, text in files:
            file = f"{name}.{suffix}"
            st.download_button(label, text, file, key=file, on_click="ignore", type="tertiary")
