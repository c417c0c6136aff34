"""Typed English for the constituency parser, which needs a Penn tag on every word."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from tremula.base.errors import InputError
from tremula.const.brackets import COMMENT, from_lines
from tremula.const.tree import Tree
from tremula.models import english
from tremula.text import pretagged

# A tree opens two brackets, with at most a label between. A remark or an example's number does not.
_OPENING = re.compile(r"\s*+\(\s*+[^\s()]*+\s*+\(")


def read_typed(text: str, name: str) -> list[Tree]:
    """Bracketed trees, or a sentence a line. Words that are not written as word/TAG get tagged."""
    lines = text.removeprefix("\ufeff").split("\n")
    opening = _OPENING.match(" ".join(dropwhile(COMMENT.match, lines)))
    bracketed = opening and opening[0] == opening[0].upper()
    return list(from_lines(lines if bracketed else _tagged(lines, name), name))


def _tagged(lines: list[str], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if all("/" in item for item in line.split()):
            yield line
            continue
        tagger = english.penn_tagger()
        try:
            words = pretagged.read(line, "English", tagger.tags)
        except InputError as error:
            raise InputError(error.cause, name, number) from None
        tags = tagger.tag(words.forms, given=words.given)
        yield " ".join(f"{form}/{tag}" for form, tag in zip(words.forms, tags, strict=True))
