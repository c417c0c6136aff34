"""The whole corpus under the sidebar's settings. The work is done in the background."""

import pandas as pd
import streamlit as st

from pages.parts.explore.scores import SCORES
from pages.parts.explore.view import kinds_of
from pages.parts.runtime import background, url
from pages.parts.runtime.text import counted, plain
from pages.parts.sidebar.settings import Settings
from pages.parts.typed import text_box
from pages.parts.widgets import charts, kinds
from pages.parts.widgets.glossary import TERMS
from pages.parts.widgets.kinds import Kind
from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.base.parallel import ordered_map
from tremula.figures.oracle_curves import oracle_curves
from tremula.measure.evaluation import Evaluation, evaluate
from tremula.models.annotate import annotated
from tremula.text.fixed import Fixed
from tremula.text.treebank import PARSED_COLUMNS, Invalid, Sentence, with_columns, write

# The label, glossary term and number format for each column of the evaluation's table.
_COLUMNS = {
    "doubt": ("Doubt", "doubt", "%.2f"),
    "mom_gain": ("MOM gain", "MOM gain", "%+.1f"),
    "best_uas": ("1-best", "1-best", "%.1f"),
    "mom_uas": ("MOM", "MOM", "%.1f"),
    "oracle_uas": ("Oracle", "oracle", "%.1f"),
    "distinct_trees": ("Trees", "distinct trees", "%d"),
}


def evaluation(settings: Settings, kind: Kind) -> Evaluation | None:
    return background.run(
        f"corpus {kind.label}",
        (settings.key, kind.method),
        lambda progress: evaluate(
            settings.model, settings.sentences, kind.method, background.THREADS, progress
        ),
        f"{kind.label} lists for {counted(len(settings.sentences))}",
        shared=settings.shared,
    )


def show(settings: Settings, perturbed: Evaluation | None) -> None:
    first, *others = kinds_of(settings)
    found = {first: perturbed} | {kind: evaluation(settings, kind) for kind in others}
    if perturbed is None:
        return
    corpus = settings.corpus
    facts = [counted(len(settings.sentences))]
    if corpus.model_labelled:
        facts.append("model-labelled trees")
    elif corpus.upload is None:
        facts += [f"{corpus.shown_split} set", *filter(None, [corpus.licence])]
    ready = {kind: done for kind, done in found.items() if done}
    grid = st.grid(2, min_column_width=400)
    card = grid.card(plain(corpus.label), caption=plain(" · ".join(facts)), key="corpus-scores")
    summaries = {kind: done.summary() for kind, done in ready.items()}
    kinds.scores(card, "corpus-scores", summaries, SCORES)
    with card:
        kinds.explain_one_tree(settings.k, settings.model.parser)
    curves = pd.DataFrame({kind.label: done.oracle_curve() for kind, done in ready.items()}).ffill()
    if not curves.empty:
        with grid.card("The oracle as the list grows", help=TERMS["oracle"]):
            figure = oracle_curves(curves, [kind.colour for kind in ready])
            charts.chart(figure, curves.reset_index(), "oracle-by-k")
    _sentences(settings, perturbed)
    _offer_parsed(settings)


def _offer_parsed(settings: Settings) -> None:
    """Every sentence with its MOM tree, as `tremula parse` writes it."""
    model, method = settings.model, settings.perturbed

    def text(item: Sentence | Invalid) -> str:
        item = with_columns(item, PARSED_COLUMNS)
        if isinstance(item, Invalid):
            return item.unchanged()
        try:
            trees = model.klist(item, method, fixed=Fixed.checked(item))
        except InputError as error:
            note(f"{error}. The sentence is written back as it was.")
            return write(item)
        return annotated(model, item, trees)

    if parsed := background.run(
        "parsed corpus",
        settings,
        lambda progress: "".join(ordered_map(text, settings.items, background.THREADS, progress)),
        "Writing the MOM trees",
        button="Write the MOM trees as CoNLL-U",
        kept=1,
    ):
        st.download_button(
            "Save parsed.conllu",
            lambda: parsed,
            "parsed.conllu",
            "text/plain",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )


def _sentences(settings: Settings, perturbed: Evaluation) -> None:
    card = st.card("Sentences", caption="Click a heading to sort, and a row to open its sentence.")
    search = card.header_extras.text_input(
        "Search the corpus", placeholder="Search", label_visibility="collapsed", width=220
    )
    table = perturbed.table.dropna(axis="columns", how="all").assign(
        number=perturbed.table.index + 1, text=[sentence.text for sentence in settings.sentences]
    )
    table = table[(table["sent_id"] + " " + table["text"]).str.contains(search, False, regex=False)]
    numbers = table["number"].tolist()

    def open_row() -> None:
        for row, _ in st.session_state["sentences"]["selection"]["cells"]:
            text_box.clear()
            url.put("sentence", numbers[row])
        st.session_state["sentences"] = {"selection": {"cells": []}}  # To let it be clicked again.

    with card:
        charts.table(
            table,
            "sentences",
            on_select=open_row,
            selection_mode="single-cell",
            column_order=["number", "text", "words", *_COLUMNS],
            column_config={
                "number": st.column_config.NumberColumn("No."),
                "text": st.column_config.TextColumn("Sentence", width="large"),
                "words": "Words",
            }
            | {
                column: st.column_config.NumberColumn(label, help=TERMS[name], format=style)
                for column, (label, name, style) in _COLUMNS.items()
            },
        )
