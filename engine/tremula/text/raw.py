"""Raw text as Sentences: the one way from what a user types to CoNLL-U.

The splitter sees a window of the text at a time, so that memory does not grow with the text. Each
window starts at a sentence, and what is near its end is left for the next one.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from operator import itemgetter

import numpy as np
import regex

from tremula.base.errors import InputError
from tremula.base.files import Source, check_unicode, name_of, read_lines
from tremula.base.limits import MAX_TYPED_CHARACTERS, MAX_WORDS
from tremula.base.notes import note
from tremula.text.columns import UPOS
from tremula.text.sentence import UNIVERSAL_TAGS, Invalid, Origin, Sentence, from_rows
from tremula.text.splitter import Splitter, characters
from tremula.text.splitter.splitter import Split
from tremula.text.treebank import strictly
from tremula.text.typed_tags import Tagged, without_tags

_WINDOW = 1 << 15  # Characters.
_WIDEST = 1 << 18  # A window grows to this while it holds no whole sentence.
_MARGIN = 20  # Tokens. So near to the end of a window, the splitter has not seen enough.
_SHORT_LINE = 50  # Characters. Wrapped text has longer lines.
_NEAR = 20  # Characters on each side of a line break, which show how the text is written.
_LONGEST_URL = 500

_ENDS_IN_URL = re.compile(r"(?:://|www\.)[!-~]+$")
_LAST_SPACE = regex.compile(r"\s", regex.REVERSE)
_LINE_END = re.compile("\r\n?|\n")
_PARAGRAPH_MARK = re.compile("\u2029")
_CONLLU_ROW = re.compile(r"1(?:\t[^\t]++){9}")
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_TOO_LONG = f"The sentence is over the limit of {MAX_TYPED_CHARACTERS:,} characters"
_TOO_MANY = f"The sentence is over the limit of {MAX_WORDS:,} words"
_CUT = f"A stretch of text had no sentence end within {MAX_WORDS:,} words, so it was cut there."
_CUT_WIDE = f"A stretch of text had no sentence end within {_WIDEST:,} characters, so it was cut."
_JOINED = (
    "A single line break does not end a sentence. "
    "After a title, or a sentence with no final punctuation, leave a blank line."
)
_CONLLU = "This looks like CoNLL-U, but it was read as raw text."
_CONTROLS = (
    "The text has control characters, which were read as spaces. If it is UTF-16, or has a "
    "terminal's colour codes, save it as plain UTF-8 text."
)


def read(
    text: str,
    splitter: Splitter,
    *,
    lines: bool = False,
    tags: Sequence[str] = UNIVERSAL_TAGS,
    column: int = UPOS,
    name: str = "",
) -> list[Sentence]:
    """The sentences of a text. With `lines`, each line that is not blank is exactly one.

    A word may be written as word/TAG with one of `tags`, which then goes into `column`.

    >>> [s.forms for s in read("Dr. Lee can't go. Why?", Splitter.untrained("English"))]
    [('Dr.', 'Lee', 'ca', "n't", 'go', '.'), ('Why', '?')]
    """
    check_unicode(text, "The text")
    reader = _Reader(splitter, lines, tags, column, name)
    return list(strictly(reader.sentences(_LINE_END.split(text))))


def stream(
    source: Source,
    splitter: Splitter,
    *,
    lines: bool = False,
    tags: Sequence[str] = UNIVERSAL_TAGS,
    column: int = UPOS,
    max_bytes: int | None = None,
) -> Iterator[Sentence | Invalid]:
    """`read`, for a file, a sentence at a time. Only with `lines` can one be invalid: too long."""
    reader = _Reader(splitter, lines, tags, column, name_of(source), tells_of_tags=True)
    yield from reader.sentences(read_lines(source, max_bytes))
    if not reader.count:
        raise InputError("The file holds no sentences", name_of(source))


@dataclass
class _Reader:
    """Holds the text that is not yet in a sentence. Places count from the start of all the text."""

    splitter: Splitter
    by_line: bool
    tags: Sequence[str]
    column: int
    name: str
    tells_of_tags: bool = False  # A file may not have been written with word/TAG in mind.
    count: int = 0  # Of the sentences so far.
    start: int = 0  # Of the text that is held.
    stop: int = 0
    doublings: int = 0  # Of the window.
    parts: list[str] = field(default_factory=list)
    line_starts: list[tuple[int, int]] = field(default_factory=list)  # With each line's number.
    paragraph_starts: list[int] = field(default_factory=list)
    tagged: list[Tagged] = field(default_factory=list)

    def sentences(self, lines: Iterable[str]) -> Iterator[Sentence | Invalid]:
        previous = ""  # The line before, unless it was blank.
        for number, line in enumerate(lines, 1):
            if not characters.is_visible(line):
                self._hold(f"\n{line}")
                previous = ""
            elif self.by_line and len(line) > MAX_TYPED_CHARACTERS:
                yield from self._drain(to_the_end=True)
                self.count += 1
                yield Invalid(InputError(_TOO_LONG, self.name, number), ())
            else:
                line, tagged = without_tags(line, self.tags)
                self._tell_of_tags(line, tagged, number)
                goes_on = bool(previous) and not self.by_line
                self._hold("" if goes_on and _break_is_nothing(previous, line) else "\n")
                if not goes_on:
                    self.paragraph_starts.append(self.stop)
                elif _look_separate(previous, line):
                    note(_JOINED)
                if _CONLLU_ROW.fullmatch(line):
                    note(_CONLLU)
                if "\0" in line or "\x1b[" in line:
                    note(_CONTROLS)
                self.line_starts.append((self.stop, number))
                self.tagged += [Tagged(self.stop + a, self.stop + b, tag) for a, b, tag in tagged]
                self._hold(line)
                previous = line
                if self.stop - self.start > self.window:
                    yield from self._drain(to_the_end=False)
        yield from self._drain(to_the_end=True)

    def _tell_of_tags(self, line: str, tagged: Sequence[Tagged], number: int) -> None:
        """Name the first tag that stands among words without one."""
        if self.tells_of_tags and tagged and len(line.split()) > 2 * len(tagged):
            self.tells_of_tags = False
            note(
                f"On line {number}, /{tagged[0].tag} was read as a tag and left out of the text, "
                "as any later tag was too. To keep it as text, put a space after the slash."
            )

    @property
    def window(self) -> int:
        return _WINDOW << self.doublings

    def _hold(self, text: str) -> None:
        self.parts.append(text)
        self.stop += len(text)

    def _drain(self, to_the_end: bool) -> Iterator[Sentence | Invalid]:
        held, offset = "".join(self.parts), self.start
        while self.stop - self.start > (0 if to_the_end else self.window):
            before = self.start
            yield from self._window(held[before - offset : before - offset + self.window])
            # Doubling keeps the time linear where a single sentence fills several windows.
            self.doublings = 0 if self.start > before else self.doublings + 1
        self.parts = [held[self.start - offset :]]
        del self.line_starts[: max(0, self._line_at(self.start))]
        del self.paragraph_starts[: bisect_left(self.paragraph_starts, self.start)]
        del self.tagged[: self._tagged_by(self.start)]

    def _window(self, text: str) -> Iterator[Sentence | Invalid]:
        """The sentences that are sure to be whole. `start` moves past them."""
        final = self.start + len(text) == self.stop
        if forced := len(text) >= _WIDEST and not final:
            text = _whole_words(text)
        start, stop = self.start, self.start + len(text)
        low, high = (bisect_left(self.paragraph_starts, place) for place in (start, stop))
        paragraph_starts = [place - start for place in self.paragraph_starts[low:high]]
        if not self.by_line:
            paragraph_starts += [mark.end() for mark in _PARAGRAPH_MARK.finditer(text)]
        tagged = self.tagged[self._tagged_by(start) : self._tagged_by(stop)]
        whole = [(word.start - start, word.stop - start) for word in tagged]
        split = self.splitter.split(text, paragraph_starts, whole, not self.by_line)

        starts, stops = split.starts.tolist(), split.stops.tolist()
        given = {bisect_left(starts, word.stop - start) - 1: word.tag for word in tagged}
        for index in given:
            split.words.pop(index, None)
        unbroken = text.replace("\n", " ")
        forms = [unbroken[a:b] for a, b in zip(starts, stops, strict=True)]
        gaps = [text[a:b] for a, b in zip(stops, [*starts[1:], len(text)], strict=False)]
        if final:
            gaps[-1:] = [" "]

        first = 0
        for last, words in self._extents(split):
            if not final and last > len(starts) - _MARGIN:
                if first or starts[0] or not forced:
                    break
                if last == len(starts) and not self.by_line and gaps[-1].count("\n") < 2:
                    note(_CUT_WIDE)
            self.count += 1
            line = self.line_starts[self._line_at(start + starts[first])][1]
            if words > MAX_WORDS:
                yield Invalid(InputError(_TOO_MANY, self.name, line), ())
            else:
                if not split.ends[last - 1]:
                    note(_CUT)
                yield self._sentence(range(first, last), forms, gaps, split.words, given, line)
            first = last
        self.start = start + starts[first] if first < len(starts) else stop

    def _line_at(self, place: int) -> int:
        return bisect_right(self.line_starts, place, key=itemgetter(0)) - 1

    def _tagged_by(self, place: int) -> int:
        """How many of the tagged words have ended by this place."""
        return bisect_right(self.tagged, place, key=itemgetter(1))

    def _extents(self, split: Split) -> Iterator[tuple[int, int]]:
        """For each sentence, the number of tokens up to its end, and the number of its words."""
        sizes = np.ones(len(split.starts), int)
        sizes[list(split.words)] = list(map(len, split.words.values()))
        totals = [0, *np.cumsum(sizes).tolist()]
        first = 0
        for end in (np.flatnonzero(split.ends) + 1).tolist():
            while first < end:
                limit = bisect_right(totals, totals[first] + MAX_WORDS) - 1
                last = end if self.by_line else min(end, limit)
                yield last, totals[last] - totals[first]
                first = last

    def _sentence(
        self,
        indices: range,
        forms: list[str],
        gaps: list[str],
        multiwords: dict[int, list[str]],
        given: dict[int, str],
        line: int,
    ) -> Sentence:
        own = slice(indices.start, indices.stop)
        spaces = [*map(_shown, gaps[own][:-1]), ""]
        text = "".join(chain.from_iterable(zip(forms[own], spaces, strict=True)))
        lines = [f"# sent_id = {self.count}", f"# text = {text}"]
        rows: list[list[str]] = []
        word_rows = []
        for i in indices:
            words, misc = multiwords.get(i) or [forms[i]], _misc(gaps[i])
            if len(words) > 1:
                span = f"{len(rows) + 1}-{len(rows) + len(words)}"
                lines.append("\t".join([span, forms[i], *"_______", misc]))
                misc = "_"
            for word in words:
                row = [str(len(rows) + 1), word, "_", "_", "_", "_", "_", "_", "_", misc]
                if i in given:
                    row[self.column] = given[i]
                rows.append(row)
                word_rows.append(len(lines))
                lines.append("\t".join(row))
        origin = Origin(self.name, tuple(lines), tuple(word_rows), (line,) * len(rows))
        return from_rows(rows, str(self.count), text, origin)


def _whole_words(text: str) -> str:
    """The text without the word that it may end inside, or failing that, the grapheme cluster."""
    last = _LAST_SPACE.search(text, len(text) // 2)
    return text[: last.end() if last else len(text) - len(characters.clusters(text)[-1])] or text


def _look_separate(before: str, after: str) -> bool:
    """Whether the first line seems too short and complete to have been wrapped."""
    before, after = before.strip(), after.lstrip()
    if not (before and after) or before[0].islower() or after[0].islower():
        return False
    longest = _SHORT_LINE // 3 if characters.is_written_unspaced(before[-1]) else _SHORT_LINE
    return before[-1].isalnum() and len(before) < longest


def _break_is_nothing(before: str, after: str) -> bool:
    """Whether a line break between these lines falls inside text that is written without spaces."""
    if before[-1].isascii() and after[0].isascii():
        return False
    left, right = (characters.kind_of(character) for character in (before[-1], after[0]))
    if left == characters.TERMINAL and right not in (characters.CLOSING, characters.QUOTE):
        return False  # It falls between sentences, where it can be kept.
    sides = [characters.is_written_unspaced(character) for character in (before[-1], after[0])]
    if all(sides) or not any(sides):
        return all(sides)
    if _ENDS_IN_URL.search(before[-_LONGEST_URL:]):
        return False  # It would run on into the next line.
    near = before[-_NEAR:] + after[:_NEAR]  # A Latin word in Chinese, or a Chinese one in English?
    return sum(map(characters.is_written_unspaced, near)) > near.count(" ")


@lru_cache(256)
def _misc(gap: str) -> str:
    """What MISC says of a token that has this white space after it."""
    if gap in ("", " "):
        return "_" if gap else "SpaceAfter=No"
    return "SpacesAfter=" + "".join(_ESCAPES.get(c) or _escaped(c) for c in gap)


def _escaped(character: str) -> str:
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else character


@lru_cache(256)
def _shown(gap: str) -> str:
    """The gap as `# text` has it: as typed, unless a line cannot hold it."""
    return gap if all(unicodedata.category(character) == "Zs" for character in gap) else " "
