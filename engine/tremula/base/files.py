"""Reading text line by line, and writing files so that a good one is never half replaced."""

import gzip
import io
import lzma
import os
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from tremula.base.errors import InputError
from tremula.base.file_kinds import START_BYTES, binary_kind
from tremula.base.limits import MAX_LINE_BYTES, megabytes

FilePath = str | os.PathLike[str]
Source = FilePath | IO[bytes]
"""A path, "-" for standard input, or an open binary file such as an upload."""


BYTE_ORDER_MARK = "\ufeff"


def name_of(source: Source) -> str:
    """What messages call the source."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "") or "input")


def check_unicode(text: str, subject: str) -> None:
    """Python keeps the bytes that it could not decode, as in an argument, as lone surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{subject} is not UTF-8, at character {error.start + 1:,}") from None


def binary(source: Source) -> AbstractContextManager[IO[bytes]]:
    """The file at a path, or an open file, which is left open."""
    if isinstance(source, str) and "\n" in source and not os.path.lexists(source):
        raise InputError("This is text, not a path. Give it as io.BytesIO(text.encode())")
    if isinstance(source, str | os.PathLike):
        return nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb")
    if not hasattr(source, "read"):
        raise InputError(f"Give a path or an open binary file, not {type(source).__name__}")
    if getattr(source, "closed", False):
        raise InputError("The file is closed", name_of(source))
    if isinstance(source.read(0), str):
        raise InputError('Open the file in binary mode, "rb", or give its path', name_of(source))
    return nullcontext(source)


def read_lines(source: Source, max_bytes: int | None = None, wanted: str = "text") -> Iterator[str]:
    """The lines of UTF-8 text, perhaps gzipped, without their ends or a byte-order mark.

    `max_bytes` caps the size after decompression. `wanted` names the format, for a refusal.
    """
    for line in raw_lines(source, max_bytes, wanted):
        yield line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n")


def raw_lines(source: Source, max_bytes: int | None, wanted: str) -> Iterator[str]:
    """As `read_lines`, but with the ends and the mark, for a file that may be written back."""
    name = name_of(source)
    number = 0
    try:
        with ExitStack() as stack:
            stream = _unpacked(source, stack)
            if kind := binary_kind(stream.peek(START_BYTES)):
                raise InputError(f"This is {kind}, not {wanted}", name)
            readline = stream.readline
            if max_bytes is not None:  # Measured first: parsing that much would take far longer.
                content = stream.read(max_bytes + 1)
                if len(content) > max_bytes:
                    raise InputError(f"The text is over the limit of {megabytes(max_bytes)}", name)
                readline = io.BytesIO(content).readline
            while chunk := readline(MAX_LINE_BYTES + 1):
                if len(chunk) > MAX_LINE_BYTES:
                    cause = f"The line is over the limit of {megabytes(MAX_LINE_BYTES)}"
                    raise InputError(cause, name, number + 1)
                # Split as bytes: str.splitlines also breaks at U+2028, which real tokens hold.
                for line in chunk.splitlines(keepends=True):
                    number += 1
                    yield line.decode()
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8. Save it as UTF-8 text", name, number) from None
    except (gzip.BadGzipFile, EOFError, zlib.error, lzma.LZMAError):
        raise InputError("The compressed file is damaged or cut short", name) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), name) from None


def _unpacked(source: Source, stack: ExitStack) -> io.BufferedReader | gzip.GzipFile:
    """The first bytes decide whether to decompress: `gzip.open` has done so, and keeps the name."""
    stream: Any = stack.enter_context(binary(source))
    if not hasattr(stream, "peek"):
        stream = io.BufferedReader(stream)
        # Or the wrapper would close the caller's file.
        stack.callback(lambda: stream.closed or stream.detach())
    return stack.enter_context(gzip.open(stream)) if stream.peek(2)[:2] == b"\x1f\x8b" else stream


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
