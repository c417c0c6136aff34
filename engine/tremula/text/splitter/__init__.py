"""Finding the sentences, tokens and words of raw text. docs/text.md describes the method."""

from tremula.text.splitter.characters import plain_form
from tremula.text.splitter.splitter import Splitter

__all__ = ["Splitter", "plain_form"]
