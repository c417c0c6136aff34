"""What features can know about a word, as hashed numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Self
from zlib import crc32

import numpy as np

from tremula.text.treebank import Sentence

# Features that bear on what a word attaches to. The others would only make the values sparse.
_SYNTACTIC = ("Case=", "VerbForm=", "Definite=", "PronType=", "Poss=")

FIRST_IDEOGRAPH = 0x2E80
"""From this code point on, one character says about as much as three letters."""

_DIGITS = re.compile(r"\d")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("’‘‚ʼ´`", "'")
    | dict.fromkeys("“”„«»「」", '"')
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("–—―", "--")
    | {"ё": "е", "Ё": "Е", "İ": "I"}
    # Arabic's short vowels and its stretching stroke, which writers use or not as they please.
    | dict.fromkeys([*map(chr, range(0x64B, 0x653)), "\u0640"], "")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\ufe0f", "")  # Invisible marks.
)


@dataclass(frozen=True, eq=False)
class Borrowed(Sentence):
    """A training sentence from a treebank whose conventions the model is not to follow.

    Templates that read its `source`, as the attribute `o`, learn where that treebank differs, so
    that the other weights need not compromise (Daumé 2007). Every other sentence has source 0.
    """

    source: int

    @classmethod
    def of(cls, sentence: Sentence, source: int) -> Self:
        own = {each.name: getattr(sentence, each.name) for each in fields(Sentence)}
        return cls(**own, source=source)


def source_of(sentence: Sentence) -> int:
    return sentence.source if isinstance(sentence, Borrowed) else 0


def plain_typography(text: str) -> str:
    """One spelling for what writers type in several ways: quotes, dashes, ligatures and so on."""
    if text.isascii():
        return text.replace("`", "'")
    return unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)).translate(_TYPOGRAPHY)


def _plain(form: str) -> str:
    return unicodedata.normalize("NFC", form.strip()).lower()


def _neat(form: str) -> str:
    return _DIGITS.sub("0", plain_typography(form.strip()).lower())


def _affix(word: str, letters: int, ideographs: int) -> str:
    return word[: ideographs if word[:1] >= chr(FIRST_IDEOGRAPH) else letters]


def _cached(text: Callable[[str], str]) -> Callable[[str], int]:
    return lru_cache(1 << 15)(lambda cell: crc32(f"={text(cell)}".encode()))


_tag = _cached(str)
_word = _cached(_plain)
_ending = _cached(lambda form: _plain(form)[-2:])
_long_ending = _cached(lambda form: _plain(form)[-3:])
_beginning = _cached(lambda form: _plain(form)[:4])
_neat_word = _cached(_neat)
_neat_ending = _cached(lambda form: _affix(_neat(form)[::-1], letters=2, ideographs=1))
_neat_long_ending = _cached(lambda form: _affix(_neat(form)[::-1], letters=3, ideographs=2))
_neat_beginning = _cached(lambda form: _affix(_neat(form), letters=4, ideographs=1))
_morphology = _cached(
    lambda feats: "|".join(sorted(f for f in feats.split("|") if f.startswith(_SYNTACTIC)))
)


def feats_by_name(feats: str) -> dict[str, str]:
    return dict(feature.partition("=")[::2] for feature in feats.split("|"))


@_cached
def _inflection(feats: str) -> str:
    """The one feature that says most about a word's place, coarse enough to cross languages."""
    values = feats_by_name(feats)
    if values.get("PronType") in ("Rel", "Int", "Int,Rel"):
        return "Rel"
    if "Poss" in values:
        return "Poss"
    if "VerbForm" in values:
        return values["VerbForm"]
    case = values.get("Case", "")
    return case if case in ("", "Nom", "Acc", "Gen", "Dat") else "Oblique"


ATTRIBUTES: dict[str, Callable[[Sentence], Iterable[int]]] = {
    "t": lambda sentence: map(_tag, sentence.tags),
    "w": lambda sentence: map(_word, sentence.forms),
    "x": lambda sentence: map(_ending, sentence.forms),
    "y": lambda sentence: map(_long_ending, sentence.forms),
    "p": lambda sentence: map(_beginning, sentence.forms),
    # The same four, blind to typography and to which digits a number has, and fit for Chinese.
    "W": lambda sentence: map(_neat_word, sentence.forms),
    "X": lambda sentence: map(_neat_ending, sentence.forms),
    "Y": lambda sentence: map(_neat_long_ending, sentence.forms),
    "P": lambda sentence: map(_neat_beginning, sentence.forms),
    "m": lambda sentence: map(_morphology, sentence.feats),
    "f": lambda sentence: map(_inflection, sentence.feats),
    "o": lambda sentence: [_tag(str(source_of(sentence)))] * len(sentence),
}


def attributes(sentence: Sentence, letters: str) -> np.ndarray:
    """(n, len(letters)) of uint32: the named `ATTRIBUTES` of each word."""
    columns = [ATTRIBUTES[letter](sentence) for letter in letters]
    return np.array(list(zip(*columns, strict=True)), np.uint32)


def with_neat_words(templates: Iterable[str]) -> tuple[str, ...]:
    """The templates, reading `W X Y P` wherever they read `w x y p`."""
    return tuple(re.sub(r"[wxyp]\b", lambda letter: letter[0].upper(), each) for each in templates)


def partly_bare(sentences: Iterable[Sentence], every: int = 3) -> list[Sentence]:
    """One in `every` loses its FEATS, so that a model learns to parse with and without them."""
    return [
        sentence if place % every else replace(sentence, feats=("_",) * len(sentence))
        for place, sentence in enumerate(sentences, 1)
    ]
