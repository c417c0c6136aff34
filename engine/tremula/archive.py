"""Model files: an .npz of plain arrays, with a JSON header that names its kind and version."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from tremula.errors import InputError
from tremula.files import FilePath, Source, atomic_write, name_of
from tremula.limits import MAX_MODEL_BYTES

Arrays = dict[str, np.ndarray]


def save(path: FilePath, kind: str, version: int, meta: Mapping[str, Any], arrays: Arrays) -> None:
    """Write `arrays` and the JSON-able `meta`. `kind` is a phrase such as "dependency model"."""
    header = json.dumps({"kind": kind, "version": version, "meta": meta}).encode()
    with atomic_write(path) as stream:
        np.savez_compressed(
            stream, allow_pickle=False, header=np.frombuffer(header, np.uint8), **arrays
        )


@contextmanager
def opened(source: Source, kind: str, version: int) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """The meta and arrays of a file of this `kind`, at most as new as `version`.

    Build the model inside the block: a missing key or a ValueError there names the file as damaged.
    """
    name = name_of(source)
    try:
        with np.load(source, allow_pickle=False) as file:
            if sum(member.file_size for member in file.zip.infolist()) > MAX_MODEL_BYTES:
                cause = f"The model is over the limit of {MAX_MODEL_BYTES / 1e6:g} MB unpacked"
                raise InputError(cause, name)
            header = json.loads(file["header"].tobytes())
            if header["kind"] != kind:
                raise InputError(f"This is a {header['kind']}, not a {kind}", name)
            if header["version"] > version:
                raise InputError(
                    f"This {kind} has the newer format version {header['version']}; "
                    f"this Tremula reads up to version {version}. Upgrade Tremula",
                    name,
                )
            arrays = {key: file[key] for key in file.files if key != "header"}
        yield header["meta"], arrays
    except InputError as error:
        raise InputError(error.cause, name) from None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"The {kind} is cut short or damaged", name) from None
    except (ValueError, LookupError, TypeError, AttributeError, MemoryError, RuntimeError):
        raise InputError(f"This is not a Tremula {kind}, or it is damaged", name) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), name) from None
