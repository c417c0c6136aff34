"""The file's own inconsistencies: the same words, annotated in two ways.

A run of words whose ends are linked somewhere in the file is a nucleus (Boyd, Dickinson and
Meurers 2008). Wherever else the run occurs, it should have the same link and the same relation.
A word between the same two neighbours should have the same tag.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from tremula.parsers.labeller.relations import universal
from tremula.review.opinion import CELLS, HEAD, RELATION, TAG
from tremula.text.attributes import attributes
from tremula.text.treebank import Sentence

REACH = 4
"""The longest arc whose words are compared."""


class Variant(NamedTuple):
    """How the other places with the same words annotate one cell of a word."""

    same: int = 0  # How many do as here,
    other: int = 0  # how many do it in the commonest other way,
    value: int | str | None = None  # and that way. For a head, None is any word outside the run.
    first: int = 0  # The run's first and last words.
    last: int = 0

    @property
    def against(self) -> float:
        return self.other / (self.same + self.other + 1)

    @property
    def support(self) -> float:
        return self.same / (self.same + self.other + 1)


class _Cell(NamedTuple):
    kind: str
    word: int
    offset: int  # From the word to the other end of the run.
    key: Hashable
    value: bool | str


class Variation:
    """Counts over the annotated sentences of a file."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._nuclei = {key for sentence in sentences for key in _arcs(sentence)}
        self._counts: dict[Hashable, Counter[bool | str]] = defaultdict(Counter)
        # Copies of a sentence that agree count once, so that a copy never vouches for its twin.
        self._copies: dict[tuple[int, ...], set[_Cell]] = defaultdict(set)
        for sentence in sentences:
            seen = self._copies[_words(sentence)]
            for cell in self._cells(sentence):
                self._counts[cell.key][cell.value] += cell not in seen
                seen.add(cell)

    def of(self, sentence: Sentence) -> dict[str, list[Variant]]:
        """For each kind, each word's most telling run."""
        found = {kind: [Variant()] * len(sentence) for kind in CELLS}
        counted = self._copies.get(_words(sentence), ())
        for cell in self._cells(sentence):
            if not (counts := self._counts.get(cell.key)):
                continue
            same = counts[cell.value] - (cell in counted)
            others = [pair for pair in counts.most_common(2) if pair[0] != cell.value]
            value, other = others[0] if others else (None, 0)
            end = cell.word + cell.offset
            if cell.kind == TAG:
                run = max(cell.word - 1, 1), min(cell.word + 1, len(sentence))
            else:
                run = min(cell.word, end), max(cell.word, end)
            if cell.kind == HEAD and not cell.value and not other:
                continue
            variant = Variant(
                same, other, (end if value else None) if cell.kind == HEAD else value, *run
            )
            best = found[cell.kind][cell.word - 1]
            if (variant.against, variant.support) > (best.against, best.support):
                found[cell.kind][cell.word - 1] = variant
        return found

    def _cells(self, sentence: Sentence) -> Iterator[_Cell]:
        words = _words(sentence)
        padded = (0, *words, 0)
        for word, head in enumerate(sentence.gold().tolist(), 1):
            yield _Cell(TAG, word, 0, padded[word - 1 : word + 2], sentence.tags[word - 1])
            for end in range(max(word - REACH, 1), min(word + REACH, len(words)) + 1):
                if (key := _run(words, word, end)) in self._nuclei:
                    yield _Cell(HEAD, word, end - word, (HEAD, key), end == head)
                    if end == head and (deprel := universal(sentence.deprels[word - 1])) != "_":
                        yield _Cell(RELATION, word, end - word, (RELATION, key), deprel)


def _words(sentence: Sentence) -> tuple[int, ...]:
    """Blind to case, to typography, and to which digits a number has."""
    return tuple(attributes(sentence, "W")[:, 0].tolist())


def _run(words: tuple[int, ...], word: int, head: int) -> Hashable:
    return word < head, words[min(word, head) - 1 : max(word, head)]


def _arcs(sentence: Sentence) -> Iterator[Hashable]:
    words = _words(sentence)
    for word, head in enumerate(sentence.gold().tolist(), 1):
        if head and abs(head - word) <= REACH:
            yield _run(words, word, head)
