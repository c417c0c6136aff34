"""Noise: what sigma and K do, and which sigma is learned."""

from dataclasses import replace

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.parts.measuring import lists, subset
from pages.parts.noise import learning
from pages.parts.runtime import background, navigation, url
from pages.parts.runtime.text import counted
from pages.parts.sidebar.settings import Settings, sidebar
from pages.parts.widgets import charts, controls, kinds
from pages.parts.widgets.glossary import TERMS, explain
from tremula.figures import sweeps as plots
from tremula.figures.marks import Looks
from tremula.measure import sweeps

_TABS = ("Against sigma", "Against K", "Sigma and K", "Quality against diversity", "Learn sigma")
_NEED_GOLD = ("Sigma and K", "Quality against diversity")
_KS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_LONGEST = 200  # The sweep over K ends here, unless the sidebar's K is greater.

# Each measure's term in the glossary.
_QUALITIES = {"mom_uas": "MOM", "oracle_uas": "oracle"}
_DIVERSITIES = {
    name.replace(" ", "_"): name
    for name in ("distinct trees", "pairwise distance", "distinct arcs", "head entropy")
}


def show() -> None:
    settings = sidebar()
    if not lists.noises(settings):
        st.info("These lists were made elsewhere, so there is no noise to change.")
        return
    scored = any(sentence.heads is not None for sentence in settings.sentences)
    names = [name for name in _TABS if scored or name not in _NEED_GOLD]
    tab = url.choice("tab", names, names[0])
    with controls.open_tab("tab", names):
        if tab == "Learn sigma":
            learning.show(settings)
            return
        if tab == "Sigma and K":
            _by_sigma_and_k(settings)
            return
        with st.container(gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                diversity = _pick_diversity()
                part = subset.pick(settings, "sweep", 50)
            subset.describe(settings, part, with_k=tab != "Against K")
        qualities = list(_QUALITIES) if part.scored else []
        if tab == "Against K":
            _by_k(settings, part, [*qualities, diversity])
        elif (sweep := _sigma_sweep(settings, part)) is None:
            return
        elif tab == "Against sigma":
            _by_sigma(settings, sweep, [*qualities, diversity])
        else:
            _by_diversity(settings, sweep, qualities, diversity)


def _pick_diversity() -> str:
    labels = {measure: name.capitalize() for measure, name in _DIVERSITIES.items()}
    about = explain(*_DIVERSITIES.values())
    return controls.buttons("diversity", "Measure of diversity", labels, help=about)


def _sigma_sweep(settings: Settings, part: subset.Subset) -> pd.DataFrame | None:
    noises, references = lists.noises(settings), lists.references(settings)
    return background.run(
        "sigma sweep",
        (settings.key, len(part.places), settings.k, settings.seed),
        lambda progress: sweeps.sweep_sigma(
            settings.model,
            part.sentences,
            noises,
            references,
            k=settings.k,
            seed=settings.seed,
            threads=background.THREADS,
            progress=progress,
        ),
        f"Trying each sigma on {counted(len(part.places))}",
    )


def _by_sigma(settings: Settings, sweep: pd.DataFrame, measures: list[str]) -> None:
    with st.grid(len(measures), min_column_width=330):
        for measure in measures:
            figure = plots.against_sigma(sweep, measure, _noise_looks(settings))
            _card(measure, figure, sweep, ["sigma", "k"], "sigma")
    st.caption(
        "Sigma is the strength of the noise. With too little the same few trees come again, and "
        "with too much they fall apart. Each kind of noise has a scale of its own. Every sigma "
        "gets the same random draws. Level lines are lists with no noise. On few sentences, small "
        "bumps are chance.",
        help=explain("noise", "1-best", *lists.references(settings)),
    )


def _by_k(settings: Settings, part: subset.Subset, measures: list[str]) -> None:
    ks = sorted({k for k in _KS if k <= max(_LONGEST, settings.k)} | {settings.k})
    methods = {name: replace(m, k=ks[-1]) for name, m in lists.standard(settings).items()}
    sweep = background.run(
        "K sweep",
        (settings.key, len(part.places), *ks, *methods.values()),
        lambda progress: sweeps.sweep_k(
            settings.model,
            part.sentences,
            methods,
            ks,
            threads=background.THREADS,
            progress=progress,
        ),
        f"Making lists of {ks[-1]:,} trees for {counted(len(part.places))}",
    )
    if sweep is None:
        return
    with st.grid(len(measures), min_column_width=330):
        for measure in measures:
            _card(measure, plots.against_k(sweep, measure, lists.looks(methods)), sweep, ["k"], "k")
    st.caption(
        f"Each point takes the first K trees of one list of {ks[-1]:,}. The sidebar’s noise has "
        "the sidebar’s sigma, and each other noise the model’s own. "
        + kinds.first_trees(settings.model.parser),
        help=explain("K", "1-best", *lists.references(settings)),
    )


def _by_sigma_and_k(settings: Settings) -> None:
    with st.container(gap="xsmall"):
        part = subset.pick(settings, "sweep", 50)
        subset.describe(settings, part, with_k=False)
    if not part.scored:
        return
    ks = sorted({k for k in _KS if k < settings.k} | {settings.k})
    table = background.run(
        "gain map",
        (settings.key, len(part.places), settings.noise, settings.k, settings.seed),
        lambda progress: sweeps.gain_map(
            settings.model,
            part.sentences,
            settings.noise,
            ks,
            seed=settings.seed,
            threads=background.THREADS,
            progress=progress,
        ),
        f"Trying each sigma on {counted(len(part.places))}",
    )
    if table is None:
        return
    with st.grid(2, min_column_width=420):
        for measure, tree in (("mom_gain", "MOM"), ("oracle_gain", "oracle")):
            charts.card(
                f"Gain of the {tree} tree",
                f"Points of UAS over 1-best, with {settings.noise} noise. The greatest is in bold.",
                plots.gain_map(table, measure),
                table[["list", "sigma", "k", measure]],
                f"{measure}-by-sigma-and-k",
            )
    st.caption(
        f"Each column is one list of {settings.k:,}, the sidebar’s K, cut to each length. "
        "Only gains are shaded. The greatest of so many is partly luck, so expect a little less "
        "on other sentences.",
        help=explain("MOM", "oracle", "1-best", "UAS"),
    )


def _by_diversity(
    settings: Settings, sweep: pd.DataFrame, qualities: list[str], diversity: str
) -> None:
    with st.grid(2, min_column_width=420):
        for measure in qualities:
            figure = plots.against_diversity(sweep, measure, diversity, _noise_looks(settings))
            _card(measure, figure, sweep, ["sigma", "k", diversity], "diversity")
    st.caption(
        "Each curve follows one noise as sigma grows. This sets all the lists on one scale: "
        "the higher one gets more from the same amount of diversity."
    )


def _card(measure: str, figure: go.Figure, sweep: pd.DataFrame, keys: list[str], by: str) -> None:
    baseline = ["best_uas"] if measure in _QUALITIES else []
    meaning = TERMS[(_QUALITIES | _DIVERSITIES)[measure]]
    if measure == "mom_uas":
        meaning = (
            "The percentage of words with the right head, in the tree the list agrees on most."
        )
    data = sweep[["list", *keys, measure, *baseline]]
    charts.card(plots.MEASURES[measure], meaning, figure, data, f"{measure}-by-{by}")


def _noise_looks(settings: Settings) -> Looks:
    noises = {noise: replace(settings.perturbed, noise=noise) for noise in lists.noises(settings)}
    return lists.looks(noises | lists.references(settings))


if __name__ == "__main__":
    navigation.run()
