"""Long jobs take turns and give way to pages, so that however many there are, pages get drawn."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from time import monotonic

SECONDS = 0.1  # A turn ends with the first step that goes past this.
PATIENCE = 2.0  # A job that stalls, as in a download, holds the next one up for no longer.
COURTESY = 0.5  # The longest that a turn is put off for pages: jobs must end in a busy class too.


class _Slot:
    def __init__(self) -> None:
        self.began: Future[float] = Future()
        self.over = threading.Event()


_changed = threading.Condition()
_last: _Slot | None = None
_pages = 0  # being drawn


@contextmanager
def drawing() -> Iterator[None]:
    """Jobs hold back while this lasts."""
    global _pages
    with _changed:
        _pages += 1
    try:
        yield
    finally:
        with _changed:
            _pages -= 1
            _changed.notify_all()


class Turn:
    """One job's place in the round. The job calls `wait` between its steps, and then `end`."""

    def __init__(self) -> None:
        self._slot: _Slot | None = None
        self._asking = threading.Lock()  # A job may report from several threads.

    def wait(self) -> None:
        """Return at once while this turn lasts, and otherwise when the job's next one begins."""
        with self._asking:
            if not self._slot or monotonic() >= self._slot.began.result() + SECONDS:
                self._queue()

    def _queue(self) -> None:
        global _last
        previous = self._slot
        self.end()
        with _changed:
            ahead, self._slot = _last, _Slot()
            _last = self._slot
        if ahead:
            ahead.over.wait(ahead.began.result() + PATIENCE - monotonic())
        if previous:  # A job that needs but one turn is ready for the page that started it.
            with _changed:
                _changed.wait_for(lambda: not _pages, COURTESY)
        self._slot.began.set_result(monotonic())

    def end(self) -> None:
        if self._slot:
            self._slot.over.set()
