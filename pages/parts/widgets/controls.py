"""Widgets that several pages have. Each keeps its value in the URL, under the widget's key."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.widgets.glossary import TERMS, explain
from tremula.base.limits import MAX_APP_K, MAX_SEED, MAX_SIGMA
from tremula.lists.methods import DEFAULT_K
from tremula.lists.noise import WEIGHT_NOISES
from tremula.text.scripts import Mismatch

_KS = (1, 2, 5, 10, 20, 50, 100, 200, 500, MAX_APP_K)
_SIGMA_RANGES = (0.2, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, MAX_SIGMA)


def buttons(
    name: str,
    label: str,
    options: Mapping[str, str] | Sequence[str],
    default: str | None = None,
    **widget: Any,
) -> str:
    """One of a few `options`, which may map to their labels. The first is the usual default."""
    labels = options if isinstance(options, Mapping) else {option: option for option in options}
    chosen = url.choice(name, labels, default or next(iter(labels)))
    st.segmented_control(
        label,
        list(labels),
        format_func=labels.__getitem__,
        **url.widget(name),
        required=True,
        **widget,
    )
    return chosen


def toggle(name: str, label: str, about: str) -> bool:
    """A switch, which is `on` or `off` in the URL."""
    on = url.choice(name, ("off", "on"), "off") == "on"
    st.session_state[f"{name} toggle"] = on
    switched = (name, "off" if on else "on")
    st.toggle(label, key=f"{name} toggle", on_change=url.put, args=switched, help=about)
    return on


def script_hint(language: str, other: Mismatch, can_switch: bool = True) -> bool:
    """Say that a text is not in `language`. True when the visitor asks for the likely one."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"This text is in the {other.script} script, which {plain(language)} does not use, so "
            f"its analysis means little. It may be {other.language}.",
            icon=":material/translate:",
        )
        return can_switch and st.button(f"Switch to {other.language}", type="primary")


def open_tab(name: str, labels: Sequence[str]) -> Any:
    """Draw tabs for a parameter that has been declared, and return the one that is open."""
    tied = url.widget(name)
    return st.tabs(labels, key=name, on_change=tied["on_change"])[labels.index(url.held(name))]


def noise(noises: Sequence[str] = WEIGHT_NOISES, own: str | None = None) -> str:
    """`own` is the model's kind, which is the default if it is on offer."""
    default = own if own and own in noises else noises[0]
    if len(noises) <= len(WEIGHT_NOISES):
        return buttons("noise", "Noise", noises, default, help=TERMS["noise"], width="stretch")
    chosen = url.choice("noise", noises, default)
    st.selectbox("Noise", noises, **url.widget("noise"), help=explain("noise", "arc noise"))
    return chosen


def sigma(name: str, noise: str, own: float, learned: bool, about: str) -> float:
    """The slider for sigma. `own` is the model's sigma for this noise.

    The slider follows `own` until the visitor moves it, and returns there when the noise changes.
    """
    own = rounded(own)
    before = st.session_state.get(f"own {name}", own)
    st.session_state[f"own {name}"] = own
    if session.changed(f"noise of {name}", noise) or (before != own and url.held(name) == before):
        url.forget(name)
    value = url.number(name, 0.0, MAX_SIGMA, own)
    # For one model the range only grows, since a new range replaces the slider, even in mid-drag.
    top = st.session_state.get(f"top {name}", 0.0) if before == own else 0.0
    top = next(end for end in _SIGMA_RANGES if end >= min(max(top, 2.5 * own, value), MAX_SIGMA))
    st.session_state[f"top {name}"] = top
    label = f"Sigma (learned: {own:g})" if learned else "Sigma"
    slider(name, label, 0.0, top, step=0.01, format="%g", help=about)
    return value


def slider(name: str, label: str, low: float, high: float, **widget: Any) -> None:
    """A slider for a parameter that has been declared, whose range may change."""
    if session.changed(f"range of {name}", (low, high)):
        url.put(name, url.held(name))  # A new range makes a new slider, which would start at `low`.
    st.slider(label, low, high, **url.widget(name), **widget)


def rounded(sigma: float) -> float:
    """A model's sigma, short enough for a label and a link."""
    return float(f"{sigma:.3g}")


def k(members: str = "trees", default: int = DEFAULT_K, name: str = "k") -> int:
    value = url.number(name, 1, MAX_APP_K, min(default, MAX_APP_K))
    st.select_slider(f"K, the number of {members}", sorted({*_KS, value}), **url.widget(name))
    return value


def seed(about: str = TERMS["seed"]) -> int:
    value = url.number("seed", 0, MAX_SEED, 0)
    st.number_input("Seed", 0, MAX_SEED, **url.widget("seed"), help=about)
    return value
