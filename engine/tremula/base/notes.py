"""Notes: what the user should know of a result, such as a guess or something left out.

The engine calls `note` and does not know who listens. A command prints notes to standard error,
and a page shows them. With no listener, as in a notebook, a note is a Python warning.

The listener is a context variable, so each thread has its own and one visitor to the app never
sees another's notes. Work that is handed to a thread takes the listener along by `carried`.
"""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Note(UserWarning):
    """The category of Tremula's warnings."""


_listener: ContextVar[Callable[[str], None]] = ContextVar("listener")


def note(text: str) -> None:
    """Tell the user. A listener hears each text once, so leave out what varies by sentence."""
    if listener := _listener.get(None):
        listener(text)
    else:
        # Python shows a warning once for each text and place, so the place is always this line.
        warnings.warn(text, Note, stacklevel=1)


@contextmanager
def sent_to(show: Callable[[str], object]) -> Iterator[None]:
    """Within the block, `show` gets each different note once."""
    heard: set[str] = set()
    lock = threading.Lock()

    def listener(text: str) -> None:
        with lock:
            if text not in heard:
                heard.add(text)
                show(text)

    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def collected() -> Iterator[list[str]]:
    """The block's notes, in a list."""
    texts: list[str] = []
    with sent_to(texts.append):
        yield texts


@contextmanager
def overheard() -> Iterator[list[str]]:
    """As `collected`, but whoever listens now still hears each note at once."""
    texts: list[str] = []
    tell = carried(note)

    def keep(text: str) -> None:
        texts.append(text)
        tell(text)

    with sent_to(keep):
        yield texts


@dataclass(frozen=True)
class Noted(Generic[Result]):
    """A result with the notes that making it gave. A cache keeps both, or they would be lost."""

    result: Result
    texts: Sequence[str]

    def get(self) -> Result:
        """The result, with its notes said again to whoever listens now."""
        for text in self.texts:
            note(text)
        return self.result


def noted(work: Callable[[], Result]) -> Noted[Result]:
    with collected() as texts:
        return Noted(work(), texts)


def carried(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """`work`, with its notes going to the present listener on whichever thread it runs."""
    context = copy_context()
    return lambda *args, **kwargs: context.copy().run(work, *args, **kwargs)
