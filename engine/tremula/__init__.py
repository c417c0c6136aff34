"""See a parser's uncertainty: sampled trees, arc marginals and K-best lists.

The names here are the public API, as docs/commands.md lists it. Modules inside may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tremula.errors import InputError
    from tremula.klist import KList
    from tremula.model import Model, load, train
    from tremula.treebank import Sentence, read

__all__ = ["InputError", "KList", "Model", "Sentence", "load", "read", "train"]

# Imported on first use, so that `tremula --help` does not wait for numba.
_HOMES = {
    "InputError": "errors",
    "KList": "klist",
    "Model": "model",
    "Sentence": "treebank",
    "load": "model",
    "read": "treebank",
    "train": "model",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tremula' has no attribute {name!r}")
    return getattr(import_module(f"tremula.{_HOMES[name]}"), name)
