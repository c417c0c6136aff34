"""The mixed parser: a forward and a backward shift-reduce parser, and a graph parser."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from tremula.base.archive import Arrays, inside, nested
from tremula.base.limits import MAX_SEED, MAX_SIGMA
from tremula.base.notes import note
from tremula.lists.calibration import Calibration
from tremula.lists.constraints import Constraints
from tremula.lists.klist import KList, arc_counts
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, WEIGHT_NOISES, Noise
from tremula.lists.spanning import best_tree
from tremula.parsers.graph.arc_noise import GUMBEL
from tremula.parsers.graph.arc_parser import around_fixed_arcs
from tremula.parsers.graph.kbest import best_trees
from tremula.parsers.graph.parser import Graph
from tremula.parsers.mixed.members import train_member
from tremula.parsers.mixed.mix import Mix, interleave, schedule, tuned
from tremula.parsers.parser import Parser, TrainingSet
from tremula.parsers.scored import constraints_of, once, unconstrained
from tremula.parsers.shift_reduce.fixed_arcs import crossing
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.text.treebank import FREE, Sentence

# Chosen on the dev sets of the light and cross experiments. The key is `delex`.
_START = {
    False: Mix((2, 2, 1), sigma=1.0, gumbel=0.7),
    True: Mix((1, 1, 1), sigma=0.7, gumbel=0.7),
}
_VOTE = 0.7  # What a shift-reduce member's best tree adds to the scores of its arcs.
_MOST_STRAIN = 6.0  # In nats, of fixed arcs on the projective members. Chosen on dev sets.
_EXACT_VOTES = 10_000  # An exact marginal counts as if it came from a list of this length.
_MEMBERS = ("forward", "backward", "graph")
_PLACES = {name: place for place, name in enumerate(_MEMBERS)}


class Mixed(Parser):
    """A list interleaves its members' samples. Its 1-best and K-best trees are those of `scores`.

    Sigma is that of the shift-reduce members. The Gumbel noise on the graph member's arcs grows in
    step with it, so at sigma 0 a list holds just each member's best tree.
    """

    noises = WEIGHT_NOISES
    sigmas: Mapping[str, float] = MappingProxyType(
        {MULTIPLICATIVE: _START[False].sigma, ADDITIVE: 4.0}
    )
    learns_sigma = True
    adapts = True
    learns_for_text = True
    learns_from_partial = True
    calibration = Calibration((0.12, 0.13, 0.55), prior=0.01)

    def __init__(self, forward: ShiftReduce, backward: ShiftReduce, graph: Graph, mix: Mix) -> None:
        self.forward, self.backward, self.graph, self.mix = forward, backward, graph, mix
        self.sigmas = {**self.sigmas, MULTIPLICATIVE: mix.sigma}
        self.members = dict(zip(_MEMBERS, (forward, backward, graph), strict=True))

    @classmethod
    def train(cls, data: TrainingSet) -> Self:
        """Dev sentences choose the shares and the sigmas."""
        first, second, third = (replace(data.part(place, 3), dev=()) for place in range(3))
        members = train_member(first, False), train_member(second, True), Graph.train(third)
        parser = cls(*members, _START[data.delex])
        return parser.tuned(data) if data.dev else parser

    def adapted(self, data: TrainingSet) -> Self:
        forward = self.forward.adapted(data.part(0, 3))
        backward = self.backward.adapted(data.part(1, 3))
        return type(self)(forward, backward, self.graph.adapted(data.part(2, 3)), self.mix)

    def tuned(self, data: TrainingSet) -> Self:
        """The same members, in the mix that suits the dev sentences."""

        def sample(member: int, scale: float, count: int) -> list[np.ndarray]:
            data.progress(100, 100)
            kind = GUMBEL if member == _PLACES["graph"] else MULTIPLICATIVE
            noise = Noise(kind, scale, data.seed)
            return [self._draw(member, sentence, count, noise) for sentence in data.dev]

        mix = tuned(self.mix, [sentence.gold() for sentence in data.dev], sample)
        return type(self)(self.forward, self.backward, self.graph, mix)

    @around_fixed_arcs
    @once
    def scores(self, sentence: Sentence) -> np.ndarray:
        """The graph member's arc scores, with the votes of the other two members' best trees."""
        scores = self.graph.matrix(sentence)
        for member in (self.forward, self.backward):
            scores[member.parse(sentence), np.arange(1, len(scores))] += _VOTE
        return scores

    @once
    def parse(self, sentence: Sentence) -> np.ndarray:
        return best_tree(self.scores(sentence))

    def kbest(self, sentence: Sentence, k: int) -> np.ndarray:
        return best_trees(self.scores(sentence), k)

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        gumbel = float(noise.sigmas(1)[0]) * self.mix.gumbel / self.sigmas[noise.kind]
        noises = (noise, noise, Noise(GUMBEL, min(gumbel, MAX_SIGMA), noise.seed))
        if self._is_left_to_graph(sentence):
            note(
                "Where fixed arcs cross others, or are likely to, all of that sentence’s trees "
                "come from the graph parser."
            )
            return self._draw(_PLACES["graph"], sentence, k, noises[-1])
        return interleave(
            self.mix.shares, k, lambda i, count: self._draw(i, sentence, count, noises[i])
        )

    def sources(self, k: int) -> Sequence[str]:
        return [_MEMBERS[member] for member in schedule(self.mix.shares, k).tolist()]

    def sources_for(self, sentence: Sentence, k: int) -> Sequence[str]:
        return ["graph"] * k if self._is_left_to_graph(sentence) else self.sources(k)

    def votes(self, sentence: Sentence, trees: KList) -> np.ndarray:
        """The arcs in each shift-reduce member's trees, and the graph member's exact marginals.

        Those marginals rank even the arcs that won in every sample. A tree that no one member
        gave, such as a K-best tree, counts for each member by that member's share.
        """
        sources = np.array([_PLACES.get(source, -1) for source in trees.sources])
        if self._is_left_to_graph(sentence):  # The graph member's trees stand in for theirs.
            sources[:] = -1
        shared = arc_counts(trees.heads[sources < 0]) / sum(self.mix.shares)
        counts = [
            arc_counts(trees.heads[sources == member]) + self.mix.shares[member] * shared
            for member in (0, 1)
        ]
        return np.array([*counts, _EXACT_VOTES * self.graph.marginals(sentence)])

    @once
    def _is_left_to_graph(self, sentence: Sentence) -> bool:
        """Whether the projective members cannot hold the fixed arcs, or wreck the rest to do so."""
        if not (constraints := constraints_of(sentence)):
            return False
        if self.forward.cannot_hold(sentence):
            return True
        crossed = crossing(Constraints.of_heads(self.parse(sentence)))
        if not crossed[constraints.heads != FREE].any():
            return False
        usual = max(self._shortfall(unconstrained(sentence)), 0)
        return self._shortfall(sentence) - usual > _MOST_STRAIN

    @once
    def _shortfall(self, sentence: Sentence) -> float:
        """How far the better projective tree is below the 1-best, by the graph member's scores."""
        trees = np.array([parser.parse(sentence) for parser in (self, self.forward, self.backward)])
        totals = self.graph.matrix(sentence)[trees, np.arange(1, len(sentence) + 1)].sum(axis=1)
        return float(totals[0] - totals[1:].max())

    def _draw(self, member: int, sentence: Sentence, count: int, noise: Noise) -> np.ndarray:
        if member == 0:
            return self.forward.sample(sentence, count, noise)
        if member == 1:  # It has the forward parser's feature keys, and so needs another seed.
            other = Noise(noise.kind, noise.sigma, MAX_SEED - noise.seed)
            return self.backward.sample(sentence, count, other)
        return self.graph.sample(sentence, count, noise)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        meta, arrays = {"mix": asdict(self.mix)}, Arrays()
        for name, member in self.members.items():
            meta[name], own = member.stored()
            arrays |= nested(name, own)
        return meta, arrays

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        return cls(
            ShiftReduce.restore(meta["forward"], inside("forward", arrays)),
            ShiftReduce.restore(meta["backward"], inside("backward", arrays)),
            Graph.restore(meta["graph"], inside("graph", arrays)),
            Mix(**meta["mix"] | {"shares": tuple(map(int, meta["mix"]["shares"]))}),
        )
