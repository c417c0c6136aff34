"""Sentences that a training set holds twice, perhaps in traditional and simplified Chinese.

A repeat is left out: its words would seem known from another fold, and the splitter would come to
trust its lexicon too much. But two spellings of a sentence do show which characters are the same.
"""

from collections import Counter
from collections.abc import Iterable

import regex

from tremula.text.sentence import Sentence

_HAN = regex.compile(r"\p{Han}")
_FEWEST_WORDS = 8  # Shorter sentences can have the same outline by chance.
_FEWEST_REPEATS = 0.05  # A smaller share is sentences made from one template, not another script.


def without_repeats(sentences: Iterable[Sentence]) -> tuple[list[Sentence], dict[str, str]]:
    """The first of each sentence, and for each character that later ones spell, its first form."""
    firsts: dict[str, str] = {}
    pairs: Counter[tuple[str, str]] = Counter()
    kept, repeats = [], 0
    for sentence in sentences:
        text = " ".join(sentence.forms)
        outline = _HAN.sub("字", text) if len(sentence) >= _FEWEST_WORDS else text
        first = firsts.get(outline, "")
        aligned = [(a, b) for a, b in zip(text, first, strict=False) if _HAN.match(a)]
        if first and 3 * sum(a == b for a, b in aligned) >= len(aligned):
            pairs.update(aligned)
            repeats += text != first
        else:
            firsts.setdefault(outline, text)
            kept.append(sentence)
    if repeats < _FEWEST_REPEATS * len(kept):
        return kept, {}
    commonest = dict(pair for pair, _ in reversed(pairs.most_common()))
    return kept, {later: first for later, first in sorted(commonest.items()) if later != first}


def is_sound(variants: dict[str, str]) -> bool:
    return all(_HAN.fullmatch(later) and _HAN.fullmatch(first) for later, first in variants.items())
