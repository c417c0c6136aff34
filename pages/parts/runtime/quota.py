"""One limit on the memory that all visitors' uploads take together."""

import gc
import gzip
import io
import math
import os
import threading
import zipfile
import zlib
from contextlib import suppress
from weakref import WeakSet

from tremula.base.errors import InputError
from tremula.base.limits import MAX_UPLOAD_BYTES

VARIABLE, DEFAULT = "TREMULA_UPLOAD_MEMORY", 1200  # MB

# In bytes, as measured on what the readers make.
_LINE, _SENTENCE = 330, 400  # of CoNLL-U, beside the text itself
_WORD = 550  # of plain text, which becomes CoNLL-U
_MOST = 1_000_000_000  # The readers' own limits allow no more for one file.


class _Charge:
    def __init__(self, size: int) -> None:
        self.size = size


class Admitted(bytes):
    """An upload. It counts against the limit for just as long as anything holds it."""

    charge: _Charge


_lock = threading.Lock()
_charges: WeakSet[_Charge] = WeakSet()


def admitted(name: str, content: bytes, replaces: bytes | None = None) -> Admitted:
    """Raises InputError if there is no room for it."""
    size, limit = footprint(content), _limit()
    credit = replaces.charge.size if isinstance(replaces, Admitted) else 0
    with _lock:
        if size > limit - _used() + credit:
            gc.collect()
        if size > (free := limit - _used() + credit):
            raise InputError(_refusal(name, size, free, limit))
        kept = Admitted(content)
        kept.charge = _Charge(size)
        _charges.add(kept.charge)
    return kept


def footprint(content: bytes) -> int:
    """About how many bytes a file takes once it is read, with Streamlit's copy of it and ours."""
    return 2 * len(content) + min(_once_read(content), _MOST)


def _once_read(content: bytes) -> int:
    """A damaged file takes nothing, and its reader will say what is wrong."""
    with suppress(zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        if content.startswith(b"PK\x03\x04"):
            return 4 * sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
        if content.startswith(b"\x1f\x8b"):
            content = gzip.open(io.BytesIO(content)).read(MAX_UPLOAD_BYTES + 1)  # noqa: SIM115
        if len(content) > MAX_UPLOAD_BYTES:
            return 0
        lines = max(content.count(b"\n"), content.count(b"\r")) + 1
        if content.count(b"\t") > lines:
            sentences = content.count(b"\n1\t") + content.count(b"\r1\t") + 1
            return 3 * len(content) + _LINE * lines + _SENTENCE * sentences
        if content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):  # Lists of trees.
            return 4 * len(content)
        return _WORD * max(content.count(b" ") + lines, len(content) // 6)
    return 0


def _used() -> int:
    return sum(charge.size for charge in _charges)


def _limit() -> int:
    written = os.environ.get(VARIABLE, "").strip() or str(DEFAULT)
    if not written.isdecimal():
        raise InputError(f"The server’s {VARIABLE} must be a whole number of MB, not “{written}”")
    return int(written) * 1_000_000


def _refusal(name: str, size: int, free: int, limit: int) -> str:
    cause = f"“{name}” was not opened. It would take about {math.ceil(size / 1e6):,} MB of memory"
    if size > limit:
        return (
            f"{cause}, and this server allows {limit // 10**6:,} MB for all uploads. Try a smaller "
            f"file, or ask whoever runs it to raise {VARIABLE}"
        )
    return (
        f"{cause}, and other uploads have left {max(free, 0) // 10**6:,} of this server’s "
        f"{limit // 10**6:,} MB. Try a smaller file, or again in a few minutes"
    )
