"""Text as the splitter sees it: plain characters that remember where they were typed.

Every later step works on the plain characters. That is why a curly quote splits as a straight one
does, while the forms, which are cut from the typed text, keep it.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

# The kinds of character. Their order makes ranges: letters, scripts without spaces, punctuation.
BREAK, SPACE, DIGIT, LOWER, UPPER, CASELESS = range(6)
HAN, HAN_NUMERAL, HIRAGANA, KATAKANA, SOUTHEAST_ASIAN = range(6, 11)
STOP, TERMINAL, COMMA, OPENING, CLOSING, QUOTE, DASH, PUNCTUATION, SYMBOL = range(11, 20)

_KINDS = [
    (kind, regex.compile(pattern, regex.V1))
    for kind, pattern in [
        (BREAK, r"\n"),
        (SPACE, " "),
        (DIGIT, r"\d"),
        (HAN_NUMERAL, "[〇零一二两兩三四五六七八九十百千万萬亿億]"),
        (HAN, r"[\p{Han}&&\p{L}]"),
        (HIRAGANA, r"\p{Hiragana}"),
        (KATAKANA, r"[\p{Katakana}ー]"),
        (SOUTHEAST_ASIAN, r"\p{Line_Break=Complex_Context}"),
        (LOWER, r"\p{Ll}"),
        (UPPER, r"[\p{Lu}\p{Lt}]"),
        (CASELESS, r"[\p{L}\p{M}]"),
        (STOP, r"\."),
        (TERMINAL, r"\p{Sentence_Terminal}"),
        (COMMA, r"\p{Terminal_Punctuation}"),
        (OPENING, r"[\p{Ps}¿¡]"),
        (CLOSING, r"\p{Pe}"),
        (QUOTE, r"[\p{Quotation_Mark}`]"),
        (DASH, r"\p{Pd}"),
        (PUNCTUATION, r"\p{P}"),
    ]
]

# A form cannot hold a space at its edge, so a space stands alone even where Unicode joins it to a
# mark. Flags are paired here because \X counts back through a whole row of them for each one.
_CLUSTER = regex.compile(r"\s|\p{RI}\p{RI}(?=\p{RI})|\p{GCB=Prepend}+(?=\s)|\X")
_BLANK = regex.compile(r"[\s\p{Cc}]")
_VISIBLE = regex.compile(r"[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]")
_UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Arabic and Hebrew are written with or without their vowel marks, and Arabic may be stretched.
_OPTIONAL = regex.compile("[\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\u0670\u0640]")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("’‘‚´ʼ", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
)
# With no spaces to go by, only a quote's shape says to which of two sentences it belongs.
_QUOTE_BETWEEN = regex.compile("(?<=[。！？])[“”]")
_KEYCAP = "\u20e3"


class Characters(NamedTuple):
    """Each array has an item for each plain character.

    A run of white space is one character. It is a BREAK at the end of a paragraph, so also last.
    """

    points: np.ndarray  # Code points.
    codes: np.ndarray  # The same in lower case, with every digit as 0, and 0 for a BREAK.
    kinds: np.ndarray
    starts: np.ndarray  # Where its grapheme cluster starts in the typed text.
    joined: np.ndarray  # Whether it belongs to the same cluster as the character before.
    paragraphs: np.ndarray  # The number of its paragraph.
    stops: np.ndarray  # Where its grapheme cluster stops in the typed text.


def characters(text: str, paragraph_starts: Sequence[int] = ()) -> Characters:
    """`paragraph_starts` are places in the text, each of them after white space."""
    text = _QUOTE_BETWEEN.sub(lambda quote: "「" if quote[0] == "“" else "」", text)
    typed = clusters(text + " ")
    plains = list(map(_plain_cluster, typed))
    lengths, sizes = (np.fromiter(map(len, each), np.int32, len(each)) for each in (typed, plains))
    points = code_points("".join(plains))
    stops = np.cumsum(lengths, dtype=np.int32)
    starts, stops = np.repeat(stops - lengths, sizes), np.repeat(stops, sizes)

    blank = points == ord(" ")
    kept = ~(blank & np.append(True, blank[:-1]))
    points, starts, stops = points[kept], starts[kept], stops[kept]
    firsts = np.searchsorted(starts, np.array([*paragraph_starts, len(text) + 1]))
    points[firsts[firsts > 0] - 1] = ord("\n")

    distinct, inverse = np.unique(points, return_inverse=True)
    table = np.array([_described(point) for point in distinct.tolist()], np.uint32).reshape(-1, 2)
    codes, kinds = table[:, 0][inverse], table[:, 1].astype(np.uint8)[inverse]
    joined = np.diff(starts, prepend=-1) == 0
    paragraphs = np.cumsum(kinds == BREAK, dtype=np.int32) - (kinds == BREAK)
    return Characters(points, codes, kinds, starts, joined, paragraphs, stops)


def clusters(text: str) -> list[str]:
    """Its grapheme clusters: what a reader takes for single characters."""
    return _CLUSTER.findall(text)


@lru_cache(1 << 15)
def plain_form(form: str) -> str:
    """A form without its typographic variants, for a model to look up.

    >>> plain_form("“ﬁn\\xadal”…")
    '"final"...'
    """
    return "".join(map(_plain_character, unicodedata.normalize("NFC", form))) or form


def spelling(form: str) -> str:
    """A form as `Characters.codes` spells it."""
    plain = "".join(map(_plain_cluster, clusters(form)))
    return "".join(chr(_described(ord(character))[0]) for character in plain)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def string(points: np.ndarray) -> str:
    return points.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def is_visible(text: str) -> bool:
    return bool(_VISIBLE.search(text))


def is_letter(kinds: np.ndarray) -> np.ndarray:
    return (kinds >= LOWER) & (kinds <= SOUTHEAST_ASIAN)


def is_unspaced(kinds: np.ndarray) -> np.ndarray:
    """Whether these are letters of a script that puts no spaces between its words."""
    return (kinds >= HAN) & (kinds <= SOUTHEAST_ASIAN)


def is_written_unspaced(character: str) -> bool:
    """Whether it is a letter of a script without spaces, or the wide punctuation that they use."""
    kind = kind_of(character)
    wide = unicodedata.east_asian_width(character) in ("W", "F")
    return HAN <= kind <= SOUTHEAST_ASIAN or (wide and STOP <= kind <= PUNCTUATION)


def kind_of(character: str) -> int:
    return _described(ord(character))[1]


@lru_cache(1 << 16)
def _described(point: int) -> tuple[int, int]:
    """A character's code and kind."""
    character = chr(point)
    kind = next((kind for kind, pattern in _KINDS if pattern.match(character)), SYMBOL)
    return {BREAK: 0, DIGIT: ord("0")}.get(kind, ord(character.lower()[0])), kind


@lru_cache(1 << 16)
def _plain_cluster(cluster: str) -> str:
    if _BLANK.match(cluster):
        return " "
    if _KEYCAP in cluster:
        return "□"
    # No script stacks this many marks, and putting thousands in order would take quadratic time.
    plain = "".join(map(_plain_character, unicodedata.normalize("NFC", cluster[:30])))
    if len(cluster) > 1 and not plain[:1].isalpha():  # An emoji is one sign, whatever its parts.
        return plain[:1]
    return _OPTIONAL.sub("", plain) or plain


@lru_cache(1 << 15)
def _plain_character(character: str) -> str:
    if _UNSEEN.match(character):
        return ""
    plain = unicodedata.normalize("NFKC", character.translate(_TYPOGRAPHY))
    # These are signs in their own right: ², ½, ™ and º are not 2, 1/2, TM and o.
    if unicodedata.category(character) in ("No", "So") or character in "ªº":
        return character
    return character if " " in plain and plain != " " else plain.translate(_TYPOGRAPHY)
