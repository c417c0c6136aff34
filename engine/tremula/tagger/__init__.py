"""A linear part-of-speech tagger, whose weights can be perturbed as a parser's can."""

from tremula.tagger.model import Tagger, load
from tremula.tagger.taglist import TagList
from tremula.tagger.training import train

__all__ = ["TagList", "Tagger", "load", "train"]
