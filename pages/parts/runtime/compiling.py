"""Showing progress while numba compiles, which it does once after installation."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import streamlit as st
from numba.core import event

from tremula.base import notes

Result = TypeVar("Result")

_SLOW = 2  # seconds


class _Counter(event.Listener):
    """Counts the kernels that this process has begun to compile. Cached ones are not counted."""

    started = 0

    def on_start(self, _: Any) -> None:
        self.started += 1

    def on_end(self, _: Any) -> None:
        pass


_counter = _Counter()
event.register("numba:compile", _counter)


def steps() -> int:
    """A count that rises whenever something starts to compile."""
    return _counter.started


def watch(work: Callable[[], Result]) -> Result:
    """Call `work` and wait for it, saying so on the page if it compiles or is slow.

    `work` must not call Streamlit.
    """
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    before = steps()
    threading.Thread(target=notes.carried(run), daemon=True).start()
    place = st.empty()
    began = time.monotonic()
    while not wait([future], 0.25).done:
        if count := steps() - before:
            place.status(
                f"Compiling for this computer, which happens only once: step {count}",
                state="running",
            )
        elif (seconds := time.monotonic() - began) > _SLOW:
            place.status(f"Working: {seconds:.0f} s", state="running")
    place.empty()
    return future.result()
