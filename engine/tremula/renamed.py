"""The names under which an earlier release showed modules that have since moved.

An old name gives the very module that the new name gives. A second copy would have its own
`PARSERS`, and would break numba's disk cache, which knows a kernel by its module's name.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

RENAMED = {
    "tremula.corpora": "tremula.models.corpora",
    "tremula.english": "tremula.models.english",
    "tremula.graph": "tremula.parsers.graph",
    "tremula.jit": "tremula.base.jit",
    "tremula.model": "tremula.models.model",
    "tremula.noise": "tremula.lists.noise",
    "tremula.parser": "tremula.parsers.parser",
    "tremula.shipped": "tremula.models.shipped",
    "tremula.spanning": "tremula.lists.spanning",
}
"""A package's entry covers the modules inside it."""


def new_name(name: str) -> str | None:
    top = ".".join(name.split(".")[:2])
    return RENAMED[top] + name.removeprefix(top) if top in RENAMED else None


class Redirect(MetaPathFinder, Loader):
    """Makes `import` follow the table."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if new_name(name) else None

    def exec_module(self, module: ModuleType) -> None:
        # `import` returns whatever `sys.modules` holds once this is done.
        sys.modules[module.__name__] = import_module(str(new_name(module.__name__)))
