"""A stretch of text on its way through the splitter, and its tokens."""

from typing import NamedTuple

import numpy as np

from tremula.text.splitter.characters import SPACE, Characters
from tremula.text.splitter.features import hashes
from tremula.text.splitter.lexicon import Lexicon
from tremula.text.splitter.patterns import Cuts


class Passage(NamedTuple):
    text: Characters
    cuts: Cuts
    lexicon: Lexicon
    folds: np.ndarray  # For each character, the bit of its fold in training, and otherwise 0.
    foreign: np.ndarray  # For each character, whether it is from a foreign treebank.

    def known(self, starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hashes of these stretches, and their levels in the lexicon."""
        keys = hashes(self.text.codes, starts, stops)
        return keys, self.lexicon.levels(keys, self.folds[starts])


class Tokens(NamedTuple):
    """Each array has an item for each token. Places count plain characters."""

    starts: np.ndarray
    stops: np.ndarray
    spaced: np.ndarray  # Whether white space follows.
    paragraphs: np.ndarray
    words: np.ndarray  # Hashes.
    shapes: np.ndarray
    endings: np.ndarray
    levels: np.ndarray  # (ROLES, tokens)


def tokens_at(passage: Passage, cuts: np.ndarray) -> Tokens:
    """The tokens that start where `cuts` is true."""
    text = passage.text
    places = np.flatnonzero(cuts)
    starts, stops = places[:-1], stops_before(text, places[1:])
    words, levels = passage.known(starts, stops)
    endings = hashes(text.codes, np.maximum(starts, stops - 2), stops)
    spaced, paragraphs = stops < places[1:], text.paragraphs[starts]
    return Tokens(
        starts, stops, spaced, paragraphs, words, shapes(text, starts, stops), endings, levels
    )


def stops_before(text: Characters, places: np.ndarray) -> np.ndarray:
    """Where a token stops if the next one starts at each of these places."""
    return places - (text.kinds[places - 1] <= SPACE)


def shapes(text: Characters, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """A number for the kinds of the first, second and last characters."""
    seconds = text.kinds[starts + 1] * (starts + 1 < stops)
    return text.kinds[starts] + (np.uint32(seconds) << 5) + (np.uint32(text.kinds[stops - 1]) << 10)
