"""Compare: which system is better, whether the difference is real, and where they disagree."""

import streamlit as st

from pages.parts.compare import choosing, disputes, panels, scope, scores, untrained
from pages.parts.compare.bench import Bench
from pages.parts.runtime import background, navigation, url
from pages.parts.runtime.text import counted
from pages.parts.sidebar import encoder
from pages.parts.sidebar.settings import sidebar
from pages.parts.widgets import controls, kinds
from tremula.experiments.examine import Examined, examine

_TABS = ("Scores", "Whole lists", "Gains", "Confidence", "Sentences", "Disagreements")
_WITHOUT_GOLD = ("Scores", "Sentences", "Disagreements")


def show() -> None:
    settings = sidebar()
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = choosing.pick(settings)
            where = scope.pick(settings, chosen.has_given(settings))
        scope.describe(settings, where)
    bench = Bench(settings, chosen, where)
    names = _TABS if where.scored else _WITHOUT_GOLD
    tab = url.choice("tab", names, names[0])
    with controls.open_tab("tab", names):
        if where.scored and tab in ("Scores", "Gains"):
            scores.keep_baseline(bench.looks)
        corpus = "" if tab == "Scores" else scope.pick_one(bench.corpora, where.seeds)
        ready = untrained.ready(bench) and (not chosen.needs_encoder or encoder.ready())
        if not ready or not (found := _examined(bench)):
            return
        if tab == "Scores":
            kinds.explain_one_tree(settings.k, settings.model.parser)
            scores.show(found, bench)
        elif tab == "Whole lists":
            panels.whole_lists(found, corpus, bench.looks)
        elif tab == "Gains":
            panels.gains(found.comparison(corpus), bench.looks)
        elif tab == "Confidence":
            panels.confidence(found, corpus, bench.looks)
        elif tab == "Sentences":
            panels.sentences(found, corpus, bench)
        else:
            disputes.show(found.comparison(corpus), bench.looks)


def _examined(bench: Bench) -> Examined | None:
    """Lists that were already shown are not made again when another joins them."""
    known, where = st.session_state.setdefault("compared runs", {}), bench.scope
    return background.run(
        "compare",
        (where, bench.settings.seed, *bench.systems, *bench.held.items()),
        lambda progress: examine(
            bench.golds,
            bench.systems,
            bench.held,
            seeds=where.seeds,
            seed=bench.settings.seed,
            sample=where.sample,
            scored=where.scored,
            known=known,
            threads=background.THREADS,
            progress=progress,
        ),
        f"Making lists for {counted(sum(map(where.size, where.totals)))}",
    )


if __name__ == "__main__":
    navigation.run()
