"""A sentence: its words and tree, and the lines of the file that it came from."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.base.limits import MAX_WORDS
from tremula.text.columns import DEPREL, FEATS, FORM, HEAD, ID, MISC, UPOS, XPOS, Layout
from tremula.text.heads import FREE, tree_fault

UNIVERSAL_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_UD1_TAGS = {"CONJ": "CCONJ"}
CHECKED = "Checked"
"""With the value Yes in a word's MISC: a person has confirmed its head, relation and tag."""
PLACEHOLDER = (
    "HEAD column is only a placeholder, as tools write it when they have not parsed: "
    "each head is 0 or the word before, and there are no relations"
)


@dataclass(frozen=True, eq=False, repr=False)
class Sentence:
    """The syntactic words of a sentence, without its multiword tokens and empty nodes.

    `heads[i]` is the head of word i + 1, numbered as in CoNLL-U, with 0 for the root. It is None
    unless the file gives a whole, sound tree; `gold()` then says why.
    """

    id: str
    text: str
    forms: tuple[str, ...]
    tags: tuple[str, ...]
    feats: tuple[str, ...]
    deprels: tuple[str, ...]
    heads: np.ndarray | None
    _origin: "Origin"

    @staticmethod
    def from_words(
        words: Iterable[str],
        tags: Iterable[str] | None = None,
        heads: Iterable[int] | None = None,
        deprels: Iterable[str] | None = None,
        *,
        id: str = "1",
    ) -> "Sentence":
        """A sentence from lists, tuples or arrays with an item for each word.

        >>> Sentence.from_words(["Dogs", "bark"], ["NOUN", "VERB"], [2, 0]).heads.tolist()
        [2, 0]
        """
        forms = _cells("words", words)
        if not forms:
            raise InputError("The sentence has no words")
        if len(forms) > MAX_WORDS:
            raise InputError(f"The sentence is over the limit of {MAX_WORDS:,} words")
        rows = [[str(i), form, *"________"] for i, form in enumerate(forms, 1)]
        given = (("tags", UPOS, tags), ("heads", HEAD, heads), ("deprels", DEPREL, deprels))
        for name, column, values in given:
            if values is not None:
                cells = _cells(name, values)
                if len(cells) != len(rows):
                    raise InputError(f"There are {len(rows)} words, but {len(cells)} {name}")
                for row, cell in zip(rows, cells, strict=True):
                    row[column] = cell
        sent_id, text = _text("The id", str(id)), " ".join(forms)
        lines = (f"# sent_id = {sent_id}", f"# text = {text}", *map("\t".join, rows))
        places = range(2, len(lines))
        origin = Origin("", lines, tuple(places), tuple(place + 1 for place in places))
        sentence = from_rows(rows, sent_id, text, origin)
        if fault := fault_of(sentence):
            raise InputError(fault.cause)
        return sentence

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Keep the heads read-only: NumPy makes the copy of such an array writable."""
        vars(self).update(state)
        if self.heads is not None:
            self.heads.flags.writeable = False

    def __len__(self) -> int:
        return len(self.forms)

    def __repr__(self) -> str:
        pairs = zip(self.forms, self.tags, strict=True)
        words = " ".join(form if tag == "_" else f"{form}/{tag}" for form, tag in pairs)
        return f"<Sentence {self.id}{', with a tree' * (self.heads is not None)}: {words}>"

    def gold(self) -> np.ndarray:
        """The heads, or an InputError that says why there are none."""
        if self.heads is None:
            why = PLACEHOLDER if self._origin.placeholder else "HEAD column is empty"
            cause = f"Sentence {self.id} has no gold tree: its {why}"
            raise self._origin.fault or error_at(self, cause)
        return self.heads


class Origin(NamedTuple):
    """Where a sentence came from. Only the modules of this folder look inside."""

    source: str
    lines: tuple[str, ...]  # As in the file, in the columns of `layout`.
    word_rows: tuple[int, ...]  # Each word's index in `lines`.
    word_lines: tuple[int, ...]  # Each word's line number in the file.
    layout: Layout = Layout()
    fault: InputError | None = None  # What is wrong with a tree that is there.
    placeholder: bool = False  # Whether HEAD and DEPREL are filled in, but with no real tree.

    def rows(self) -> list[list[str]]:
        """Each word's cells, in the ten columns of CoNLL-U."""
        return [self.layout.standard(self.lines[row].split("\t")) for row in self.word_rows]


class Invalid(NamedTuple):
    """A sentence that cannot be read or used, with its lines, so that they are not lost."""

    error: InputError
    lines: tuple[str, ...]
    layout: Layout = Layout()

    def unchanged(self) -> str:
        """What `write` is to a sentence: the text to write back."""
        return self.layout.text(self.lines) if self.lines else ""


class Token(NamedTuple):
    """A piece of the text. A multiword token has several words, as French "du" has "de", "le"."""

    form: str
    words: tuple[str, ...]
    space_after: bool


def check_sentence(value: object) -> None:
    """Refuse anything else that a caller of the API gives in a sentence's place."""
    if not isinstance(value, Sentence):
        raise InputError(
            f"A Sentence is needed, not {type(value).__name__}. Take one from `tremula.read`, "
            "`model.read_text` or `Sentence.from_words`"
        )


def checked_sentences(values: Iterable[Sentence]) -> list[Sentence]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        kind = type(values).__name__
        raise InputError(f"A list of sentences is needed, as `tremula.read` gives, not {kind}")
    sentences = list(values)
    for sentence in sentences:
        check_sentence(sentence)
    return sentences


def from_rows(rows: Sequence[Sequence[str]], sent_id: str, text: str, origin: Origin) -> Sentence:
    """The sentence whose words have these rows, in the ten columns of CoNLL-U."""
    columns = list(zip(*rows, strict=True))
    heads = None
    if any(cell != "_" for cell in columns[HEAD]):
        cells = [cell.strip() for cell in columns[HEAD]]
        if found := tree_fault(cells):
            word, cause = found
            line = origin.word_lines[word - 1]
            fault = InputError(f"In sentence {sent_id}, {cause}", origin.source, line)
            origin = origin._replace(fault=fault)
        else:
            heads = np.array([int(cell) for cell in cells], np.int32)
            heads.flags.writeable = False
    tags = (tag.strip().upper() or "_" for tag in columns[UPOS])
    return Sentence(
        id=sent_id,
        text=text or " ".join(columns[FORM]),
        forms=columns[FORM],
        tags=tuple(_UD1_TAGS.get(tag, tag) for tag in tags),
        feats=columns[FEATS],
        deprels=columns[DEPREL],
        heads=heads,
        _origin=origin,
    )


def cells_of(sentence: Sentence, column: int) -> tuple[str, ...]:
    """Each word's cell in one column; _ if the file lacks the column, or has a placeholder.

    A checked word's cell is no placeholder, whatever those around it are.
    """
    cells = tuple(row[column].strip() or "_" for row in sentence._origin.rows())
    if sentence._origin.placeholder and column in (HEAD, DEPREL):
        pairs = zip(cells, checked(sentence), strict=True)
        return tuple(cell if mark else "_" for cell, mark in pairs)
    return cells


def misc_of(sentence: Sentence, key: str) -> tuple[str | None, ...]:
    """Each word's value of a MISC attribute."""
    start = f"{key}="
    if not any(start in line for line in sentence._origin.lines):
        return (None,) * len(sentence)
    cells = (map(str.strip, cell.split("|")) for cell in cells_of(sentence, MISC))
    return tuple(
        next((item[len(start) :] for item in cell if item.startswith(start)), None)
        for cell in cells
    )


def checked(sentence: Sentence) -> tuple[bool, ...]:
    """Whether each word has `Checked=Yes`."""
    if CHECKED.lower() not in "".join(sentence._origin.lines).lower():
        return (False,) * len(sentence)
    return tuple(any(map(is_check_mark, cell.split("|"))) for cell in cells_of(sentence, MISC))


def is_check_mark(item: str) -> bool:
    """Whether an item of MISC is `Checked=Yes`. People type it, so case and spaces do not count."""
    return item.replace(" ", "").lower() == f"{CHECKED}=Yes".lower()


def comments_of(sentence: Sentence, key: str) -> list[str]:
    """The value of each `# key = value` line."""
    start = f"# {key} ="
    return [line[len(start) :].strip() for line in sentence._origin.lines if line.startswith(start)]


def xpos_of(sentence: Sentence) -> tuple[str, ...]:
    """The treebank's own tags, such as Penn's."""
    return cells_of(sentence, XPOS)


def tags_in(sentence: Sentence, column: int) -> tuple[str, ...]:
    """The tags in UPOS or XPOS."""
    return sentence.tags if column == UPOS else xpos_of(sentence)


def tokens_of(sentence: Sentence) -> list[Token]:
    """The tokens as they stand in the text. MISC says which have no space after them."""
    origin = sentence._origin
    tokens = []
    covered = 0  # The number of words that the tokens so far hold.
    for line in origin.lines:
        if line.startswith("#"):
            continue
        row = origin.layout.standard(line.split("\t"))
        first, _, last = row[ID].strip().partition("-")
        if first.isdecimal() and covered < int(first) <= len(sentence):
            words = sentence.forms[covered : int(last or first)]
            tokens.append(Token(row[FORM], words, "SpaceAfter=No" not in row[MISC].split("|")))
            covered += len(words)
    return tokens


def invalid(sentence: Sentence, error: InputError) -> Invalid:
    return Invalid(error, sentence._origin.lines, sentence._origin.layout)


def error_at(sentence: Sentence, cause: str, word: int = 0) -> InputError:
    """An error that points to the line of the word at this index."""
    return InputError(cause, sentence._origin.source, sentence._origin.word_lines[word])


def line_of(sentence: Sentence) -> int:
    """The line of its file that holds the first word."""
    return sentence._origin.word_lines[0]


def fault_of(sentence: Sentence) -> InputError | None:
    """What is wrong with the sentence's tree; None if it is sound or simply absent."""
    return sentence._origin.fault


def is_partial(sentence: Sentence) -> bool:
    """Whether some words have no head, and nothing else is wrong with the tree."""
    return bool(fault_of(sentence)) and not tree_fault(cells_of(sentence, HEAD), partial=True)


def known_heads(sentence: Sentence) -> np.ndarray:
    """As `gold`, but the tree may be partial: FREE stands for each HEAD that is _."""
    if not fault_of(sentence) or sentence.heads is not None:
        return sentence.gold()
    cells = cells_of(sentence, HEAD)
    if found := tree_fault(cells, partial=True):
        raise error_at(sentence, f"In sentence {sentence.id}, {found[1]}", found[0] - 1)
    return np.array([FREE if cell == "_" else int(cell) for cell in cells], np.int32)


def _cells(name: str, values: Iterable[Any]) -> list[str]:
    """One argument of `from_words`, as the cells of a column."""
    if isinstance(values, str | bytes):
        raise InputError(f"Give the {name} as a list with an item for each word, not as one string")
    try:
        if isinstance(values, Set | Mapping):  # These can be iterated, but not as a sentence.
            raise TypeError
        items = list(values)
    except TypeError:
        raise InputError(f"Give the {name} as a list, not as {type(values).__name__}") from None
    cell = _number if name == "heads" else _text
    return [cell(f"Item {i} of the {name}", item) for i, item in enumerate(items, 1)]


def _number(what: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise InputError(f"{what} is {value!r:.40}, which is not a whole number")
    return str(math.floor(value))


def _text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} is {value!r:.40}, which is not a string")
    if not value:
        raise InputError(f"{what} is empty")
    if "\t" in value or "\n" in value or "\r" in value:
        raise InputError(f"{what} holds a tab or a line break, which CoNLL-U cannot store")
    return str(value)
