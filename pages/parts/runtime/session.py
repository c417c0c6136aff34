"""What a visitor's last run worked out, kept for the next one."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from pages.parts.runtime import compiling
from tremula.base import notes

Result = TypeVar("Result")


def kept(name: str, key: object, make: Callable[[], Result]) -> Result:
    """The result of `make()`, made again only when `key` changes. It must not call Streamlit.

    Its progress has a place on the page even when nothing is made. Otherwise all below it would
    shift by one place, and Streamlit would build that anew, closing what the visitor had opened.
    """
    with st.empty():
        return quick(name, key, lambda: compiling.watch(lambda: notes.noted(make))).get()


def quick(name: str, key: object, make: Callable[[], Result]) -> Result:
    """As `kept`, for what takes no time and has nothing to say."""
    last = st.session_state.get(f"kept {name}")
    if last is None or last[0] != key:
        last = st.session_state[f"kept {name}"] = key, make()
    return last[1]


def changed(name: str, value: object) -> bool:
    """Whether `value` differs from what the last call with this name was given."""
    before = st.session_state.get(f"last {name}", value)
    st.session_state[f"last {name}"] = value
    return bool(before != value)
