"""From a word and its place in a tree to the keys of its features.

A template is a few atoms such as `head.t`: a place near the arc, and a fact about the word there.
The facts of one letter are those of `attributes.ATTRIBUTES`. A place may be two steps away:
`head.auxiliary.w` is the form of the head's auxiliary.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.text.attributes import ATTRIBUTES, attributes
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
    "word.m word.t head.t word.side",
    "word.m word.t word.markers",
    "word.m head.m word.t",
    "word.m word.t first.m",
)

_PLACES = (
    *("word", "head", "grand", "before", "after"),
    *("elder", "younger"),  # The siblings on either side.
    *("first", "last", "marker", "determiner", "auxiliary"),  # Some of its children.
)
_WORD, _HEAD, _GRAND, _BEFORE, _AFTER, _ELDER, _YOUNGER = range(7)
_FIRST, _LAST, _MARKER, _DETERMINER, _AUXILIARY = range(7, 12)
_TREE_FACTS = ("side", "distance", "children", "markers")
_SIDE, _DISTANCE, _CHILDREN, _MARKERS, _FIRST_ATTRIBUTE = range(12, 17)

_TAG_BITS = {tag: 1 << i for i, tag in enumerate(UNIVERSAL_TAGS)}
_INTRODUCING = sum(_TAG_BITS[tag] for tag in ("ADP", "SCONJ", "PART"))
_DET, _AUX = _TAG_BITS["DET"], _TAG_BITS["AUX"]
_MARKING = _INTRODUCING + _TAG_BITS["CCONJ"] + _AUX


class Features(NamedTuple):
    atoms: np.ndarray  # A row an atom: its template, and the columns of two steps and a fact.
    letters: str
    templates: int
    plain: int  # How many templates come before the first that reads morphology.


def compile_templates(templates: Sequence[str]) -> Features:
    """Raises ValueError at an unknown place or fact."""
    atoms = [(t, *_parts(atom)) for t, names in enumerate(templates) for atom in names.split()]
    letters = "".join(sorted({"t"} | ({fact for *_, fact in atoms} & set(ATTRIBUTES))))
    columns = [*_PLACES, *_TREE_FACTS, *letters]
    table = [
        (t, _PLACES.index(step), _PLACES.index(next_step), columns.index(fact, _SIDE))
        for t, step, next_step, fact in atoms
    ]
    plain = min((t for t, *_, fact in atoms if fact == "m"), default=len(templates))
    return Features(np.array(table, np.int64).reshape(-1, 4), letters, len(templates), plain)


def _parts(atom: str) -> tuple[str, str, str]:
    step, *further, fact = atom.split(".")
    [next_step] = further or ["word"]
    return step, next_step, fact


def keys_of(features: Features, sentence: Sentence, heads: np.ndarray) -> np.ndarray:
    """(n, templates) of uint32. The caller has checked that each head is from 0 to n."""
    n = len(sentence)
    # Row 0 is the root, and stands for any word that is not there.
    words = np.zeros((n + 1, _FIRST_ATTRIBUTE + len(features.letters)), np.int64)
    words[1:, _HEAD] = heads
    words[1:, _FIRST_ATTRIBUTE:] = attributes(sentence, features.letters)
    _describe(words, np.array([_TAG_BITS.get(tag, 0) for tag in sentence.tags], np.int64))
    keys = np.zeros((n, features.templates), np.uint32)
    _hash(words, features.atoms, keys)
    return keys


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
    for atom in range(len(atoms)):
        template, step, next_step, fact = atoms[atom]
        for i in range(len(keys)):
            value = words[words[words[i + 1, step], next_step], fact]
            mixed = ((keys[i, template] ^ value) + ((atom + 1) << 32)) * 0x2545F4914F6CDD1D
            keys[i, template] = ((mixed ^ (mixed >> 29)) * 0x5851F42D4C957F2D) >> 32
