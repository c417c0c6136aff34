"""Everything that follows from a matrix of arc scores."""

from abc import abstractmethod

import numpy as np

from tremula.lists.noise import Noise
from tremula.lists.spanning import best_tree
from tremula.parsers.graph.arc_noise import perturbed_trees
from tremula.parsers.graph.gibbs import sample_trees
from tremula.parsers.graph.kbest import best_trees
from tremula.parsers.graph.matrix_tree import marginals
from tremula.parsers.parser import Parser
from tremula.text.treebank import Sentence


class ArcParser(Parser):
    """A tree's score is the sum of its arcs' scores, and its probability is ∝ exp(score)."""

    has_gibbs = True

    @abstractmethod
    def scores(self, sentence: Sentence) -> np.ndarray:
        """(n+1, n+1) of float64, [head, dependent]. Arcs that cannot be are -inf."""

    def parse(self, sentence: Sentence) -> np.ndarray:
        return best_tree(self.scores(sentence))

    def kbest(self, sentence: Sentence, k: int) -> np.ndarray:
        return best_trees(self.scores(sentence), k)

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        return perturbed_trees(self.scores(sentence), k, noise)

    def gibbs(self, sentence: Sentence, k: int, seed: int) -> np.ndarray:
        return sample_trees(self.scores(sentence), k, seed)

    def marginals(self, sentence: Sentence) -> np.ndarray:
        return marginals(self.scores(sentence))
