"""The dependency experiments on the Results page."""

from itertools import groupby

import streamlit as st

from pages.parts.measuring import shapes
from pages.parts.widgets import charts, controls, html_table
from pages.parts.widgets.glossary import TERMS, term
from tremula.experiments import protocols
from tremula.experiments.report import (
    CONFIRMED,
    EXPERIMENTS,
    REVERSED,
    SYSTEMS,
    UNCLEAR,
    Report,
    Table,
)
from tremula.figures import results as figures
from tremula.figures.text import escape_xml

_ABOUT = {
    "cross": "Each language is parsed without its words, by a model that learned its weights "
    "and its sigma on other languages.",
    "light": f"Each model is trained on {protocols.LIGHT_SENTENCES} sentences of its language, "
    "with their words. The paper’s lists keep sigma at 1.",
    "full": "Each model is trained on a whole treebank, and learns sigma on its development set.",
}
_VERDICTS = {
    CONFIRMED: (
        "check_circle",
        "The gap has the paper’s sign, and its 95% interval is clear of 0.",
    ),
    REVERSED: ("cancel", "The gap has the other sign, and its 95% interval is clear of 0."),
    UNCLEAR: ("help", "Not confirmed: the 95% interval holds 0, so the gap may be chance."),
}
_TREES = {"mom": "MOM", "oracle": "oracle"}
_GROUPS = {
    "": "",
    "MOM": f"{term('MOM')} {term('UAS')}",
    "Oracle": f"{term('oracle', 'Oracle')} UAS",
    "Distinct trees": term("distinct trees", "Distinct trees"),
}
_WON = (
    "**Gain** is over 1-best. **Won** counts the corpora on which none of the paper’s systems "
    "in the table is better, so a tie counts for both."
)


def verdicts(report: Report) -> None:
    claims = report.claims()
    counts = claims["verdict"].value_counts()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(
            f"We confirm {counts.get(CONFIRMED, 0)} of {len(claims)} claims of the paper",
            anchor=False,
        )
        charts.csv_button(claims, "claims")
    st.markdown(
        "Doitch, Yazdi, Hazan and Reichart (TACL 2019) add noise to a parser’s weights to get a "
        "list of trees. The noise is **A**dditive or **M**ultiplicative, and its strength "
        "**F**ixed or **L**earned: hence AFN, MFN, ALN and MLN. A list’s **MOM** tree is the one "
        "it agrees on most, and its **oracle** the one closest to the right answer. Each verdict "
        "is worked out from our tables, in the other tabs."
    )
    st.caption(report.caveat())
    for verdict, (icon, meaning) in _VERDICTS.items():
        if rows := [claim for _, claim in claims.iterrows() if claim["verdict"] == verdict]:
            title = f"{verdict}: {len(rows)}"
            with st.card(title, icon=f":material/{icon}:", caption=meaning, key=f"claims-{icon}"):
                html_table.show(
                    [
                        "The paper’s claim",
                        "Our means",
                        "Gap (95%)",
                        "Paper’s gap",
                        "Holds on corpora",
                    ],
                    (
                        [
                            f"<small>{EXPERIMENTS[claim['experiment']]}</small> {claim['claim']}",
                            *figures.evidence(claim),
                        ]
                        for claim in rows
                    ),
                    style="claims",
                )
    st.caption("The intervals come from a paired bootstrap over languages.")
    with st.grid(2, min_column_width=420):
        with st.card("The systems"):
            st.markdown("\n".join(f"- **{name}**. {about}." for name, about in SYSTEMS.items()))
        with st.card("The measures"):
            terms = {name: TERMS[name] for name in ("UAS", "K", "sigma", "MOM", "oracle")}
            terms["middle tree"] = "The median of a list that is sorted by UAS."
            st.markdown("\n".join(f"- **{name}**. {about}" for name, about in terms.items()))


def experiment(report: Report, name: str) -> None:
    st.markdown(_ABOUT[name])
    st.caption(report.caveat())
    for table in report.tables(name):
        _table(table)
    _by_language(report, name)
    ranks, bands, best = report.shapes(name)
    st.subheader("Whole lists, averaged over the corpora", anchor=False)
    shapes.show(ranks, bands, best, figures.looks(ranks["list"]), name)


def _table(table: Table) -> None:
    """Each column of ours is followed by the paper's, if it has any figure there."""
    cells = list(figures.cells(table.rows))
    columns = []  # group, heading, cells
    for place, (group, heading) in enumerate(figures.headings(table.rows).values()):
        ours, theirs = zip(*(row[place] for row in cells), strict=True)
        columns.append((group, heading, list(ours if place else map(_system, ours))))
        if any(theirs):
            columns.append((group, "<small>Paper</small>", [f"<small>{t}</small>" for t in theirs]))
    groups, head, body = zip(*columns, strict=True)
    with st.card(table.title, caption=table.note, key=f"table-{table.name}") as card:
        spans = [(_GROUPS[group], len(list(run))) for group, run in groupby(groups)]
        html_table.show(head, zip(*body, strict=True), spans)
        if {"mom_gain", "mom_won"} <= set(table.rows):
            st.caption(_WON)
    with card.header_extras:
        charts.csv_button(table.rows, table.name)


def _system(name: str) -> str:
    return f'<abbr title="{escape_xml(SYSTEMS[name])}">{name}</abbr>'


def _by_language(report: Report, name: str) -> None:
    with st.card("By language", key="languages") as card:
        with st.container(horizontal=True, gap="medium"):
            tree = controls.buttons("gain_of", "Tree", {key: figures.GROUPS[key] for key in _TREES})
            table = report.by_language(name, f"{tree}_uas").query("system != '1-best'")
            offered = table["system"].unique().tolist()
            usual = [s for s in offered if s in ("K-best", figures.leader(name), "Mixed")]
            systems = st.pills(
                "Systems", offered, selection_mode="multi", default=usual, key=f"{name} systems"
            )
        charts.draw(figures.by_language(table, systems, _TREES[tree]), f"{name}-by-language")
        st.caption("A language with several corpora shows their mean.")
    with card.header_extras:
        charts.csv_button(table, f"{name}-by-language")
    corpora = report.by_corpus(name, f"{tree}_uas")
    with st.card(corpora.title, caption=corpora.note):
        formats = {s: st.column_config.NumberColumn(format="%.1f") for s in SYSTEMS}
        charts.table(
            corpora.rows, corpora.name, column_config={"corpus": "Corpus"} | formats, placeholder=""
        )
