"""From a word and its place in a tree to the keys of its features.

A template is a few atoms such as `head.t`: a place near the arc, and a fact about the word there.
`t` is its tag, `m` its morphology, `o` its treebank, and the other letters are parts of its form.
A place may be two steps away: `head.auxiliary.w` is the whole form of the head's auxiliary.
"""

import unicodedata
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from tremula.base.jit import kernel
from tremula.text.attributes import ATTRIBUTES, source_of
from tremula.text.splitter import plain_form
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

DELEXICALISED = (
    "word.t",
    "word.t head.t word.side",
    "word.t head.t word.distance",
    "word.t head.t word.side word.markers",
    "word.t word.markers",
    "word.t word.children",
    "word.t head.t word.side head.markers",
    "word.t head.t word.side grand.t",
    "word.t head.t word.side first.t",
    "word.t head.t word.side last.t",
    "word.t head.t word.side elder.t",
    "word.t head.t word.side younger.t",
    "word.t word.side elder.t elder.side elder.markers",
    "word.t word.side younger.t younger.side younger.markers",
    "word.t word.side before.t after.t",
    "word.t word.side head.children",
)
LEXICALISED = (
    *DELEXICALISED,
    "word.w",
    "word.w head.t word.side",
    "head.w word.t word.side",
    "head.w word.t word.markers",
    "word.w head.w",
    "word.x word.t head.t",
    "word.y word.t word.side",
    "head.x word.t word.side",
    "marker.w word.t head.t",
    "first.w word.t word.side",
    "before.w word.t word.side",
    "after.w word.t word.side",
    "last.w word.t word.side",
    # Endings stand in for case and voice where there are no FEATS. Some of these leave out the
    # word's tag, which a tagger may have got wrong.
    "word.e word.t head.t word.side",
    "word.x head.t word.side",
    "word.z word.side",
    "word.x word.t word.markers",
    "word.e head.e word.side",
    "word.x head.x word.side",
    "word.x head.w",
    "word.x head.p",
    "head.e word.t word.side",
    "head.p word.t word.side",
    "word.i word.side",
    # A phrase may show its case on its first word or its determiner, as in German.
    "first.x word.x word.side",
    "determiner.w head.t word.side",
    "determiner.w word.x word.t",
    # Function words tell what kind of clause or phrase the word and its head are.
    "auxiliary.w word.t head.t word.side",
    "marker.w head.w",
    "head.auxiliary.w word.t head.t word.side",
    "head.marker.w word.t word.side",
    "head.before.w word.t word.side",
    "head.after.w word.t word.side",
    # Those that read morphology come last, so that they can be left off.
    "word.m word.t head.t word.side",
    "word.m word.t word.markers",
    "word.m head.m word.t",
    "word.m word.t first.m",
    "word.m word.side",
    "word.m marker.w",
    "word.m head.t word.side word.markers",
    "word.m head.m head.t word.side",
)
WITH_BORROWED = (
    *(
        f"word.o {template}"
        for template in (
            *("word.t", "word.t head.t word.side", "word.t head.t word.distance", "word.w"),
            *(
                "word.t word.markers",
                "word.t word.children",
                "word.t head.t word.side word.markers",
            ),
            *("word.w head.t word.side", "head.w word.t word.side", "marker.w word.t head.t"),
            *("word.x word.t head.t", "word.y word.t word.side", "head.x word.t word.side"),
            *("word.e word.t head.t word.side", "head.p word.t word.side"),
        )
    ),
    *LEXICALISED,
)

_PLACES = (
    *("word", "head", "grand", "before", "after"),
    *("elder", "younger"),  # The siblings on either side.
    *("first", "last", "marker", "determiner", "auxiliary"),  # Some of its children.
)
_WORD, _HEAD, _GRAND, _BEFORE, _AFTER, _ELDER, _YOUNGER = range(7)
_FIRST, _LAST, _MARKER, _DETERMINER, _AUXILIARY = range(7, 12)
_FORM_PARTS = {
    "w": slice(None),
    **{"e": slice(-1, None), "x": slice(-2, None), "y": slice(-3, None), "z": slice(-4, None)},
    **{"i": slice(1), "p": slice(4)},
}
_FACTS = ("side", "distance", "children", "markers", "t", "m", "o", *_FORM_PARTS)
_SIDE, _DISTANCE, _CHILDREN, _MARKERS, _TAG, _MORPHOLOGY, _SOURCE, _FORM = range(12, 20)

_TAG_BITS = {tag: 1 << i for i, tag in enumerate(UNIVERSAL_TAGS)}
_INTRODUCING = sum(_TAG_BITS[tag] for tag in ("ADP", "SCONJ", "PART"))
_DET, _AUX = _TAG_BITS["DET"], _TAG_BITS["AUX"]
_MARKING = _INTRODUCING + _TAG_BITS["CCONJ"] + _AUX


class Features(NamedTuple):
    atoms: np.ndarray  # A row an atom: its template, and the columns of two steps and a fact.
    templates: int
    plain: int  # How many templates come before the first that reads morphology.
    lexical: bool  # Whether any template reads forms or morphology.
    plain_forms: bool  # Whether forms lose their typographic variants, such as curly quotes.


def compile_templates(templates: Sequence[str], plain_forms: bool = True) -> Features:
    """Raises ValueError at an unknown place or fact."""
    atoms = [(t, *_parts(atom)) for t, names in enumerate(templates) for atom in names.split()]
    table = [
        (t, _PLACES.index(step), _PLACES.index(next_step), len(_PLACES) + _FACTS.index(fact))
        for t, step, next_step, fact in atoms
    ]
    plain = min((t for t, *_, fact in atoms if fact == "m"), default=len(templates))
    lexical = any(fact in (*_FORM_PARTS, "m") for *_, fact in atoms)
    rows = np.array(table, np.int64).reshape(-1, 4)
    return Features(rows, len(templates), plain, lexical, plain_forms)


def _parts(atom: str) -> tuple[str, str, str]:
    step, *further, fact = atom.split(".")
    [next_step] = further or ["word"]
    return step, next_step, fact


def keys_of(features: Features, sentence: Sentence, heads: np.ndarray) -> np.ndarray:
    """(n, templates) of uint32. The caller has checked that each head is from 0 to n."""
    n = len(sentence)
    # Row 0 is the root, and stands for any word that is not there.
    words = np.zeros((n + 1, len(_PLACES) + len(_FACTS)), np.int64)
    words[1:, _HEAD] = heads
    words[1:, _TAG] = list(ATTRIBUTES["t"](sentence))
    if features.lexical:
        words[1:, _MORPHOLOGY] = list(ATTRIBUTES["m"](sentence))
        words[1:, _SOURCE] = source_of(sentence)
        forms = map(plain_form, sentence.forms) if features.plain_forms else sentence.forms
        packed = b"".join(map(_hashed_parts, forms))
        words[1:, _FORM:] = np.frombuffer(packed, np.uint32).reshape(n, -1)
    _describe(words, np.array([_TAG_BITS.get(tag, 0) for tag in sentence.tags], np.int64))
    keys = np.zeros((n, features.templates), np.uint32)
    _hash(words, features.atoms, keys)
    return keys


@lru_cache(1 << 15)
def _hashed_parts(form: str) -> bytes:
    """All of `_FORM_PARTS` at once, since a look-up for each would take most of the time."""
    plain = unicodedata.normalize("NFC", form.strip()).lower()
    return array(
        "I", [crc32(f"={plain[part]}".encode()) for part in _FORM_PARTS.values()]
    ).tobytes()


@kernel
def _describe(words: np.ndarray, tag_bits: np.ndarray) -> None:
    """Fill in each word's places and tree facts from the heads."""
    for word in range(1, len(words)):
        head, bit = words[word, _HEAD], tag_bits[word - 1]
        words[word, _WORD] = word
        words[word, _GRAND] = words[head, _HEAD]
        words[word, _BEFORE] = word - 1
        words[word, _AFTER] = (word + 1) % len(words)
        words[word, _SIDE] = 1 + (head < word)
        words[word, _DISTANCE] = max(-4, min(word - head, 4))
        if head == 0:
            continue
        elder = words[head, _LAST]
        if elder:
            words[word, _ELDER], words[elder, _YOUNGER] = elder, word
        else:
            words[head, _FIRST] = word
        words[head, _LAST] = word
        words[head, _CHILDREN] |= bit
        words[head, _MARKERS] |= bit & _MARKING
        if bit & _INTRODUCING and not words[head, _MARKER]:
            words[head, _MARKER] = word
        if bit == _DET and not words[head, _DETERMINER]:
            words[head, _DETERMINER] = word
        if bit == _AUX:
            words[head, _AUXILIARY] = word


@kernel
def _hash(words: np.ndarray, atoms: np.ndarray, keys: np.ndarray) -> None:
    """Indices are unsigned, which spares numba its check for negative ones."""
    for atom in range(len(atoms)):
        template, step = np.uint64(atoms[atom, 0]), np.uint64(atoms[atom, 1])
        next_step, fact = np.uint64(atoms[atom, 2]), np.uint64(atoms[atom, 3])
        for i in range(len(keys)):
            place = words[np.uint64(i + 1), step]
            if next_step != _WORD:
                place = words[np.uint64(place), next_step]
            value = words[np.uint64(place), fact]
            mixed = ((keys[i, template] ^ value) + ((atom + 1) << 32)) * 0x2545F4914F6CDD1D
            keys[i, template] = ((mixed ^ (mixed >> 29)) * 0x5851F42D4C957F2D) >> 32
