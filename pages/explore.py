"""Explore: for one sentence, what was sampled, where the doubt is, and how K-best differs."""

import streamlit as st

from pages.parts.explore import corpus, drawings, fixing, heatmaps, order, picture, raw_text, scores
from pages.parts.explore.view import kinds_of, listed, view_of
from pages.parts.runtime import navigation, session, url
from pages.parts.sidebar.settings import sidebar
from pages.parts.typed import gallery
from pages.parts.widgets import controls, viewer
from tremula.base.limits import MAX_SHOWN
from tremula.figures.showcase import ambiguous_word

_TABS = ("Summary", "Readings", "Trees", "Samples", "Heatmaps", "Corpus")


def show() -> None:
    settings = sidebar()
    by = url.choice("order", order.ORDERS, "file")
    tab = url.choice("tab", _TABS, _TABS[0])
    # Streamlit rebuilds an element whose position changes, so progress bars get a container of
    # their own, where they can come and go without moving the rest.
    head = st.container(gap=None)
    top, drawing = head.container(), head.container(gap=None)
    waiting, sending = head.container(), head.container(gap=None)

    evaluation = tagged = None
    if by != "file":
        with waiting:
            evaluation = corpus.evaluation(settings, kinds_of(settings)[0])
    with top:
        if not (text := raw_text.text(settings)):
            numbers = order.pick(settings, by, evaluation)
            together = [settings.sentences[number - 1] for number in numbers[:MAX_SHOWN]]
            key = (settings.key, together[0])
            sentence = session.kept("tagged", key, lambda: settings.model.tagged(together[0]))
            together[0] = sentence
        elif tagged := raw_text.tagged(settings, text):
            settings, sentence, together = tagged.settings, tagged.sentence, tagged.together
        else:
            return
    panel = controls.open_tab("tab", _TABS)
    with waiting:
        fixed = fixing.held(settings, sentence, top)
        perturbed = listed(settings, sentence, kinds_of(settings)[0], fixed).trees
        message = picture.prepared(settings, perturbed, together, tagged)
    with top:
        word = gallery.explain(text, settings.corpus.language, sentence, perturbed)
    word = word or ambiguous_word(sentence, perturbed)
    with drawing:  # The drawing comes first, as it needs none of the other lists.
        requests = picture.first(settings, sentence, fixed, message, word, tagged)
    with waiting:
        view = view_of(settings, sentence, fixed)
    with sending:
        picture.rest(view, requests, together)

    with panel:
        if tab == "Summary":
            with st.grid(2, min_column_width=400):
                _heads()
                scores.show(view)
        elif tab in ("Readings", "Samples"):
            viewer.panel("unshaken", tab.lower())
            fixing.caption(view, scored=tab == "Samples")
        elif tab == "Trees":
            fixing.caption(view, scored=True)
            drawings.final_trees(view)
        elif tab == "Heatmaps":
            fixing.caption(view)
            heatmaps.show(view)
            _heads()
        else:
            if fixed:
                st.caption("The corpus is parsed and scored without the fixed arcs.")
            if by == "file":
                evaluation = corpus.evaluation(settings, kinds_of(settings)[0])
            corpus.show(settings, evaluation)


def _heads() -> None:
    with st.container(border=True, height="stretch"):
        viewer.panel("heads")


if __name__ == "__main__":
    navigation.run()
