"""The columns of CoNLL-U, and how one file lays them out."""

from collections.abc import Iterable
from typing import NamedTuple

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")


class Layout(NamedTuple):
    """What writing a file back has to keep, beside the text of its lines."""

    columns: tuple[str, ...] = NAMES  # CoNLL-U Plus names its own.
    line_end: str = "\n"
    byte_order_mark: str = ""  # Only the first sentence of a file has one.

    def place(self, column: int) -> int:
        return self.columns.index(NAMES[column])

    def standard(self, cells: list[str]) -> list[str]:
        """A row's cells in the ten columns of CoNLL-U, with _ for any that is absent or empty."""
        if self.columns != NAMES:
            named = dict(zip(self.columns, cells, strict=True))
            cells = [named.get(name, "_") for name in NAMES]
        return [cell or "_" for cell in cells] if "" in cells else cells

    def text(self, lines: Iterable[str]) -> str:
        """A sentence's lines as the file holds them, with the blank line that ends them."""
        return self.byte_order_mark + self.line_end.join(lines) + 2 * self.line_end
