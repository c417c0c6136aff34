"""Long work on a thread of its own, with a progress bar and a Stop button."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import TypeVar

import streamlit as st

from pages.parts.runtime import startup
from pages.parts.runtime.text import plain
from pages.parts.runtime.work import Claim, watchers
from tremula.base.errors import InputError
from tremula.base.parallel import Progress, default_threads

Result = TypeVar("Result")

THREADS = max(1, default_threads() // 2)
"""For one job. The other cores are left to draw pages."""

_QUICK = 0.05  # seconds to wait before showing progress at all
_POLL = 0.4  # seconds between looks at a job's progress
_POLLS_A_SECOND = 5  # The limit for the whole server, since each poll reruns part of a page.
_ABANDONED = 90  # A job stops after this many seconds with no poll. Hidden tabs poll every 60.


def run(
    name: str,
    key: Hashable,
    work: Callable[[Progress], Result],
    label: str,
    *,
    button: str | None = None,
    kept: int = 4,
    shared: Hashable = None,
) -> Result | None:
    """The result of `work(progress)`, or None while it is not there. The page never waits for it.

    A visitor has one job for each `name`. `key` holds all that the result depends on, so a new
    key stops the old job. With a `button`, work starts only once that is pressed. The visitor's
    last `kept` results are cached. `work` must not call Streamlit. `shared` is as for
    `session.kept`.
    """
    results = st.session_state.setdefault(f"results of {name}", OrderedDict())
    job: Claim | None = st.session_state.get(f"job {name}")
    if job and (job.key != key or (job.future.cancelled() and not job.stopped)):
        job.stop()
        job = st.session_state[f"job {name}"] = None
    if key in results:
        results.move_to_end(key)
        return results[key].future.result().get()

    def start() -> None:
        among = None if shared is None else (name, shared)
        st.session_state[f"job {name}"] = Claim(key, work, among, _ABANDONED, long=True)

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
    if not wait([job.future], _QUICK).done or job.future.cancelled():
        every = _poll()
        st.fragment(_watch, run_every=every)(name, job, label, every, startup.steps())
        return None
    try:
        noted = job.future.result()
    except InputError as error:
        st.error(plain(str(error)), icon=":material/error:")
        st.button("Try again", key=f"start {name}", on_click=start)
        return None
    st.session_state[f"job {name}"] = None
    results[key] = job.work  # Later visitors can share it only while someone holds it.
    if len(results) > kept:
        results.popitem(last=False)
    return noted.get()


def started(name: str) -> bool:
    """Whether the visitor has a job of this name whose result is yet to be taken."""
    return st.session_state.get(f"job {name}") is not None


def drop(mentions: Callable[[Hashable], bool]) -> None:
    """Stop the visitor's jobs, and forget their results, for each key that `mentions` something."""
    for name, value in st.session_state.to_dict().items():
        if name.startswith("job ") and value and mentions(value.key):
            value.stop()
            st.session_state[name] = None
        elif name.startswith("results of "):
            for key in list(filter(mentions, value)):
                del value[key]


def _poll() -> float:
    return min(max(_POLL, watchers() / _POLLS_A_SECOND), _ABANDONED / 6)


def _watch(name: str, job: Claim, label: str, every: float, steps_before: int) -> None:
    job.renew()
    if job.future.done() or job.stopped or _poll() > 2 * every:
        st.rerun()
    done, total = job.work.done, job.work.total
    with st.container(horizontal=True, vertical_alignment="bottom"):
        share = min(done / total, 1) if total else 0.0
        detail = f"{share:.0%}" if total else ""
        if not done and (steps := startup.steps() - steps_before):
            detail = f"compiling first, which happens only once: step {steps}"
        st.progress(share, f"{label}… {detail}")
        st.button("Stop", key=f"stop {name}", on_click=job.stop, icon=":material/stop:")
