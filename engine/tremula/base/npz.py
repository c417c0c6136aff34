"""Reading an .npz file that anyone may have made. `np.load` unpacks whatever the file asks for."""

import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock
from tokenize import TokenError

import numpy as np

from tremula.base.errors import InputError
from tremula.base.file_kinds import ARRAYS, MODEL, START_BYTES, ZIP, kind_of
from tremula.base.files import Source, binary, name_of

_SIGNATURE = b"PK"
# With any other method, zipfile unpacks a whole block at once, however large it turns out.
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, TypeError, SyntaxError, TokenError, OverflowError, MemoryError),
)
# NumPy parses an array's header with `ast`, which in Python 3.11 can fail in two threads at once.
_PARSING = Lock()


class Foreign(InputError):
    """The file is of another kind, or an array in it is pickled."""


class OtherKind(Foreign):
    """The message names what the file is instead."""


class Damaged(InputError):
    """The file starts as an .npz does, but cannot be read."""


class Npz:
    """`sizes` has the unpacked bytes of each array. No more than that is ever unpacked."""

    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.sizes = {m.filename.removesuffix(".npy"): m.file_size for m in file.infolist()}

    def array(self, key: str) -> np.ndarray:
        size = self.sizes[key]
        try:
            with self._file.open(f"{key}.npy") as stream:
                content = io.BytesIO(stream.read(size))
            with _PARSING:
                array = np.lib.format.read_array(content, allow_pickle=False)
        except _DAMAGE as error:
            if "Object arrays" in str(error):
                raise Foreign("The array is pickled") from None
            raise Damaged("The array is damaged") from None
        if array.size > size:  # Items of no bytes, of which a header can claim any number.
            raise Damaged("The array is damaged")
        return array


@contextmanager
def opened(source: Source, wanted: str = "an .npz file") -> Iterator[Npz]:
    """`wanted` names what the file should be, for a refusal."""
    name = name_of(source)
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(binary(source))
            if not stream.seekable():  # A pipe. A zip archive is read from its end.
                pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, stream)
            stream.seek(0)
            start = stream.read(START_BYTES)
        except OSError as error:
            raise InputError(error.strerror or str(error), name) from None
        if not _SIGNATURE.startswith(start[: len(_SIGNATURE)]):
            raise _foreign(start, wanted, name)
        try:
            file = stack.enter_context(zipfile.ZipFile(stream))
        except _DAMAGE:
            raise Damaged("The file is cut short or damaged", name) from None
        plain = [m.filename.endswith(".npy") and m.compress_type in _BOUNDED for m in file.filelist]
        if not plain or not all(plain):
            if kind_of(start) in (None, ARRAYS, MODEL, ZIP):
                raise Foreign("The file does not hold NumPy arrays alone", name)
            raise _foreign(start, wanted, name)
        yield Npz(file)


def _foreign(start: bytes, wanted: str, name: str) -> InputError:
    if kind := kind_of(start):
        return OtherKind(f"This is {kind}, not {wanted}", name)
    return Foreign(f"This is not {wanted}", name)
