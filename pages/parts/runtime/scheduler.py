"""A round-robin scheduler for background jobs, which gives priority to drawing pages.

One job runs at a time, for a short time slice, and then goes to the back of the queue. So however
many jobs the visitors start, there is processor time left for their pages. The scheduling is
cooperative: a job is paused only when it calls `Task.checkpoint`.

A job must give way as soon as a page begins. A page lets go of Python's lock for each element that
it sends, and would each time wait milliseconds to get it back.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from time import monotonic, sleep

# All are in seconds.
TIME_SLICE = 0.1  # A job gives way at its first checkpoint after this long.
STALL_TIMEOUT = 2.0  # The next job starts after this long even so, as a download may stall.
MAX_DELAY = 0.5  # A job waits no longer for pages, or it would starve on a busy server.
GRACE = 0.01  # For the server to send what a page has drawn.


class _Slice:
    def __init__(self) -> None:
        self.began: Future[float] = Future()
        self.over = threading.Event()
        self.overrides_pages = True


_changed = threading.Condition()
_last_queued: _Slice | None = None
_pages_drawing = 0


@contextmanager
def drawing() -> Iterator[None]:
    """Mark a page as being drawn, so that jobs wait for it."""
    with _counted(1):
        yield


@contextmanager
def waiting() -> Iterator[None]:
    """Within `drawing`, mark the page as having nothing to do for now."""
    with _counted(-1):
        yield


@contextmanager
def _counted(pages: int) -> Iterator[None]:
    global _pages_drawing
    with _changed:
        _pages_drawing += pages
        _changed.notify_all()
    try:
        yield
    finally:
        with _changed:
            _pages_drawing -= pages
            _changed.notify_all()


class Task:
    """A job as the scheduler sees it. It calls `checkpoint` before each step, and `end` at last."""

    def __init__(self) -> None:
        self._slice: _Slice | None = None
        self._lock = threading.Lock()  # A job may reach checkpoints on several threads.

    def checkpoint(self) -> None:
        """Return at once while the job's time slice lasts, and otherwise when its next begins."""
        with self._lock:
            if (
                not self._slice
                or monotonic() >= self._slice.began.result() + TIME_SLICE
                or (_pages_drawing > 0 and not self._slice.overrides_pages)
            ):
                self._queue()

    def _queue(self) -> None:
        global _last_queued
        has_run = self._slice is not None
        self.end()
        with _changed:
            ahead, self._slice = _last_queued, _Slice()
            _last_queued = self._slice
        if ahead:
            ahead.over.wait(ahead.began.result() + STALL_TIMEOUT - monotonic())
        # The first slice does not wait for pages, so that the page which starts a short job can
        # show the result in the same run.
        self._slice.overrides_pages = not has_run or not _await_quiet()
        self._slice.began.set_result(monotonic())

    def end(self) -> None:
        if self._slice:
            self._slice.over.set()


def _await_quiet() -> bool:
    """False if pages are still being drawn after `MAX_DELAY`."""
    deadline = monotonic() + MAX_DELAY
    while _pages_drawing > 0:
        with _changed:
            if not _changed.wait_for(lambda: _pages_drawing <= 0, deadline - monotonic()):
                return False
        sleep(GRACE)
    return True
