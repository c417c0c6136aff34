"""Typed or uploaded English for the constituency parser, which needs a Penn tag on every word."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, islice
from typing import IO

from tremula.base.errors import InputError
from tremula.base.file_kinds import BRACKETS, PLAIN_TEXT, text_kind
from tremula.base.files import name_of, read_lines
from tremula.base.limits import MAX_CONST_WORDS, within_upload_limit
from tremula.base.notes import note
from tremula.const.brackets import COMMENT, from_lines, read_skipping
from tremula.const.tree import Tree, unparsed
from tremula.models import english, lookup
from tremula.text import raw, treebank
from tremula.text.splitter import plain_form
from tremula.text.treebank import Invalid, Sentence

# A tree opens two brackets, with at most a label between. A remark or an example's number does not.
_OPENING = re.compile(r"\s*+\(\s*+[^\s()]*+\s*+\(")


def read_typed(text: str, name: str) -> list[Tree]:
    """Bracketed trees, or text in which each line ends a sentence.

    Words that are not written as word/TAG get tagged.
    """
    lines = text.removeprefix("\ufeff").split("\n")
    if _is_bracketed(lines):
        return list(from_lines(lines, name))
    tags, splitter = english.penn_tagger().tags, lookup.splitter(language="English")
    trees: list[Tree] = []
    for number, line in enumerate(lines, 1):
        try:
            # A line that is tagged throughout may be in the tags of the user's own model.
            if len(line.split()) > 1 and _is_tagged(line):
                trees += from_lines([line])
            else:
                trees += map(_tagged, raw.read(line, splitter, tags=tags, column=treebank.XPOS))
        except InputError as error:
            raise InputError(error.cause, name, number) from None
    if not trees:
        raise InputError("There are no sentences", name)
    return trees


def read_upload(file: IO[bytes], max_bytes: int) -> tuple[list[Tree], list[InputError]]:
    """Trees, lines of word/TAG or plain English, with the error of each sentence left out."""
    lines = read_lines(file, max_bytes, BRACKETS)
    opening = list(islice(dropwhile(COMMENT.match, lines), 10))
    file.seek(0)
    if not _is_plain(opening):
        return read_skipping(file, max_bytes)
    note(
        "The file is plain text. It was split and tagged as English, as the parser knows no other."
    )
    items = raw.stream(
        file,
        lookup.splitter(language="English"),
        tags=english.penn_tagger().tags,
        column=treebank.XPOS,
        max_bytes=max_bytes,
    )
    name = name_of(file)
    trees, errors = [], []
    for item in treebank.screened(within_upload_limit(items, name), _check_length):
        if isinstance(item, Invalid):
            errors.append(item.error)
        else:
            trees.append(_tagged(item))
    if not trees:
        raise errors[0]
    return trees, errors


def _is_bracketed(lines: Iterable[str]) -> bool:
    opening = _OPENING.match(" ".join(dropwhile(COMMENT.match, lines)))
    return opening is not None and opening[0] == opening[0].upper()


def _is_tagged(line: str) -> bool:
    return all("/" in item for item in line.split())


def _is_plain(opening: Sequence[str]) -> bool:
    if not opening or _is_bracketed(opening) or _is_tagged(opening[0]):
        return False
    return text_kind("\n".join(opening)) in (PLAIN_TEXT, BRACKETS)


def _check_length(sentence: Sentence) -> None:
    if len(sentence) > MAX_CONST_WORDS:
        cause = f"The sentence is over the limit of {MAX_CONST_WORDS} words"
        raise treebank.error_at(sentence, cause, 0)


def _tagged(sentence: Sentence) -> Tree:
    _check_length(sentence)
    # The parser knows only plain punctuation, and a word in brackets cannot hold a space.
    words = [plain_form(form).replace(" ", "\xa0") for form in sentence.forms]
    tags = english.penn_tagger().tag(words, given=treebank.xpos_of(sentence))
    return unparsed(list(zip(words, tags, strict=True)))
