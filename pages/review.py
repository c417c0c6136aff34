"""Review: in a file, which arcs to check first, and correcting them."""

import streamlit as st

from pages.parts.review import editor, judging, panels, retraining
from pages.parts.runtime import navigation, session, url
from pages.parts.sidebar import languages
from pages.parts.widgets import controls
from tremula.review.draft import Draft
from tremula.review.report import DEFAULT_TOP

_REQUEST = (
    "Upload a CoNLL-U file or plain text in the sidebar. If it has trees, their arcs are ranked by "
    "doubt. If it has none, it is parsed and the least certain arcs come first."
)
_TOPS = (0.5, 1.0, 2.0, DEFAULT_TOP, 10.0, 20.0, 50.0, 100.0)


def show() -> None:
    editor.load()
    with st.sidebar:
        picked = languages.pick()
        picker = st.container()
        top = url.number("top", 0.01, 100.0, DEFAULT_TOP)
        st.select_slider(
            "Arcs to check",
            sorted({*_TOPS, top}),
            format_func=lambda percent: f"{percent:g}%",
            **url.widget("top"),
            help="The most doubtful share of the arcs, which is listed and highlighted.",
        )
        about = "Otherwise it is left out of the list, since its heads are mostly convention."
        punctuation = controls.toggle("punctuation", "Check punctuation too", about)
        seed = controls.seed("Fixes the parts and the noise.")

    # The editor keeps its place on the page, and so its focus, whatever comes and goes above it.
    above = st.container()
    with above:
        if not (corpus := languages.ready(picked, _REQUEST)):
            editor.reminders()
            return
        items = languages.items(corpus)
        if not (judges := judging.pick(picker, corpus, items)):
            return
        untagged = languages.untagged(corpus)
        draft = session.kept("draft", corpus, lambda: Draft.of_corpus(corpus, items, untagged))
        title, jobs, buttons = panels.top_row()
        with jobs:
            retrained = retraining.latest(corpus, judges, seed)
            ranked = judging.ranked(corpus, items, judges, retrained, seed, punctuation)
        if not ranked:
            return
        desk = editor.desk_for(draft, ranked.found, reparsed=ranked.retrained is not None)
        panels.heading(title, buttons, desk, top)
        panels.account(corpus, desk, ranked.retrained)
    editor.show(desk, corpus, top)


if __name__ == "__main__":
    navigation.run()
