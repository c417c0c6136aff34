"""Letting a caller pause or stop slow work on one sentence, which reports no progress.

The listener is a context variable, as that of `notes` is, and `notes.carried` takes it along too.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[], None]] = ContextVar("checkpoint")


def checkpoint() -> None:
    """For a loop to call between its kernels. It may wait or raise, so hold no lock."""
    if listener := _listener.get(None):
        listener()


def slices(count: int, size: int) -> Iterator[range]:
    """`range(count)` in parts of this size, or of one, with a checkpoint before each."""
    size = max(size, 1)
    for first in range(0, count, size):
        checkpoint()
        yield range(first, min(first + size, count))


@contextmanager
def checked_by(listener: Callable[[], None]) -> Iterator[None]:
    """Within the block, `listener` is called at each checkpoint. Raising from it stops the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
