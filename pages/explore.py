"""Explore: for one sentence, what was sampled, where the doubt is, and how K-best differs."""

from collections.abc import Callable

import streamlit as st

from pages.parts.explore import (
    corpus,
    drawings,
    first_screen,
    fixing,
    heatmaps,
    order,
    picture,
    raw_text,
    stage,
)
from pages.parts.explore.shown import Shown
from pages.parts.explore.view import kinds_of
from pages.parts.runtime import navigation, session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar.settings import Settings, sidebar
from pages.parts.widgets import controls, viewer
from tremula.base.limits import MAX_SHOWN
from tremula.models import corpora, lookup
from tremula.text import treebank
from tremula.text.treebank import Sentence
from tremula.viewer import data


def show() -> None:
    settings = sidebar()
    by = url.choice("order", order.ORDERS, "file")
    tab = url.choice("tab", stage.TABS, stage.TABS[0])
    places = stage.places()

    evaluation = tagged = None
    if by != "file":
        with places.waiting:
            evaluation = corpus.evaluation(settings, kinds_of(settings)[0])
    with places.top:
        if not (text := raw_text.text(settings)):
            numbers = order.pick(settings, by, evaluation)
            together = [settings.sentences[number - 1] for number in numbers[:MAX_SHOWN]]
            sentence = together[0] = _with_tags(settings, together[0])
        elif tagged := raw_text.tagged(settings, text):
            sentence, together = tagged.sentence, tagged.together
        else:
            return
    panel = controls.open_tab("tab", stage.TABS)
    with places.waiting:
        fixed = fixing.held(settings, sentence, places.top)
    if first_screen.stands_in():
        first_screen.draw_picture(places)
        first_screen.draw_tab(panel, tab)
        return

    shown = Shown(settings, sentence, fixed, together, text, tagged)
    with places.waiting:
        _, message = shown.prepare()
    with places.drawing:  # The drawing comes first, as it needs none of the other lists.
        st.fragment(shown.draw, key="picture")()
        if fault := treebank.fault_of(sentence):
            st.warning(f"{plain(str(fault))}. The sentence is shown without a gold tree.")
    with places.waiting:
        view = shown.view()
    with places.sending:
        picture.rest(view, message, together)

    with panel:
        if tab == "Summary":
            with st.grid(2, min_column_width=400):
                stage.heads()
                st.fragment(shown.score, key="scores")()
        elif tab in stage.IN_THE_BROWSER:
            viewer.panel("unshaken", tab.lower())
            fixing.caption(view, scored=tab == "Samples")
        elif tab == "Trees":
            fixing.caption(view, scored=True)
            drawings.final_trees(view)
        elif tab == "Heatmaps":
            fixing.caption(view)
            heatmaps.show(view)
            stage.heads()
        else:
            if fixed:
                st.caption("The corpus is parsed and scored without the fixed arcs.")
            if by == "file":
                evaluation = corpus.evaluation(settings, kinds_of(settings)[0])
            corpus.show(settings, evaluation)

    # An upload, or a list of skipped sentences, may bring a download button.
    is_plain = settings.shared and len(settings.items) == len(settings.sentences) and by == "file"
    if is_plain and tab in ("Summary", *stage.IN_THE_BROWSER):
        url.shortcut("sigma", ["picture", "scores"] if tab == "Summary" else ["picture"])


def warm_up(index: int, on_model: Callable[[], None]) -> None:
    """Use each kernel that the first screen needs, on that sentence, so that it is compiled."""
    demo = corpora.demos()[0]
    model, sentence = lookup.model(None, demo.language, lookup.parsers()[0]), demo.read()[index]
    on_model()
    data.of_list(model.sample(sentence))
    data.of_list(model.kbest(sentence))


def _with_tags(settings: Settings, sentence: Sentence) -> Sentence:
    key = settings.key, sentence
    return session.kept("tagged", key, lambda: settings.model.tagged(sentence), settings.shared)


if __name__ == "__main__":
    navigation.run()
