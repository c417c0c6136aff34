"""After a correction, the other places where the same words are still annotated the old way."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tremula.review.decisions import Cells


class Annotated(NamedTuple):
    """A sentence as it stands, with the decisions so far."""

    number: int
    words: Sequence[str]  # Its forms, from `folded`.
    tree: Sequence[Cells]
    checked: set[int]


class Place(NamedTuple):
    sentence: int
    word: int
    cells: Cells  # What the same correction would make of it.


def folded(forms: Iterable[str]) -> tuple[str, ...]:
    return tuple(form.casefold() for form in forms)


def places(
    corrected: Annotated, word: int, old: Cells, others: Iterable[Annotated]
) -> Iterator[Place]:
    """Unchecked words with the same form, the same form for a head, and the `old` relation and tag.

    If the head was changed, the new head's form must be there too, on the same side of the word.
    If only the tag was, the head may be any word.
    """
    new, form = corrected.tree[word - 1], corrected.words[word - 1]
    if new == old:
        return
    for other in others:
        for twin, cells in enumerate(other.tree, 1):
            if other.words[twin - 1] != form or twin in other.checked or cells[1:] != old[1:]:
                continue
            if new[:2] != old[:2] and _form(other, cells.head) != _form(corrected, old.head):
                continue
            heads = [cells.head]
            if new.head != old.head:
                heads = [
                    head
                    for head in range(len(other.words) + 1)
                    if head not in (twin, cells.head)
                    and _form(other, head) == _form(corrected, new.head)
                    and (head < twin) == (new.head < word)
                ]
            if heads:
                nearest = min(heads, key=lambda head: abs(head - twin - new.head + word))
                yield Place(other.number, twin, new._replace(head=nearest))


def _form(sentence: Annotated, word: int) -> str | None:
    return sentence.words[word - 1] if word else None
