"""The gallery: sentences that each show one classic kind of ambiguity."""

import csv
from functools import cache
from typing import NamedTuple

from tremula.base.folders import DATA
from tremula.text.treebank import Sentence

_ROOT = "(root)"


class Contest(NamedTuple):
    """A word and its head in each of two readings, by their numbers."""

    word: int
    heads: tuple[int, int]


class Example(NamedTuple):
    """The two readings differ in the head of `word`. It and the two heads are given as forms."""

    language: str
    kind: str
    text: str
    word: str
    first_head: str
    second_head: str
    first_reading: str
    second_reading: str
    tag_doubt: bool  # Whether the readings need different tags.

    def contest(self, sentence: Sentence) -> Contest | None:
        """None if a model has split the text into other words than the example names."""
        forms, named = (_ROOT, *sentence.forms), (self.word, self.first_head, self.second_head)
        if any(forms.count(form) != 1 for form in named):
            return None
        word, first, second = map(forms.index, named)
        return Contest(word, (first, second))


@cache
def examples() -> tuple[Example, ...]:
    with (DATA / "gallery.tsv").open(encoding="utf-8", newline="") as file:
        rows: list[dict] = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return tuple(Example(**row | {"tag_doubt": row["tag_doubt"] == "yes"}) for row in rows)


def find(text: str, language: str) -> Example | None:
    return next((e for e in examples() if (e.text, e.language) == (text, language)), None)
