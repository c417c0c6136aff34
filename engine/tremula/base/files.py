"""Reading text line by line, and writing files so that a good one is never half replaced."""

import gzip
import io
import os
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

from tremula.base.errors import InputError
from tremula.base.limits import MAX_LINE_BYTES, megabytes

FilePath = str | os.PathLike[str]
Source = FilePath | IO[bytes]
"""A path, "-" for standard input, or an open binary file such as an upload."""


def name_of(source: Source) -> str:
    """What messages call the source."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "input"))


def binary(source: Source) -> AbstractContextManager[IO[bytes]]:
    """The file at a path, or an open file, which is left open."""
    if isinstance(source, str | os.PathLike):
        return Path(source).open("rb")
    if isinstance(source, io.TextIOBase):
        raise InputError('Open the file in binary mode, "rb", or give its path', name_of(source))
    return nullcontext(source)


def read_lines(source: Source, max_bytes: int | None = None) -> Iterator[str]:
    """The lines of UTF-8 text, without their ends. A name that ends in .gz is decompressed.

    `max_bytes` caps the size after decompression.
    """
    name = name_of(source)
    number = 0
    try:
        with ExitStack() as stack:
            stream: IO[bytes] | gzip.GzipFile
            stream = sys.stdin.buffer if source == "-" else stack.enter_context(binary(source))
            if name.lower().endswith(".gz"):
                stream = stack.enter_context(gzip.open(stream))
            if max_bytes is not None:  # Measured first: parsing that much would take far longer.
                content = stream.read(max_bytes + 1)
                if len(content) > max_bytes:
                    raise InputError(f"The text is over the limit of {megabytes(max_bytes)}", name)
                stream = io.BytesIO(content)
            while chunk := stream.readline(MAX_LINE_BYTES + 1):
                if len(chunk) > MAX_LINE_BYTES:
                    cause = f"The line is over the limit of {megabytes(MAX_LINE_BYTES)}"
                    raise InputError(cause, name, number + 1)
                # Split as bytes: str.splitlines also breaks at U+2028, which real tokens hold.
                for line in chunk.splitlines():
                    number += 1
                    yield line.decode("utf-8-sig")
    except UnicodeDecodeError:
        cause = "The file is not UTF-8. Save it as UTF-8 text; if it is gzipped, name it .gz"
        raise InputError(cause, name, number) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("The gzip file is damaged or cut short", name) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), name) from None


def check_writable(path: Path) -> None:
    """Refuse a place where `atomic_write` is bound to fail."""
    if path.is_dir():
        raise InputError("This is a folder. Give a file's name", str(path))
    if path.exists() and not path.is_file():
        return
    folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{folder} is not a folder that you can write to", str(path))


@contextmanager
def atomic_write(path: FilePath) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` only once the block has ended well."""
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:50]}.{uuid.uuid4().hex[:8]}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())  # Or a power cut could leave the new name on an empty file.
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # A full disk names no file.
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
