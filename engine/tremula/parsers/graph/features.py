"""The features of an arc, hashed straight to places in a table of weights.

Each feature has three weights: one alone, one for the arc's direction, and one for its direction
and length. They lie side by side, so that the three cost one cache miss.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.noise import mix
from tremula.parsers.scored import attributes_of
from tremula.text.attributes import ATTRIBUTES, feats_by_name
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

PLACES = ("", "-", "--", "+", "++", "<", ">", "<<", ">>")
"""The word and its neighbours; the nearest word on each side that is not part of a noun phrase,
often an adposition; and the nearest verb, conjunction or punctuation mark: a clause's edge."""

SPANS = ("", "verbs", "stops", "nouns", "likeh", "liked", "clause", "beyond", "agree", "between")
"""How many verbs, punctuation marks, nouns, and words with the head's or the dependent's tag lie
between the two; what marks a clause there; whether the head's tag occurs on either side of the
arc; how their morphology agrees; and each tag between them, as a feature of its own."""

_VERBS, _STOPS, _NOUNS, _LIKE_H, _LIKE_D, _CLAUSE, _BEYOND, _AGREE, _BETWEEN = range(1, len(SPANS))

_LENGTH_BANDS = np.array([0, 0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6])
_BANDS = 7
SPARE = 3 + 2 * _BANDS
"""The table of weights is a power of two, and this much longer."""

TAG_CLASSES = 32  # Tags from outside UD share the numbers that are left over.
_NUMBERS = {tag: number for number, tag in enumerate(UNIVERSAL_TAGS)}
_VERB, _PUNCT, _NOUN, _PROPN, _CCONJ, _SCONJ = (
    _NUMBERS[tag] for tag in ("VERB", "PUNCT", "NOUN", "PROPN", "CCONJ", "SCONJ")
)
_NOMINAL = sum(1 << _NUMBERS[tag] for tag in ("ADJ", "DET", "NOUN", "NUM", "PROPN"))
_IN_CLAUSE = ~sum(1 << tag for tag in (_VERB, _PUNCT, _CCONJ, _SCONJ))
_STEPS = np.array([0, -1, -2, 1, 2, -1, 1, -1, 1])
_PASSED_OVER = np.array([0, 0, 0, 0, 0, _NOMINAL, _NOMINAL, _IN_CLAUSE, _IN_CLAUSE])
_AGREEING = ("Case", "Number", "Gender")
_PART = re.compile(rf"([hd])([-+<>]*)([{''.join(ATTRIBUTES)}])")


class Features(NamedTuple):
    parts: np.ndarray  # Rows of (template, side, place, column of attributes).
    spans: np.ndarray  # (T,): each template's index in SPANS.
    shift: int  # Takes a 32-bit hash to a place in the table.


class Words(NamedTuple):
    """What is read from a sentence. Row 0 is the root."""

    values: np.ndarray  # (n+1, letters)
    tags: np.ndarray  # (n+1,), below TAG_CLASSES
    agreeing: np.ndarray  # (n+1, 3): case, number and gender, or 0


class Layout(NamedTuple):
    """What the arcs of one sentence share, and room for the features of one arc."""

    keys: np.ndarray  # (2, n+1, T): a word's part of each template, as head and as dependent.
    before: np.ndarray  # (n+2, TAG_CLASSES): how often each tag occurs before a word.
    spans: np.ndarray
    slots: np.ndarray
    owners: np.ndarray  # The template of each slot.


def compile_templates(templates: Sequence[str], bits: int) -> tuple[Features, str]:
    """The features for a table of 2**bits weights, and the letters of the attributes they use."""
    parts, spans = [], []
    for index, template in enumerate(templates):
        names = template.split()
        spans.append(SPANS.index(names.pop() if names[-1] in SPANS else ""))
        for name in names:
            if not (match := _PART.fullmatch(name)):
                raise ValueError(f"Unknown part {name!r}")
            side, place, letter = match.groups()
            parts.append((index, "hd".index(side), PLACES.index(place), letter))
    if not spans or _BETWEEN in spans[:-1]:
        raise ValueError("Only the last template can list the tags between")
    letters = "".join(sorted({letter for *_, letter in parts} | {"t"}))
    numbered = [(*where, letters.index(letter)) for *where, letter in parts]
    return Features(np.array(numbered).reshape(-1, 4), np.array(spans), 32 - bits), letters


def words_of(sentence: Sentence, letters: str) -> Words:
    values = np.ones((len(sentence) + 1, len(letters)), np.uint32)
    values[1:] = attributes_of(sentence, letters)
    tags = np.array([TAG_CLASSES - 1, *map(_tag_class, sentence.tags)], np.uint8)
    agreeing = np.zeros((len(values), len(_AGREEING)), np.uint32)
    if "m" in letters or "f" in letters:
        agreeing[1:] = [_agreeing(feats) for feats in sentence.feats]
    return Words(values, tags, agreeing)


def _tag_class(tag: str) -> int:
    if tag in _NUMBERS:
        return _NUMBERS[tag]
    return len(_NUMBERS) + crc32(tag.encode()) % (TAG_CLASSES - 1 - len(_NUMBERS))


@lru_cache(1 << 12)
def _agreeing(feats: str) -> tuple[int, ...]:
    values = feats_by_name(feats)
    return tuple(crc32(values.get(name, "").encode()) for name in _AGREEING)


@kernel(allocates=True)
def lay_out(features: Features, words: Words) -> Layout:
    size, templates = len(words.tags), len(features.spans)
    keys = np.zeros((2, size, templates), np.uint32)
    before = np.zeros((size + 1, TAG_CLASSES), np.int32)
    places = np.empty(len(PLACES), np.int64)
    for word in range(size):
        for tag in range(TAG_CLASSES):
            before[word + 1, tag] = before[word, tag] + (words.tags[word] == tag)
        for place, step in enumerate(_STEPS):
            other = word + step if word else 0
            while 0 < other < size and _PASSED_OVER[place] >> words.tags[other] & 1:
                other += step
            places[place] = other
        for i in range(len(features.parts)):
            template, side, place, column = features.parts[i]
            other = places[place]
            value = words.values[other, column] if 0 <= other < size else np.uint32(0)
            keys[side, word, template] ^= np.uint32(mix((i << 32) + value))
    room = templates + TAG_CLASSES
    spans = np.zeros(len(SPANS), np.uint32)
    return Layout(keys, before, spans, np.empty(room, np.uint32), np.arange(room))


@kernel(forceinline=True)
def find_slots(features: Features, words: Words, layout: Layout, head: int, word: int) -> int:
    """Put the arc's features in `layout.slots`, and return how many there are."""
    keys, before, spans, slots, owners = layout
    first, last = min(head, word) + 1, max(head, word)
    _describe_span(words, before, head, word, spans)
    count = len(features.spans)
    for t in range(count):
        key = (keys[0, head, t] ^ keys[1, word, t]) + spans[np.uint64(features.spans[t])]
        slots[t] = _slot(key, features.shift)
    t = count - 1
    if features.spans[t] == _BETWEEN:
        for tag in range(TAG_CLASSES - 1):
            key = (keys[0, head, t] ^ keys[1, word, t]) + tag + 1
            slots[count], owners[count] = _slot(key, features.shift), t
            count += before[last, tag] > before[first, tag]
    return count


@kernel(forceinline=True)
def offsets(head: int, word: int) -> tuple[np.uint32, np.uint32]:
    """How far after a feature's own weight are those for this arc's direction and length."""
    leftward = word < head
    band = _LENGTH_BANDS[min(abs(head - word), len(_LENGTH_BANDS) - 1)]
    return np.uint32(1 + leftward), np.uint32(3 + _BANDS * leftward + band)


@kernel(forceinline=True)
def _slot(key: int, shift: int) -> np.uint32:
    x = np.uint32(np.uint32(key) * np.uint32(0x7FEB352D))
    x = np.uint32(np.uint32(x ^ (x >> np.uint32(15))) * np.uint32(0x846CA68B))
    return np.uint32(x >> np.uint32(shift))


@kernel(forceinline=True)
def _describe_span(
    words: Words, before: np.ndarray, head: int, word: int, spans: np.ndarray
) -> None:
    start, end = before[min(head, word) + 1], before[max(head, word)]
    head_tag, tag = words.tags[head], words.tags[word]
    verbs, stops = end[_VERB] - start[_VERB], end[_PUNCT] - start[_PUNCT]
    spans[_VERBS], spans[_STOPS] = min(verbs, 3), min(stops, 3)
    spans[_NOUNS] = min(end[_NOUN] - start[_NOUN] + end[_PROPN] - start[_PROPN], 3)
    spans[_LIKE_H] = min(end[head_tag] - start[head_tag], 2)
    spans[_LIKE_D] = min(end[tag] - start[tag], 2)
    joined = (end[_CCONJ] > start[_CCONJ]) + 2 * (end[_SCONJ] > start[_SCONJ])
    spans[_CLAUSE] = joined + 4 * (verbs > 0) + 8 * (stops > 0)
    rival = head_tag if head else tag
    earlier = before[min(head, word), rival] > 0
    later = before[len(before) - 1, rival] > before[max(head, word) + 1, rival]
    spans[_BEYOND] = earlier + 2 * later + 4 * (end[rival] > start[rival])
    agreement = 0
    for i in range(len(_AGREEING)):
        a, b = words.agreeing[head, i], words.agreeing[word, i]
        agreement = 3 * agreement + (0 if a == 0 or b == 0 else 1 if a == b else 2)
    spans[_AGREE] = agreement
