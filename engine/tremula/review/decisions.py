"""What an annotator has decided about a sentence's words, and the tree that follows from it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.text import treebank
from tremula.text.fixed import Fixed, named, refusal
from tremula.text.heads import cycle_in
from tremula.text.treebank import Sentence

_NAME = re.compile(r"[^\s|\x00-\x1f\ud800-\udfff]{1,60}")


class Cells(NamedTuple):
    """What `Checked=Yes` vouches for."""

    head: int
    deprel: str
    tag: str


Decided = Mapping[int, Cells | None]
"""By word, from 1. None takes back a `Checked=Yes` that the file came with."""

Decisions = Mapping[int, Decided]
"""By sentence, from 1, counting those that cannot be read."""


def cells_of(sentence: Sentence) -> list[Cells]:
    return list(map(Cells, sentence.gold().tolist(), sentence.deprels, sentence.tags))


def checked_words(sentence: Sentence, decided: Decided) -> set[int]:
    marked = {word for word, mark in enumerate(treebank.checked(sentence), 1) if mark}
    return {word for word in marked | decided.keys() if decided.get(word, True)}


def check(sentence: Sentence, tree: list[Cells], decided: Decided) -> None:
    """Raise InputError unless the decisions, and the file's own in `tree`, can all hold at once."""
    if not all(1 <= word <= len(sentence) for word in decided):
        raise InputError(f"Sentence {sentence.id} has only {len(sentence)} words")
    for word, cells in decided.items():
        if cells and (fault := _fault(cells, tree[word - 1])):
            raise refusal(sentence, word, f"{named(sentence, [word])} {fault}")
    checked = checked_words(sentence, decided)
    Fixed({word: (decided.get(word) or tree[word - 1]).head for word in checked}).check(sentence)


def _fault(cells: Cells, old: Cells) -> str | None:
    """Any name will do that a cell can hold, since a file may have its own tags and relations."""
    if cells.deprel != old.deprel and not _NAME.fullmatch(cells.deprel):
        return f"cannot have the relation {cells.deprel!r:.40}"
    if cells.tag != old.tag and not _NAME.fullmatch(cells.tag):
        return f"cannot have the tag {cells.tag!r:.40}"
    if cells.head and cells.deprel == "root" and cells[:2] != old[:2]:
        return "has a head, so its relation cannot be root"
    return None


def settled(tree: list[Cells], decided: Decided, checked: set[int]) -> list[Cells]:
    """The tree with the decisions, which must pass `check`. `checked` words never move.

    Another word moves only if it must. Where a word is hung on one of its own descendants, that
    one takes its old place. A root that is no longer the root hangs on the new one, as `dep`.
    The page's tree.js has a twin of this.

    >>> tree = [Cells(2, "nsubj", "NOUN"), Cells(0, "root", "VERB")]
    >>> settled(tree, {2: Cells(1, "acl", "VERB")}, {2})[0]
    Cells(head=0, deprel='root', tag='NOUN')
    """
    new = [decided.get(word) or old for word, old in enumerate(tree, 1)]
    while cycle := cycle_in([0, *(cells.head for cells in new)]):
        changed = [word for word in cycle if new[word - 1].head != tree[word - 1].head]
        free = new[changed[0] - 1].head
        while free in checked:
            free = new[free - 1].head
        place = tree[changed[0] - 1]
        while _leads_to(new, place.head, free):
            place = tree[place.head - 1]
        new[free - 1] = place._replace(tag=new[free - 1].tag)
    roots = [word for word, cells in enumerate(new, 1) if not cells.head]
    root = next((word for word in roots if word in checked), roots[0])
    for word in set(roots) - {root}:
        new[word - 1] = Cells(root, "dep", new[word - 1].tag)
    return new


def _leads_to(words: list[Cells], start: int, goal: int) -> bool:
    for _ in words:
        if start in (0, goal):
            break
        start = words[start - 1].head
    return start == goal
