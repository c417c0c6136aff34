"""Long work on a thread of its own, with a progress bar and a Stop button."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import streamlit as st

from pages.parts.runtime import compiling, scheduler
from pages.parts.runtime.text import plain
from tremula.base import notes
from tremula.base.errors import InputError
from tremula.base.parallel import Progress, default_threads

Result = TypeVar("Result")

THREADS = max(1, default_threads() // 2)
"""For one job. The other cores are left to draw pages."""

_QUICK = 0.05  # seconds to wait before showing progress at all
_POLL = 0.4  # seconds between looks at a job's progress
_POLLS_A_SECOND = 10  # The limit for the whole server, since each poll reruns part of a page.
_ABANDONED = 90  # A job stops after this many seconds with no poll. Hidden tabs poll every 60.

_running: set["_Job"] = set()


class _Stopped(Exception):
    pass


class _Job:
    def __init__(self, key: Hashable, work: Callable[[Progress], Any]) -> None:
        self.key = key
        self.done = self.total = 0
        self.stopped = False
        self.steps_before = compiling.steps()
        self.watched = time.monotonic()
        self.task = scheduler.Task()
        self.future: Future[Any] = Future()
        _running.add(self)
        # A daemon, unlike a pool's thread, lets Ctrl-C end the server at once.
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.task.checkpoint()
            self.future.set_result(notes.noted(lambda: work(self._report)))
        except _Stopped:
            self.future.cancel()
        except Exception as error:
            self.future.set_exception(error)
        finally:
            self.task.end()
            _running.remove(self)

    def _report(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self.stopped or time.monotonic() - self.watched > _ABANDONED:
            raise _Stopped
        self.task.checkpoint()

    def stop(self) -> None:
        self.stopped = True


def run(
    name: str,
    key: Hashable,
    work: Callable[[Progress], Result],
    label: str,
    *,
    button: str | None = None,
    kept: int = 4,
) -> Result | None:
    """The result of `work(progress)`, or None while it is not there. The page never waits for it.

    A visitor has one job for each `name`. `key` holds all that the result depends on, so a new
    key stops the old job. With a `button`, work starts only once that is pressed. The visitor's
    last `kept` results are cached. `work` must not call Streamlit.
    """
    results = st.session_state.setdefault(f"results of {name}", OrderedDict())
    job: _Job | None = st.session_state.get(f"job {name}")
    if job and (job.key != key or (job.future.cancelled() and not job.stopped)):
        job.stop()
        job = st.session_state[f"job {name}"] = None
    if key in results:
        results.move_to_end(key)
        return results[key].get()

    def start() -> None:
        st.session_state[f"job {name}"] = _Job(key, work)

    if job is None and button:
        st.button(button, key=f"start {name}", on_click=start, type="primary")
        return None
    if job is None:
        start()
    job = st.session_state[f"job {name}"]
    assert job
    if job.stopped:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{label}: stopped.", width="content")
            st.button("Start again", key=f"start {name}", on_click=start)
        return None
    if not wait([job.future], _QUICK).done:
        every = _poll()
        st.fragment(_watch, run_every=every)(name, job, label, every)
        return None
    try:
        results[key] = job.future.result()
    except InputError as error:
        st.error(plain(str(error)), icon=":material/error:")
        st.button("Try again", key=f"start {name}", on_click=start)
        return None
    st.session_state[f"job {name}"] = None
    if len(results) > kept:
        results.popitem(last=False)
    return results[key].get()


def started(name: str) -> bool:
    """Whether the visitor has a job of this name whose result is yet to be taken."""
    return st.session_state.get(f"job {name}") is not None


def _poll() -> float:
    return max(_POLL, len(_running) / _POLLS_A_SECOND)


def _watch(name: str, job: _Job, label: str, every: float) -> None:
    job.watched = time.monotonic()
    if job.future.done() or job.stopped or _poll() > 2 * every:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        share = min(job.done / job.total, 1) if job.total else 0.0
        detail = f"{share:.0%}" if job.total else ""
        if not job.done and (steps := compiling.steps() - job.steps_before):
            detail = f"compiling first, which happens only once: step {steps}"
        st.progress(share, f"{label}… {detail}")
        st.button("Stop", key=f"stop {name}", on_click=job.stop, icon=":material/stop:")
