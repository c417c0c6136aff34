"""A splitter: making one, storing it, and running its three steps over a stretch of text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.limits import check_seed
from tremula.base.parallel import Progress
from tremula.text.sentence import Sentence
from tremula.text.splitter import knowledge, patterns, sentences, tokens, training
from tremula.text.splitter.characters import SPACE, Characters, characters, code_points
from tremula.text.splitter.features import SLOTS
from tremula.text.splitter.gold import gold_text
from tremula.text.splitter.knowledge import Knowledge
from tremula.text.splitter.lexicon import lexicon
from tremula.text.splitter.multiword import Expansion, Expansions, learn_expansions
from tremula.text.splitter.passage import Passage, tokens_at

_MAY_BE_IN_A_FORM = code_points(" \n\xa0\u2007\u2009\u202f")


class Split(NamedTuple):
    """The tokens of a text. Only white space lies between them."""

    starts: np.ndarray  # Places in the text as it was typed.
    stops: np.ndarray
    ends: np.ndarray  # Whether each is the last of its sentence.
    words: dict[int, list[str]]  # Of each multiword token, by its index.


@dataclass(frozen=True, eq=False)
class Splitter:
    """Finds sentences, tokens and words. `text.raw` makes Sentences with one."""

    _known: Knowledge = field(repr=False)

    @staticmethod
    def train(
        sentences: Iterable[Sentence],
        *,
        others: Iterable[Sentence] = (),
        seed: int = 0,
        progress: Progress | None = None,
    ) -> "Splitter":
        """Learn to split as these sentences are split. They need neither tags nor trees.

        `others` are from treebanks of the same language that may split differently. They add words
        and evidence, but where they disagree with `sentences`, they are not followed.
        """
        check_seed(seed)
        own = list(sentences)
        if not own:
            raise InputError("There are no sentences to train on")
        return Splitter(training.learn(own, list(others), seed, progress))

    @staticmethod
    def untrained(language: str = "") -> "Splitter":
        """The fixed patterns alone. English, French, Italian and Catalan have some of their own."""
        return _untrained(patterns.style_of(language))

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Settings as JSON, and arrays."""
        return knowledge.stored(self._known)

    @staticmethod
    def restore(meta: dict[str, Any], arrays: Arrays) -> "Splitter":
        """The splitter that gave these in `stored`, or a ValueError."""
        try:
            return Splitter(knowledge.restored(meta, arrays))
        except (LookupError, TypeError) as error:
            raise ValueError("The splitter is damaged") from error

    def expansions_in(self, sentences: Iterable[Sentence]) -> dict[int, Expansion]:
        """Those of its expansions that give these sentences' multiword tokens, by number."""
        seen = gold_text(list(sentences), ()).multiwords.values()
        own = set(learn_expansions(seen)[0].rules)
        return {i: rule for i, rule in enumerate(self._known.expansions.rules) if rule in own}

    def expanding(self, numbers: Sequence[int]) -> "Splitter":
        """The same splitter with these expansions alone, for one of several languages."""
        return Splitter(self._known._replace(expansions=self._known.expansions.only(numbers)))

    def split(
        self,
        typed: str,
        paragraph_starts: Sequence[int] = (),
        whole: Sequence[tuple[int, int]] = (),
        find_sentences: bool = True,
    ) -> Split:
        """Split a stretch of text all at once, with several hundred bytes for each character.

        Each start and stop in `whole` is kept as one token. If the two are equal, a token ends
        there. Without `find_sentences`, each paragraph is a sentence.
        """
        style, conventions, variants, lexicon, expansions, weights = self._known
        text = characters(typed.translate(variants) if variants else typed, paragraph_starts)
        if not len(text.points):
            return Split(text.starts, text.stops, text.joined, {})
        nothing = np.zeros(len(text.points), np.uint8)
        passage = Passage(text, _cuts(typed, text, style, whole), lexicon, nothing, nothing > 0)
        found = tokens_at(passage, tokens.best_cuts(passage, conventions, weights))
        if find_sentences:
            ends = sentences.best_ends(passage, found, weights)
        else:
            ends = sentences.paragraph_ends(found)
        chosen = expansions.best(passage, found, weights)
        words = {
            i: expansions.words(chosen[i], typed, text, found.starts[i], found.stops[i])
            for i in np.flatnonzero(chosen >= 0).tolist()
        }
        # An invisible character between two tokens that touch goes with the first.
        stops = np.where(found.spaced, text.stops[found.stops - 1], text.starts[found.stops])
        return Split(text.starts[found.starts], stops, ends, words)


@cache
def _untrained(style: str) -> Splitter:
    weights = np.zeros(SLOTS, np.int8)
    return Splitter(Knowledge(style, tokens.Conventions(), {}, lexicon({}), Expansions(), weights))


def _cuts(
    typed: str, text: Characters, style: str, whole: Sequence[tuple[int, int]]
) -> patterns.Cuts:
    cuts = patterns.cuts(text, style)
    # A form may hold one space, as "10 000" does, but no wider gap and no tab.
    spaces = np.flatnonzero(text.kinds[:-1] == SPACE)
    wide = text.starts[spaces + 1] - text.stops[spaces - 1] > 1
    odd = ~np.isin(code_points(typed)[text.starts[spaces]], _MAY_BE_IN_A_FORM)
    cuts.likely[spaces[wide | odd] + 1] = cuts.always[spaces[wide | odd] + 1] = True
    if whole:
        lows = np.searchsorted(text.stops, [start for start, _ in whole], "right")
        highs = np.searchsorted(text.starts, [stop for _, stop in whole])
        for low, high in zip(lows.tolist(), highs.tolist(), strict=True):
            following = high + (text.kinds[high] <= SPACE)
            cuts.keep_whole(low if low < high else following, following)
    return cuts
