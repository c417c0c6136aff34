"""Cutting the lines of a CoNLL-U file into sentences, and noting how the file is laid out."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.base.file_kinds import CONLLU, PLAIN_TEXT, text_kind
from tremula.base.files import BYTE_ORDER_MARK
from tremula.base.limits import MAX_COLUMNS, MAX_LINE_BYTES, MAX_SENTENCE_LINES, megabytes
from tremula.text.columns import ID, NAMES, Layout

_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
# A row, however faulty: its tabs may even have become spaces, commas or semicolons.
_ROW = re.compile(r"\s*(\S+ *\t\s*\S|([^\t]+\t){4}|1[ ,;].*[ ,;]_[ ,;])")
# A word processor puts a tab after the number or bullet of each item in a list.
_LIST_ITEM = re.compile(r"\s*(\(?\w{1,4}[.)]|[•*–-])\t[^\t]*$")
# A label, a speaker or a number, then one tab, and then a sentence.
_LABELLED = re.compile(r"\s*\S+ *\t(?=[^\t_]*$)(?:(?<=:\t)|.*?(?:\S \S|\w[.!?。！？]\s*$))")
_ID = re.compile(r" *(\d{1,9})(?:(-)\d+|(\.)\d+)? *")
_SEARCHED = 20_000  # Characters in which a file must show a row.

Numbered = list[tuple[int, str]]


class PlainText(InputError):
    """The file is raw text, which the caller may be able to split into sentences instead."""

    command_hint = "To read plain text, give --text to `tremula parse` or `tremula tagger tag`"


class Block(NamedTuple):
    lines: Numbered
    layout: Layout
    whole: bool = True  # If not, these are the first lines of a sentence that is too long.


def blocks(lines: Iterable[str], source: str) -> Iterator[Block]:
    """Numbered lines, a sentence at a time. A blank line ends one, and so does a restart at ID 1.

    Comments go with the row that follows them, or with the last sentence if none does. A blank line
    across which the IDs run on stays in the block, so that neither half passes for a sentence.
    """
    block: Numbered = []
    comments: Numbered = []
    layout = following = Layout(first=True)  # That of `block`, and that of the next one.
    ended = has_word = False
    size = 0
    for number, raw in enumerate(_of_conllu(iter(lines), source), 1):
        text = raw.rstrip("\r\n")
        if number == 1:
            mark = BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK)
            following = Layout(NAMES, raw[len(text) :] or "\n", mark, first=True)
        line = text.removeprefix(BYTE_ORDER_MARK).strip(" \t")
        if not line:
            ended = True
        elif line.startswith(("#", '"#')):
            if _is_row(line, following):
                cause = "This word starts with #, as a comment does. Make ID the first column"
                raise InputError(cause, source, number)
            declared = _DECLARATION.match(line)
            if declared:
                following = following._replace(columns=_columns(declared[1], source, number))
                if not following.first:  # Two files were joined.
                    following = following._replace(byte_order_mark="", first=True)
            if not declared or following.columns == NAMES:  # Or else the layout writes this line.
                comments.append((number, text[text.index(line) :]))
        else:
            if block and ended and not comments and _runs_on(block[-1][1], line, layout):
                block.append((block[-1][0] + 1, ""))
            elif block and (ended or (has_word and line.startswith(("1\t", "1-", "0.1\t")))):
                yield Block(block, layout)
                block, has_word, size = [], False, 0
            if not block:
                layout, following = following, following._replace(first=False)
            if text.endswith("\t"):  # These tabs are spare, unless the last cells are empty.
                lacking = len(layout.columns) - 1 - line.count("\t")
                line += "\t" * min(lacking, len(text) - len(text.rstrip("\t")))
            block += [*comments, (number, line)]
            comments, ended = [], False
            has_word = has_word or (
                layout.columns[0] == "ID" and line.partition("\t")[0].isdecimal()
            )
        size += len(line)
        rows = [] if ended else block
        if size > MAX_LINE_BYTES or len(rows) + len(comments) > MAX_SENTENCE_LINES:
            if rows:
                yield Block(rows, layout, whole=False)
            limit = f"{MAX_SENTENCE_LINES:,} lines or {megabytes(MAX_LINE_BYTES)}"
            start = (rows or comments)[0][0]
            raise InputError(f"The sentence is over the limit of {limit}", source, start)
    if block:
        yield Block(block + comments, layout)


def _runs_on(row: str, following: str, layout: Layout) -> bool:
    """Whether the ID of `following` is the next in the sentence of `row`."""
    place = layout.place(ID)
    cells = (line.split("\t", place + 1)[place:] or [""] for line in (row, following))
    before, after = (_ID.fullmatch(cell) for cell, *_ in cells)
    if not (before and after):
        return False
    # The range 3-4 stands just before word 3, and the empty node 3.1 just before word 4.
    return int(before[1]) + (not before[2]) == int(after[1]) + bool(after[3])


def _is_row(comment: str, layout: Layout) -> bool:
    if layout.columns[0] == "ID" or comment.count("\t") != len(layout.columns) - 1:
        return False
    return comment.split("\t")[layout.place(ID)][:1].isdecimal()


def _columns(declaration: str, source: str, line: int) -> tuple[str, ...]:
    columns = tuple(declaration.split(maxsplit=MAX_COLUMNS))
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"The file is over the limit of {MAX_COLUMNS} columns", source, line)
    if len(set(columns)) < len(columns) or not {"ID", "FORM"} <= set(columns):
        raise InputError("global.columns must name ID and FORM, and no column twice", source, line)
    return columns


def _of_conllu(lines: Iterator[str], source: str) -> Iterator[str]:
    """The lines, unless the first ones show that the file is of another kind."""
    start, size = [], 0
    for line in lines:
        start.append(line)
        size += len(line)
        head = line[:_SEARCHED]
        if _ROW.match(head) and not (_LIST_ITEM.match(head) or _LABELLED.match(head)):
            return chain(start, lines)
        if size > _SEARCHED:
            break
    kind = text_kind("\n".join(start))
    if kind == PLAIN_TEXT:
        raise PlainText(f"This is {kind}, not CoNLL-U", source)
    if kind not in (None, CONLLU):
        raise InputError(f"This is {kind}, not CoNLL-U", source)
    return chain(start, lines)
