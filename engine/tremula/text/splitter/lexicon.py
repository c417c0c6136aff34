"""The strings that a splitter met in training, by their hashes, and what it met them as."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

FOLDS = 8
EVERY_FOLD = (1 << FOLDS) - 1

# The roles in which a string can have been met.
(
    OWN_TOKEN,  # A token of the splitter's own treebanks.
    FOREIGN_TOKEN,
    WORD,  # A word, be it a token or part of a multiword token.
    IN_LOWER_CASE,
    CAPITALISED,  # Other than at the start of a sentence.
    HEAD,  # What came before a cut between two letters of a script with spaces.
    TAIL,  # What came after one.
    EXPANDED,  # A multiword token, whose hash is paired with the number of its expansion.
    NOUN,  # These last are parts of speech, where the treebank has tags.
    VERB,
    ADJECTIVE,
    FUNCTION_WORD,
    PRONOUN,
    ADVERB,
    NUMERAL,
) = range(15)
ROLES = 15
TAGS_OF_ROLE = {
    NOUN: ("NOUN", "PROPN"),
    VERB: ("VERB", "AUX"),
    ADJECTIVE: ("ADJ",),
    FUNCTION_WORD: ("ADP", "CCONJ", "SCONJ", "DET"),
    PRONOUN: ("PRON",),
    ADVERB: ("ADV",),
    NUMERAL: ("NUM",),
}

# How often a string was met, from 0 to 3, for each set of folds that it was met in.
_LEVELS = np.array([0, 1, 2, 2, 3, 3, 3, 3, 3], np.uint8)[np.bitwise_count(np.arange(1 << FOLDS))]
_FOLDS_FOR_LEVEL = np.array([0, 0b1, 0b11, 0b1111], np.uint8)


class Lexicon(NamedTuple):
    """A training sentence may not see its own fold.

    Otherwise every word would be known in training, and the model would trust the lexicon too much.
    """

    keys: np.ndarray  # Sorted, and never empty.
    folds: np.ndarray  # (keys, ROLES): a bit for each fold in which the string had the role.

    def levels(self, keys: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """(ROLES, keys): how often each was met, leaving out the folds in `hidden`."""
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        visible = ~hidden * (self.keys[places] == keys)
        return _LEVELS.take(self.folds[places] & visible[:, None]).T

    def without_folds(self) -> "Lexicon":
        """The same levels in a form that compresses better."""
        return Lexicon(self.keys, _FOLDS_FOR_LEVEL[_LEVELS[self.folds]])


def parts_of_speech(levels: np.ndarray) -> np.ndarray:
    """One number for the parts of speech that each string has most often."""
    met = levels[NOUN:]
    return np.packbits(met >= np.maximum(met.max(axis=0), 1), axis=0)[0]


def lexicon(met: Mapping[int, tuple[np.ndarray, np.ndarray]]) -> Lexicon:
    """From each role's hashes, with the bit of the fold in which each was met."""
    keys = np.unique(np.concatenate([np.zeros(1, np.uint32), *(keys for keys, _ in met.values())]))
    folds = np.zeros((len(keys), ROLES), np.uint8)
    for role, (found, bits) in met.items():
        np.bitwise_or.at(folds[:, role], np.searchsorted(keys, found), bits)
    return Lexicon(keys, folds)
