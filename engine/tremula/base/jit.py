"""How kernels are compiled.

Every kernel is serial and releases the GIL, so that callers choose the threads: numba's own
`parallel=True` aborts the process when two Streamlit visitors enter it at once.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast, overload

import numba

from tremula.base.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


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
            nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=allocates, **options
        )(function)
        compiled._cache = KernelCache(compiled)
        return compiled

    return decorate(function) if function else decorate


inner = partial(kernel, no_cpython_wrapper=True)
"""For a kernel that only kernels call. Leaving out its entry from Python saves compiling that."""


def with_fixed_types(compiled: Function) -> Function:
    """A kernel that is only ever given arguments of the types that it is first called with.

    numba would work out their types at each call, which for fifty arrays takes 80 µs.
    """
    dispatcher: Any = compiled
    entry = None

    def call(*args: Any) -> Any:
        nonlocal entry
        entry = entry or dispatcher.compile(tuple(map(numba.typeof, args)))
        return entry(*args)

    return cast(Function, call)
