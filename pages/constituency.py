"""Constituency: the same idea for phrase structure, with Henderson's left-corner parser."""

import streamlit as st

from pages.parts.constituency import corpus, panels, readings, steps
from pages.parts.constituency.view import view
from pages.parts.runtime import navigation, url
from pages.parts.widgets import controls

_TABS = {
    "Marginals": panels.marginals,
    "Readings": readings.show,
    "Trees": panels.final_trees,
    "Samples": panels.members,
    "Derivation": steps.show,
    "Corpus": corpus.show,
}


def show() -> None:
    tab = url.choice("panel", _TABS, "Marginals")
    # In a container, notes and progress bars come and go without making Streamlit rebuild the tabs.
    with st.container():
        shown = view()
        if shown and tab != "Corpus":
            shown = readings.narrowed(shown)
    if shown:
        with controls.open_tab("panel", list(_TABS)):
            _TABS[tab](shown)


if __name__ == "__main__":
    navigation.run()
