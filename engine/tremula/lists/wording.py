"""Phrases of a sentence as text, spaced as the sentence was written."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from tremula.base import recent
from tremula.text.treebank import Sentence, tokens_of

_LONGEST_PHRASE = 7  # Words.


def is_punctuation(sentence: Sentence, word: int) -> bool:
    tag, form = sentence.tags[word - 1], sentence.forms[word - 1]
    return tag == "PUNCT" or (tag == "_" and all(unicodedata.category(c)[0] == "P" for c in form))


def phrase(sentence: Sentence, inside: np.ndarray, word: int) -> str:
    """The words around `word` that are `inside` (n,). A long phrase is cut short."""
    start, end = _run(sentence, inside, word)
    last = min(end, max(word, start + _LONGEST_PHRASE))
    first = max(start, last - _LONGEST_PHRASE)
    pieces = zip(sentence.forms[first:last], _spaces(sentence)[first:last], strict=True)
    text = "".join(form + space for form, space in pieces).strip()
    return "… " * (first > start) + text + " …" * (last < end)


def bracketed(sentence: Sentence, phrases: Iterable[tuple[np.ndarray, int]]) -> str:
    """The text, with brackets around the phrases of one tree, each given as `phrase` takes it."""
    forms = list(sentence.forms)
    for start, end in {_run(sentence, inside, word) for inside, word in phrases}:
        forms[start] = "[" + forms[start]
        forms[end - 1] += "]"
    return "".join(
        form + space for form, space in zip(forms, _spaces(sentence), strict=True)
    ).strip()


def _run(sentence: Sentence, inside: np.ndarray, word: int) -> tuple[int, int]:
    """The slice of the unbroken run of words around `word`, without punctuation at its ends."""
    start, end = word - 1, word
    while start and inside[start - 1]:
        start -= 1
    while end < len(inside) and inside[end]:
        end += 1
    while start + 1 < word and is_punctuation(sentence, start + 1):
        start += 1
    while end > word and is_punctuation(sentence, end):
        end -= 1
    return start, end


@lru_cache(maxsize=1)  # A list's readings ask for the same sentence many times over.
def _spaces(sentence: Sentence) -> list[str]:
    """What follows each word. The words of a token stand apart, unless they spell it."""
    spaces = []
    for token in tokens_of(sentence):
        inner = "" if "".join(token.words) == token.form else " "
        spaces += [inner] * (len(token.words) - 1) + [" " * token.space_after]
    return spaces


recent.register(_spaces)
