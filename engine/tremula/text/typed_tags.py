"""Tags typed into the text, as in "I saw her duck/VERB". Any other slash is text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tremula.base.notes import note

_SLASHED = re.compile(r"(?<!\S)[^\s/]*+/\S*+")
_TAG = re.compile(r"""(.{1,40}?)(?:['’]s)?[.,;:!?…)\]}"'”’»。，！？]{0,9}""")
_OPENING = re.compile(r"""[(\[{"“„‘«¿¡]++(?=\w)""")
_URL = re.compile(r"://|^\W?www\.")
_LIKE_A_TAG = re.compile(r"[A-Z]{2,}\$?")


class Tagged(NamedTuple):
    """A word that was typed with its tag."""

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
    slashes = [slash for chunk in _SLASHED.finditer(line) if (slash := _slash(chunk, tags))]
    everywhere = 1 < len(slashes) == len(line.split(maxsplit=len(slashes)))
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
        words.append(Tagged(size - len(word), size, spelled.get(tag) or spelled[tag.upper()]))
        done = start + len(word) + 1 + len(tag)
    return "".join([*parts, line[done:]]), words


def _slash(chunk: re.Match[str], tags: Sequence[str]) -> _Slash | None:
    word, _, rest = chunk[0].rpartition("/")
    found = _TAG.fullmatch(rest)
    if not (word and found):
        return None
    # In "(really/ADV)" the bracket is not part of the word. In "(a)/X" it is.
    opening = _OPENING.match(word) if word[-1].isalnum() or word[-1] == "." else None
    skipped = opening.end() if opening else 0
    return _Slash(chunk.start() + skipped, word[skipped:], rest if rest in tags else found[1])


def _is_tag(slash: _Slash, tags: Sequence[str]) -> bool:
    """Whether it is a tag even among words that have none."""
    _, word, tag = slash
    if tag not in tags or (word in tags and word != tag) or _URL.search(word):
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
