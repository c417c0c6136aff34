"""Writing a sentence back by changing its original lines, so that all else stays as it was."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tremula.text.columns import DEPREL, HEAD, MISC, UPOS
from tremula.text.sentence import Sentence


def with_tags(sentence: Sentence, tags: Sequence[str], column: int = UPOS) -> Sentence:
    """The sentence as if its file had these tags, in UPOS or XPOS."""
    lines = list(sentence._origin.lines)
    for index, tag in zip(sentence._origin.word_rows, tags, strict=True):
        row = lines[index].split("\t")
        row[column] = tag
        lines[index] = "\t".join(row)
    origin = sentence._origin._replace(lines=tuple(lines))
    return replace(sentence, tags=tuple(tags) if column == UPOS else sentence.tags, _origin=origin)


def write(
    sentence: Sentence,
    heads: Iterable[int] | None = None,
    deprels: Iterable[str] | None = None,
    misc: Mapping[str, Iterable[str | None]] | None = None,
    *,
    tags: Iterable[str] | None = None,
    comments: Mapping[str, str | None] | None = None,
) -> str:
    """The sentence as it was read, with the given columns replaced.

    New heads without `deprels` get "root" and "dep". `misc` gives each word's value of a MISC
    attribute, and `comments` the value of a `# key = value` line; None removes an old one.
    """
    origin = sentence._origin
    rows = [origin.lines[row].split("\t") for row in origin.word_rows]
    numbers = None if heads is None else [str(head) for head in heads]
    if numbers is not None and deprels is None:
        deprels = ["root" if head == "0" else "dep" for head in numbers]
    for column, cells in ((HEAD, numbers), (DEPREL, deprels), (UPOS, tags)):
        if cells is not None:
            for row, cell in zip(rows, cells, strict=True):
                row[column] = cell
    for key, values in (misc or {}).items():
        for row, value in zip(rows, values, strict=True):
            old = [] if row[MISC] == "_" else row[MISC].split("|")
            items = [item for item in old if not item.startswith(f"{key}=")]
            row[MISC] = "|".join(items if value is None else [*items, f"{key}={value}"]) or "_"
    lines = list(origin.lines)
    for index, row in zip(origin.word_rows, rows, strict=True):
        lines[index] = "\t".join(row)
    for key, value in (comments or {}).items():
        lines = [line for line in lines if not line.startswith(f"# {key} =")]
        if value is not None:
            first_row = next(i for i, line in enumerate(lines) if not line.startswith("#"))
            lines.insert(first_row, f"# {key} = {value}")
    return "\n".join(lines) + "\n\n"
