"""Work off the page's thread, which goes on for as long as some visitor wants it.

Visitors who ask for the same thing get the same `Work`, whether it is finished or not. Nothing that
comes from an upload may be shared like this.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from queue import SimpleQueue
from time import monotonic, thread_time
from typing import Any
from weakref import WeakValueDictionary

from pages.parts.runtime import scheduler
from tremula.base import notes, stopping
from tremula.base.parallel import Progress, default_threads

Make = Callable[[Progress], Any]

SLOW = 1.0
"""Seconds after which a page's own work counts as a long job, and makes way for that of others."""

_lock = threading.RLock()
_shared: WeakValueDictionary[Hashable, "Work"] = WeakValueDictionary()
# Shared work lasts while a visitor holds it, and a little longer if it took so few seconds of
# processor time that its result must be small.
_SMALL = 0.1
_recent: deque["Work"] = deque(maxlen=500)

# Quick work takes turns on a few lasting threads, since each thread has the kernels' memory to set
# up. All threads here are daemons, which unlike a pool's let Ctrl-C end the server at once.
_queue: SimpleQueue["Work"] = SimpleQueue()
_on_lasting_threads: dict["Work", float] = {}  # with when each began
_long: set["Work"] = set()


class _Unwanted(BaseException):
    """Not an Exception, so that nothing on the way takes it for a fault of the input."""


class Work:
    """`future` holds the result with its notes. It is cancelled if the work is given up."""

    def __init__(self, make: Make, is_shared: bool, is_long: bool) -> None:
        self.is_shared, self.is_long = is_shared, is_long
        self._long_after = math.inf  # in its thread's processor time
        self.future: Future[notes.Noted[Any]] = Future()
        self.done = self.total = 0
        self.wanted_until: dict[object, float] = {}
        self._make: Make | None = make
        self._task = scheduler.Task()

    @property
    def failed(self) -> bool:
        return self.future.done() and (self.future.cancelled() or bool(self.future.exception()))

    def run(self) -> None:
        make, self._make = self._make, None
        assert make
        self._long_after = thread_time() + SLOW
        try:
            self._checkpoint()
            with stopping.checked_by(self._checkpoint):
                self.future.set_result(notes.noted(lambda: make(self._report)))
        except _Unwanted:
            self.future.cancel()
            self.future.set_running_or_notify_cancel()  # Only this wakes those who wait.
        except Exception as error:
            self.future.set_exception(error)
        finally:
            self._task.end()

    def _report(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        self._checkpoint()

    def _checkpoint(self) -> None:
        if monotonic() > max(self.wanted_until.copy().values(), default=0):
            raise _Unwanted
        # Not by the clock, or on an overloaded server all work would be held back.
        self.is_long = self.is_long or thread_time() > self._long_after
        if self.is_long:
            self._task.checkpoint()


class Claim:
    """One visitor's wish for the result of `make`, for which `key` stands.

    It lapses unless it is renewed within `patience` seconds. Claims with equal keys and the same
    `shared`, if that is not None, are on one piece of work.
    """

    def __init__(
        self, key: Hashable, make: Make, shared: Hashable, patience: float, long: bool = False
    ) -> None:
        self.key, self.stopped = key, False
        self._patience, self._token = patience, object()
        with _lock:
            found = None if shared is None else _shared.get((shared, key))
            self.work = (
                found if found and not found.failed else Work(make, shared is not None, long)
            )
            self.renew()
            if self.work is found:
                return
            if shared is not None:
                _shared[shared, key] = self.work
            if long:
                _long.add(self.work)
                threading.Thread(target=_run_long, args=[self.work], daemon=True).start()
            else:
                _queue.put(self.work)

    @property
    def future(self) -> Future[notes.Noted[Any]]:
        return self.work.future

    def renew(self) -> None:
        if not self.stopped:
            self.work.wanted_until[self._token] = monotonic() + self._patience

    def stop(self) -> None:
        """The work itself stops at its next checkpoint, unless someone else wants it."""
        self.stopped = True
        self.work.wanted_until.pop(self._token, None)


def watchers() -> int:
    """How many claims there are on long work."""
    with _lock:
        return sum(len(work.wanted_until) for work in _long)


def make_way() -> None:
    """Leave each slow piece of work its thread, and start another in its place."""
    with _lock:
        for work, began in list(_on_lasting_threads.items()):
            if monotonic() - began > SLOW:
                del _on_lasting_threads[work]
                _long.add(work)
                threading.Thread(target=_serve, daemon=True).start()


def _serve() -> None:
    while _take(_queue.get()):
        pass


def _take(work: Work) -> bool:
    """False if the work was slow, so that this thread has been replaced."""
    with _lock:
        _on_lasting_threads[work] = monotonic()
    began = thread_time()
    work.run()
    with _lock:
        if work.is_shared and thread_time() - began < _SMALL:
            _recent.append(work)
        _long.discard(work)
        return _on_lasting_threads.pop(work, None) is not None


def _run_long(work: Work) -> None:
    work.run()
    with _lock:
        _long.discard(work)


for _ in range(max(2, min(default_threads(), 4))):
    threading.Thread(target=_serve, daemon=True).start()
