"""Reading text line by line, and writing files so that a good one is never half replaced."""

import gzip
import os
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from tremula.errors import InputError
from tremula.limits import MAX_LINE_BYTES

FilePath = str | os.PathLike[str]
Source = FilePath | IO[bytes]
"""A path, "-" for standard input, or an open binary file such as an upload."""


def name_of(source: Source) -> str:
    """What messages call the source."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "input"))


def read_lines(source: Source, max_bytes: int | None = None) -> Iterator[str]:
    """The lines of UTF-8 text, without their ends. A name that ends in .gz is decompressed.

    `max_bytes` caps the size after decompression.
    """
    name = name_of(source)
    number = size = 0
    try:
        with ExitStack() as stack:
            stream: IO[bytes] | gzip.GzipFile
            if isinstance(source, str | os.PathLike):
                stream = (
                    sys.stdin.buffer
                    if source == "-"
                    else stack.enter_context(Path(source).open("rb"))
                )
            else:
                stream = source
            if name.lower().endswith(".gz"):
                stream = stack.enter_context(gzip.open(stream))
            while chunk := stream.readline(MAX_LINE_BYTES + 1):
                size += len(chunk)
                if max_bytes is not None and size > max_bytes:
                    raise InputError(f"The text is over the limit of {max_bytes / 1e6:g} MB", name)
                if len(chunk) > MAX_LINE_BYTES:
                    cause = f"The line is over the limit of {MAX_LINE_BYTES / 1e6:g} MB"
                    raise InputError(cause, name, number + 1)
                # Split as bytes: str.splitlines also breaks at U+2028, which real tokens hold.
                for line in chunk.splitlines():
                    number += 1
                    yield line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8. Save it as UTF-8 text", name, number) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("The gzip file is damaged or cut short", name) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), name) from None


@contextmanager
def atomic_write(path: FilePath) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` only once the block has ended well."""
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
