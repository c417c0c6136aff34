"""Reading CoNLL-U, and writing it back with new trees.

`conllu` parses the fields. The structure is checked here, and output is made by changing the
original lines, because that library splits forms at double spaces, drops free-text comments and
accepts cycles.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value

from tremula.base.errors import InputError
from tremula.base.files import Source, name_of, read_lines
from tremula.base.limits import MAX_LINE_BYTES, MAX_SENTENCE_LINES, MAX_WORDS, megabytes

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
UNIVERSAL_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_UD1_TAGS = {"CONJ": "CCONJ"}


@dataclass(frozen=True, eq=False)
class Sentence:
    """The syntactic words of a sentence, without its multiword tokens and empty nodes.

    `heads[i]` is the head of word i + 1, numbered as in CoNLL-U, with 0 for the root. It is None
    unless the file gives a whole, sound tree; `gold()` then says why.
    """

    id: str
    text: str
    forms: tuple[str, ...]
    tags: tuple[str, ...]
    feats: tuple[str, ...] = field(repr=False)
    deprels: tuple[str, ...] = field(repr=False)
    heads: np.ndarray | None
    _origin: "_Origin" = field(repr=False)

    def __len__(self) -> int:
        return len(self.forms)

    def gold(self) -> np.ndarray:
        """The heads, or an InputError that says why there are none."""
        if self.heads is None:
            raise self._origin.fault or error_at(
                self, f"Sentence {self.id} has no gold tree: its HEAD column is empty"
            )
        return self.heads


class _Origin(NamedTuple):
    source: str
    lines: tuple[str, ...]
    word_rows: tuple[int, ...]  # Each word's index in `lines`.
    word_lines: tuple[int, ...]  # Each word's line number in the file.
    fault: InputError | None  # What is wrong with a tree that is there.


class Invalid(NamedTuple):
    """A sentence that cannot be read."""

    error: InputError
    lines: tuple[str, ...]

    def unchanged(self) -> str:
        """What `write` is to a sentence: the text to write back."""
        return "\n".join(self.lines) + "\n\n" if self.lines else ""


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


def invalid(sentence: Sentence, error: InputError) -> Invalid:
    return Invalid(error, sentence._origin.lines)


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


def from_words(forms: Sequence[str], tags: Sequence[str], sent_id: str = "1") -> Sentence:
    """A sentence with no tree."""
    lines = [f"# sent_id = {sent_id}", f"# text = {' '.join(forms)}"]
    for i, (form, tag) in enumerate(zip(forms, tags, strict=True), 1):
        lines.append("\t".join([str(i), form, "_", tag, *"______"]))
    return _sentence(list(enumerate(lines, 1)), "", 1)


def xpos_of(sentence: Sentence) -> tuple[str, ...]:
    """The treebank's own tags, such as Penn's."""
    origin = sentence._origin
    return tuple(origin.lines[row].split("\t")[XPOS].strip() for row in origin.word_rows)


def tags_in(sentence: Sentence, column: int) -> tuple[str, ...]:
    """The tags in UPOS or XPOS."""
    return sentence.tags if column == UPOS else xpos_of(sentence)


def with_tags(sentence: Sentence, tags: Sequence[str], column: int = UPOS) -> Sentence:
    """The sentence as if its file had these tags, in UPOS or XPOS."""
    lines = list(sentence._origin.lines)
    for index, tag in zip(sentence._origin.word_rows, tags, strict=True):
        row = lines[index].split("\t")
        row[column] = tag
        lines[index] = "\t".join(row)
    origin = sentence._origin._replace(lines=tuple(lines))
    return replace(sentence, tags=tuple(tags) if column == UPOS else sentence.tags, _origin=origin)


def error_at(sentence: Sentence, cause: str, word: int = 0) -> InputError:
    """An error that points to the line of the word at this index."""
    return InputError(cause, sentence._origin.source, sentence._origin.word_lines[word])


def line_of(sentence: Sentence) -> int:
    """The line of its file that holds the first word."""
    return sentence._origin.word_lines[0]


def fault_of(sentence: Sentence) -> InputError | None:
    """What is wrong with the sentence's tree; None if it is sound or simply absent."""
    return sentence._origin.fault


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

    columns = list(zip(*words, strict=True))
    sent_id = meta.get("sent_id") or str(count)
    heads = fault = None
    if any(cell != "_" for cell in columns[HEAD]):
        cells = [cell.strip() for cell in columns[HEAD]]
        if found := tree_fault(cells):
            word, cause = found
            fault = InputError(f"In sentence {sent_id}, {cause}", source, word_lines[word - 1])
        else:
            heads = np.array([int(cell) for cell in cells], np.int32)
            heads.flags.writeable = False
    tags = (tag.strip().upper() for tag in columns[UPOS])
    lines = tuple(line for _, line in block)
    return Sentence(
        id=sent_id,
        text=meta.get("text") or " ".join(columns[FORM]),
        forms=columns[FORM],
        tags=tuple(_UD1_TAGS.get(tag, tag) for tag in tags),
        feats=columns[FEATS],
        deprels=columns[DEPREL],
        heads=heads,
        _origin=_Origin(source, lines, tuple(word_rows), tuple(word_lines), fault),
    )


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
        raise InputError(f"The {_COLUMNS[row.index('')]} column is empty. Write _ for no value")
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


def tree_fault(cells: Sequence[str]) -> tuple[int, str] | None:
    """The first word at which a HEAD column fails to be a tree, and why."""
    n = len(cells)
    heads = [0]
    for word, cell in enumerate(cells, 1):
        if cell == "_":
            return word, f"word {word} has no head"
        if not cell.isdecimal() or len(cell) > 20:
            return word, f"the head of word {word} is {cell[:20]!r}, which is not a word's number"
        if int(cell) > n:
            return word, f"word {word} has head {cell}, but there are only {n} words"
        heads.append(int(cell))
    reached_from = [-1] + [0] * n
    for start in range(1, n + 1):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = heads[word]
        if reached_from[word] == start:
            cycle = [word]
            while heads[cycle[-1]] != word:
                cycle.append(heads[cycle[-1]])
            if len(cycle) == 1:
                return word, f"word {word} is its own head"
            return min(cycle), f"words {_listed(sorted(cycle))} head each other in a cycle"
    roots = [word for word in range(1, n + 1) if heads[word] == 0]
    if len(roots) > 1:
        return roots[1], f"words {_listed(roots)} have head 0, but a tree has one root"
    return None


def _listed(numbers: Sequence[int]) -> str:
    return f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"
