"""A linear part-of-speech tagger, whose weights can be perturbed as a parser's can."""

from tremula.tagger.model import Tagger, load, train
from tremula.tagger.taglist import TagList

__all__ = ["TagList", "Tagger", "load", "train"]
