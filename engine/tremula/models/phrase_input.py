"""Typed English for the constituency parser, which needs a Penn tag on every word."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from tremula.base.errors import InputError
from tremula.const.brackets import COMMENT, from_lines
from tremula.const.tree import Tree
from tremula.models import english
from tremula.text import raw, treebank
from tremula.text.splitter import Splitter, plain_form

# A tree opens two brackets, with at most a label between. A remark or an example's number does not.
_OPENING = re.compile(r"\s*+\(\s*+[^\s()]*+\s*+\(")


def read_typed(text: str, name: str) -> list[Tree]:
    """Bracketed trees, or a sentence a line. Words that are not written as word/TAG get tagged."""
    lines = text.removeprefix("\ufeff").split("\n")
    opening = _OPENING.match(" ".join(dropwhile(COMMENT.match, lines)))
    bracketed = opening and opening[0] == opening[0].upper()
    return list(from_lines(lines if bracketed else _tagged(lines, name), name))


def _tagged(lines: list[str], name: str) -> Iterator[str]:
    tagger, splitter = english.penn_tagger(), Splitter.untrained("English")
    for number, line in enumerate(lines, 1):
        # A line that is tagged throughout may be in the tags of the user's own model.
        items = line.split()
        if len(items) != 1 and all("/" in item for item in items):
            yield line
            continue
        try:
            sentence = raw.read_one(line, splitter, tags=tagger.tags, column=treebank.XPOS)
        except InputError as error:
            raise InputError(error.cause, name, number) from None
        # The parser knows only plain punctuation, and a word in brackets cannot hold a space.
        words = [plain_form(form).replace(" ", "\xa0") for form in sentence.forms]
        chosen = tagger.tag(words, given=treebank.xpos_of(sentence))
        yield " ".join(f"{word}/{tag}" for word, tag in zip(words, chosen, strict=True))
