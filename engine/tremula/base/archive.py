"""Model files: an .npz of plain arrays, with a JSON header that names its kind and version."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from tremula.base import npz
from tremula.base.errors import InputError
from tremula.base.files import FilePath, Source, atomic_write, name_of
from tremula.base.limits import MAX_HEADER_BYTES, MAX_MODEL_BYTES, check_version, megabytes

Arrays = dict[str, np.ndarray]


def nested(part: str, arrays: Arrays) -> Arrays:
    """One part's arrays, under names that no other part of the same file has."""
    return {f"{part}.{key}": array for key, array in arrays.items()}


def inside(part: str, arrays: Arrays) -> Arrays:
    """What `nested` was given for this part."""
    prefix = f"{part}."
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def save(path: FilePath, kind: str, version: int, meta: Mapping[str, Any], arrays: Arrays) -> None:
    """Write `arrays` and the JSON-able `meta`. `kind` is a phrase such as "dependency model"."""
    header = json.dumps({"kind": kind, "version": version, "meta": meta}).encode()
    with atomic_write(path) as stream:
        np.savez_compressed(
            stream, allow_pickle=False, header=np.frombuffer(header, np.uint8), **arrays
        )


@contextmanager
def opened(
    source: Source, kind: str, version: int, max_bytes: int = MAX_MODEL_BYTES
) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """The meta and arrays of a file of this `kind`, at most as new as `version`.

    Build the model inside the block: a missing key or a ValueError there names the file as damaged.
    """
    name = name_of(source)
    try:
        with npz.opened(source, f"a Tremula {kind}") as file:
            meta = _meta(file, kind, version)
            if sum(file.sizes.values()) > max_bytes:
                raise InputError(f"The model is over the limit of {megabytes(max_bytes)} unpacked")
            arrays = {key: file.array(key) for key in file.sizes if key != "header"}
        yield meta, arrays
    except npz.Damaged:
        raise InputError(f"The {kind} is cut short or damaged", name) from None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RuntimeError,
    ) as error:
        if isinstance(error, InputError) and type(error) is not npz.Foreign:
            raise error.inside(name) from None
        raise InputError(f"This is not a Tremula {kind}, or it is damaged", name) from None
    except MemoryError:
        raise InputError(f"The {kind} is damaged, or too large for the memory here", name) from None


def kind_of(source: Source) -> str | None:
    """The kind that the file's header names, or None if it is no sound model of any kind."""
    with suppress(ValueError, LookupError, TypeError, RuntimeError), npz.opened(source) as file:
        return str(_header(file)["kind"])
    return None


def _header(file: npz.Npz) -> dict[str, Any]:
    if file.sizes["header"] > MAX_HEADER_BYTES:
        raise InputError(f"The model's header is over the limit of {megabytes(MAX_HEADER_BYTES)}")
    return json.loads(file.array("header").tobytes())


def _meta(file: npz.Npz, kind: str, version: int) -> dict[str, Any]:
    if "header" not in file.sizes:
        raise InputError(f"This is an .npz file of other arrays, not a Tremula {kind}")
    header = _header(file)
    if header["kind"] != kind:
        raise InputError(f"This is a {header['kind']:.40s}, not a {kind}")
    check_version(kind, header["version"], version)
    return header["meta"]
