"""A list of dependency trees in words: the choices that it is unsure of, and its main readings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from tremula.lists import choices
from tremula.lists.choices import LEAST_ANSWER, RARE, whole_percentages
from tremula.lists.wording import bracketed, is_punctuation, phrase
from tremula.text.treebank import Sentence

Label = Callable[[int], Sequence[str]]
"""Gives the relations of the tree at a place in the list."""

_SETTLED = 0.75  # A word whose best head has less is in doubt, even if it has no one rival.
_ALWAYS_BELOW = 0.9  # A word is in another's phrase if so many of the trees put it there.
_COVERED = 0.6
_CONTENT_TAGS = ("ADJ", "ADV", "NOUN", "PROPN", "VERB")


@dataclass(frozen=True)
class Answer:
    """One head for the word of a choice. `relation` is empty if it is not known."""

    head: int  # 0 is the root.
    form: str
    relation: str
    share: float  # The percentage of the list.


@dataclass(frozen=True)
class Choice:
    """Where a phrase goes. `words` are its head word, and then those that change heads with it."""

    phrase: str
    words: tuple[int, ...]
    answers: tuple[Answer, ...]
    remainder: float  # The percentage of the list that has a rarer head.

    def percentages(self) -> list[int]:
        """For the answers and then the remainder, as whole numbers that add up to 100."""
        return whole_percentages([*(answer.share for answer in self.answers), self.remainder])

    def __str__(self) -> str:
        *shares, rest = self.percentages()
        parts, before = [], 0
        for answer, share in zip(self.answers, shares, strict=True):
            facts = f"{answer.relation}, " * bool(answer.relation and answer.head) + f"{share}%"
            place = "goes " * (not before) + f"with “{answer.form}”"
            if sum(other.form == answer.form for other in self.answers) > 1:
                place += f", word {answer.head}"
            parts.append(f"{place if answer.head else 'is the root'} ({facts})")
            before = answer.head
        return f"“{self.phrase}” " + " or ".join(parts + [f"elsewhere ({rest}%)"] * (rest > 0))


@dataclass(frozen=True, eq=False)
class Reading:
    """The trees that make the same choices. `heads` is the most typical of them."""

    text: str  # The sentence, with brackets around the phrases at stake.
    share: float  # The percentage of the list.
    heads: np.ndarray = field(repr=False)
    relations: tuple[str, ...] = field(repr=False)
    places: np.ndarray = field(repr=False)  # In the list, for its `take`, the most typical first.


@dataclass(frozen=True, eq=False, repr=False)
class Readings(choices.Summary[Reading, Choice]):
    """The first `deciding` choices tell the readings apart. Any others vary within each."""

    deciding: int


def readings_of(
    sentence: Sentence, heads: np.ndarray, marginals: np.ndarray, typical: np.ndarray, label: Label
) -> Readings:
    """`heads` (K, n) are a list's trees, and `typical` their places from the most typical down."""
    rivals = _rivals(sentence, marginals)
    words, weights = list(rivals), np.ones(len(heads))
    answers = np.full((len(heads), len(words)), RARE)
    for column, word in enumerate(words):
        for number, head in enumerate(rivals[word]):
            answers[heads[:, word - 1] == head, column] = number
    groups = choices.together(answers, weights)
    groups.sort(key=lambda group: -_contest(marginals[:, words[group[0]]]))

    def answer(word: int, head: int) -> Answer:
        place = next(place for place in typical.tolist() if heads[place, word - 1] == head)
        form = sentence.forms[head - 1] if head else ""
        return Answer(head, form, label(place)[word - 1], 100 * float(marginals[head, word]))

    found = []
    for group in groups:
        word, rare = words[group[0]], 100 * float((answers[:, group[0]] == RARE).mean())
        below = _below(heads, word).mean(axis=0) >= _ALWAYS_BELOW
        options = tuple(answer(word, head) for head in rivals[word])
        together = tuple(words[column] for column in group)
        found.append(Choice(phrase(sentence, below, word), together, options, rare))

    deciding, parts = _main_groups(answers[:, [group[0] for group in groups]])
    named = [word for c in found[:deciding] for word in (c.words[0], *(a.head for a in c.answers))]
    main = []
    for places in parts:
        places = typical[np.isin(typical, places)]
        tree = heads[places[0]]
        text = bracketed(sentence, _phrases(tree, set(named) - {0}))
        share = 100 * len(places) / len(heads)
        main.append(Reading(text, share, tree.copy(), tuple(label(int(places[0]))), places))
    left = len(heads) - sum(len(reading.places) for reading in main)
    return Readings(tuple(main), tuple(found), 100 * left / len(heads), deciding)


def _main_groups(answers: np.ndarray) -> tuple[int, list[np.ndarray]]:
    """How many of the choices to go by, and the places of the trees in each main reading.

    With many choices, hardly two trees agree on them all. So they are taken, the closest first,
    for as long as the main readings hold `_COVERED` of the list.
    """
    weights = np.ones(len(answers))
    count = min(1, answers.shape[1])
    parts = choices.main_groups(answers[:, :count], weights)
    while count < answers.shape[1]:
        finer = choices.main_groups(answers[:, : count + 1], weights)
        if sum(map(len, finer)) < _COVERED * len(answers):
            break
        count, parts = count + 1, finer
    return count, parts


def _rivals(sentence: Sentence, marginals: np.ndarray) -> dict[int, list[int]]:
    """The common heads of each word in doubt. The words that best name a choice come first."""
    rivals = {}
    for word in range(1, len(sentence) + 1):
        shares = marginals[:, word]
        common = np.argsort(-shares, kind="stable")[: max(1, (shares >= LEAST_ANSWER).sum())]
        if (len(common) > 1 or shares.max() < _SETTLED) and not is_punctuation(sentence, word):
            rivals[word] = common.tolist()

    def rank(word: int) -> tuple[int, bool, float]:
        is_content = sentence.tags[word - 1] in _CONTENT_TAGS
        return -len(rivals[word]), not is_content, -_contest(marginals[:, word])

    return {word: rivals[word] for word in sorted(rivals, key=rank)}


def _contest(shares: np.ndarray) -> float:
    """The share of a word's second head."""
    return float(np.sort(shares)[-2])


def _below(heads: np.ndarray, word: int | np.ndarray) -> np.ndarray:
    """(K, n): whether each word is `word` or descends from it. (K, 1) gives each tree its own."""
    trees = np.arange(len(heads))[:, None]
    above = np.hstack([0 * trees, heads])
    above[trees, word] = word
    for _ in range(heads.shape[1].bit_length()):  # Each round looks twice as far up.
        above = above[trees, above]
    return above[:, 1:] == word


def _phrases(tree: np.ndarray, words: set[int]) -> Iterator[tuple[np.ndarray, int]]:
    heads = [word for word in sorted(words) if tree[word - 1]]
    inside = _below(np.tile(tree, (len(heads), 1)), np.array(heads, int)[:, None])
    return zip(inside, heads, strict=True)
