"""Reading CoNLL-U.

`conllu` parses the fields. The structure is checked here, because that library splits forms at
double spaces, drops free-text comments and accepts cycles.
"""

from collections.abc import Callable, Iterable, Iterator

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value

from tremula.base.errors import InputError
from tremula.base.file_kinds import CONLLU
from tremula.base.files import Source, name_of, raw_lines
from tremula.base.limits import MAX_WORDS
from tremula.text.blocks import Block, blocks
from tremula.text.columns import FORM, ID, Layout
from tremula.text.placeholders import without_placeholders
from tremula.text.sentence import Invalid, Origin, Sentence, from_rows, invalid


def read(source: Source, *, max_bytes: int | None = None) -> list[Sentence]:
    """Every sentence of a CoNLL-U file: a path, perhaps gzipped, "-" or an open binary file."""
    return list(strictly(stream(source, max_bytes)))


def strictly(items: Iterable[Sentence | Invalid]) -> Iterator[Sentence]:
    """The sentences, as far as the first invalid one, whose error is raised."""
    for item in items:
        if isinstance(item, Invalid):
            raise item.error
        yield item


def screened(
    items: Iterable[Sentence | Invalid], check: Callable[[Sentence], object]
) -> Iterator[Sentence | Invalid]:
    """The items, with each sentence for which `check` raises InputError turned invalid."""
    for item in items:
        if isinstance(item, Sentence):
            try:
                check(item)
            except InputError as error:
                item = invalid(item, error)
        yield item


def usable(
    sources: Iterable[Source],
    check: Callable[[Sentence], object],
    skip: Callable[[InputError], None],
) -> list[Sentence]:
    """The sentences that pass `check`. `skip` gets the error of each other one."""
    sentences = []
    for source in sources:
        for item in screened(stream(source), check):
            if isinstance(item, Invalid):
                skip(item.error)
            else:
                sentences.append(item)
    return sentences


def stream(source: Source, max_bytes: int | None = None) -> Iterator[Sentence | Invalid]:
    """The sentences one at a time, going on after any that cannot be read."""
    return from_lines(raw_lines(source, max_bytes, CONLLU), name_of(source))


def from_lines(lines: Iterable[str], name: str) -> Iterator[Sentence | Invalid]:
    """As `stream`, from lines with or without their ends."""
    return without_placeholders(_items(lines, name))


def from_conllu(lines: Iterable[str], source: str = "", first_line: int = 1) -> Sentence:
    """One sentence from its comments and ten-column rows, which have no line ends."""
    return _sentence(Block(list(enumerate(lines, first_line)), Layout()), source, 1)


def _items(lines: Iterable[str], name: str) -> Iterator[Sentence | Invalid]:
    count = 0
    for count, block in enumerate(blocks(lines, name), 1):
        if not block.whole:
            _sentence(block, name, count)  # A fault in its rows says more than its length.
            continue
        try:
            yield _sentence(block, name, count)
        except InputError as error:
            yield Invalid(error, tuple(line for _, line in block.lines), block.layout)
    if not count:
        raise InputError("The file holds no sentences", name)


def _sentence(block: Block, source: str, count: int) -> Sentence:
    meta: dict[str, str | None] = {}
    words: list[list[str]] = []
    word_rows, word_lines = [], []
    for index, (number, line) in enumerate(block.lines):
        if not line:
            cause = "There is a blank line inside the sentence: the IDs run on after it"
            raise InputError(f"{cause}. Delete it, or start again from ID 1", source, number)
        if line.startswith("#"):
            if not words:  # The nearest wins: those before may be of a sentence that was deleted.
                meta |= dict(parse_comment_line(line))
            continue
        try:
            row = _word(line, len(words) + 1, block.layout)
        except InputError as error:
            raise InputError(error.cause, source, number) from None
        if row:
            words.append(row)
            word_rows.append(index)
            word_lines.append(number)
    if not words:
        raise InputError("The sentence has no words", source, block.lines[0][0])
    lines = tuple(line for _, line in block.lines)
    origin = Origin(source, lines, tuple(word_rows), tuple(word_lines), block.layout)
    return from_rows(words, meta.get("sent_id") or str(count), meta.get("text") or "", origin)


def _word(line: str, expected_id: int, layout: Layout) -> list[str] | None:
    """A word's row in the ten columns of CoNLL-U; None for a multiword token or an empty node."""
    needed = len(layout.columns)
    cells = line.split("\t", needed)
    form = cells[min(layout.place(FORM), len(cells) - 1)]
    if line.startswith(('"#', '"1"')) or form in ('""""', '","'):
        raise InputError("The line is quoted as a spreadsheet saves it. Save it without quoting")
    if len(cells) == 1:
        raise InputError("Columns must be separated by tabs, and this line has none")
    if len(cells) != needed:
        columns = line.count("\t") + 1
        raise InputError(f"The line has {columns:,} columns where {needed} are needed")
    if not form:
        raise InputError("The FORM column is empty. Write _ for no value")
    row = layout.standard(cells)
    if row[ID] != str(expected_id):
        try:
            word_id = parse_id_value(row[ID][:20].strip())
        except ParseException:
            word_id = None
        if isinstance(word_id, tuple):
            return None
        if word_id != expected_id:
            cause = f"The ID is {row[ID][:20]!r} where {expected_id} is expected"
            if word_id and expected_id == 1:
                cause += ". Is there a blank line inside the sentence?"
            raise InputError(cause)
    if expected_id > MAX_WORDS:
        raise InputError(f"The sentence is over the limit of {MAX_WORDS:,} words")
    return row
