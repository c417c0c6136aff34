"""Explore: for one sentence, what was sampled, where the doubt is, and how K-best differs."""

import streamlit as st

from pages.parts.explore import corpus, drawings, heatmaps, order, overview, raw_text
from pages.parts.explore.view import kinds_of, listed, view_of
from pages.parts.runtime import navigation, session, url
from pages.parts.sidebar.settings import sidebar
from pages.parts.typed import gallery
from pages.parts.widgets import controls
from tremula.figures.showcase import ambiguous_word

_TABS = ("Summary", "Trees", "Samples", "Heatmaps", "Corpus")


def show() -> None:
    settings = sidebar()
    by = url.choice("order", order.ORDERS, "file")
    tab = url.choice("tab", _TABS, _TABS[0])
    # Streamlit rebuilds an element whose position changes, so progress bars get a container of
    # their own, where they can come and go without moving the rest.
    head = st.container(gap=None)
    top, drawing, waiting = head.container(), head.container(gap=None), head.container()

    evaluation = tagged = None
    if by != "file":
        with waiting:
            evaluation = corpus.evaluation(settings, kinds_of(settings)[0])
    with top:
        if not (text := raw_text.text(settings)):
            chosen = settings.sentences[order.pick(settings, by, evaluation) - 1]
            key = (settings.key, chosen)
            sentence = session.kept("tagged sentence", key, lambda: settings.model.tagged(chosen))
        elif tagged := raw_text.tagged(settings, text):
            settings, sentence = tagged.settings, tagged.sentence
        else:
            return
    panel = controls.open_tab("tab", _TABS)
    with waiting:
        perturbed = listed(settings, sentence, kinds_of(settings)[0])
    with top:
        first = gallery.explain(text, settings.corpus.language, sentence, perturbed.trees)
    word = url.number("word", 1, len(sentence), first or ambiguous_word(sentence, perturbed.trees))
    with drawing:  # The drawing comes first, as it needs none of the other lists.
        overview.arcs(settings, sentence, perturbed, word, _choose_word)
        if tagged:
            raw_text.correction(tagged, word)
    with waiting:
        view = view_of(settings, sentence)

    with panel:
        if tab == "Summary":
            with st.grid(2, min_column_width=400):
                overview.heads(view, word)
                overview.scores(view)
        elif tab == "Trees":
            drawings.final_trees(view)
        elif tab == "Samples":
            drawings.members(view)
        elif tab == "Heatmaps":
            heatmaps.show(view)
            overview.heads(view, word)
        else:
            if by == "file":
                evaluation = corpus.evaluation(settings, kinds_of(settings)[0])
            corpus.show(settings, evaluation)


def _choose_word(word: int) -> None:
    url.put("word", word)
    if url.held("tab") != "Heatmaps":
        url.put("tab", "Summary")


if __name__ == "__main__":
    navigation.run()
