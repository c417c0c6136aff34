"""Reading Penn-style brackets, and lines of `word/TAG`."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, pairwise

from tremula.base.errors import InputError
from tremula.base.file_kinds import BRACKETS, PLAIN_TEXT, text_kind
from tremula.base.files import Source, name_of, read_lines
from tremula.base.limits import MAX_CONST_PHRASES, MAX_CONST_WORDS, within_upload_limit
from tremula.const import historical
from tremula.const.tree import TOKEN, TOP, Span, Tree, unparsed

Numbered = Iterable[tuple[int, str]]

_PIECE = re.compile(r"[()]|[^\s()]+", re.ASCII)
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
COMMENT = re.compile(r"\s*(\*x\*|#(?!\S*/)|$)")  # The Penn Treebank's banner starts with *x*.
_ROOTS = {"", TOP, "ROOT", "S1", "VROOT"}
_EMPTY = "-NONE-"


def read(source: Source, max_bytes: int | None = None) -> list[Tree]:
    """The sentences of a file: bracketed trees, or lines of `word/TAG`, which have no spans.

    Roots, function tags, indices, empty elements and the ID and CODE nodes of the Penn historical
    corpora are dropped.
    """
    return list(stream(source, max_bytes))


def read_parsed(source: Source) -> list[Tree]:
    """`read`, for a file that has to hold trees."""
    trees = read(source)
    if not any(tree.spans for tree in trees):
        raise InputError("There are tagged words here, but no bracketed phrases", name_of(source))
    return trees


def stream(source: Source, max_bytes: int | None = None) -> Iterator[Tree]:
    """`read`, a sentence at a time. `max_bytes` is for uploads, and caps their sentences too."""
    trees = from_lines(read_lines(source, max_bytes, BRACKETS), name_of(source))
    return trees if max_bytes is None else within_upload_limit(trees, name_of(source))


def read_skipping(source: Source, max_bytes: int) -> tuple[list[Tree], list[InputError]]:
    """`read` for an upload, with the error of each sentence that had to be left out.

    Brackets cannot say where a faulty tree ends. In a file with a fault, each line that starts
    with "(" is therefore taken to start a tree, as it does in treebanks.
    """
    name, lines = name_of(source), list(read_lines(source, max_bytes, BRACKETS))
    try:
        return list(within_upload_limit(from_lines(lines, name), name)), []
    except InputError as error:
        if error.line is None:  # The fault is of the whole file.
            raise
        first_fault = error
    numbered = [item for item in enumerate(lines, 1) if not COMMENT.match(item[1])]
    reader = _reader(numbered[0][1])
    starts = [i for i, (_, line) in enumerate(numbered) if reader is _tagged or line[0] == "("]
    trees, faults = [], []
    for start, end in within_upload_limit(pairwise(sorted({0, *starts, len(numbered)})), name):
        try:
            trees += list(within_upload_limit(reader(numbered[start:end]), name))
        except InputError as error:
            faults.append(InputError(error.cause, name, error.line))
    if len(faults) > len(trees):  # The file is not laid out in that way.
        raise first_fault
    return list(within_upload_limit(trees, name)), faults


def from_lines(lines: Iterable[str], name: str | None = None) -> Iterator[Tree]:
    """The first line that is neither blank nor a comment decides which format this is."""
    numbered = dropwhile(lambda item: COMMENT.match(item[1]), enumerate(lines, 1))
    first = next(numbered, None)
    if first is None:
        raise InputError("There are no sentences", name)
    reader = _reader(first[1])
    tagged = all("/" in item for item in _items(first[1]))
    if not tagged and (kind := text_kind(first[1])) not in (None, BRACKETS, PLAIN_TEXT):
        raise InputError(f"This is {kind}, not {BRACKETS} or lines of word/TAG", name)
    try:
        yield from reader(chain([first], numbered))
    except InputError as error:
        raise InputError(error.cause, name, error.line) from None


def _reader(first_line: str) -> Callable[[Numbered], Iterator[Tree]]:
    items = _items(first_line)
    # A tagged line can start with a bracket too, as in (/-LRB-.
    bracketed = items[0].startswith("(") and not all("/" in item for item in items)
    return _bracketed if bracketed else _tagged


def _items(line: str) -> list[str]:
    """What stands between the line's spaces, as far as the first item past the limit."""
    return [match[0] for match in islice(TOKEN.finditer(line), MAX_CONST_WORDS + 1)]


def _tagged(lines: Numbered) -> Iterator[Tree]:
    for number, line in lines:
        if COMMENT.match(line):
            continue
        pairs = []
        for item in _items(line):
            word, _, tag = item.rpartition("/")
            if not word or not tag:
                cause = f"“{item[:40]}” has no tag. Write word/TAG, or a tree in brackets"
                raise InputError(cause, line=number)
            pairs.append((word, tag))
        if len(pairs) > MAX_CONST_WORDS:
            cause = f"The sentence is over the limit of {MAX_CONST_WORDS} words"
            raise InputError(cause, line=number)
        yield unparsed(pairs)


@dataclass(slots=True)
class _Bracket:
    start: int  # The number of words before it.
    place: int  # Where its span goes, to keep the order of the opening brackets.
    label: str = ""
    word: str = ""
    children: int = 0


def _bracketed(lines: Numbered) -> Iterator[Tree]:
    path: list[_Bracket] = []
    words: list[str] = []
    tags: list[str] = []
    spans: list[Span] = []
    began = 0
    is_historical = False  # Once one tree has shown it, it holds for the rest of the file.

    def unclosed(why: str) -> InputError:
        cause = f"Unbalanced brackets: the tree that starts here lacks a “)” ({why})"
        return InputError(cause, line=began)

    for number, line in lines:
        if not path and COMMENT.match(line):
            continue
        for match in _PIECE.finditer(line):
            token = match[0]
            if token == "(":
                if not path:
                    began = number
                elif path[-1].word:
                    raise unclosed(f"after “{path[-1].word[:40]}” on line {number}")
                elif len(path) > 1 and path[-1].label in _ROOTS and path[-2].children > 1:
                    raise unclosed(f"another starts on line {number}")
                else:
                    path[-1].children += 1
                path.append(_Bracket(len(words), len(spans)))
            elif not path:
                cause = (
                    "Unbalanced brackets: this “)” closes nothing"
                    if token == ")"
                    else f"“{token[:40]}” is outside any tree"
                )
                raise InputError(cause, line=number)
            elif token != ")":
                top = path[-1]
                if top.word or top.children:
                    cause = f"“{token[:40]}” has no tag of its own. Write each word as (TAG word)"
                    raise InputError(cause, line=number)
                if top.label:
                    top.word = token
                else:
                    top.label = token
            else:
                top = path.pop()
                is_historical = is_historical or historical.shows(top.label, top.word, len(path))
                if top.word:
                    if top.label != _EMPTY:
                        words.append(top.word)
                        tags.append(sys.intern(top.label))
                elif not top.children:
                    cause = f"“({top.label[:40]})” is not a tag and a word. Write (TAG word)"
                    raise InputError(cause, line=number)
                elif len(words) > top.start and top.label not in _ROOTS:
                    label = sys.intern(_FUNCTION_TAGS.sub("", top.label))
                    spans.insert(top.place, Span(label, top.start, len(words)))
            # Of the open brackets, the root's and a word's own are not phrases.
            if len(words) > MAX_CONST_WORDS or max(len(path) - 2, len(spans)) > MAX_CONST_PHRASES:
                raise InputError(
                    f"The tree that starts here is over the limit of {MAX_CONST_WORDS} words and "
                    f"{MAX_CONST_PHRASES:,} phrases, or lacks a “)”",
                    line=began,
                )
            if not path:
                if not words:
                    raise InputError("The tree has no words", line=began)
                tree = Tree(tuple(words), tuple(tags), tuple(spans))
                if is_historical:
                    tree = historical.text_only(tree)
                if tree.words:
                    yield tree
                words, tags, spans = [], [], []
    if path:
        raise unclosed("the text ends first")
