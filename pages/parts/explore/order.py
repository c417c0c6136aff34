"""Explore's sentence picker, which can order the corpus by doubt or by MOM's gain."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.parts.explore import first_screen, raw_text
from pages.parts.runtime import session, url
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import picker
from tremula.figures.showcase import ambiguous_sentence
from tremula.measure.evaluation import Evaluation

# Each order has a name in the URL, a label, and a column of the evaluation's table to sort by.
ORDERS = {
    "file": ("File order", None),
    "doubt": ("Most doubt first", "doubt"),
    "gain": ("Most MOM gain first", "mom_gain"),
}


def pick(settings: Settings, order: str, evaluation: Evaluation | None) -> Sequence[int]:
    """The numbers, from 1, of the chosen sentence and of those after it.

    Until there is an `evaluation`, the order is the file's.
    """
    sentences = settings.sentences
    numbers: Sequence[int] = range(1, len(sentences) + 1)
    column = ORDERS[order][1]
    if column and evaluation:
        ranked = evaluation.table.sort_values(column, ascending=False, kind="stable")
        numbers = (ranked.index + 1).tolist()
    if session.changed("ordered corpus", settings.corpus.id) and not url.linked("sentence"):
        st.session_state["reordered"] = bool(column)
    number = picker.number(settings.corpus, len(sentences), lambda: _opening(settings))
    if (evaluation or not column) and st.session_state.pop("reordered", False):
        url.put("sentence", number := numbers[0])
    if session.changed("sentence", number):
        url.forget("word")

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        picker.show("sentence", numbers, lambda n: sentences[n - 1].text, sentences)
        raw_text.box(settings)
        st.selectbox(
            "Order",
            ORDERS,
            format_func=lambda name: ORDERS[name][0],
            **url.widget("order", lambda: st.session_state.update(reordered=True)),
            icon=":material/sort:",
            label_visibility="collapsed",
            width=215,
        )
    if column and evaluation and evaluation.table[column].isna().all():
        st.caption("There are no gold trees to measure a gain against, so the order is the file’s.")
    return numbers[numbers.index(number) :]


def _opening(settings: Settings) -> int:
    if first_screen.stands_in():
        return first_screen.sentence()
    find = partial(ambiguous_sentence, settings.model, settings.sentences, settings.perturbed)
    key = settings.key, settings.perturbed
    return session.kept("opening sentence", key, find, settings.shared)
