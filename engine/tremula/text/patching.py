"""Changing some cells of a file, and leaving every other byte as it is."""

import re
from collections.abc import Iterable, Mapping, Sequence

from tremula.text.sentence import Sentence, cells_of

Columns = Mapping[int, Sequence[str]]
"""Each word's cell, in some of the ten columns."""

# What the reader overlooks on either side of a row.
_ROW = re.compile(r"(\ufeff?[ \t]*)(.*?)( *[\r\n]*)", re.DOTALL)


def has_columns(sentence: Sentence, names: Iterable[str]) -> bool:
    """Whether its file has these columns, as one in CoNLL-U Plus may not."""
    return set(names) <= set(sentence._origin.layout.columns)


def patched(lines: Sequence[str], changes: Iterable[tuple[Sentence, Columns]]) -> str:
    """The file that has these lines, with their ends, and from which the sentences were read."""
    result = list(lines)
    for sentence, columns in changes:
        origin = sentence._origin
        for column, cells in columns.items():
            place = origin.layout.place(column)
            olds = cells_of(sentence, column)
            for line, old, new in zip(origin.word_lines, olds, cells, strict=True):
                if new != old:
                    result[line - 1] = _with_cell(result[line - 1], place, new)
    return "".join(result)


def _with_cell(line: str, place: int, cell: str) -> str:
    match = _ROW.fullmatch(line)
    assert match
    before, row, after = match.groups()
    cells = row.split("\t")
    cells[place] = cell
    return before + "\t".join(cells) + after
