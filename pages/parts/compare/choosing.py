"""Choosing the systems: lists of the sidebar's model, and other models and uploads.

In the URL the lists are like `lists=additive,additive:4,kbest@20`, with a sigma of 4 and a K of 20.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import streamlit as st

from pages.parts.compare import added, form
from pages.parts.measuring import lists
from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets.glossary import explain
from tremula.base.limits import MAX_APP_K, MAX_SIGMA
from tremula.figures.text import shorten
from tremula.lists.methods import Method
from tremula.measure.comparison import BASELINE
from tremula.measure.systems import System
from tremula.models import lookup

_MOST = 7  # A plot has eight shapes of marker, and the sidebar's list takes one.
_RESERVED = (BASELINE, "number", "sent_id", "words", "text")  # Columns beside the systems' own.


class Chosen(NamedTuple):
    methods: dict[str, Method]  # Of the sidebar's model, by name. The sidebar's own comes first.
    systems: list[System]  # The others.

    def has_given(self, settings: Settings) -> bool:
        others = any(system.model is None for system in self.systems)
        return others or not settings.model.parser.parses_new_sentences

    @property
    def needs_encoder(self) -> bool:
        return any(system.model == lookup.MULTILINGUAL for system in self.systems)


def pick(settings: Settings) -> Chosen:
    offered = [*lists.noises(settings), *(m.kind for m in lists.references(settings).values())]
    tokens = _tokens(settings, offered)
    methods = {_name(settings, m): m for m in (settings.perturbed, *tokens.values())}
    systems = _systems(_MOST - len(tokens), methods)

    def keep(keys: Iterable[str]) -> None:
        keys = list(dict.fromkeys(keys))
        if offered:
            url.put("lists", ",".join(key for key in keys if key not in systems))
        added.keep(systems[key] for key in keys if key in systems)

    def add(new: System | str) -> None:
        if isinstance(new, System):
            systems[new.spec] = new
        keep([*tokens, *systems, new.spec if isinstance(new, System) else new])

    def label(key: str) -> str:
        if key in systems:
            return systems[key].name
        return _name(settings, _method(settings, key, offered) or settings.kbest)

    st.session_state["chosen lists"] = [*tokens, *systems]
    st.multiselect(
        f"Compare the sidebar’s setting ({lists.name(settings.perturbed)}) with",
        list(dict.fromkeys([*offered, *tokens, *systems])),
        format_func=label,
        key="chosen lists",
        on_change=lambda: keep(st.session_state["chosen lists"]),
        placeholder="Choose lists to compare" if offered else "Add a system to compare",
        help=explain("perturbation", "sigma", *lists.references(settings)),
        wrap=True,
    )
    chosen = len(tokens) + len(systems)  # As its key, this closes the form after each addition.
    with st.popover(
        "Add a system", icon=":material/add:", disabled=chosen >= _MOST, key=f"add to {chosen}"
    ):
        form.show(settings, add)
    return Chosen(methods, list(systems.values()))


def _tokens(settings: Settings, offered: list[str]) -> dict[str, Method]:
    if not offered:
        return {}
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
    return chosen


def _systems(room: int, taken: Iterable[str]) -> dict[str, System]:
    """Those that can be run, by their SPECs, each with a name that no other has."""
    found: dict[str, System] = {}
    names = {*taken, *_RESERVED}
    for system in added.declared():
        name = shorten(system.name, added.LONGEST_NAME)
        if lacking := added.missing(system):
            st.warning(
                f"“{plain(name)}” was left out, because a link carries no uploads. "
                f"Upload {plain(shorten(', '.join(lacking), 80))} under **Add a system**."
            )
        elif len(found) >= room:
            st.warning(f"“{plain(name)}” was left out. Up to {_MOST + 1} systems can be compared.")
        else:
            numbered = (name + f" ({number})" * (number > 1) for number in count(1))
            names.add(name := next(each for each in numbered if each not in names))
            system = replace(system, name=name)
            found[system.spec] = system
    return found


def _name(settings: Settings, method: Method) -> str:
    return lists.name(method) + f", K {method.k}" * (method.k != settings.k)


def _method(settings: Settings, token: str, offered: list[str]) -> Method | None:
    setting, _, written_k = token.partition("@")
    kind, _, written_sigma = setting.partition(":")
    try:
        k = int(written_k) if written_k else settings.k
        sigma = float(written_sigma) if written_sigma else None
    except ValueError:
        return None
    if kind not in offered or not (1 <= k <= MAX_APP_K and 0 <= (sigma or 0) <= MAX_SIGMA):
        return None
    if kind in lists.noises(settings):
        return replace(lists.perturbed(settings, kind, sigma), k=k)
    return Method(kind, k) if sigma is None else None
