"""What the readers of scores and of lists have in common."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from tremula.text.treebank import Invalid, Sentence

Item = Sentence | Invalid


class Entry(NamedTuple):
    """What is given for one sentence."""

    array: np.ndarray  # Its scores, or its trees.
    arcs: tuple[tuple[int, int, str], ...] = ()  # Head, dependent and relation, where named.


Entries = Iterator[tuple[Item, Callable[[Sentence], Entry]]]
"""Each item of a CoNLL-U file, with a function that gives its checked entry.

An InputError from the function is about that sentence, which can be skipped. One from the iterator
is about the whole file.
"""


def plain_id(sent_id: object) -> str:
    """A `sent_id` as it is compared, however its file encodes accents."""
    return normalize("NFC", str(sent_id).strip())
