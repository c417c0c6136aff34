"""Constituency: the same idea for phrase structure, with Henderson's left-corner parser."""

import streamlit as st

from pages.parts import const_panels, const_steps, navigation, url
from pages.parts.const_view import view

_TABS = {
    "Marginals": const_panels.marginals,
    "Trees": const_panels.final_trees,
    "Samples": const_panels.members,
    "Derivation": const_steps.show,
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
