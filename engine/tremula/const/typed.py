"""Typed English for the constituency parser, which needs a Penn tag on every word."""

from collections.abc import Iterator

from tremula import english, typed
from tremula.const.brackets import from_lines
from tremula.const.tree import Tree
from tremula.errors import InputError


def read_typed(text: str, name: str) -> list[Tree]:
    """Bracketed trees, or a sentence a line. Words that are not written as word/TAG get tagged."""
    lines = text.split("\n")
    # A tree opens with a label or a second bracket, and a remark in brackets with a word.
    first = "".join(text.replace("(", "( ").split()[:2])
    bracketed = first.startswith("(") and first == first.upper() and text.count("(") > 1
    return list(from_lines(lines if bracketed else _tagged(lines, name), name))


def _tagged(lines: list[str], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if all("/" in item for item in line.split()):
            yield line
            continue
        tagger = english.penn_tagger()
        try:
            words = typed.read(line, "English", tagger.tags)
        except InputError as error:
            raise InputError(error.cause, name, number) from None
        tags = tagger.tag(words.forms, given=words.given)
        yield " ".join(f"{form}/{tag}" for form, tag in zip(words.forms, tags, strict=True))
