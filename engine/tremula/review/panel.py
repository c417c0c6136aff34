"""The models that judge a sentence together, and how their opinions become a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.lists.klist import KList
from tremula.models.annotate import parsed
from tremula.review import weights
from tremula.review.arc_prior import ArcPrior
from tremula.review.doubt import Verdict
from tremula.review.evidence import OUTSIDE, OWN, SECOND, Evidence, Facts, crossings
from tremula.review.habits import Habits, punctuation_of
from tremula.review.opinion import Opinion, mean, pooled
from tremula.review.seat import Judge
from tremula.text import treebank
from tremula.text.fixed import NOTHING, Fixed
from tremula.text.treebank import Invalid, Sentence

_GUESS = "HeadProb"
_SHARES = {OWN: 1.0, OUTSIDE: 2.0, SECOND: 5.0}  # In the probabilities that are shown.


class _Heard(NamedTuple):
    judge: Judge
    trees: KList
    heads: np.ndarray  # (n, n+1): the chance of each word's heads.


@dataclass(frozen=True, eq=False)
class Panel:
    """The first judge that can read a sentence fills in what it lacks."""

    judges: Sequence[Judge]
    habits: Habits
    prior: ArcPrior
    seed: int
    slips: float = weights.SLIP_RATE

    def verdict(self, given: Sentence) -> Verdict:
        """Raises InputError if no judge can read the sentence."""
        sentence = self.judges[0].model.tagged(given)
        judges, guessed = self._able(sentence), _guessed_cells(given)
        if sentence.heads is None:
            sentence, heard = self._completed(sentence, judges)
            shown = opinions = _opinions(sentence, heard)
            if not (guessed[0] | treebank.checked(given)).all():  # Given heads were held so far.
                opinions = _opinions(sentence, self._around_checked(sentence, judges))
            free, held = _pooled(opinions), _pooled(shown)
            opinion = free._replace(head=np.where(guessed[0, :, None], held.head, free.head))
        else:
            opinions = _opinions(sentence, self._around_checked(sentence, judges))
            opinion = _pooled(opinions)
        return self._weighed(sentence, guessed, opinions, opinion)

    def tried(self, sentence: Sentence) -> Verdict | Invalid:
        try:
            return self.verdict(sentence)
        except InputError as error:
            return treebank.invalid(sentence, error)

    def _able(self, sentence: Sentence) -> list[Judge]:
        refusals = [judge.refusal(sentence) for judge in self.judges]
        if refusals[0] and all(refusals):
            raise refusals[0]
        if any(refusals):
            note("Not every judge could read every sentence, so some sentences had fewer judges.")
        return [judge for judge, error in zip(self.judges, refusals, strict=True) if not error]

    def _completed(
        self, sentence: Sentence, judges: Sequence[Judge]
    ) -> tuple[Sentence, list[_Heard]]:
        filled = Fixed.filled(sentence)
        if not (heard := self._heard(sentence, judges, filled)):
            judges[0].model.check(sentence, fixed=filled)  # It raises, with the cause.
        judge, trees, chances = heard[0]
        whole = parsed(judge.model, sentence, trees)
        # The mark tells a later review which heads are guesses, so those that were given get none.
        marks = [
            old if word in filled.heads else f"{chances[word - 1, whole.gold()[word - 1]]:.2f}"
            for word, old in enumerate(treebank.misc_of(sentence, _GUESS), 1)
        ]
        return treebank.with_tree(whole, whole.gold(), whole.deprels, {_GUESS: marks}), heard

    def _around_checked(self, sentence: Sentence, judges: Sequence[Judge]) -> list[_Heard]:
        if heard := self._heard(sentence, judges, Fixed.checked(sentence)):
            return heard
        note("Where no judge could hold the checked arcs, the rest was judged without them.")
        return self._heard(sentence, judges, NOTHING)

    def _heard(self, sentence: Sentence, judges: Sequence[Judge], fixed: Fixed) -> list[_Heard]:
        """What is said by the judges that can hold the fixed arcs."""
        fixed = replace(fixed, tags={})  # The sentence has them.
        able = (judge for judge in judges if not (fixed and judge.refusal(sentence, fixed)))
        return [_Heard(judge, *judge.heads(sentence, fixed, self.seed)) for judge in able]

    def _weighed(
        self,
        sentence: Sentence,
        guessed: np.ndarray,
        opinions: dict[str, Opinion],
        opinion: Opinion,
    ) -> Verdict:
        habits, heads, punctuation = self.habits, sentence.gold(), punctuation_of(sentence)
        facts = Facts(
            habits.variation.of(sentence),
            habits.breaches(sentence),
            crossings(heads, punctuation),
            self.prior.of(sentence)[heads, np.arange(1, len(heads) + 1)],
            self.prior.fits(sentence),
        )
        values = habits.inventory.values(sentence)
        evidence = Evidence.of(opinions, values, facts, punctuation)
        odds = weights.log_odds(evidence, weights.shipped()[evidence.panel])
        relations = partial(_relations, self.judges)
        return Verdict(
            sentence, guessed, odds, self.slips, opinion, facts, evidence, habits, relations
        )


def guessed_heads(sentence: Sentence) -> np.ndarray:
    """Whether each word is as `parse` left it: with a HeadProb, and not checked since."""
    marked = np.array([mark is not None for mark in treebank.misc_of(sentence, _GUESS)])
    return marked & ~np.array(treebank.checked(sentence))


def _guessed_cells(sentence: Sentence) -> np.ndarray:
    """(cells, words): those that a parser has filled in, or is about to."""
    marked, untagged = guessed_heads(sentence), np.array(sentence.tags) == "_"
    if sentence.heads is not None:
        return np.array([marked, marked, untagged])
    columns = (treebank.cells_of(sentence, column) for column in (treebank.HEAD, treebank.DEPREL))
    return np.array([*(marked | (np.array(cells) == "_") for cells in columns), untagged])


def _opinions(sentence: Sentence, heard: Sequence[_Heard]) -> dict[str, Opinion]:
    return {judge.seat: judge.opinion(sentence, heads) for judge, _, heads in heard}


def _pooled(opinions: dict[str, Opinion]) -> Opinion:
    return pooled(list(opinions.values()), [_SHARES[seat] for seat in opinions])


def _relations(judges: Sequence[Judge], sentence: Sentence, heads: np.ndarray) -> np.ndarray | None:
    chances = [judge.relations(sentence, heads) for judge in judges]
    return mean(chances, [_SHARES[judge.seat] for judge in judges])
