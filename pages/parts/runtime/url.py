"""Keeping the visitor's settings in the URL.

    seed = url.number("seed", 0, 99, default=0)
    st.number_input("Seed", 0, 99, **url.widget("seed"))

`choice`, `number` and `text` declare a parameter and return its value: the one in the link that
opened the page if that is valid, or else the visitor's last, or else the default. `widget` lets a
widget show and change it. Values last across pages, so pages that share a name must mean the same
by it.

Streamlit's own `bind="query-params"` does not do for this. It leaves defaults out of the URL, so
that an old link would change whenever a default did, and it drops bad values without a word.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import streamlit as st

from pages.parts.runtime import internals
from pages.parts.runtime.text import plain
from tremula.figures.text import shorten

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


@dataclass
class _State:
    page: str | None = None
    values: dict[str, Any] = field(default_factory=dict)  # of every page that has been visited
    declared: dict[str, None] = field(default_factory=dict)  # the run's names, which the URL shows
    unread: dict[str, str] = field(default_factory=dict)  # the link's, until they are declared
    refused: list[str] = field(default_factory=list)  # why parts of the link were left out
    # What each widget was last drawn with, and its callback.
    drawn: dict[str, tuple[Any, Callable[[], None]]] = field(default_factory=dict)
    shortcuts: dict[str, list[str]] = field(default_factory=dict)  # by parameter, its fragments
    shown: dict[str, Any] | None = None  # the values, once a run has drawn them all


# A run asks for the state dozens of times, and the session is slow to answer.
_of_this_run: ContextVar[_State] = ContextVar("url")


def choice(name: str, options: Collection[str], default: str) -> str:
    """One of `options`."""
    return declare(name, default, str, lambda value: value in options, "is not on offer here")


def number(name: str, low: Number, high: Number, default: Number) -> Number:
    """A number from `low` to `high`, whole if they are."""
    kind = "whole number" if isinstance(low, int) else "number"
    rule = f"is not a {kind} from {low:,.10g} to {high:,.10g}"
    return declare(name, default, type(low), lambda value: low <= value <= high, rule)


def text(name: str, default: str = "", longest: int = 2000) -> str:
    """Any text that is short enough for a link."""
    return declare(name, default, str, lambda value: len(value) <= longest, "is too long")


def declare(
    name: str,
    default: Value,
    convert: Callable[[str], Value],
    valid: Callable[[Value], bool],
    complaint: str,
) -> Value:
    """A parameter of any kind. The visitor sees `complaint` if a link's value is not valid."""
    state = _state()
    value = state.values.get(name)
    if (written := state.unread.pop(name, None)) is not None:
        try:
            value = convert(written)
        except ValueError:
            value = None
        if value is None or not valid(value):
            state.refused.append(f"Its {name}, “{shorten(written, 40)}”, {complaint}.")
    if value is None or not valid(value):
        value = default
    state.values[name] = value
    state.declared[name] = None
    return value


def widget(name: str, on_change: Callable[[], None] | None = None) -> dict[str, Any]:
    """The arguments that tie a widget, outside any fragment, to a declared parameter."""
    state = _state()

    def record() -> None:
        value = st.session_state.get(name)
        # A select box whose options have been renamed sends its old label in place of a number.
        if isinstance(value, str) == isinstance(state.values.get(name, value), str):
            state.values[name], state.refused = value, []
            if on_change:
                on_change()

    def change() -> None:
        if internals.is_fragments_request():
            # Not the visitor's change. Each request holds every widget's value, which is the old
            # one if ours has yet to reach the browser.
            st.session_state[name] = state.values.get(name)
            return
        record()
        if name in state.shortcuts and _is_only_change(name):
            state.drawn[name] = state.values[name], record
            st.rerun(state.shortcuts[name])

    # Setting a widget to what it already holds would snatch a slider that is being dragged.
    if st.session_state.get(name) != state.values[name]:
        st.session_state[name] = state.values[name]
    state.drawn[name] = state.values[name], record
    # With `persist_state`, Streamlit sends the value again whenever the browser lacks the widget.
    return {"key": name, "on_change": change, "persist_state": "session"}


def shortcut(name: str, fragments: list[str]) -> None:
    """Until the next run, a change of this parameter alone reruns just these keyed fragments.

    One of them must call `write`. Streamlit then forgets the files behind any download buttons and
    tables outside them, so the page may have none.
    """
    _state().shortcuts[name] = fragments


def held(name: str) -> Any:
    """A parameter's value, or None. This can be asked before the parameter is declared."""
    return _state().values.get(name)


def linked(name: str) -> str | None:
    """What the link that opened the page says of a parameter that has yet to be declared."""
    return _state().unread.get(name)


def known() -> dict[str, str]:
    """The values of every page that has been visited, and what the link says of any others."""
    state = _state()
    return {name: str(v) for name, v in state.values.items() if v is not None} | state.unread


def take(name: str) -> str:
    """What the link says of a parameter that the browser keeps for itself. It is said only once."""
    return _state().unread.pop(name, "")


def amend(**parameters: str | None) -> None:
    """Read these, when they are next declared, as if the link had brought them. None drops one.

    Unlike what is `put`, they outlast `forget`.
    """
    state = _state()
    unread = state.unread | parameters
    state.unread = {name: value for name, value in unread.items() if value is not None}


def put(name: str, value: object) -> None:
    """Change a value, in a callback or before its widget is made."""
    _state().values[name] = st.session_state[name] = value


def forget(*names: str) -> None:
    """Send values back to their defaults, unless the link that opened the page sets them."""
    for name in names:
        _state().values.pop(name, None)
        st.session_state.pop(name, None)


def link(**changes: object) -> dict[str, str]:
    """The parameters declared so far in this run, with `changes`."""
    state = _state()
    values = {name: state.values.get(name) for name in state.declared} | changes
    return {name: str(value) for name, value in values.items() if value is not None}


@contextmanager
def synchronised(page: str) -> Iterator[None]:
    """Around a run of a page: read the URL on arrival or after Back, and write it at the end."""
    state = _state()
    state.shortcuts, state.shown = {}, None
    history = st.components.v2.component("tremula_history", js=_SCRIPT)
    back = history(key="history", on_back_change=lambda: None).get("back")
    if isinstance(back, str):
        _arrive(page, dict(parse_qsl(back.removeprefix("?"), keep_blank_values=True)))
    elif page != state.page:
        _arrive(page, st.query_params.to_dict())
    else:
        _catch_up()
    state.declared = {}
    notice = st.empty()
    token = _of_this_run.set(state)
    try:
        yield
    finally:
        _of_this_run.reset(token)
    if state.refused:
        message = " ".join(["Part of the link was left out.", *state.refused])
        notice.warning(plain(message), icon=":material/link_off:")
        state.shortcuts = {}  # The next change takes the notice away.
    write()
    state.shown = dict(state.values)


def write() -> None:
    """Put the parameters into the URL."""
    st.query_params.from_dict(link() | _state().unread)


def _is_only_change(name: str) -> bool:
    """Whether the page is whole, and shows every other parameter as it is now."""
    state = _state()
    others = (other for other in state.drawn if other != name)
    return (
        state.shown is not None
        and state.shown | {name: state.values[name]} == state.values
        and all(st.session_state.get(other) == state.values.get(other) for other in others)
    )


def _catch_up() -> None:
    """A request that comes hard on another stops its callbacks, and Streamlit never calls them."""
    state = _state()
    for name, (value, record) in list(state.drawn.items()):
        if state.values.get(name) == value != st.session_state.get(name, value):
            record()


def _arrive(page: str, parameters: dict[str, str]) -> None:
    state = _state()
    state.page, state.unread, state.refused = page, parameters, []
    state.drawn = {}
    for name in state.values:  # Each page has widgets of its own, which must all be set.
        st.session_state.pop(name, None)


def _state() -> _State:
    return _of_this_run.get(None) or st.session_state.setdefault("url", _State())
