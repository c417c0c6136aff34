"""A trained left-corner parser: its best tree, its K-best and perturbed lists, and its file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from tremula.base import archive
from tremula.base.errors import InputError
from tremula.base.files import FilePath, Source
from tremula.base.folders import MODELS
from tremula.base.limits import MAX_MODEL_BYTES, check_epochs, check_k, check_seed, check_whole
from tremula.base.parallel import Progress
from tremula.base.stopping import checkpoint
from tremula.const.derivation import build
from tremula.const.klist import TreeList
from tremula.const.network import ABLATIONS, Network, aligned, blank
from tremula.const.search import BEAM, MAX_BEAM, Search
from tremula.const.tree import Tagged, Tree, unparsed
from tremula.const.vocabulary import Vocabulary
from tremula.lists.methods import DEFAULT_K, KBEST, PERTURB, Method
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, Noise, check_kind, checked_sigma, perturb
from tremula.text.columns import fits_a_cell

KIND = "constituency model"
VERSION = 1
SOURCE = "left-corner"
SAMPLE_BEAM = 10  # Each sample is a search of its own, so its beam is narrower.
DEFAULT_SIGMAS = {MULTIPLICATIVE: 0.6, ADDITIVE: 0.06}


@dataclass(frozen=True)
class Recipe:
    """How a model is trained. A `min_count` of None gives the paper's Tags model."""

    min_count: int | None = 20
    ablation: str = "none"
    hidden: int = 192
    epochs: int = 12
    seed: int = 0

    def __post_init__(self) -> None:
        if self.min_count is not None:
            check_whole("The least count of a word", self.min_count, 1, 10**9)
        if self.ablation not in ABLATIONS:
            raise InputError(f"The ablation must be one of {', '.join(ABLATIONS)}")
        check_whole("The number of history features", self.hidden, 2, 512)
        check_epochs(self.epochs)
        check_seed(self.seed)
        for name, value in vars(self).items():
            if isinstance(value, np.integer):  # It would overflow, and JSON could not hold it.
                object.__setattr__(self, name, int(value))


@dataclass(eq=False, repr=False)
class Model:
    """A sentence is a `Tree`, whose spans are ignored, or a list of (word, tag) pairs."""

    vocabulary: Vocabulary
    net: Network
    recipe: Recipe
    about: dict[str, Any] = field(default_factory=dict)
    sigmas: dict[str, float] = field(default_factory=dict)  # Chosen on development trees.

    def parse(self, sentence: Tagged, beam: int = BEAM) -> Tree:
        """The most probable tree that the beam finds."""
        words = unparsed(sentence)
        ((_, codes),) = self._search(words, beam).run(self.net.choices, 1)
        return self._tree(words, codes)

    def sample(
        self,
        sentence: Tagged,
        k: int = DEFAULT_K,
        *,
        noise: str = MULTIPLICATIVE,
        sigma: float | None = None,
        seed: int = 0,
        beam: int = SAMPLE_BEAM,
        progress: Progress | None = None,
    ) -> TreeList:
        """The best tree under each of k draws of noise on the output layer.

        The noise is on the weights that choose a decision, a label and a tag. Those that give a
        word its probability stay as they are, so that all the samples can share that large sum.
        """
        words = unparsed(sentence)
        k = check_k(k)
        check_kind(noise)
        drawn = Noise(noise, self.sigma(noise) if sigma is None else sigma, seed)
        search = self._search(words, beam)
        choices = aligned(*self.net.choices.shape)
        tree_of = cache(partial(self._tree, words))
        trees = []
        for sample in range(k):
            checkpoint()
            choices[:] = perturb(self.net.choices, drawn, sample)
            ((_, codes),) = search.run(choices, 1)
            trees.append(tree_of(tuple(codes)))
            if progress:
                progress(sample + 1, k)
        method = Method(PERTURB, k, noise, drawn.sigma, seed)
        return TreeList(trees, None, sentence, method, SOURCE)

    def kbest(
        self, sentence: Tagged, k: int = DEFAULT_K, *, beam: int = BEAM, weighted: bool = False
    ) -> TreeList:
        """Up to k distinct trees, best first, from a beam at least 2k wide.

        `weighted` makes each count by its probability in the marginals.
        """
        words = unparsed(sentence)
        k = check_whole("K of a K-best list of phrase structures", k, 1, MAX_BEAM)
        # A few derivations give the same tree, so more than k must finish.
        width = min(max(beam, 2 * k), MAX_BEAM)
        found: dict[Tree, float] = {}
        for log_probability, codes in self._search(words, width).run(self.net.choices, width):
            found.setdefault(self._tree(words, codes), log_probability)
            if len(found) == k:
                break
        weights = list(found.values()) if weighted else None
        return TreeList(found, weights, sentence, Method(KBEST, k), SOURCE)

    def sigma(self, noise: str = MULTIPLICATIVE) -> float:
        """The sigma that `sample` uses when given none."""
        check_kind(noise)
        return self.sigmas.get(noise, DEFAULT_SIGMAS[noise])

    def unknown_tags(self, sentence: Tagged) -> list[str]:
        """The sentence's tags that training never saw, and that parsing has to guess at."""
        return sorted(set(unparsed(sentence).tags) - set(self.vocabulary.tags))

    def save(self, path: FilePath) -> None:
        meta = {
            "recipe": asdict(self.recipe),
            "about": self.about,
            "sigmas": self.sigmas,
            "labels": self.vocabulary.labels,
            "words": self.vocabulary.words,
        }
        archive.save(path, KIND, VERSION, meta, {"weights": self.net.flat.astype(np.float16)})

    def _search(self, words: Tree, beam: int) -> Search:
        check_whole("The beam", beam, 1, MAX_BEAM)
        return Search(self.net, self.vocabulary.encode(words), int(beam))

    def _tree(self, words: Tree, codes: Sequence[int]) -> Tree:
        return build(words, [self.vocabulary.decisions[code] for code in codes])


def load(source: Source, max_bytes: int = MAX_MODEL_BYTES) -> Model:
    """The model that `Model.save` wrote. `max_bytes` caps its size after decompression."""
    with archive.opened(source, KIND, VERSION, max_bytes) as (meta, arrays):
        recipe = Recipe(**meta["recipe"])
        vocabulary = Vocabulary(meta["labels"], meta["words"])
        net = blank(vocabulary, recipe.hidden, recipe.ablation)
        net.flat[:] = arrays["weights"].reshape(net.flat.shape)
        if not (min(vocabulary.labels) and vocabulary.tags and np.isfinite(net.flat).all()):
            raise ValueError("not a usable network")
        if not all(fits_a_cell(name) for label in vocabulary.labels for name in label):
            raise ValueError("a label cannot be written on one line")
        sigmas = {noise: float(sigma) for noise, sigma in meta["sigmas"].items()}
        checked_sigma(sigmas.values())
        return Model(vocabulary, net, recipe, meta["about"], sigmas)


@cache
def shipped_model() -> Model:
    """The model for general English, trained on GUM. It reads Penn Treebank tags."""
    return load(MODELS / "const" / "english.npz")
