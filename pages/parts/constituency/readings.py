"""The perturbed list in words, and narrowing it to the trees that give a chosen answer."""

import streamlit as st

from pages.parts.constituency import panels
from pages.parts.constituency.view import View
from pages.parts.runtime import session, url
from pages.parts.runtime.text import counted, plain
from pages.parts.widgets.glossary import TERMS
from tremula.const.attachments import Attachment, agreeing
from tremula.const.readings import Choice, Readings
from tremula.figures.phrases import reading_svg
from tremula.figures.text import shorten

_NAME = "phrase_answers"  # In the URL.
_CHOICES = 4  # Any others are folded away.


def narrowed(view: View) -> View:
    """The view with the sampled trees that agree with the answers in the URL, and a line on it."""
    if session.changed("answered", view.sentence):
        url.forget(_NAME)
    complaint = "does not name places in this sentence"
    written = url.declare(_NAME, None, str, lambda text: bool(_parsed(text, view)), complaint)
    chosen = _parsed(written, view)
    if not chosen:
        return view
    places, words = agreeing(view.perturbed.trees, chosen), view.sentence.words
    conditions = " and ".join(
        f"“{shorten(words[word], 30)} …” goes with “{shorten(' '.join(words[start:word]), 40)}” "
        f"({shorten(label, 30)})"
        for word, start, label in chosen
    )
    total = counted(len(view.perturbed), "sampled tree")
    with st.container(horizontal=True, vertical_alignment="center", border=True, key="narrowed"):
        if places:
            st.markdown(f"Showing **{len(places):,}** of {total}: {plain(conditions)}.")
        else:
            st.markdown(f"Showing all {total}, as there is none in which {plain(conditions)}.")
        st.button("Show all" if places else "Clear", on_click=url.forget, args=[_NAME])
    if not places:
        return view
    return view._replace(lists=view.lists | {next(iter(view.lists)): view.perturbed.take(places)})


def show(view: View) -> None:
    readings = view.perturbed.readings()
    _choices(view, readings)
    *shares, rest = readings.percentages()
    with panels.grid(view):
        for number, (reading, share) in enumerate(zip(readings, shares, strict=True), 1):
            with st.card(f"Reading {number} · {share}%", help=TERMS["phrase reading"]) as card:
                st.markdown(plain(reading.text))
                svg = reading_svg(reading, view.colour)
                panels.draw(f"reading-{number}", svg, reading.tree, card.header_extras)
    if rest:
        st.markdown(f"Rarer readings: {rest}%", text_alignment="center")


def _choices(view: View, readings: Readings) -> None:
    if not readings.choices:
        st.markdown("These trees agree on where every phrase goes, or very nearly.")
        return
    st.caption("Choose an answer to keep only the trees that give it.")
    for choice in readings.choices[:_CHOICES]:
        _choice(view, choice)
    if others := readings.choices[_CHOICES:]:
        with st.expander(counted(len(others), "more choice")):
            for choice in others:
                _choice(view, choice)


def _choice(view: View, choice: Choice) -> None:
    *shares, rest = choice.percentages()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"“**{plain(choice.phrase)}**” goes with", width="content")
        for answer, share in zip(choice.answers, shares, strict=True):
            st.button(
                plain(f"“{answer.partner}” ({answer.label}, {share}%)"),
                key=f"answer {_written(answer.attachment)}",
                on_click=_add,
                args=(view, answer.attachment),
            )
        if rest:
            st.markdown(f"or elsewhere ({rest}%)", width="content")


def _add(view: View, new: Attachment) -> None:
    """Answers that no tree gives are dropped, since the list on show does not follow them."""
    chosen = [*_parsed(url.held(_NAME), view), new]
    kept = chosen if agreeing(view.perturbed.trees, chosen) else [new]
    url.put(_NAME, " ".join(map(_written, kept)))


def _written(attachment: Attachment) -> str:
    """For the URL, where words count from 1."""
    return f"{attachment.start + 1}-{attachment.word + 1}-{attachment.label}"


def _parsed(text: str | None, view: View) -> list[Attachment]:
    """Nothing, unless every part is as `_written` gives it."""
    try:
        parts = [part.split("-", 2) for part in (text or "").split(" ")]
        found = [Attachment(int(word) - 1, int(start) - 1, label) for start, word, label in parts]
    except ValueError:
        return []
    return found if all(0 <= start < word < len(view.sentence) for word, start, _ in found) else []
