"""Results go to standard output or a file; progress and notes go to standard error."""

import atexit
import gzip
import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from tremula.base.errors import InputError
from tremula.base.files import FilePath, atomic_write, check_writable
from tremula.base.parallel import Progress

if TYPE_CHECKING:
    from tremula.text.treebank import Invalid, Sentence


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def flushed() -> Iterator[None]:
    """Standard output is written by the block's end, so that a full disk is an error in it."""
    try:
        yield
    finally:
        if sys.stdout:  # None where it was closed, or in pythonw.
            sys.stdout.flush()


@atexit.register
def _drop_what_cannot_be_written() -> None:
    """Or Python would try again as it exits, fail, and change the exit status to 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            if stream and not stream.closed:
                stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_bar(title: str, log: bool = False) -> Iterator[Progress]:
    """A bar, where standard error is a terminal. Elsewhere nothing or, with `log`, plain lines."""
    if not sys.stderr.isatty():
        yield lambda done, total: note(f"{title}: {done} of {total}") if log else None
        return
    from rich import progress as rich
    from rich.console import Console

    with rich.Progress(
        rich.SpinnerColumn(),
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


@contextmanager
def output(path: Path | None) -> Iterator[IO[bytes]]:
    """The file, which appears only when it is whole, or else standard output.

    A name that ends in .gz is compressed, so that a gzipped file can be parsed onto itself.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.suffix.lower() == ".gz":
        with atomic_write(path) as raw, gzip.GzipFile("", "wb", fileobj=raw, mtime=0) as stream:
            yield cast(IO[bytes], stream)
    else:
        with atomic_write(path) as raw:
            yield raw


def outputs(stack: ExitStack, *paths: Path | None) -> list[IO[bytes] | None]:
    """An open `output` for each path that is given."""
    return [stack.enter_context(output(path)) if path else None for path in paths]


def check_outputs(outputs: Iterable[Path | None], kept: Iterable[FilePath | None]) -> None:
    """Before any work, refuse outputs that cannot be written, or would replace one of `kept`."""
    inputs = {os.path.realpath(path) for path in kept if path and str(path) != "-"}
    taken = set()
    for path in filter(None, outputs):
        place = os.path.realpath(path)
        if place in inputs:
            raise InputError("The output would replace the input. Choose another file", str(path))
        if place in taken:
            raise InputError("The two outputs need a file each", str(path))
        taken.add(place)
        if str(path) != "-":
            check_writable(path)


def check_model_output(path: Path, kept: Iterable[FilePath | None]) -> None:
    if str(path) == "-":
        raise InputError("A model cannot go to standard output. Give -o a file's name")
    check_outputs([path], kept)


def report(values: Mapping[str, object], labels: Mapping[str, str], as_json: bool) -> None:
    """Print every value as JSON, or the labelled ones as a table."""
    known = {k: None if isinstance(v, float) and math.isnan(v) else v for k, v in values.items()}
    if as_json:
        print(json.dumps(known))
        return
    width = max(map(len, labels.values()))
    for key, label in labels.items():
        if (value := known.get(key)) is not None:
            print(f"{label:<{width}}  {f'{value:z.2f}' if isinstance(value, float) else value}")


class Skipped:
    """Raises the error of an unusable sentence or, with --skip-invalid, counts it."""

    _SHOWN = 10

    def __init__(self, allowed: bool) -> None:
        self.allowed = allowed
        self.count = 0

    def __call__(self, error: InputError) -> None:
        if not self.allowed:
            raise error
        self.count += 1
        if self.count <= self._SHOWN:
            note(f"Skipped: {error}")

    def usable(self, items: Iterable["Sentence | Invalid"]) -> Iterator["Sentence"]:
        from tremula.text.treebank import Invalid

        for item in items:
            if isinstance(item, Invalid):
                self(item.error)
            else:
                yield item

    def tell(self) -> None:
        if self.count:
            note(f"Skipped {self.count:,} sentence{'s' * (self.count != 1)} in all.")
