"""What a new server does once: import the engine, and compile or load its kernels."""

import gc
import sys
import threading
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

_importing = threading.Lock()  # Two threads that import packages with cycles can break them.
_loaded: dict[str, ModuleType] = {}
_steps = _ended = 0


def is_loaded(name: str) -> bool:
    return name in _loaded


def load(name: str) -> ModuleType:
    """Import a module that needs the engine."""
    if name not in _loaded:
        with _importing:
            module = import_module(name)
            _once_imported()
            _loaded[name] = module
    return _loaded[name]


def steps() -> int:
    """How many kernels this process has begun to compile. Those read from disk are not counted."""
    return _steps


def is_compiling() -> bool:
    return _steps > _ended


@cache
def _once_imported() -> None:
    from numba.core import event

    class Counter(event.Listener):
        def on_start(self, _: Any) -> None:
            global _steps
            _steps += 1

        def on_end(self, _: Any) -> None:
            global _ended
            _ended += 1

    event.register("numba:compile", Counter())
    # Otherwise each full collection would go through all the libraries, and stall every visitor.
    gc.freeze()
    sys.setswitchinterval(0.001)  # What a page may wait, for each element, on a busy thread.
