"""A list of phrase structures in words: the choices that it is unsure of, and its main readings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tremula.const.attachments import Attachment, Joint, joints, words_of
from tremula.const.tree import Span, Tree
from tremula.lists import choices
from tremula.lists.choices import LEAST_ANSWER, RARE, whole_percentages

_SETTLED = 0.75  # A word whose commonest attachment has less is in doubt, even with no one rival.
_ALWAYS_INSIDE = 0.9  # A word is in a choice's phrase if so many of the trees put it there.
_LONGEST_PHRASE = 7  # Words.


@dataclass(frozen=True, eq=False)
class Answer:
    """One place for the phrase of a choice: with the `partner` before it."""

    attachment: Attachment
    partner: str
    share: float  # The percentage of the list.
    places: np.ndarray = field(repr=False)  # In the list, for its `take`.

    @property
    def label(self) -> str:
        """Of the phrase that holds them both."""
        return self.attachment.label


@dataclass(frozen=True)
class Choice:
    """Where a phrase goes. `words` are its first word's place, and those that change with it."""

    phrase: str
    words: tuple[int, ...]
    answers: tuple[Answer, ...]
    remainder: float  # The percentage of the list that has a rarer answer.

    def percentages(self) -> list[int]:
        """For the answers and then the remainder, as whole numbers that add up to 100."""
        return whole_percentages([*(answer.share for answer in self.answers), self.remainder])

    def __str__(self) -> str:
        *shares, rest = self.percentages()
        parts = [
            f"with “{answer.partner}” ({answer.label}, {share}%)"
            for answer, share in zip(self.answers, shares, strict=True)
        ]
        return f"“{self.phrase}” goes " + " or ".join(parts + [f"elsewhere ({rest}%)"] * (rest > 0))


@dataclass(frozen=True, eq=False)
class Reading:
    """The trees that make the same choices. `tree` is the most typical of them."""

    text: str  # The sentence, with brackets around the phrases at stake.
    share: float  # The percentage of the list.
    tree: Tree = field(repr=False)
    at_stake: frozenset[Span] = field(repr=False)
    places: np.ndarray = field(repr=False)  # In the list, for its `take`, the most typical first.


class Readings(choices.Summary[Reading, Choice]):
    """Those of a list of phrase structures."""


def readings_of(trees: Sequence[Tree], weights: np.ndarray) -> Readings:
    sentence, known = trees[0], {tree: joints(tree) for tree in set(trees)}
    rows = [known[tree] for tree in trees]
    columns = {word: [row[word].attachment for row in rows] for word in rows[0]}
    shares = {word: _shares(column, weights) for word, column in columns.items()}
    rivals = {word: common for word in shares if (common := _rivals(shares[word]))}
    ends = {word: _end(sentence, word, rows, weights) for word in rivals}

    def contest(word: int) -> float:
        return [*shares[word].values()][1]

    def percentage(places: np.ndarray) -> float:
        return float(100 * weights[places].sum() / weights.sum())

    # The word that names a choice has the most answers, and then begins the longest phrase.
    words = sorted(rivals, key=lambda word: (-len(rivals[word]), word - ends[word]))
    answers = np.full((len(trees), len(words)), RARE)
    for column, word in enumerate(words):
        for number, rival in enumerate(rivals[word]):
            answers[[held == rival for held in columns[word]], column] = number
    groups = sorted(choices.together(answers, weights), key=lambda g: -contest(words[g[0]]))

    found = []
    for group in groups:
        word, given = words[group[0]], answers[:, group[0]]
        options = tuple(
            Answer(rival, _text(sentence, rival.start, word), percentage(places), places)
            for number, rival in enumerate(rivals[word])
            for places in [np.flatnonzero(given == number)]
        )
        together = tuple(words[column] for column in group)
        phrase = _text(sentence, word, ends[word])
        found.append(Choice(phrase, together, options, percentage(given == RARE)))

    typical = _by_typicality(trees, weights)
    main, left = [], np.ones(len(trees), bool)
    for places in choices.main_groups(answers[:, [group[0] for group in groups]], weights):
        places = typical[np.isin(typical, places)]
        tree, left[places] = trees[places[0]], False
        at_stake = _at_stake(known[tree][choice.words[0]] for choice in found)
        main.append(Reading(_bracketed(tree, at_stake), percentage(places), tree, at_stake, places))
    return Readings(tuple(main), tuple(found), percentage(left))


def _shares(column: Sequence[Attachment], weights: np.ndarray) -> dict[Attachment, float]:
    """The commonest first."""
    sums = dict.fromkeys(column, 0.0)
    for attachment, weight in zip(column, weights.tolist(), strict=True):
        sums[attachment] += weight
    return {key: sums[key] / weights.sum() for key in sorted(sums, key=lambda key: -sums[key])}


def _rivals(shares: dict[Attachment, float]) -> list[Attachment]:
    """A word's common attachments, if it is in doubt."""
    best, *others = shares
    common = [best, *(other for other in others if shares[other] >= LEAST_ANSWER)]
    return common if len(common) > 1 or shares[best] < _SETTLED else []


def _end(sentence: Tree, word: int, rows: Sequence[dict[int, Joint]], weights: np.ndarray) -> int:
    """Of the phrase that a word begins. A lone word, such as “and”, takes its next sibling."""
    following = next((place for place in words_of(sentence) if place > word), None)

    def end(row: dict[int, Joint]) -> int:
        if child := row[word].child:
            return child.end
        if following is None or row[following].parent != row[word].parent:
            return word + 1
        return child.end if (child := row[following].child) else following + 1

    ends = np.array([end(row) for row in rows])
    least = _ALWAYS_INSIDE * weights.sum()
    return max(end for end in set(ends.tolist()) if weights[ends >= end].sum() >= least)


def _by_typicality(trees: Sequence[Tree], weights: np.ndarray) -> np.ndarray:
    """The trees' places, from the one that differs from the others in the fewest phrases."""
    held: Counter[Span] = Counter()
    for tree, weight in zip(trees, (weights / weights.sum()).tolist(), strict=True):
        held.update(dict.fromkeys(tree.spans, weight))
    scores = [sum(held[span] - 0.5 for span in set(tree.spans)) for tree in trees]
    return np.argsort(-np.round(scores, 9), kind="stable")


def _at_stake(chosen: Iterable[Joint]) -> frozenset[Span]:
    return frozenset(span for _, *spans in chosen for span in spans if span)


def _text(sentence: Tree, start: int, end: int) -> str:
    """Without punctuation at its end. A long phrase is cut short."""
    end = 1 + max(place for place in words_of(sentence) if place < end)
    last = min(end, start + _LONGEST_PHRASE)
    return " ".join(sentence.words[start:last]) + " …" * (last < end)


def _bracketed(tree: Tree, at_stake: frozenset[Span]) -> str:
    words = list(tree.words)
    for label, start, end in dict.fromkeys(s for s in reversed(tree.spans) if s in at_stake):
        words[start] = f"[{label} {words[start]}"
        words[end - 1] += "]"
    return " ".join(words)
