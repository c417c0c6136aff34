"""The catalogue of UD treebanks, and fetching one into the user's cache on request."""

import csv
import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from tremula.base import network
from tremula.base.errors import InputError
from tremula.base.folders import DATA, cache_root
from tremula.base.limits import megabytes
from tremula.base.parallel import Progress

_BASE_URL = "https://raw.githubusercontent.com/UniversalDependencies"
_CERTIFICATES = "REQUESTS_CA_BUNDLE"
_CHUNK = 1 << 16
_TIMEOUT = 20  # seconds of silence
_LARGEST = 500_000_000  # bytes; well above any file in the catalogue
_STEPS = 1000  # of progress, for each file


class File(NamedTuple):
    name: str
    commit: str
    git_blob_sha1: str


class Entry(NamedTuple):
    treebank: str  # "Danish-DDT"
    language: str
    code: str
    licence: str
    release: str  # "2.16"
    files: tuple[File, ...]
    current: bool  # False for the release that the papers used

    @property
    def id(self) -> str:
        """The papers' release keeps the bare names, which links and caches already use."""
        return f"{self.treebank}-{self.release}" if self.current else self.treebank

    @property
    def folder(self) -> Path:
        """Its place in the user's cache, where each release is laid out as UD lays it out."""
        release = f"treebanks-{self.release}" if self.current else "treebanks"
        return cache_root() / release / f"UD_{self.treebank}"

    @property
    def downloaded(self) -> bool:
        """A file gets into the cache only once its hash has been checked."""
        return all((self.folder / file.name).is_file() for file in self.files)


@cache
def catalogue() -> dict[str, Entry]:
    """The treebanks that can be downloaded, by ids such as "Danish-DDT-2.16" and "Danish-DDT"."""
    entries = [*_read("catalogue-2.16.tsv", current=True), *_read("catalogue.tsv", current=False)]
    return {entry.id: entry for entry in entries}


def _read(table: str, current: bool) -> Iterator[Entry]:
    with (DATA / table).open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    columns = itemgetter("treebank", "language", "code", "licence", "tag")
    for (treebank, language, code, licence, tag), own in groupby(rows, columns):
        files = tuple(File(row["file"], row["commit"], row["git_blob_sha1"]) for row in own)
        yield Entry(treebank, language, code, licence, tag.removeprefix("r"), files, current)


def git_blob_sha1(path: Path) -> str:
    """What `git hash-object` prints for the file."""
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digest).hexdigest()


def base_url() -> str:
    """Where files come from. $TREMULA_DOWNLOAD_URL names a mirror."""
    return (os.environ.get("TREMULA_DOWNLOAD_URL") or _BASE_URL).rstrip("/")


def fetch(name: str, progress: Progress = lambda done, total: None) -> Path:
    """Download the files of a treebank that the cache lacks, and return its folder."""
    import pooch  # It is slow to import, and most runs only read the catalogue.

    if name not in catalogue():
        raise InputError(f"The catalogue has no treebank called {name}")
    entry = catalogue()[name]
    pooch.get_logger().setLevel("WARNING")  # Or it prints each address.
    # pooch is given no hashes, because it cannot work out git's. `_Transfer` checks them.
    registry = dict.fromkeys(file.name for file in entry.files)
    address = f"{base_url()}/UD_{entry.treebank}/{entry.files[0].commit}/"
    store = pooch.Pooch(entry.folder, address, registry)
    for index, file in enumerate(entry.files):

        def report(share: float, before: int = index) -> None:
            progress(int((before + share) * _STEPS), len(entry.files) * _STEPS)

        try:
            store.fetch(file.name, downloader=_Transfer(file, report))
        except OSError as error:
            cause = f"Cannot save there: {error.strerror or 'Permission denied'}"
            raise InputError(cause, str(entry.folder)) from None
    return entry.folder


def _why_invalid(error: ValueError) -> str:
    from requests.exceptions import InvalidHeader, InvalidProxyURL, RequestException

    if isinstance(error, InvalidHeader) or not isinstance(error, RequestException):
        return "The server's answer cannot be read"
    if isinstance(error, InvalidProxyURL) or "SOCKS" in str(error):
        return "The proxy must be a whole http:// address. For SOCKS, install PySocks"
    return "TREMULA_DOWNLOAD_URL must be a whole address, with https://"


@dataclass
class _Transfer:
    """One file's download into pooch's temporary file, which pooch keeps unless this raises.

    It is also pooch's progress bar: `total`, `update`, `reset` and `close` are those of tqdm.
    """

    file: File
    report: Callable[[float], None]
    total: int = 0  # bytes, if the server has said
    done: int = 0

    def __call__(self, url: str, path: str, store: object, check_only: bool = False) -> None:
        import pooch
        import requests

        # A compressed answer would not say how long the file is.
        headers = {"Accept-Encoding": "identity"}
        try:
            pooch.HTTPDownloader(self, _CHUNK, timeout=_TIMEOUT, headers=headers)(url, path, store)
        except requests.HTTPError as error:
            cause = f"The server did not give the file (HTTP {error.response.status_code})"
        except InputError:
            raise
        except ValueError as error:  # Of requests' errors, those about an address or a header.
            cause = _why_invalid(error)
        except requests.RequestException as error:
            if self.total or self.done:
                cause = "The connection was cut before the file's end. Try again"
            else:
                cause = network.why_unreached(error, _CERTIFICATES)
        except OSError as error:
            if error.errno:
                raise
            cause = f"{_CERTIFICATES} names no file of certificates"  # Raised by requests itself.
        else:
            if git_blob_sha1(Path(path)) == self.file.git_blob_sha1:
                # A temporary file is private, but a cache may be shared.
                Path(path).chmod(Path(path).parent.stat().st_mode & 0o666)
                return
            cause = "The download does not match its hash, so it was not kept"
        raise InputError(cause, self.file.name)

    def update(self, size: int) -> None:
        self.done += size
        if max(self.done, self.total) > _LARGEST:
            cause = f"The file is over the limit of {megabytes(_LARGEST)}"
            raise InputError(cause, self.file.name)
        self.report(min(self.done / self.total, 1) if self.total else 0)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.report(1)
