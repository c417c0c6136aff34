"""Tags typed into the text, as in "I saw her duck/VERB". Any other slash is text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category

import regex

from tremula.base.notes import note
from tremula.text.splitter.characters import is_visible, is_written_unspaced

_SLASHED = regex.compile(r"(?<![^\s\p{Cc}])[^\s\p{Cc}/]*+/[^\s\p{Cc}]*+")
_TAG_INSIDE = regex.compile(
    r"""/(?:[A-Z]{2,9}(?=[\p{ea=W}\p{ea=F}\p{lb=SA}])  # 看/VERB书
    | (?P<tag>[A-Z]{2,9})(?=[^\w/][^/]{0,40}/[A-Z]|—\w)(?:[-–—,;](?=\w))?  # purr/VERB./PUNCT
    )""",
    regex.VERBOSE,
)
_TAG = regex.compile(
    r"(.{1,40}?)(?:['’]s)?[\p{Terminal_Punctuation}\p{Pe}\p{Quotation_Mark}…]{0,9}[-–—]?"
)
_OPENING = regex.compile(
    r"[\p{Ps}\p{Quotation_Mark}¿¡，。、：；！？]*+(?<!['’])(?i:(?:[cdjlmnst]|\w{0,5}qu)['’])?(?=\w)"
)
_URL = re.compile(r"://|^\W?www\.")
_PATH = re.compile(r"\w\.[a-z]{2,6}/|^\W?/\w")  # A URL with no scheme, or a file's path.
_LIKE_A_TAG = re.compile(r"[A-Z]{2,}\$?")
_LONGEST_UNSPACED = 4  # Characters. More than these before a tag are several words.
_UNSPACED = (
    "In text without spaces, a tag goes to the last word found. A space marks where it starts."
)


class Tagged(NamedTuple):
    """A word that was typed with its tag. If only its end is known, it starts there too."""

    start: int
    stop: int
    tag: str


class _Slash(NamedTuple):
    start: int  # Where the word before it starts.
    word: str
    tag: str  # What follows it, up to any closing punctuation.


def without_tags(line: str, tags: Sequence[str]) -> tuple[str, list[Tagged]]:
    """The line without its tags, and the words of that line that had one.

    >>> without_tags("OS/X can duck/VERB.", ["VERB", "X"])
    ('OS/X can duck.', [Tagged(start=9, stop=13, tag='VERB')])
    """
    if "/" not in line or not tags:
        return line, []
    spelled = {tag.upper(): tag for tag in tags} | {tag: tag for tag in tags}
    slashes = [slash for chunk in _chunks(line, tags) if (slash := _slash(*chunk, tags))]
    spaced = len(line.split(maxsplit=len(slashes)))
    everywhere = 1 < len(slashes) == spaced
    # In a line that is tagged throughout, even "duck/verb" and "OS/X" are meant as tags.
    throughout = everywhere and all(slash.tag.upper() in spelled for slash in slashes)
    if throughout and any(len(slash.tag) > 1 or _is_tag(slash, tags) for slash in slashes):
        meant = slashes
    else:
        meant = [slash for slash in slashes if _is_tag(slash, tags)]
        _note_unknown(slashes if meant or everywhere else [], tags)

    parts, words, done, size = [], [], 0, 0
    for start, word, tag in meant:
        parts.append(line[done : start + len(word)])
        size += len(parts[-1])
        length = len(word)
        if not throughout and _may_be_several(word, _LONGEST_UNSPACED if spaced > 1 else 1):
            note(_UNSPACED)
            length = 0
        words.append(Tagged(size - length, size, spelled.get(tag) or spelled[tag.upper()]))
        done = start + len(word) + 1 + len(tag)
    return "".join([*parts, line[done:]]), words


def _may_be_several(word: str, longest: int) -> bool:
    """Whether these characters are of text without spaces, and may be more than one word."""
    kinds = {category(character)[0] for character in word if is_written_unspaced(character)}
    return "L" in kinds and (len(word) > longest or "P" in kinds)


def _chunks(line: str, tags: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Where each stretch that may end in a tag starts, and the stretch."""
    for chunk in _SLASHED.finditer(line):
        inside = [] if _URL.search(chunk[0]) else _TAG_INSIDE.finditer(line, *chunk.span())
        cuts = (found.end() for found in inside if not found["tag"] or found["tag"] in tags)
        for start, stop in pairwise([chunk.start(), *cuts, chunk.end()]):
            yield start, line[start:stop]


def _slash(start: int, chunk: str, tags: Sequence[str]) -> _Slash | None:
    word, _, rest = chunk.rpartition("/")
    found = _TAG.fullmatch(rest)
    if not (found and is_visible(word)):
        return None
    # In "(really/ADV)" the bracket is not part of the word, nor is the article in "l'aide/NOUN".
    # In "(a)/X" it is.
    opening = _OPENING.match(word) if word[-1].isalnum() or word[-1] == "." else None
    skipped = opening.end() if opening else 0
    return _Slash(start + skipped, word[skipped:], rest if rest in tags else found[1])


def _is_tag(slash: _Slash, tags: Sequence[str]) -> bool:
    """Whether it is a tag even among words that have none."""
    _, word, tag = slash
    if tag not in tags or (word in tags and word != tag) or _URL.search(word) or _PATH.search(word):
        return False
    if not any(map(str.isalpha, tag)):  # Penn's tags for punctuation: "./." but not "docs/."
        return not any(map(str.isalnum, word))
    # Short tags are also names and abbreviations: OS/X, Twitter/X, x/X, DVD/CD.
    if len(tag) == 1:
        return len(word) > 1 and word == word.lower() and any(map(str.isalpha, word))
    return len(tag) > 2 or len(word) == 1 or not word.isupper()


def _note_unknown(slashes: Sequence[_Slash], tags: Sequence[str]) -> None:
    for _, word, tag in slashes:
        if tag not in tags and _LIKE_A_TAG.fullmatch(tag) and word != word.upper():
            note(f"{tag} is not a tag, so /{tag} was read as text. The tags are {' '.join(tags)}.")
            return
