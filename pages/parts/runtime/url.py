"""Keeping widgets in the URL.

Call `choice` or `number` before the widget whose key has the same name. The value then comes from
the link that opened the page, if that is valid, and lasts across pages, so two pages that
share a name must mean the same by it. Streamlit's own `bind` leaves defaults out of the URL, so
that an old link would change whenever a default did.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.runtime.text import plain
from tremula.figures.text import shorten

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


@dataclass
class _State:
    page: str | None = None
    unread: dict[str, str] = field(default_factory=dict)  # of the link that opened this page
    values: dict[str, Any] = field(default_factory=dict)  # Streamlit forgets widgets not shown
    bound: list[str] = field(default_factory=list)  # in this run
    refused: list[str] = field(default_factory=list)  # why parts of the link were left out
    notice: DeltaGenerator | None = None  # the place to say so, until the visitor moves on
    drawn: list[str] = field(default_factory=list)  # by this page's last whole run
    moved: set[str] = field(default_factory=set)  # by the visitor, on this page
    appearing: set[str] = field(default_factory=set)  # in this run
    appeared: set[str] = field(default_factory=set)  # in the last whole run


def choice(name: str, options: Collection[str], default: str) -> str:
    """One of `options`."""
    return _bind(name, default, str, lambda value: value in options, "is not on offer here")


def number(name: str, low: Number, high: Number, default: Number) -> Number:
    """A number from `low` to `high`, whole if they are."""
    kind = "whole number" if isinstance(low, int) else "number"
    rule = f"is not a {kind} from {low:,.10g} to {high:,.10g}"
    return _bind(name, default, type(low), lambda value: low <= value <= high, rule)


def text(name: str, default: str = "", longest: int = 2000) -> str:
    """Any text that is short enough for a link."""
    return _bind(name, default, str, lambda value: len(value) <= longest, "is too long")


def held(name: str) -> Any:
    """What a name holds before it is bound in this run, or None."""
    last = _state().values.get(name)
    value = st.session_state.get(name, last)
    # A select box whose options have been renamed gives back the old label, and not its number.
    return last if isinstance(value, str) and isinstance(last, int) else value


def put(name: str, value: object) -> None:
    """Change a value, in a callback or before its widget is made."""
    _state().values[name] = st.session_state[name] = value


def appear(name: str) -> None:
    """Call this before a widget that some runs leave out although they bind its name.

    The browser would otherwise build it afresh at its default, and send that back.
    """
    state = _state()
    state.appearing.add(name)
    if name not in state.appeared:
        st.session_state[name] = state.values[name]


def forget(*names: str) -> None:
    """Send values back to their defaults, unless the link that opened the page sets them."""
    for name in names:
        _state().values.pop(name, None)
        st.session_state.pop(name, None)


def changed(name: str, value: object) -> bool:
    """Whether `value` differs from what the last call with this name was given."""
    before = st.session_state.get(f"last {name}", value)
    st.session_state[f"last {name}"] = value
    return bool(before != value)


def link(**changes: object) -> dict[str, str]:
    """The parameters bound so far in this run, with `changes`."""
    state = _state()
    return _as_text({name: state.values.get(name) for name in state.bound} | changes)


def begin(page: str) -> None:
    """Start a run, and read the URL if the visitor came by a link or pressed Back."""
    history = st.components.v2.component("tremula_history", js=_SCRIPT)
    back = history(key="history", on_back_change=lambda: None).get("back")
    state = _state()
    if isinstance(back, str):
        state.unread = dict(parse_qsl(back.removeprefix("?"), keep_blank_values=True))
    elif page != state.page:
        state.unread = st.query_params.to_dict()
    if isinstance(back, str) or page != state.page:
        state.page, state.drawn, state.moved, state.refused = page, [], set(), []
    else:
        moved = {name for name in state.bound if held(name) != state.values.get(name)}
        state.moved = moved | state.moved.intersection(state.drawn or state.moved)
    state.bound, state.appearing = [], set()
    state.notice = st.empty()


def publish() -> None:
    """Write the URL. What the page has yet to read stays in it."""
    state = _state()
    if state.notice and state.refused and not state.moved:
        message = " ".join(["Part of the link was left out.", *state.refused])
        state.notice.warning(plain(message), icon=":material/link_off:")
    state.drawn, state.appeared = state.bound, state.appearing
    st.query_params.from_dict(link() | state.unread)


def _as_text(values: dict[str, Any]) -> dict[str, str]:
    return {name: str(value) for name, value in values.items() if value is not None}


def _state() -> _State:
    return st.session_state.setdefault("url", _State())


def _bind(
    name: str,
    default: Value,
    convert: Callable[[str], Value],
    valid: Callable[[Value], bool],
    rule: str,
) -> Value:
    state = _state()
    value = held(name)
    if (written := state.unread.pop(name, None)) is not None:
        try:
            value = convert(written)
        except ValueError:
            value = None
        if value is None or not valid(value):
            state.refused.append(f"Its {name}, “{shorten(written, 40)}”, {rule}.")
    if value is None or not valid(value):
        value = default
    state.values[name] = value
    # Setting a widget to what it already holds would snatch a slider that is being dragged. But
    # quick background work can rerun a new page before the browser has built its widgets.
    built = name in state.moved or (state.moved and name in state.drawn)
    if not built or st.session_state.get(name) != value:
        st.session_state[name] = value
    state.bound.append(name)
    return value
