"""Tables as CSV that a spreadsheet opens without running anything."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@")


def safe_csv(table: pd.DataFrame) -> bytes:
    """The table's columns as CSV. Text that would be read as a formula gets a leading `'`.

    The byte-order mark is what makes Excel read the file as UTF-8.
    """
    safe = table.astype(object).map(_defuse).rename(columns=_defuse)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _defuse(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return "'" + cell
    return abs(cell) if isinstance(cell, float) and not cell else cell  # Never -0.0.
