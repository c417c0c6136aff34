"""Compare: on one corpus, which list is better, and whether the difference is real."""

import streamlit as st

from pages.parts.compare import panels
from pages.parts.measuring import lists, subset
from pages.parts.runtime import background, navigation, url
from pages.parts.runtime.text import counted
from pages.parts.sidebar.settings import Settings, sidebar
from pages.parts.widgets import controls, kinds
from tremula.lists.methods import Method
from tremula.measure.comparison import Comparison, compare

_TABS = ("Scores", "Whole lists", "Gains", "Confidence", "Sentences")
_WITHOUT_GOLD = ("Scores", "Sentences")


def show() -> None:
    settings = sidebar()
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            methods = lists.pick(settings)
            part = subset.pick(settings, "sample", 200)
        subset.describe(settings, part)
    names = _TABS if part.scored else _WITHOUT_GOLD
    tab = url.choice("tab", names, names[0])
    with controls.open_tab("tab", names):
        looks = lists.looks(methods)
        if part.scored and tab in ("Scores", "Gains"):
            panels.keep_baseline(looks)
        if not (found := _comparison(settings, part, methods)):
            return
        if tab == "Scores":
            kinds.explain_one_tree(settings.k, settings.model.parser)
            panels.scores(found, looks)
        elif tab == "Whole lists":
            panels.whole_lists(found, looks)
        elif tab == "Gains":
            panels.gains(found, looks)
        elif tab == "Confidence":
            panels.confidence(found, looks, settings.model.corrects_marginals)
        else:
            panels.sentences(found, methods, part.places)


def _comparison(
    settings: Settings, part: subset.Subset, methods: dict[str, Method]
) -> Comparison | None:
    """Lists that were already shown are not made again when another joins them."""
    scope = (settings.key, len(part.places))
    before, known = st.session_state.get("evaluated lists", (scope, {}))
    known = known if before == scope else {}
    for method in set(known) - set(methods.values()):
        del known[method]
    st.session_state["evaluated lists"] = scope, known
    return background.run(
        "compare",
        (scope, *methods.values()),
        lambda progress: compare(
            settings.model, part.sentences, methods, background.THREADS, progress, known
        ),
        f"Making lists for {counted(len(part.places))}",
    )


if __name__ == "__main__":
    navigation.run()
