"""Choosing the sentence: by stepping, by searching, and in order of doubt or of MOM's gain."""

from collections.abc import Sequence

import streamlit as st

from pages.parts import compiling, url
from pages.parts.explore import typed
from pages.parts.settings import Settings
from tremula.evaluation import Evaluation
from tremula.figures.showcase import ambiguous_sentence
from tremula.figures.text import isolate, shorten

# In the URL: label, column of the evaluation's table.
ORDERS = {
    "file": ("File order", None),
    "doubt": ("Most doubt first", "doubt"),
    "gain": ("Most MOM gain first", "mom_gain"),
}
_LISTED = 3000  # sentences in the box at once; the Corpus tab searches them all


def pick(settings: Settings, order: str, evaluation: Evaluation | None) -> int:
    """The sentence's number, from 1. Until there is an `evaluation`, the order is the file's."""
    sentences = settings.sentences
    numbers: Sequence[int] = range(1, len(sentences) + 1)
    column = ORDERS[order][1]
    if column and evaluation:
        ranked = evaluation.table.sort_values(column, ascending=False, kind="stable")
        numbers = (ranked.index + 1).tolist()
    if url.changed("explored corpus", settings.corpus.id):
        url.forget("sentence", "word")
    if (evaluation or not column) and st.session_state.pop("reordered", False):
        url.put("sentence", numbers[0])
    default = url.held("sentence") or compiling.watch(
        lambda: 1 + ambiguous_sentence(settings.model, sentences, settings.perturbed)
    )
    number = url.number("sentence", 1, len(sentences), min(default, len(sentences)))
    if url.changed("sentence", number):
        url.forget("word")

    place = numbers.index(number)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _step("Previous sentence", "chevron_left", numbers, place - 1)
        _step("Next sentence", "chevron_right", numbers, place + 1)
        first = place // _LISTED * _LISTED
        st.selectbox(
            "Sentence",
            numbers[first : first + _LISTED],
            format_func=lambda n: f"{n} · {isolate(shorten(sentences[n - 1].text, 300))}",
            key="sentence",
            icon=":material/search:",
            filter_mode="contains",
            label_visibility="collapsed",
        )
        typed.box(settings)
        st.selectbox(
            "Order",
            ORDERS,
            format_func=lambda name: ORDERS[name][0],
            key="order",
            on_change=lambda: st.session_state.update(reordered=True),
            icon=":material/sort:",
            label_visibility="collapsed",
            width=215,
        )
    if column and evaluation and evaluation.table[column].isna().all():
        st.caption("There are no gold trees to measure a gain against, so the order is the file’s.")
    return number


def _step(label: str, icon: str, numbers: Sequence[int], place: int) -> None:
    st.button(
        label,
        icon=f":material/{icon}:",
        help=label,
        key=icon,
        on_click=url.put,
        args=("sentence", numbers[place % len(numbers)]),
    )
