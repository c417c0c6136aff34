"""What the readers of scores and of lists have in common."""

from collections.abc import Callable, Iterator

import numpy as np

from tremula.treebank import Invalid, Sentence

Item = Sentence | Invalid

Entries = Iterator[tuple[Item, Callable[[Sentence], np.ndarray]]]
"""Each item of a CoNLL-U file, with a function that gives its checked array.

An InputError from the function is about that sentence, which can be skipped. One from the iterator
is about the whole file.
"""
