"""The models that judge a sentence together, and how their opinions become a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.lists.klist import KList
from tremula.lists.methods import ONE_BEST, Method
from tremula.models.annotate import parsed
from tremula.models.model import Model
from tremula.review import weights
from tremula.review.arc_prior import ArcPrior
from tremula.review.doubt import Verdict
from tremula.review.evidence import Facts, evidence
from tremula.review.habits import Habits
from tremula.review.opinion import Inventory, Opinion, contest, mean, pooled
from tremula.text import treebank
from tremula.text.fixed import NOTHING, Fixed
from tremula.text.treebank import Invalid, Sentence


class Judge:
    """A model, with its labels matched to the file's. `weight` is its share in a panel's opinion.

    An `exact` judge draws no trees, and so is quicker: its parser must have exact marginals.
    """

    def __init__(
        self, model: Model, inventory: Inventory, weight: float = 1, exact: bool = False
    ) -> None:
        self.model, self.weight, self._exact = model, weight, exact
        families = [family[0] for family in model.labeller.scheme.families]
        self._relations = inventory.relations.projection(families)
        self._tags = inventory.tags.projection(model.tagger.tags if model.tagger else ())

    def heads(self, sentence: Sentence, fixed: Fixed, seed: int) -> tuple[KList, np.ndarray]:
        """A list of trees, and the chance of each word's heads."""
        if self._exact:
            trees = self.model.klist(sentence, Method(ONE_BEST), fixed=fixed)
            return trees, self.model.marginals(sentence, fixed=fixed)[:, 1:].T
        trees = self.model.sample(sentence, seed=seed, fixed=fixed)
        return trees, self.model.confidence(sentence, trees)[:, 1:].T

    def relations(self, sentence: Sentence, heads: np.ndarray) -> np.ndarray | None:
        if self._relations is None:
            return None
        return self.model.labeller.chances(sentence, heads) @ self._relations

    def opinion(self, sentence: Sentence, heads: np.ndarray) -> Opinion:
        tagger, tags = self.model.tagger, None
        if tagger and self._tags is not None:
            tags = tagger.probabilities(sentence) @ self._tags
        return Opinion(heads, self.relations(sentence, sentence.gold()), tags)

    def refusal(self, sentence: Sentence, fixed: Fixed = NOTHING) -> InputError | None:
        try:
            self.model.check(sentence, fixed=fixed)
        except InputError as error:
            return error
        return None


class _Heard(NamedTuple):
    judge: Judge
    trees: KList
    heads: np.ndarray


@dataclass(frozen=True, eq=False)
class Panel:
    """The first judge that can read a sentence fills in what it lacks."""

    judges: Sequence[Judge]
    habits: Habits
    prior: ArcPrior
    seed: int

    def verdict(self, given: Sentence) -> Verdict:
        """Raises InputError if no judge can read the sentence."""
        sentence = self.judges[0].model.tagged(given)
        judges = self._able(sentence)
        guessed = np.array([guessed_heads(given)] * 2 + [np.array(given.tags) == "_"])
        if sentence.heads is None:
            sentence, opinion = self._completed(sentence, judges)
            guessed[0] |= np.array(treebank.cells_of(given, treebank.HEAD)) == "_"
            guessed[1] |= np.array(treebank.cells_of(given, treebank.DEPREL)) == "_"
            # Heads that were given were fixed, and so have yet to be doubted.
            if not (guessed[0] | treebank.checked(given)).all():
                free = self._opinion(sentence, judges).head
                opinion = opinion._replace(head=np.where(guessed[0, :, None], opinion.head, free))
        else:
            opinion = self._opinion(sentence, judges)
        return self._weighed(sentence, opinion, guessed)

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

    def _completed(self, sentence: Sentence, judges: Sequence[Judge]) -> tuple[Sentence, Opinion]:
        filled = Fixed.filled(sentence)
        if not (heard := self._heard(sentence, judges, filled)):
            raise judges[0].refusal(sentence, filled) or AssertionError
        whole = parsed(heard[0].judge.model, sentence, heard[0].trees)
        if filled.heads:  # A head that was given is no guess, so it gets no HeadProb.
            old, new = (treebank.misc_of(each, _GUESS) for each in (sentence, whole))
            marks = [(old if i + 1 in filled.heads else new)[i] for i in range(len(whole))]
            whole = treebank.with_tree(whole, whole.gold(), whole.deprels, {_GUESS: marks})
        return whole, _pooled(whole, heard)

    def _opinion(self, sentence: Sentence, judges: Sequence[Judge]) -> Opinion:
        if not (heard := self._heard(sentence, judges, Fixed.checked(sentence))):
            note("Where no judge could hold the checked arcs, the rest was judged without them.")
            heard = self._heard(sentence, judges, NOTHING)
        return _pooled(sentence, heard)

    def _heard(self, sentence: Sentence, judges: Sequence[Judge], fixed: Fixed) -> list[_Heard]:
        """What is said by the judges that can hold the fixed arcs."""
        fixed = replace(fixed, tags={})  # The sentence has them.
        able = (judge for judge in judges if not (fixed and judge.refusal(sentence, fixed)))
        return [_Heard(judge, *judge.heads(sentence, fixed, self.seed)) for judge in able]

    def _weighed(self, sentence: Sentence, opinion: Opinion, guessed: np.ndarray) -> Verdict:
        """A parser's guess is as doubtful as it is unlikely. Annotation has its signs weighed."""
        habits, inventory = self.habits, self.habits.inventory
        usual = self.prior.of(sentence)[sentence.gold(), np.arange(1, len(sentence) + 1)]
        facts = Facts(habits.variation.of(sentence), habits.breaches(sentence), usual)
        signs, values = evidence(sentence, opinion, facts, inventory), inventory.values(sentence)
        own = np.array([contest(*pair)[0] for pair in zip(opinion, values, strict=True)])
        doubts = np.where(guessed, 1 - own, weights.weighed(signs, weights.shipped()))
        doubts[np.array(values) < 0] = 0
        doubts[0] *= len(sentence) > 1
        doubts[2] *= opinion.tag is not None or np.array(
            [v.other > 0 for v in facts.variants["tag"]]
        )
        checked = np.array(treebank.checked(sentence))
        doubts = doubts.clip(0, 1) * ~checked
        supplied = guessed[0] & ~checked
        return Verdict(
            sentence, supplied, doubts, opinion, facts, signs, inventory, self._relations
        )

    def _relations(self, sentence: Sentence, heads: np.ndarray) -> np.ndarray | None:
        chances = [judge.relations(sentence, heads) for judge in self.judges]
        return mean(chances, [judge.weight for judge in self.judges])


_GUESS = "HeadProb"


def guessed_heads(sentence: Sentence) -> np.ndarray:
    """Whether each word is as `parse` left it: with a HeadProb, and not checked since."""
    marked = np.array([mark is not None for mark in treebank.misc_of(sentence, _GUESS)])
    return marked & ~np.array(treebank.checked(sentence))


def _pooled(sentence: Sentence, heard: Sequence[_Heard]) -> Opinion:
    opinions = [each.judge.opinion(sentence, each.heads) for each in heard]
    return pooled(opinions, [each.judge.weight for each in heard])
