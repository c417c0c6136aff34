"""Constituency: the same idea for phrase structure, with Henderson's left-corner parser."""

import streamlit as st

from pages.parts.constituency import panels, steps
from pages.parts.constituency.view import view
from pages.parts.runtime import navigation, url

_TABS = {
    "Marginals": panels.marginals,
    "Trees": panels.final_trees,
    "Samples": panels.members,
    "Derivation": steps.show,
}


def show() -> None:
    tab = url.choice("panel", _TABS, "Marginals")
    # A fixed place, so that nothing is drawn afresh when a note or a progress bar comes or goes.
    with st.container():
        shown = view()
    if shown:
        tabs = dict(zip(_TABS, st.tabs(list(_TABS), key="panel", on_change="rerun"), strict=True))
        with tabs[tab]:
            _TABS[tab](shown)


if __name__ == "__main__":
    navigation.run()
