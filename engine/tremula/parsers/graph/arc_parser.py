"""Everything that follows from a matrix of arc scores."""

from abc import abstractmethod
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

import numpy as np

from tremula.lists.noise import Noise
from tremula.lists.spanning import best_tree
from tremula.parsers.graph.arc_noise import perturbed_trees
from tremula.parsers.graph.gibbs import sample_trees
from tremula.parsers.graph.kbest import best_trees
from tremula.parsers.graph.matrix_tree import marginals
from tremula.parsers.parser import Parser
from tremula.parsers.scored import constraints_of, once, unconstrained
from tremula.text.treebank import Sentence

Scores = Callable[[Any, Sentence], np.ndarray]


def around_fixed_arcs(scores: Scores) -> Scores:
    """A method that gives arc scores, with -inf for the arcs that the fixed ones rule out."""

    @wraps(scores)
    def masked(parser: Any, sentence: Sentence) -> np.ndarray:
        matrix, constraints = scores(parser, unconstrained(sentence)), constraints_of(sentence)
        return constraints.masked(matrix) if constraints else matrix

    return masked


class ArcParser(Parser):
    """A tree's score is the sum of its arcs' scores, and its probability is ∝ exp(score)."""

    has_gibbs = True

    def __init_subclass__(cls, **options: Any) -> None:
        """A subclass may decode its own `scores`, and not `matrix`. It too obeys fixed arcs."""
        super().__init_subclass__(**options)
        if isfunction(scores := vars(cls).get("scores")):
            cls.scores = around_fixed_arcs(scores)  # type: ignore[method-assign, assignment]

    @abstractmethod
    def scores(self, sentence: Sentence) -> np.ndarray:
        """(n+1, n+1) of float64, [head, dependent]. Arcs that cannot be are -inf."""

    @around_fixed_arcs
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
