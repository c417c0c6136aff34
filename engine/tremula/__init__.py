"""See a parser's uncertainty: sampled trees, arc marginals and K-best lists.

The names here are the public API, as docs/commands.md lists it. Modules inside may change.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tremula.renamed import RENAMED, Redirect

if TYPE_CHECKING:
    from tremula.base.errors import InputError
    from tremula.experiments.compare import compare
    from tremula.lists.klist import KList
    from tremula.measure.systems import System
    from tremula.models.given import from_scores
    from tremula.models.lookup import load
    from tremula.models.model import Model
    from tremula.models.training import train
    from tremula.text.fixed import Fixed
    from tremula.text.treebank import Sentence, read
    from tremula.viewer.view import show

__all__ = [
    "Fixed",
    "InputError",
    "KList",
    "Model",
    "Sentence",
    "System",
    "compare",
    "from_scores",
    "load",
    "read",
    "show",
    "train",
]

# Imported on first use, so that `tremula --help` does not wait for numba.
_HOMES = {
    "Fixed": "text.fixed",
    "InputError": "base.errors",
    "KList": "lists.klist",
    "Model": "models.model",
    "Sentence": "text.treebank",
    "System": "measure.systems",
    "compare": "experiments.compare",
    "from_scores": "models.given",
    "load": "models.lookup",
    "read": "text.treebank",
    "show": "viewer.view",
    "train": "models.training",
}
_MODULES = ("const", "tagger")

sys.meta_path.insert(0, Redirect())


def __getattr__(name: str) -> Any:
    if name in _MODULES or f"tremula.{name}" in RENAMED:
        return import_module(f"tremula.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'tremula' has no attribute {name!r}")
    return getattr(import_module(f"tremula.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """What a notebook offers to complete."""
    return [*__all__, *_MODULES]
