"""Knowing when a kernel's machine code on disk is stale.

numba watches only the kernel's own file. Yet it builds into the machine code each kernel that this
one calls, the value of each global that they read, and the order of each named tuple's fields. The
stamp here covers those and no more, so that editing a module that only lends a constant recompiles
nothing unless the constant changes.
"""

import hashlib
from collections.abc import Iterator
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, NoneType
from typing import Any

import numba
import numpy as np
from numba.core.extending import _Intrinsic, is_jitted

_PLAIN = (NoneType, int, float, complex, str, bytes, np.generic, np.dtype, numba.types.Type)


def stamp(kernel: Any) -> bytes:
    """A digest of all that decides a kernel's machine code. It is the same in every process."""
    digest = hashlib.sha256(b"checked" if numba.config.BOUNDSCHECK else b"")
    reached = [kernel]
    for function in reached:  # The list grows as it is read.
        own, called = _contents(function)
        digest.update(own)
        reached += [other for other in called if other not in reached]
    return digest.digest()


@cache
def _contents(function: Any) -> tuple[bytes, list[Any]]:
    """A digest of one function's file, options and constants, and the functions that it calls."""
    options = getattr(function, "targetoptions", {})
    function = _definition(function)
    names = sorted(set(_names(function.__code__)))
    values = [
        *_named(function.__globals__, names, ()),
        *(cell.cell_contents for cell in function.__closure__ or ()),
    ]
    # A kernel need not name the class of a tuple that it is given, so take all that it could.
    tuples = [value for value in function.__globals__.values() if _is_named_tuple(value)]
    described = _describe([function.__qualname__, options, function.__defaults__, values, tuples])
    digest = hashlib.sha256(source_digest(function.__code__.co_filename) + described.encode())
    package = function.__module__.partition(".")[0]
    return digest.digest(), [value for value in values if _is_compiled_in(value, package)]


@cache
def source_digest(path: str) -> bytes:
    """Of the file as it was when first asked for, which should be when it was imported."""
    return hashlib.sha256(Path(path).read_bytes()).digest()


def _definition(value: Any) -> Any:
    """The Python function behind a kernel or an intrinsic."""
    return getattr(value, "py_func", None) or getattr(value, "_defn", value)


def _is_compiled_in(value: Any, package: str) -> bool:
    """Whether it is a kernel, an intrinsic, or a function of the package that they build on."""
    plain = isinstance(value, FunctionType) and value.__module__.partition(".")[0] == package
    return plain or is_jitted(value) or isinstance(value, _Intrinsic)


def _is_named_tuple(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields")


def _names(code: CodeType) -> Iterator[str]:
    """The globals and attributes that the code names, with those of the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _named(scope: dict[str, Any], names: list[str], within: tuple[Any, ...]) -> Iterator[Any]:
    """The values of these names, looking inside modules for the likes of `limits.MAX_WORDS`."""
    for value in (scope[name] for name in names if name in scope):
        if not isinstance(value, ModuleType):
            yield value
        elif value not in within:
            yield from _named(vars(value), names, (*within, value))


def _describe(value: Any) -> str:
    """A constant as text, with no memory address or hash order in it. Anything else is empty."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype!r}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, _PLAIN):
        return repr(value)
    if isinstance(value, tuple | list):
        return f"{getattr(value, '_fields', '')}({','.join(filter(None, map(_describe, value)))})"
    if isinstance(value, set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        return ",".join(sorted(map(_describe, items)))
    if _is_named_tuple(value):
        inner = list(filter(_is_named_tuple, getattr(value, "__annotations__", {}).values()))
        return _describe([value.__name__, value._fields, value._field_defaults, inner])
    if isinstance(value, EnumMeta):
        return repr(value.__members__)
    return value.__name__ if isinstance(value, type) else ""
