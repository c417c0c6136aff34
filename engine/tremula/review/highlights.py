"""Marking words for ConlluEditor, so that a later review can tell its own marks from a person's."""

from collections.abc import Iterable

from tremula.text import treebank
from tremula.text.treebank import Sentence

_ALL = "highlight deprels"  # ConlluEditor's comment, which names each arc by its dependent.
_OURS = "highlighted by tremula"


def highlighted(sentence: Sentence, words: Iterable[int]) -> str:
    """The sentence as CoNLL-U, with these words highlighted in place of an earlier review's."""
    marks, old = (" ".join(treebank.comments_of(sentence, key)).split() for key in (_ALL, _OURS))
    theirs = [mark for mark in marks if mark not in old]
    ours = [word for word in map(str, sorted(set(words))) if word not in theirs]
    if ours == old and set(old) <= set(marks):
        return treebank.write(sentence)
    comments = {_ALL: " ".join([*theirs, *ours]) or None, _OURS: " ".join(ours) or None}
    return treebank.write(sentence, comments=comments)
