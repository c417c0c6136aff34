"""The columns of CoNLL-U, and how one file lays them out."""

import re
from collections.abc import Iterable
from typing import NamedTuple

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

_CELL = re.compile(r"[^\t\n\r\ud800-\udfff]+")


def fits_a_cell(value: object) -> bool:
    """Whether a line of UTF-8 can hold it in one column. A model file may name anything."""
    return isinstance(value, str) and bool(_CELL.fullmatch(value))


class Layout(NamedTuple):
    """What writing a sentence back has to keep of its file, beside the text of its lines."""

    columns: tuple[str, ...] = NAMES  # CoNLL-U Plus names its own.
    line_end: str = "\n"
    byte_order_mark: str = ""
    first: bool = False  # Whether the file's preamble stands before this sentence.

    def place(self, column: int) -> int:
        return self.columns.index(NAMES[column])

    def standard(self, cells: list[str]) -> list[str]:
        """A row's cells in the ten columns of CoNLL-U, with _ for any that is absent or empty."""
        if self.columns != NAMES:
            named = dict(zip(self.columns, cells, strict=True))
            cells = [named.get(name, "_") for name in NAMES]
        return [cell or "_" for cell in cells] if "" in cells else cells

    def preamble(self) -> str:
        """What the file starts with: a byte-order mark, and the columns of CoNLL-U Plus."""
        if self.columns == NAMES:
            return self.byte_order_mark
        return f"{self.byte_order_mark}# global.columns = {' '.join(self.columns)}{self.line_end}"

    def text(self, lines: Iterable[str]) -> str:
        """A sentence's lines as the file holds them, with the blank line that ends them."""
        text = self.line_end.join(lines) + 2 * self.line_end
        return self.preamble() + text if self.first else text
