"""A page's wait for its work. It is long while numba compiles, or on a very long sentence."""

import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from pages.parts.runtime import scheduler, startup, work
from pages.parts.runtime.work import Claim

Result = TypeVar("Result")

PATIENCE = 3.0
"""Seconds for which work outlasts the run that waited for it, so that the next can take it up."""

_LOOK = 0.25  # seconds
_QUIET, _QUIET_IN_A_FRAGMENT = 1.5, 15  # Seconds before a wait is mentioned.

_place: ContextVar[Any] = ContextVar("place", default=None)


class NotReady(Exception):
    """Ends a page that has said what it is waiting for. `st.stop` would skip the URL."""


@contextmanager
def page() -> Iterator[None]:
    """Around a run of a page. Its waits are shown in one place, which floats and moves nothing."""
    token = _place.set(st.container(key="waiting").empty())
    try:
        yield
    finally:
        _place.reset(token)


def in_whole_run() -> bool:
    """False while only a fragment is being rerun."""
    return _place.get() is not None


def watch(make: Callable[[], Result], label: str = "Working") -> Result:
    """Call `make` and wait for it, saying so on the page if it compiles or is slow.

    `make` must not call Streamlit. `session.kept` also keeps the result, and offers Stop.
    """
    while True:
        claim = Claim(None, lambda _: make(), None, PATIENCE)
        if wait_for(claim, label):
            return claim.future.result().get()


def wait_for(claim: Claim, label: str = "Working", can_stop: bool = False) -> bool:
    """False if the work was given up."""
    claim.renew()
    if not wait([claim.future], _LOOK).done:
        with scheduler.waiting():
            _keep_waiting(claim, label, can_stop)
    return not claim.future.cancelled()


def give_way() -> None:
    """End this run if a newer one is due. Any use of the session's state does so."""
    st.session_state.get("url")


def _keep_waiting(claim: Claim, label: str, can_stop: bool) -> None:
    place, row, text, said = _place.get(), None, None, ""
    began = time.monotonic() - _LOOK
    while not wait([claim.future], _LOOK).done:
        claim.renew()
        work.make_way()
        seconds, step = time.monotonic() - began, startup.is_compiling() and startup.steps()
        news = f"Compiling for this computer, which happens only once: step {step}"
        news = news if step else f"{label}: {seconds:.0f} s"
        # On a server that is merely busy, a run of the whole page would make matters worse.
        quiet = _QUIET if place or claim.work.is_long else _QUIET_IN_A_FRAGMENT
        if news == said or (not step and seconds < quiet):
            give_way()
            continue
        if place is None:
            st.rerun()  # A fragment has no place to say it, and no button can interrupt it.
        row = row or place.container(horizontal=True, vertical_alignment="center")
        text = text or row.empty()
        text.markdown(said := news)
        if can_stop and not step:
            key, can_stop = f"stop {secrets.token_hex(4)}", False
            row.button("Stop", key=key, on_click=claim.stop, icon=":material/stop:")
    if row:
        place.empty()
