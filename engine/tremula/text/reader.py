"""Reading CoNLL-U.

`conllu` parses the fields. The structure is checked here, because that library splits forms at
double spaces, drops free-text comments and accepts cycles.
"""

from collections.abc import Callable, Iterable, Iterator

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value

from tremula.base.errors import InputError
from tremula.base.files import Source, name_of, read_lines
from tremula.base.limits import MAX_LINE_BYTES, MAX_SENTENCE_LINES, MAX_WORDS, megabytes
from tremula.text.columns import FORM, ID, NAMES
from tremula.text.sentence import Invalid, Origin, Sentence, from_rows, invalid

_Block = list[tuple[int, str]]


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
    return from_lines(read_lines(source, max_bytes), name_of(source))


def from_lines(lines: Iterable[str], name: str) -> Iterator[Sentence | Invalid]:
    count = 0
    for count, block in enumerate(_blocks(lines, name), 1):
        try:
            yield _sentence(block, name, count)
        except InputError as error:
            yield Invalid(error, tuple(line for _, line in block))
    if not count:
        raise InputError("The file holds no sentences", name)


def from_conllu(lines: Iterable[str], source: str = "", first_line: int = 1) -> Sentence:
    """One sentence from its comments and ten-column rows, which have no line ends."""
    return _sentence(list(enumerate(lines, first_line)), source, 1)


def _blocks(lines: Iterable[str], source: str) -> Iterator[_Block]:
    """Numbered lines, a sentence at a time. A blank line ends one, and so does a restart at ID 1.

    Comments go with the row that follows them, or with the last sentence if none does.
    """
    block: _Block = []
    comments: _Block = []
    ended = has_word = False
    size = 0
    for number, line in enumerate(lines, 1):
        line = line.strip(" \t")
        if not line:
            ended = True
        elif line.startswith(("#", '"#')):
            comments.append((number, line))
        else:
            if block and (ended or (has_word and line.startswith(("1\t", "1-", "0.1\t")))):
                yield block
                block, has_word, size = [], False, 0
            block += [*comments, (number, line)]
            comments, ended = [], False
            has_word = has_word or line.partition("\t")[0].isdecimal()
        size += len(line)
        rows = [] if ended else block
        if size > MAX_LINE_BYTES or len(rows) + len(comments) > MAX_SENTENCE_LINES:
            if rows:
                _sentence(rows, source, 0)  # A fault in its rows says more than its length.
            limit = f"{MAX_SENTENCE_LINES:,} lines or {megabytes(MAX_LINE_BYTES)}"
            start = (rows or comments)[0][0]
            raise InputError(f"The sentence is over the limit of {limit}", source, start)
    if block:
        yield block + comments


def _sentence(block: _Block, source: str, count: int) -> Sentence:
    meta: dict[str, str | None] = {}
    words: list[list[str]] = []
    word_rows, word_lines = [], []
    for index, (number, line) in enumerate(block):
        if line.startswith("#"):
            if not words:  # The nearest wins: those before may be of a sentence that was deleted.
                meta |= dict(parse_comment_line(line))
            continue
        try:
            row = _word(line, len(words) + 1)
        except InputError as error:
            raise InputError(error.cause, source, number) from None
        if row:
            words.append(row)
            word_rows.append(index)
            word_lines.append(number)
    if not words:
        raise InputError("The sentence has no words", source, block[0][0])

    lines = tuple(line for _, line in block)
    origin = Origin(source, lines, tuple(word_rows), tuple(word_lines))
    return from_rows(words, meta.get("sent_id") or str(count), meta.get("text") or "", origin)


def _word(line: str, expected_id: int) -> list[str] | None:
    """The columns of a word's row; None for a multiword token or an empty node."""
    row = line.split("\t", 10)
    if line.startswith('"#') or row[min(FORM, len(row) - 1)] in ('""""', '","'):
        raise InputError("The line is quoted as a spreadsheet saves it. Save it without quoting")
    if len(row) == 1:
        raise InputError("Columns must be separated by tabs, and this line has none")
    if len(row) != 10:
        columns = line.count("\t") + 1
        raise InputError(f"The line has {columns:,} columns where 10 are needed")
    if "" in row:
        raise InputError(f"The {NAMES[row.index('')]} column is empty. Write _ for no value")
    if row[ID] != str(expected_id):
        try:
            word_id = parse_id_value(row[ID][:20].strip())
        except ParseException:
            word_id = None
        if isinstance(word_id, tuple):
            return None
        if word_id != expected_id:
            raise InputError(f"The ID is {row[ID][:20]!r} where {expected_id} is expected")
    if expected_id > MAX_WORDS:
        raise InputError(f"The sentence is over the limit of {MAX_WORDS:,} words")
    return row
