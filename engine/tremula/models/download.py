"""The catalogue of UD treebanks, and fetching one into the user's cache on request."""

import csv
import hashlib
import os
import urllib.error
import urllib.request
from functools import cache
from http.client import HTTPException, IncompleteRead, InvalidURL
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.base.files import atomic_write
from tremula.base.folders import DATA, cache_root
from tremula.base.limits import megabytes
from tremula.base.parallel import Progress

_BASE_URL = "https://raw.githubusercontent.com/UniversalDependencies"
_CHUNK = 1 << 16
_TIMEOUT = 20  # seconds of silence
_LARGEST = 500_000_000  # bytes; well above any file in the catalogue
_STEPS = 1000  # of progress, for each file


class File(NamedTuple):
    name: str
    commit: str
    git_blob_sha1: str


class Entry(NamedTuple):
    language: str
    code: str
    licence: str
    files: tuple[File, ...]


@cache
def catalogue() -> dict[str, Entry]:
    """The treebanks that can be downloaded, by names such as "Danish-DDT"."""
    with (DATA / "catalogue.tsv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    entries = {}
    for name, group in groupby(rows, lambda row: row["treebank"]):
        own = list(group)
        files = tuple(File(row["file"], row["commit"], row["git_blob_sha1"]) for row in own)
        entries[name] = Entry(own[0]["language"], own[0]["code"], own[0]["licence"], files)
    return entries


def base_url() -> str:
    """Where files come from. $TREMULA_DOWNLOAD_URL names a mirror."""
    return (os.environ.get("TREMULA_DOWNLOAD_URL") or _BASE_URL).rstrip("/")


def cache_folder() -> Path:
    """Where downloads go, laid out like a UD release."""
    return cache_root() / "treebanks"


def complete(name: str) -> bool:
    """Whether each file of the treebank is in the cache. Only checked files ever get there."""
    entry = catalogue().get(name)
    return entry is not None and all(_path(name, file).is_file() for file in entry.files)


def fetch(name: str, progress: Progress = lambda done, total: None) -> Path:
    """Download the files of a treebank that the cache lacks, and return its folder."""
    if name not in catalogue():
        raise InputError(f"The catalogue has no treebank called {name}")
    files = catalogue()[name].files
    for index, file in enumerate(files):
        if _path(name, file).is_file():
            continue

        def report(done: int, size: int, before: int = index * _STEPS) -> None:
            progress(before + (_STEPS * done // size if size else 0), len(files) * _STEPS)

        content = _get(f"{base_url()}/UD_{name}/{file.commit}/{file.name}", file.name, report)
        digest = hashlib.sha1(b"blob %d\0" % len(content), usedforsecurity=False)
        digest.update(content)
        if digest.hexdigest() != file.git_blob_sha1:
            raise InputError("The download does not match its hash, so it was not kept", file.name)
        try:
            with atomic_write(_path(name, file)) as stream:
                stream.write(content)
        except OSError as error:
            raise InputError(f"Cannot save there: {error.strerror}", str(cache_folder())) from None
    return _path(name, files[0]).parent


def _path(name: str, file: File) -> Path:
    return cache_folder() / f"UD_{name}" / file.name


def _get(url: str, name: str, progress: Progress) -> bytearray:
    content = bytearray()
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT) as response:
            size = response.length or 0
            while chunk := response.read1(_CHUNK):
                content += chunk
                if len(content) > _LARGEST:
                    raise InputError(f"The file is over the limit of {megabytes(_LARGEST)}", name)
                progress(len(content), size)
            if len(content) < size:  # Reading in chunks takes a cut for the end.
                raise IncompleteRead(b"")
    except urllib.error.HTTPError as error:
        error.close()
        raise InputError(f"The server did not give the file (HTTP {error.code})", name) from None
    except urllib.error.URLError:
        cause = "The server cannot be reached. Check the network connection"
        raise InputError(cause, name) from None
    except InputError:
        raise
    except (InvalidURL, ValueError):
        raise InputError("TREMULA_DOWNLOAD_URL must be a whole address, with https://") from None
    except (HTTPException, OSError):
        raise InputError("The connection was cut before the file's end. Try again", name) from None
    return content
