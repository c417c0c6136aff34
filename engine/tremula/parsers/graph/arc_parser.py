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
from tremula.parsers.scored import once
from tremula.text.treebank import Sentence


class ArcParser(Parser):
    """A tree's score is the sum of its arcs' scores, and its probability is ∝ exp(score)."""

    has_gibbs = True

    @abstractmethod
    def scores(self, sentence: Sentence) -> np.ndarray:
        """(n+1, n+1) of float64, [head, dependent]. Arcs that cannot be are -inf."""

    @once
    def matrix(self, sentence: Sentence) -> np.ndarray:
        """`scores`, worked out once for all the questions about a sentence."""
        return self.scores(sentence)

    @once
    def parse(self, sentence: Sentence) -> np.ndarray:
        return best_tree(self.matrix(sentence))

    def kbest(self, sentence: Sentence, k: int) -> np.ndarray:
        return best_trees(self.matrix(sentence), k)

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        return perturbed_trees(self.matrix(sentence), k, noise)

    def gibbs(self, sentence: Sentence, k: int, seed: int) -> np.ndarray:
        return sample_trees(self.matrix(sentence), k, seed)

    @once
    def marginals(self, sentence: Sentence) -> np.ndarray:
        return marginals(self.matrix(sentence))
