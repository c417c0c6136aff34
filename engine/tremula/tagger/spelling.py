"""A sentence's words as arrays of characters, so that kernels can read them."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.text.attributes import plain_typography

END = "\0"
"""What follows each word."""

# The letters that have no case are all alike, and so are emoji and other symbols.
_KIND_OF_CATEGORY = {"Ll": "a", "Lo": "o", "Lm": "o", "Mn": "o", "Mc": "o", "So": "s"}


class Spelling(NamedTuple):
    """Word i is `letters[starts[i] : starts[i + 1] - 1]`."""

    letters: np.ndarray  # Code points, in lower case and with 0 for every digit.
    kinds: np.ndarray  # For each, such as "A" for a capital or "9". Punctuation is its own kind.
    starts: np.ndarray


def spell(forms: Sequence[str]) -> Spelling:
    text = END.join(map(str.strip, forms)) + END
    if text.count(END) != len(forms):
        return spell([form.replace(END, " ") for form in forms])
    text = plain_typography(text)
    letters = _code_points(text.translate(_LOWER))
    starts = np.zeros(len(forms) + 1, np.int64)
    _find_starts(letters, starts)
    return Spelling(letters, _code_points(text.translate(_KINDS)), starts)


@kernel(forceinline=True)
def hashed(letters: np.ndarray, start: int, end: int) -> np.uint32:
    """A hash of some characters."""
    value = np.uint32(0x811C9DC5)
    for place in range(start, end):
        value = joined(value, letters[place])
    return value


@kernel(forceinline=True)
def joined(value: int | np.integer, more: int | np.integer) -> np.uint32:
    """A hash that goes on from `value`, with its high bits as well mixed as its low ones."""
    product = np.uint32((np.uint32(value) ^ np.uint32(more)) * np.uint32(0x9E3779B1))
    return np.uint32(product ^ (product >> np.uint32(15)))


@kernel
def _find_starts(letters: np.ndarray, starts: np.ndarray) -> None:
    words = 0
    for place in range(len(letters)):
        if letters[place] == 0:
            words += 1
            starts[words] = place + 1


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class _Lower(dict[int, str]):
    """A table for `str.translate`. Unlike `str.lower`, it keeps the length of Turkish İ."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, "0" if chr(code).isdigit() else chr(code).lower()[0])


class _Kinds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char.isdigit():
            kind = "9"
        elif char.isupper():
            kind = "A"
        elif char.isnumeric():  # Such as 三 and ½.
            kind = "n"
        else:
            kind = _KIND_OF_CATEGORY.get(unicodedata.category(char), char)
        return self.setdefault(code, kind)


_LOWER, _KINDS = _Lower(), _Kinds()
