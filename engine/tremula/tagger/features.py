"""What the tagger sees of a word and its neighbours, as hashed keys.

Stored taggers depend on every detail here: a change needs a new version of their format.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from tremula.base.jit import kernel
from tremula.tagger.lexicon import UNKNOWN, Lexicon, word_class
from tremula.tagger.spelling import Spelling, hashed, joined
from tremula.text.attributes import FIRST_IDEOGRAPH

_AFFIX, _GRAMS = 6, 8
_VIEWS = (
    *("bias", "word", "shape", "length", "class", "tag"),
    *("head", "base", "rest"),
    *(f"end{size + 1}" for size in range(_AFFIX)),
    *(f"start{size + 1}" for size in range(_AFFIX)),
    *(f"gram{place}" for place in range(_GRAMS)),
)
_BIAS, _WORD, _SHAPE, _LENGTH, _CLASS, _TAG, _HEAD, _BASE, _REST, _ENDS = range(10)
_STARTS, _GRAM = _ENDS + _AFFIX, _ENDS + 2 * _AFFIX
_ABSENT, _BEYOND = 0, 1
_REACH = 2
_LONGEST = 24  # Letters. No longer part of a word is looked up, so that time stays linear.

# A template joins up to three views. `word-1` is a view of the word before.
# `class` is the word's ambiguity class and `tag` its commonest tag. For a word that the lexicon
# lacks, `head` is the class of the longest known word that ends it, as in a compound. `base` is
# that of the longest one that begins it, and `rest` is what follows.
_LINES = """
    bias, word, shape, length, word shape, shape shape-1, shape shape+1, shape shape-1 shape+1
    end1, end2, end3, end4, end5, end6, start1, start2, start3, start4, start5, start6
    gram0, gram1, gram2, gram3, gram4, gram5, gram6, gram7
    shape end2, start1 end1, start2 end2, length end1, length start1
    word-2, word-1, word+1, word+2, shape-1, shape+1
    end1-1, end1+1, end2-1, end2+1, end3-1, end3+1, start1+1, start2+1, start2-1
    word word-1, word word+1, word end2-1, word end2+1, word shape+1
    end2 word-1, end2 word+1, end2 end2+1, end2 end2-1, word-1 word+1, word-2 word-1, word+1 word+2
    class, class shape, class end2, class shape shape-1, class-1, class+1, tag-2, tag+2
    class tag-1, class tag+1, word tag-1, word tag+1, tag+1 tag+2, tag-1 tag-2, tag-1 tag+1
    word tag+1 tag+2, class word-1, class word+1, end2 tag+1, end2 tag-1
    head, head shape, base rest, base
"""
TEMPLATES = tuple(name.strip() for line in _LINES.strip().split("\n") for name in line.split(","))


def _compiled(names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The templates' salts (T,), and their parts (T, 3, 2) as a view and an offset."""

    def part(name: str) -> tuple[int, int]:
        view, offset = (name, "0") if name in _VIEWS else (name[:-2], name[-2:])
        return _VIEWS.index(view), int(offset)

    # A run of letters is the same feature wherever it stands in the word.
    salts = [crc32(b"gram" if name.startswith("gram") else name.encode()) for name in names]
    parts = [[part(each) for each in (*name.split(), "bias", "bias")[:3]] for name in names]
    return np.array(salts, np.uint32), np.array(parts)


_SALTS, _PARTS = _compiled(TEMPLATES)


def keys(spelling: Spelling, lexicon: Lexicon) -> np.ndarray:
    """(n, templates) of uint32, with 0 where a template does not apply."""
    return _keys(spelling, lexicon, _SALTS, _PARTS)


@kernel(allocates=True)
def _keys(spelling: Spelling, lexicon: Lexicon, salts: np.ndarray, parts: np.ndarray) -> np.ndarray:
    n = len(spelling.starts) - 1
    views = np.full((n + 2 * _REACH, len(_VIEWS)), _BEYOND, np.uint32)
    for word in range(n):
        start, end = spelling.starts[word], spelling.starts[word + 1] - 1
        _view_letters(spelling, start, end, views[word + _REACH])
        _view_classes(lexicon, spelling.letters, start, end, views[word + _REACH])
    found = np.empty((n, len(salts)), np.uint32)
    for word in range(n):
        for template in range(len(salts)):
            key, applies = salts[template], True
            for part in range(3):
                value = views[word + _REACH + parts[template, part, 1], parts[template, part, 0]]
                key = joined(key, value)
                applies &= value != _ABSENT
            found[word, template] = key if applies else 0
    return found


@kernel
def _view_letters(spelling: Spelling, start: int, end: int, views: np.ndarray) -> None:
    letters, kinds, size = spelling.letters, spelling.kinds, end - start
    views[_WORD] = hashed(letters, start, end)
    views[_LENGTH] = 2 + min(size, 8)
    shape, runs = np.uint32(2), 0
    for place in range(start, end):
        if runs < 5 and (place == start or kinds[place] != kinds[place - 1]):
            shape, runs = joined(shape, kinds[place]), runs + 1
    views[_SHAPE] = shape
    for i in range(_AFFIX):
        # A longer affix than the word would only repeat the word.
        fits = i < max(size, 3)
        views[_ENDS + i] = hashed(letters, max(end - i - 1, start), end) if fits else _ABSENT
        views[_STARTS + i] = hashed(letters, start, min(start + i + 1, end)) if fits else _ABSENT
    width = 1 if letters[start] >= FIRST_IDEOGRAPH else 3
    for i in range(_GRAMS):
        last = end - i - (width > 1)
        views[_GRAM + i] = hashed(letters, last - width, last) if last - width >= start else _ABSENT


@kernel
def _view_classes(
    lexicon: Lexicon, letters: np.ndarray, start: int, end: int, views: np.ndarray
) -> None:
    own = word_class(lexicon, letters, start, end)
    views[_CLASS], views[_TAG] = 2 + own, 2 + (own & 255)
    views[_HEAD] = views[_BASE] = views[_REST] = _ABSENT
    if own != UNKNOWN:
        return
    least = 1 if letters[start] >= FIRST_IDEOGRAPH else 3
    size = min(end - start, _LONGEST)
    for cut in range(start + size - 1, start + least - 1, -1):
        found = word_class(lexicon, letters, start, cut)
        if found != UNKNOWN:
            views[_BASE] = found
            views[_REST] = hashed(letters, cut, end)
            break
    for cut in range(end - size + 1, end - least + 1):
        found = word_class(lexicon, letters, cut, end)
        if found != UNKNOWN:
            views[_HEAD] = joined(found, min(end - cut, 5))
            break
