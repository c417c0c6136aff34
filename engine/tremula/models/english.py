"""The models for plain English: two taggers and a lexicalised parser, trained on all of EWT."""

from functools import cache

from tremula import tagger as tagging
from tremula.base.folders import MODELS
from tremula.models import model
from tremula.models.model import Model
from tremula.tagger import Tagger

FOLDER = MODELS / "english"
TREEBANK = "English-EWT"


@cache
def tagger() -> Tagger:
    return tagging.load(FOLDER / "upos.npz")


@cache
def penn_tagger() -> Tagger:
    """Gives Penn Treebank tags, which the constituency parser reads."""
    return tagging.load(FOLDER / "penn.npz")


@cache
def parser() -> Model:
    return model.load(FOLDER / "parser.npz")
