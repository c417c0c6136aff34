"""Where the words of a tree attach, which says what its phrases mean and little else.

A word attaches in the smallest phrase that also holds the word before it, and so goes with the
words of that phrase so far. Two trees whose phrases cross always differ in an attachment. Two that
differ only in punctuation, in phrases of one word or in the top of a unary chain never do.
"""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from tremula.const.scoring import PUNCTUATION
from tremula.const.tree import TOP, Span, Tree

_MARKS = regex.compile(r"-[LR][RSC]B-|(?:(?![%&#@§])\p{P})+")


class Attachment(NamedTuple):
    """The word at the place `word` goes with `words[start:word]`, in a phrase with this label."""

    word: int
    start: int
    label: str


class Joint(NamedTuple):
    """An attachment in one tree: in `parent`, whose `child` phrase the word may begin."""

    attachment: Attachment
    parent: Span
    child: Span | None


def words_of(tree: Tree) -> list[int]:
    """The places of the words that are not punctuation."""
    return [
        place
        for place, (word, tag) in enumerate(zip(tree.words, tree.tags, strict=True))
        if tag not in PUNCTUATION and not _MARKS.fullmatch(word)
    ]


def joints(tree: Tree) -> dict[int, Joint]:
    """One for each word but the first, leaving out punctuation."""
    words, waiting = words_of(tree), list(reversed(tree.spans))
    path = [Span(TOP, 0, len(tree))]  # The phrases over a word, outermost first.
    found = {}
    for before, word in pairwise([-1, *words]):
        while path[-1].end <= word:
            path.pop()
        shared = len(path)
        while waiting and waiting[-1].start <= word:
            if word < (span := waiting.pop()).end:
                path.append(span)
        if before >= 0:
            parent, child = path[shared - 1], path[shared] if path[shared:] else None
            start = words[bisect_left(words, parent.start)]
            found[word] = Joint(Attachment(word, start, parent.label), parent, child)
    return found


def agreeing(trees: Sequence[Tree], attachments: Collection[Attachment]) -> list[int]:
    """The places of the trees that have all of these attachments."""
    held = {tree: {joint.attachment for joint in joints(tree).values()} for tree in set(trees)}
    return [place for place, tree in enumerate(trees) if held[tree].issuperset(attachments)]
