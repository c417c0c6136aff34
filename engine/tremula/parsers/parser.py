"""What a dependency parser has to offer. `Model` checks the input and wraps the output."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from types import MappingProxyType
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.parallel import Progress
from tremula.lists import metrics
from tremula.lists.calibration import Calibration
from tremula.lists.klist import KList
from tremula.lists.noise import Noise
from tremula.text.attributes import source_of
from tremula.text.treebank import Sentence

NO_NOISE = "none"
"""The one kind of noise of a parser whose lists are fixed."""

Trained = TypeVar("Trained", bound="Parser")


@dataclass(frozen=True)
class TrainingSet:
    """What to train on, and how. Every sentence has tags and a gold tree.

    For a parser that `learns_from_partial` trees, those in `sentences` may have only `known_heads`.
    """

    sentences: Sequence[Sentence]
    dev: Sequence[Sentence] = ()
    delex: bool = False
    seed: int = 0
    epochs: int | None = None
    progress: Progress = lambda done, total: None
    rounds: Sequence[np.ndarray] = ()  # The sentences that epochs visit in turn, if not all.
    for_text: bool = False  # Whether some of the sentences have predicted tags and no FEATS.

    @property
    def size(self) -> int:
        """How many sentences an epoch visits."""
        return len(self.rounds[0] if self.rounds else self.sentences)

    @property
    def borrows(self) -> bool:
        """Whether some of the sentences are `Borrowed` from other treebanks."""
        return any(map(source_of, self.sentences))

    def part(self, place: int, count: int) -> Self:
        """The same set, for one of `count` equal steps of a training, with progress in percent."""

        def progress(done: int, total: int) -> None:
            self.progress(100 * (place * total + done) // (count * total), 100)

        return replace(self, progress=progress)

    def run_epochs(
        self,
        epochs: int,
        learn: Callable[[np.ndarray], Iterable[int]],
        snapshot: Callable[[], Trained],
    ) -> Trained:
        """The `snapshot` after the epoch that parses the dev sentences best, or after the last.

        `learn` visits the sentences in the order given, yielding how many more it has done.
        """
        epochs, count = self.epochs or epochs, self.size
        random = np.random.default_rng(self.seed)
        done, best, most = 0, None, -1
        for visited in islice(cycle(self.rounds or [np.arange(count)]), epochs):
            for more in learn(visited[random.permutation(count)]):
                done += more
                self.progress(done, epochs * count)
            if self.dev:
                parser = snapshot()
                right = sum(int(metrics.correct(parser.parse(s), s.gold())) for s in self.dev)
                if right >= most:
                    best, most = parser, right
        return best or snapshot()


class Parser(ABC):
    """Trees are int32 arrays of heads: (n,) for one, and (K, n) for a list.

    The attributes declare what a parser can do. Commands and pages go by them, never by its class.

    Fixed arcs come with the sentence, as `scored.constraints_of(sentence)`. From a parser that does
    not look at them, the model takes the trees that happen to hold them.
    """

    noises: ClassVar[tuple[str, ...]]
    """The kinds of noise that `sample` takes. The first is the default."""

    duplicate_noises: ClassVar[tuple[str, ...]] = ()
    """Those of `noises` that are another of them under a second name, which menus leave out."""

    sigmas: Mapping[str, float] = MappingProxyType({})
    """The sigma to start from, for each kind of noise for which the usual one is far off."""

    learns_sigma: ClassVar[bool] = False
    """Whether training with dev sentences learns the sigma of its first kind of noise."""

    learns_for_text: ClassVar[bool] = False
    """Whether `train` shows it predicted tags as well as gold ones, in a set that is `for_text`."""

    learns_from_partial: ClassVar[bool] = False
    """Whether `train` takes sentences in which only some words have a head."""

    calibration: ClassVar[Calibration | None] = Calibration((0.95,), prior=0.1)
    """For a model that has had no dev data. This one is typical of the light corpora's dev sets.

    With None, an arc's confidence is just its marginal.
    """

    has_kbest: ClassVar[bool] = True
    """False if `kbest` ranks by no score, so that no page should set it beside other lists."""

    has_gibbs: ClassVar[bool] = False
    """Whether it defines a distribution over trees, and so has `gibbs` and `marginals`."""

    has_gradient: ClassVar[bool] = False
    """Whether it has `sample_with_score`, from which the gradient of sigma is estimated."""

    adapts: ClassVar[bool] = False
    """Whether it can go on learning from its present weights, in `adapted`."""

    needs_tags: ClassVar[bool] = True

    needs_encoder: ClassVar[bool] = False
    """Whether it runs the pretrained encoder, through a `reader` that also tags and labels."""

    delex_reads: ClassVar[str] = "tags and morphology"
    """What it sees of a sentence when it is trained without the words."""

    parses_new_sentences: ClassVar[bool] = True
    """False if it only looks up the sentences that it was given, and cannot be stored."""

    templates: tuple[str, ...] = ()
    """The names of the groups of weights that can each have a sigma of their own."""

    members: Mapping[str, "Parser"] = MappingProxyType({})
    """The parsers that it draws its samples from, if it is a mixture."""

    @classmethod
    @abstractmethod
    def train(cls, data: TrainingSet) -> Self: ...

    @abstractmethod
    def parse(self, sentence: Sentence) -> np.ndarray:
        """The best tree."""

    @abstractmethod
    def kbest(self, sentence: Sentence, k: int) -> np.ndarray:
        """Up to k distinct trees, best first."""

    @abstractmethod
    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        """The best tree under each of the first k samples of the noise."""

    def check(self, sentence: Sentence) -> None:  # noqa: B027
        """Raise InputError if it cannot parse this sentence. The model has checked the tags."""

    def adapted(self, data: TrainingSet) -> Self:
        """A copy that has gone on to learn from these sentences, if it `adapts`."""
        raise InputError("This parser cannot go on learning")

    def sources(self, k: int) -> Sequence[str] | None:
        """Which of its `members` gives each of the first k samples, or None if it has none."""
        return None

    def sources_for(self, sentence: Sentence, k: int) -> Sequence[str] | None:
        """`sources`, where some members may be unable to hold this sentence's fixed arcs."""
        return self.sources(k)

    def check_fixed(self, sentence: Sentence) -> None:  # noqa: B027
        """Raise InputError if none of its trees can hold the sentence's fixed arcs."""

    def votes(self, sentence: Sentence, trees: KList) -> np.ndarray:
        """(voters, n+1, n+1): the evidence for each arc, which `calibration` weighs."""
        return trees.counts[None]

    def sample_with_score(
        self, sentence: Sentence, k: int, noise: Noise
    ) -> tuple[np.ndarray, np.ndarray]:
        """`sample`, and for each template d log density / d log sigma of the noise that it read."""
        raise InputError("The gradient of sigma needs the shift-reduce parser. Use the search")

    def gibbs(self, sentence: Sentence, k: int, seed: int) -> np.ndarray:
        """k trees drawn with probability proportional to exp(score), if it `has_gibbs`."""
        raise InputError("Gibbs sampling needs the graph parser, or arc scores")

    def marginals(self, sentence: Sentence) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: each arc's exact probability, if it `has_gibbs`."""
        raise InputError("Exact marginals need the graph parser, or arc scores")

    @abstractmethod
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Settings that JSON can hold, and arrays: what `restore` needs."""

    @classmethod
    @abstractmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        """Raises ValueError if they do not fit: kernels do not check their indices."""
