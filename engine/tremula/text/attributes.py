"""What features can know about a word, as hashed numbers."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from zlib import crc32

import numpy as np

from tremula.text.treebank import Sentence

# Features that bear on what a word attaches to. The others would only make the values sparse.
_SYNTACTIC = ("Case=", "VerbForm=", "Definite=", "PronType=", "Poss=")


def _plain(form: str) -> str:
    return unicodedata.normalize("NFC", form.strip()).lower()


def _cached(text: Callable[[str], str]) -> Callable[[str], int]:
    return lru_cache(1 << 15)(lambda cell: crc32(f"={text(cell)}".encode()))


_tag = _cached(str)
_word = _cached(_plain)
_ending = _cached(lambda form: _plain(form)[-2:])
_long_ending = _cached(lambda form: _plain(form)[-3:])
_beginning = _cached(lambda form: _plain(form)[:4])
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
    "m": lambda sentence: map(_morphology, sentence.feats),
    "f": lambda sentence: map(_inflection, sentence.feats),
}


def attributes(sentence: Sentence, letters: str) -> np.ndarray:
    """(n, len(letters)) of uint32: the named `ATTRIBUTES` of each word."""
    columns = [ATTRIBUTES[letter](sentence) for letter in letters]
    return np.array(list(zip(*columns, strict=True)), np.uint32)


def partly_bare(sentences: Iterable[Sentence], every: int = 3) -> list[Sentence]:
    """One in `every` loses its FEATS, so that a model learns to parse with and without them."""
    return [
        sentence if place % every else replace(sentence, feats=("_",) * len(sentence))
        for place, sentence in enumerate(sentences, 1)
    ]
