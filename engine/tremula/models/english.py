"""The shipped models for English."""

from functools import cache

from tremula.base.folders import MODELS
from tremula.models import lookup
from tremula.models.model import Model
from tremula.tagger import Tagger


def parser() -> Model:
    return lookup.model(language="English")


def tagger() -> Tagger:
    return lookup.tagger(language="English")


@cache
def penn_tagger() -> Tagger:
    """Gives Penn Treebank tags, which the constituency parser reads."""
    return lookup.tagger(MODELS / "english" / "penn.npz")
