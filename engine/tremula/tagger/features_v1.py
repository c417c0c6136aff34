"""The features of the taggers that were stored as version 1. They must never change."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from zlib import crc32

import numpy as np

_VIEWS = (
    *("form", "word", "shape", "end1", "end2", "end3", "end4", "end5"),
    *("start1", "start2", "start3", "start4", "length", "bias"),
)

# A template joins one or two views, each of the word at some offset.
_TEMPLATES = (
    *(((view, 0),) for view in _VIEWS),
    *((("word", offset),) for offset in (-2, -1, 1, 2)),
    *(((view, offset),) for view in ("shape", "end2", "end3") for offset in (-1, 1)),
    *((("word", 0), (view, offset)) for view in ("word", "end2", "shape") for offset in (-1, 1)),
    *((("shape", 0), ("shape", offset)) for offset in (-1, 1)),
    *((("end2", 0), ("word", offset)) for offset in (-1, 1)),
    (("word", -1), ("word", 1)),
    (("word", -2), ("word", -1)),
    (("word", 1), ("word", 2)),
)
_REACH = 2
# Each (2, templates). A lone view is paired with the bias.
_COLUMNS, _OFFSETS = np.array(
    [[(_VIEWS.index(view), at) for view, at in (*parts, ("bias", 0))[:2]] for parts in _TEMPLATES]
).T
_SALTS = np.array([crc32(repr(parts).encode()) for parts in _TEMPLATES], np.uint32)
_BEYOND = [(0,) * len(_VIEWS)] * _REACH
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": "--"})


def keys(forms: Sequence[str]) -> np.ndarray:
    """(n, templates) of uint32."""
    views = np.array([*_BEYOND, *map(_views, forms), *_BEYOND], np.uint32)
    places = np.arange(len(forms))[:, None, None] + _REACH + _OFFSETS
    pairs = views[places, _COLUMNS]
    return (pairs[:, 0] + _SALTS) * np.uint32(0x9E3779B1) ^ pairs[:, 1]


@lru_cache(1 << 15)
def _views(form: str) -> tuple[int, ...]:
    form = unicodedata.normalize("NFC", form.strip()).translate(_TYPOGRAPHY)
    word = form.lower()
    shape = "".join(kind for kind, _ in groupby(map(_kind, form)))
    ends = (word[-size:] for size in range(1, 6))
    starts = (word[:size] for size in range(1, 5))
    texts = (form, word, shape[:6], *ends, *starts, min(len(word), 8), "")
    return tuple(crc32(f"={text}".encode(errors="replace")) for text in texts)


def _kind(char: str) -> str:
    if char.isdigit():
        return "9"
    if char.isupper():
        return "A"
    return "a" if unicodedata.category(char)[0] in "LM" else char
