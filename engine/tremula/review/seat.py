"""A model in its seat as a judge: what it can read, and its opinion in the file's own labels."""

import numpy as np

from tremula.base.errors import InputError
from tremula.lists.klist import KList
from tremula.lists.methods import ONE_BEST, Method
from tremula.models.model import Model
from tremula.review.opinion import Inventory, Opinion
from tremula.text.fixed import NOTHING, Fixed
from tremula.text.treebank import Sentence


class Judge:
    """A model, with its labels matched to the file's. `seat` is one of `evidence.SEATS`.

    An `exact` judge draws no trees, and so is quicker: its parser must have exact marginals.
    """

    def __init__(self, seat: str, model: Model, inventory: Inventory, exact: bool = False) -> None:
        self.seat, self.model, self._exact = seat, model, exact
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
