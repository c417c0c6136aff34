"""The lists that Compare and Noise set side by side: their names, looks and places in the URL."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import given
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import controls
from pages.parts.widgets.glossary import TERMS, explain
from tremula.base.limits import MAX_SIGMA
from tremula.figures import marks
from tremula.figures.palette import COLOURS, noise_colour
from tremula.figures.text import shorten
from tremula.lists.methods import GIBBS, KBEST, PERTURB, Method
from tremula.parsers.parser import NO_NOISE

_NOISELESS = {KBEST: "K-best", GIBBS: "Gibbs"}
_MOST = 7  # A plot has eight shapes of marker, and the sidebar's list takes one.


def noises(settings: Settings) -> list[str]:
    return [noise for noise in given.noises(settings.model.parser) if noise != NO_NOISE]


def references(settings: Settings) -> dict[str, Method]:
    """The parser's lists that have no noise."""
    parser = settings.model.parser
    kbest = [settings.kbest] * parser.has_kbest
    gibbs = [Method(GIBBS, settings.k, seed=settings.seed)] * parser.has_gibbs
    return {name(method): method for method in (*kbest, *gibbs)}


def standard(settings: Settings) -> dict[str, Method]:
    """The sidebar's noise, each other noise at the model's own sigma, and the references."""
    others = [_perturbed(settings, noise) for noise in noises(settings) if noise != settings.noise]
    return {name(method): method for method in (settings.perturbed, *others)} | references(settings)


def name(method: Method) -> str:
    if method.kind != PERTURB:
        return _NOISELESS[method.kind]
    if method.noise == NO_NOISE:
        return "Your lists"
    return f"{str(method.noise).capitalize()}, σ {method.sigma:g}"


def looks(methods: Mapping[str, Method]) -> marks.Looks:
    def colour(method: Method) -> str:
        return noise_colour(str(method.noise)) if method.kind == PERTURB else COLOURS[name(method)]

    return marks.looks({label: colour(method) for label, method in methods.items()})


def pick(settings: Settings) -> dict[str, Method]:
    """The sidebar's setting, and those that the visitor sets beside it.

    In the URL they are such as `lists=additive,additive:4,kbest`.
    """
    offered = [*noises(settings), *(method.kind for method in references(settings).values())]
    if not offered:
        return {name(settings.perturbed): settings.perturbed}
    default = ",".join(token for token in offered if token != settings.noise)
    # The default follows the sidebar's noise until the visitor changes it.
    untouched = url.held("lists") == st.session_state.get("default lists")
    if session.changed("lists offered", offered) or untouched:
        url.forget("lists")
    st.session_state["default lists"] = default
    chosen: dict[str, Method] = {}
    refused = []
    for token in filter(None, map(str.strip, url.text("lists", default).split(","))):
        if len(chosen) < _MOST and (method := _method(settings, token, offered)):
            chosen[token] = method
        else:
            refused.append(token)
    if refused:
        st.warning(
            f"“{plain(shorten(', '.join(refused), 80))}” was left out. Up to {_MOST} lists can be "
            f"chosen from {', '.join(offered)}, with a sigma of 0 to {MAX_SIGMA:g} after a noise."
        )

    def keep(tokens: list[str]) -> None:
        url.put("lists", ",".join(dict.fromkeys(tokens)))

    def add() -> None:
        keep([*chosen, f"{st.session_state['new noise']}:{st.session_state['new sigma']:g}"])

    st.session_state["chosen lists"] = list(chosen)
    st.multiselect(
        f"Compare the sidebar’s setting ({name(settings.perturbed)}) with",
        list(dict.fromkeys([*offered, *chosen])),
        format_func=lambda token: name(_method(settings, token, offered) or settings.kbest),
        key="chosen lists",
        on_change=lambda: keep(st.session_state["chosen lists"]),
        placeholder="Choose lists to compare",
        help=explain("perturbation", "sigma", *references(settings)),
    )
    if noises(settings):
        more = st.popover("Add a setting", icon=":material/add:", disabled=len(chosen) >= _MOST)
        with more, st.form("new setting", border=False):
            st.selectbox("Kind of noise", noises(settings), key="new noise", help=TERMS["noise"])
            st.number_input("Its sigma", 0.0, MAX_SIGMA, 1.0, 0.1, "%g", key="new sigma")
            st.form_submit_button("Add", on_click=add, type="primary")
    return {name(method): method for method in (settings.perturbed, *chosen.values())}


def _method(settings: Settings, token: str, offered: list[str]) -> Method | None:
    kind, _, sigma = token.partition(":")
    if kind not in offered:
        return None
    if kind in _NOISELESS:
        return None if sigma else references(settings)[_NOISELESS[kind]]
    if not sigma:
        return _perturbed(settings, kind)
    try:
        value = float(sigma)
    except ValueError:
        return None
    return _perturbed(settings, kind, value) if 0 <= value <= MAX_SIGMA else None


def _perturbed(settings: Settings, noise: str, sigma: float | None = None) -> Method:
    own = controls.rounded(settings.own_sigma(noise))
    return replace(settings.perturbed, noise=noise, sigma=own if sigma is None else sigma)
