"""What the readers of scores and of lists have in common."""

from collections.abc import Callable, Iterator
from unicodedata import normalize

import numpy as np

from tremula.text.treebank import Invalid, Sentence

Item = Sentence | Invalid

Entries = Iterator[tuple[Item, Callable[[Sentence], np.ndarray]]]
"""Each item of a CoNLL-U file, with a function that gives its checked array.

An InputError from the function is about that sentence, which can be skipped. One from the iterator
is about the whole file.
"""


def plain_id(sent_id: object) -> str:
    """A `sent_id` as it is compared, however its file encodes accents."""
    return normalize("NFC", str(sent_id).strip())
