"""How kernels are compiled.

Every kernel is serial and releases the GIL, so that callers choose the threads: numba's own
`parallel=True` aborts the process when two Streamlit visitors enter it at once.
"""

import ast
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCE_ROOT = Path(__file__).parents[2]


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, allocates: bool = ..., **options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, allocates: bool = False, **options: Any) -> Any:
    """Compile on first call, and cache on disk. `options` go to `numba.njit`.

    Unless it `allocates`, a kernel is built without numba's runtime: it cannot make arrays, but
    passing a tuple of arrays costs no atomic reference counts, and it compiles faster.
    """

    def decorate(function: Any) -> Any:
        compiled = numba.njit(
            nogil=True,
            cache=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            _nrt=allocates,
            **options,
        )(function)
        # numba watches only the kernel's own file, and would go on running stale copies of the
        # kernels that it calls in other files.
        compiled._cache._cache_file._source_stamp = _stamp(Path(function.__code__.co_filename))
        return compiled

    return decorate(function) if function else decorate


@cache
def _stamp(path: Path) -> bytes:
    """A digest of a source file, and of each file of kernels that it imports."""
    source = path.read_bytes()
    digest = hashlib.sha256(source)
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("tremula"):
            module = _SOURCE_ROOT.joinpath(*str(node.module).split("."))
            for stem in [module, *(module / name.name for name in node.names)]:
                file = stem.with_suffix(".py")
                if file.is_file() and any(word in file.read_bytes() for word in _KERNEL_WORDS):
                    digest.update(_stamp(file))
    return digest.digest()


_KERNEL_WORDS = (b"\n@kernel", b"\n@intrinsic")
