"""Getting the encoder: finding it on this computer, checking it, and downloading it on request."""

import errno
import hashlib
import os
import shutil
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from tremula.base import network
from tremula.base.errors import InputError
from tremula.base.parallel import Progress
from tremula.parsers.encoder import checkpoint
from tremula.parsers.encoder.checkpoint import CONFIG, FILES, TOKENIZER, WEIGHTS
from tremula.parsers.encoder.encoder import Encoder

FOLDER_VARIABLE = "TREMULA_ENCODER"
"""Names a folder that holds the encoder's files, to be used in place of a download."""


class Release(NamedTuple):
    name: str
    revision: str
    licence: str
    size: int  # In bytes.
    sha256: Mapping[str, str]

    @property
    def offer(self) -> str:
        """What a user must know before a download."""
        return f"{self.name} ({self.size / 1e9:.1f} GB, {self.licence} licence)"


PINNED = Release(
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "MIT",
    1_124_664_985,
    {
        CONFIG: "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
        TOKENIZER: "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        WEIGHTS: "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    },
)
"""The encoder that the shipped head was trained on. On any other, its output would be noise."""

_loading = Lock()
_fetch_missing: ContextVar[Callable[[], object]] = ContextVar("fetch_missing")


class MissingEncoder(InputError):
    """`download` would mend this. A page offers its button beside the message."""

    command_hint = "Give --download, or name a folder that holds it with --encoder"


class DamagedEncoder(MissingEncoder):
    pass


@contextmanager
def when_missing(fetch: Callable[[], object] | None = None) -> Iterator[None]:
    """Within the block, `encoder` calls `fetch`, by default `download`, if it finds no download."""
    token = _fetch_missing.set(fetch or download)
    try:
        yield
    finally:
        _fetch_missing.reset(token)


@contextmanager
def from_folder(named: Path) -> Iterator[None]:
    """Within the block, use this folder. Threads and workers learn of it from the environment."""
    before = os.environ.get(FOLDER_VARIABLE, "")
    os.environ[FOLDER_VARIABLE] = str(named)
    try:
        yield
    finally:
        os.environ[FOLDER_VARIABLE] = before


def adopt(named: Path) -> None:
    """Use this folder from now on, if it holds the encoder. If not, nothing changes."""
    named = Path(os.path.expanduser(named)).absolute()  # noqa: PTH111 (Path's raises for "~x")
    with _loading:
        _checked(named, named=True)
        os.environ[FOLDER_VARIABLE] = str(named)


def folder() -> Path | None:
    """The folder that was named, or else the download, or None. This uses no network."""
    if named := os.environ.get(FOLDER_VARIABLE):
        return Path(os.path.expanduser(named))  # noqa: PTH111
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(PINNED.name, f, revision=PINNED.revision) for f in FILES]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def encoder() -> Encoder:
    """The process's one copy of the encoder. The first call checks its files."""
    named = bool(os.environ.get(FOLDER_VARIABLE))
    with _loading:
        try:
            return _checked(folder(), named=named)
        except MissingEncoder:
            if not (fetch := _fetch_missing.get(None)):
                raise
        fetch()
        return _checked(folder(), named=named)


@lru_cache(1)
def _checked(found: Path | None, *, named: bool) -> Encoder:
    if found is None:
        raise MissingEncoder(f"This needs the encoder {PINNED.offer}, which is not downloaded yet")
    checkpoint.check_files(found)
    if wrong := [file for file in FILES if not _is_pinned(found / file)]:
        if not named:
            raise DamagedEncoder(f"The download of the encoder {PINNED.offer} is damaged")
        raise InputError(
            f"The folder's {wrong[0]} is not that of {PINNED.name}, which the head was trained on. "
            "It is another model's, or it is damaged",
            str(found),
        )
    return Encoder(checkpoint.read(found))


def _is_pinned(path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == PINNED.sha256[path.name]


def download(progress: Progress = lambda done, total: None) -> Path:
    """Fetch what Hugging Face's cache lacks of the encoder. `progress` is in bytes."""
    from huggingface_hub import constants, try_to_load_from_cache

    before = most = 0

    def report(done: int, _: int) -> None:
        nonlocal most
        # The hub's faster client counts bytes received and bytes written, and reports both.
        most = min(max(most, before + done), PINNED.size)
        progress(most, PINNED.size)

    for file in FILES:
        cached = try_to_load_from_cache(PINNED.name, file, revision=PINNED.revision)
        if isinstance(cached, str) and _is_pinned(Path(cached)):
            path = Path(cached)
        else:
            with _explained(PINNED.name):
                Path(constants.HF_HUB_CACHE).mkdir(parents=True, exist_ok=True)
                if shutil.disk_usage(constants.HF_HUB_CACHE).free < PINNED.size - before:
                    raise OSError(errno.ENOSPC, "")
                path = _fetch(PINNED.name, file, PINNED.revision, report, isinstance(cached, str))
            if not _is_pinned(path):
                path.resolve().unlink()
                path.unlink(missing_ok=True)
                cause = f"The server's {file} is not the one that the head was trained on"
                raise InputError(f"{cause}, so it was not kept", PINNED.name)
        before += path.stat().st_size
    return path.parent


def any_encoder(name: str) -> checkpoint.Checkpoint:
    """The encoder in a folder, or that of this name on the hub, which is downloaded if need be."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).exists() or name.count("/") > 1 or name.startswith((".", "/")):
        return checkpoint.read(Path(name))
    for file in FILES:
        with _explained(name):
            cached = try_to_load_from_cache(name, file)
            path = Path(cached) if isinstance(cached, str) else _fetch(name, file, "main")
        if file == CONFIG:  # One of the wrong kind is refused before its weights are fetched.
            checkpoint.settings(path, name)
    return checkpoint.read(path.parent)


def _fetch(
    name: str, file: str, revision: str, progress: Progress | None = None, again: bool = False
) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if progress:
                progress(int(self.n), int(self.total or 0))

    # With no network this fails at once, where the download would retry for half a minute.
    url = hf_hub_url(name, file, revision=revision)
    get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    try:
        return Path(
            hf_hub_download(name, file, revision=revision, force_download=again, tqdm_class=Bar)
        )
    except _library_errors() as error:
        if isinstance(error, InputError) or getattr(error, "errno", None) in _DISK_ERRORS:
            raise
        raise _Cut from error


class _Cut(Exception):
    """The server answered, but the file did not arrive."""


_CERTIFICATES = "SSL_CERT_FILE"
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS)


def _library_errors() -> tuple[type[Exception], ...]:
    from huggingface_hub.errors import HfHubHTTPError, XetDownloadError

    # The first base of the hub's HTTP error is the base of all errors of its HTTP client.
    return OSError, ValueError, RuntimeError, XetDownloadError, HfHubHTTPError.__bases__[0]


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Turn a failure of the hub's client into an InputError that says what to do."""
    failures: tuple[type[Exception], ...] = (_Cut, *_library_errors())
    try:
        yield
    except InputError:
        raise
    except failures as error:
        raise InputError(_cause(error), name) from None


def _cause(error: BaseException) -> str:
    from huggingface_hub import constants, errors

    chain = network.causes(error)
    numbers = {
        link.errno
        for link in chain
        if type(link).__module__ == "builtins" and isinstance(link, OSError)
    }
    cache, elsewhere = constants.HF_HUB_CACHE, "or set HF_HUB_CACHE to another folder"
    # The hub's faster client is written in Rust, and gives only the system's words.
    if numbers & {errno.ENOSPC, errno.EDQUOT} or os.strerror(errno.ENOSPC) in str(chain[-1]):
        return f"The disk is too full for the encoder. Make room in {cache}, {elsewhere}"
    if any(isinstance(link, ssl.SSLCertVerificationError) for link in chain):
        return network.why_unreached(error, _CERTIFICATES)  # The files may be on another server.
    if isinstance(error, _Cut):
        return "The connection was cut before the end of the download. Try again"
    if isinstance(error, OSError) and error.filename:
        return f"Cannot save in {cache}: {error.strerror}. Mend that, {elsewhere}"
    if isinstance(error, errors.HFValidationError | errors.RepositoryNotFoundError):
        return "There is no such folder, and no public encoder of this name"
    if isinstance(error, errors.EntryNotFoundError):
        return f"The hub does not have all of this encoder's {', '.join(FILES)}"
    if isinstance(error, errors.HfHubHTTPError):
        return f"The server did not give the encoder (HTTP {error.response.status_code})"
    if isinstance(error, errors.OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set, so the encoder cannot be downloaded"
    if isinstance(error, FileNotFoundError) and not Path(os.getenv(_CERTIFICATES, "")).exists():
        return f"{_CERTIFICATES} names no file of certificates"
    return network.why_unreached(error, _CERTIFICATES)
