"""Writing a sentence back by changing its original lines, so that all else stays as it was."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from tremula.base.notes import note
from tremula.text.columns import DEPREL, DEPS, HEAD, MISC, NAMES, UPOS, Layout
from tremula.text.sentence import (
    Invalid,
    Origin,
    Sentence,
    cells_of,
    checked,
    from_rows,
    is_check_mark,
    misc_of,
    tags_in,
)

Item = TypeVar("Item", bound=Sentence | Invalid)
Misc = Mapping[str, Iterable[str | None]]

PARSED_COLUMNS = (UPOS, HEAD, DEPREL, MISC)
"""The columns that parsing may fill in."""


def write(
    sentence: Sentence,
    heads: Iterable[int] | None = None,
    deprels: Iterable[str] | None = None,
    misc: Misc | None = None,
    *,
    tags: Iterable[str] | None = None,
    comments: Mapping[str, str | None] | None = None,
) -> str:
    """The sentence as it was read, in its file's layout, with the given columns replaced.

    New heads without `deprels` get "root" and "dep". `misc` gives each word's value of a MISC
    attribute, and `comments` the value of a `# key = value` line; None removes an old one.
    """
    cells = _tree_cells(sentence, heads, deprels, misc)
    origin = _with_cells(sentence._origin, cells if tags is None else cells | {UPOS: list(tags)})
    lines = list(origin.lines)
    for key, value in (comments or {}).items():
        lines = [line for line in lines if not line.startswith(f"# {key} =")]
        if value is not None:
            first_row = next(i for i, line in enumerate(lines) if not line.startswith("#"))
            lines.insert(first_row, f"# {key} = {value}")
    return origin.layout.text(lines)


def preamble(sentence: Sentence) -> str:
    """What must stand before the sentence's text in a file that leaves out those before it."""
    layout = sentence._origin.layout
    return "" if layout.first else layout.preamble()


def with_tree(
    sentence: Sentence,
    heads: Iterable[int],
    deprels: Iterable[str] | None = None,
    misc: Misc | None = None,
) -> Sentence:
    """The sentence as if its file had this tree. The arguments are those of `write`."""
    origin = _with_cells(sentence._origin, _tree_cells(sentence, heads, deprels, misc))
    origin = origin._replace(fault=None, placeholder=False)
    new = from_rows(origin.rows(), sentence.id, sentence.text, origin)
    return replace(sentence, heads=new.heads, deprels=new.deprels, _origin=new._origin)


def with_tags(sentence: Sentence, tags: Sequence[str], column: int = UPOS) -> Sentence:
    """The sentence as if its file had these tags, in UPOS or XPOS."""
    cells = list(tags)
    if any(marks := checked(sentence)):  # A checked tag keeps its spelling, such as UD 1's CONJ.
        old = zip(marks, tags_in(sentence, column), cells_of(sentence, column), tags, strict=True)
        cells = [cell if mark and tag == new else new for mark, tag, cell, new in old]
    origin = _with_cells(sentence._origin, {column: cells})
    return replace(sentence, tags=tuple(tags) if column == UPOS else sentence.tags, _origin=origin)


def unless_checked(sentence: Sentence, misc: Misc) -> Misc:
    """New MISC attributes for `write`, except that checked words keep what they have."""
    marks = checked(sentence)
    return {
        key: [
            old if mark else new
            for mark, old, new in zip(marks, misc_of(sentence, key), values, strict=True)
        ]
        for key, values in misc.items()
    }


def unchecked(sentence: Sentence, words: Iterable[bool]) -> Sentence:
    """The sentence without `Checked=Yes` on these words."""
    cells = [
        "|".join(item for item in cell.split("|") if not (gone and is_check_mark(item))) or "_"
        for cell, gone in zip(cells_of(sentence, MISC), words, strict=True)
    ]
    return replace(sentence, _origin=_with_cells(sentence._origin, {MISC: cells}))


def with_only(sentence: Sentence, kept: Sequence[bool]) -> Sentence:
    """The sentence as if its file had UPOS, HEAD and DEPREL for the `kept` words alone."""
    cells = {
        column: [cell if kept[i] else "_" for i, cell in enumerate(cells_of(sentence, column))]
        for column in (UPOS, HEAD, DEPREL)
    }
    return with_cells(sentence, cells)


def with_cells(sentence: Sentence, cells: Mapping[int, Sequence[str]]) -> Sentence:
    """The sentence as if its file had these cells, by column. Its tree may then be partial."""
    origin = _with_cells(sentence._origin, cells)._replace(fault=None, placeholder=False)
    return from_rows(origin.rows(), sentence.id, sentence.text, origin)


def with_columns(item: Item, columns: Iterable[int]) -> Item:
    """The item, with an empty column added for each of these that its CoNLL-U Plus file lacks.

    Writing adds what it needs by itself. This is for a file in which some sentences are written
    back unchanged, since they must have the same columns as the others.
    """
    if isinstance(item, Invalid):
        lines, layout = _widened(item.lines, item.layout, columns)
        return item._replace(lines=lines, layout=layout)
    lines, layout = _widened(item._origin.lines, item._origin.layout, columns)
    if layout == item._origin.layout:
        return item
    return replace(item, _origin=item._origin._replace(lines=lines, layout=layout))


def _tree_cells(
    sentence: Sentence,
    heads: Iterable[int] | None,
    deprels: Iterable[str] | None,
    misc: Misc | None,
) -> dict[int, Sequence[str]]:
    cells: dict[int, Sequence[str]] = {}
    if deprels is not None:
        cells[DEPREL] = list(deprels)
    if heads is not None:
        cells[HEAD] = [str(head) for head in heads]
        cells.setdefault(DEPREL, ["root" if head == "0" else "dep" for head in cells[HEAD]])
        _note_stale_deps(sentence, cells[HEAD], cells[DEPREL])
    for key, values in (misc or {}).items():
        pairs = zip(cells.get(MISC) or cells_of(sentence, MISC), values, strict=True)
        cells[MISC] = [_with_attribute(cell, key, value) for cell, value in pairs]
    return cells


def _note_stale_deps(sentence: Sentence, heads: Sequence[str], deprels: Sequence[str]) -> None:
    for row, head, deprel in zip(sentence._origin.rows(), heads, deprels, strict=True):
        changed = row[DEPS] != "_" and (head, deprel) != (row[HEAD], row[DEPREL])
        if changed and f"{head}:{deprel}" not in row[DEPS].split("|"):
            note("The DEPS column is written back as it was, and no longer matches the new trees.")
            return


def _with_attribute(cell: str, key: str, value: str | None) -> str:
    if f"{key}={value}" in cell.split("|") and cell.count(f"{key}=") == 1:
        return cell
    items = [item for item in cell.split("|") if item != "_" and not item.startswith(f"{key}=")]
    return "|".join(items if value is None else [*items, f"{key}={value}"]) or "_"


def _with_cells(origin: Origin, cells: Mapping[int, Sequence[str]]) -> Origin:
    widened, layout = _widened(origin.lines, origin.layout, cells)
    lines = list(widened)
    places = [layout.place(column) for column in cells]
    for index, *values in zip(origin.word_rows, *cells.values(), strict=True):
        row = lines[index].split("\t")
        for place, value in zip(places, values, strict=True):
            row[place] = value
        lines[index] = "\t".join(row)
    return origin._replace(lines=tuple(lines), layout=layout)


def _widened(
    lines: tuple[str, ...], layout: Layout, columns: Iterable[int]
) -> tuple[tuple[str, ...], Layout]:
    added = tuple(NAMES[c] for c in sorted(columns) if NAMES[c] not in layout.columns)
    if not added:
        return lines, layout
    note(f"The file is written back with columns that it lacked, at the end: {', '.join(added)}.")
    blanks = "\t_" * len(added)
    lines = tuple(line if line[:1] in ("#", "") else line + blanks for line in lines)
    return lines, layout._replace(columns=layout.columns + added)
