"""Keeping a kernel's machine code on disk, in the place of numba's own cache.

That one runs whatever its files hold, so damage ends the process, and two processes that compile
at once can give one numbered file to two signatures. Here each signature has a file of its own,
which is replaced whole and starts with a checksum of the kernel's stamp and the code. A file that
is stale and one that is damaged both fail that check, and the kernel is compiled again.
"""

import hashlib
import logging
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numba.cpython.hashing  # Defines symbols that compiled code may link to.
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from tremula.base.files import atomic_write
from tremula.base.folders import cache_root
from tremula.base.kernel_stamp import source_digest, stamp

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_COMPILER = f"{numba.__version__} {llvmlite.__version__}".encode()


class KernelCache(NullCache):
    """numba asks it to load a signature, and failing that compiles and asks it to save."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._source = kernel.py_func.__code__.co_filename
        source_digest(self._source)  # Read it now, as it may be edited later.

    def load_overload(self, signature: Any, context: Any) -> Any:
        for path in self._paths(signature):
            if parts := self._read(path, signature):
                # All that compiled code needs. numba's own cache would load the whole compiler.
                rtsys.initialize(context)
                return CompileResult._rebuild(context, *parts)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Addresses, which hold in this process alone.
            return
        content = dumps((signature, compiled._reduce()))
        for path in self._paths(signature):
            try:
                with atomic_write(path) as stream:
                    stream.write(self._checksum(content) + content)
                return
            except OSError as error:
                cause = error.strerror
        _say_unsaved(cause)

    def _read(self, path: Path, signature: Any) -> Any:
        # Even a sound file fails to unpickle once a class that it names has moved.
        with suppress(OSError, ImportError, AttributeError):
            file = path.read_bytes()
            checksum, content = file[:_CHECKSUM_BYTES], file[_CHECKSUM_BYTES:]
            if checksum == self._checksum(content):
                saved, parts = pickle.loads(content)
                return parts if saved == signature else None
        return None

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(_COMPILER + stamp(self._kernel) + content).digest()

    def _paths(self, signature: Any) -> list[Path]:
        """The name leaves out the stamp, so that new code replaces the stale."""
        function = self._kernel.py_func
        variant = [
            function.__module__,
            function.__qualname__,
            stamp(self._kernel) if function.__closure__ else b"",  # One factory's kernels differ.
            [str(kind) for kind in signature] if isinstance(signature, tuple) else str(signature),
            self._kernel.targetctx.codegen().magic_tuple(),  # The processor.
            sys.implementation.cache_tag,
        ]
        source = Path(self._source)
        name = f"{source.stem}.{function.__name__}.{_short(repr(variant))}.nbc"
        return [folder / name for folder in _folders(source.parent)]


def _folders(beside: Path) -> list[Path]:
    """Where the kernels of this folder are kept. Each is read, even if it cannot be written."""
    own = f"{beside.name}-{_short(ascii(beside))}"
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, own)]
    return [beside / "__pycache__", cache_root() / "kernels" / own]


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _say_unsaved(cause: str) -> None:
    """In the log and not in a note, since it is for whoever started the app, not for a visitor."""
    logging.getLogger("tremula").warning(
        f"Tremula cannot save its compiled code ({cause}), so it will compile each time it starts. "
        "Set NUMBA_CACHE_DIR to a folder that you can write to."
    )
