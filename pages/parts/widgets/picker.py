"""Choosing a sentence, by stepping and by searching."""

from collections.abc import Callable, Sequence

import streamlit as st

from pages.parts.runtime import session, url
from tremula.figures.text import isolate, right_to_left, shorten
from tremula.models.corpora import Corpus

_LISTED = 3000  # sentences in the box at once


def number(corpus: Corpus, count: int, opening: Callable[[], int]) -> int:
    """The chosen sentence's number, from 1. A new corpus starts at the index `opening()`."""
    if session.changed("explored corpus", corpus.id):
        url.forget("sentence", "word")
    default = url.held("sentence") or 1 + opening()
    return url.number("sentence", 1, count, min(default, count))


def show(
    name: str, numbers: Sequence[int], text: Callable[[int], str], source: object = None
) -> None:
    """Previous, Next and a search box, for the number that the URL holds as `name`.

    While the `source` of the texts stays the same, they are not read again.
    """
    chosen = url.held(name)
    if session.changed(f"text of {name}", text(chosen)):
        url.put(name, chosen)  # The box keeps its old label until it is set again.
    place = numbers.index(chosen)
    for label, icon, by in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
        st.button(
            f"{label} sentence",
            icon=f":material/{icon}:",
            key=icon,
            on_click=url.put,
            args=(name, numbers[(place + by) % len(numbers)]),
        )
    # In the wrong direction, the box shows the end of a long sentence and hides its beginning.
    direction = "rtl" if right_to_left([text(chosen)]) else "ltr"
    st.html(f"<style>.st-key-{name} input {{ direction: {direction} }}</style>")
    first = place // _LISTED * _LISTED
    listed = numbers[first : first + _LISTED]
    key = listed, source or list(map(text, listed))
    labels = session.quick(f"labels of {name}", key, lambda: _labels(listed, text))
    st.selectbox(
        "Sentence",
        listed,
        format_func=labels.__getitem__,
        **url.widget(name),
        icon=":material/search:",
        filter_mode="contains",
        label_visibility="collapsed",
    )


def _labels(numbers: Sequence[int], text: Callable[[int], str]) -> dict[int, str]:
    return {n: f"{n} · {isolate(shorten(text(n), 300))}" for n in numbers}
