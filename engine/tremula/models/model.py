"""A trained dependency model: a parser, the sigmas learned for it, and how it was trained."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from tremula.base import archive
from tremula.base.errors import InputError
from tremula.base.files import FilePath, Source
from tremula.base.limits import MAX_SIGMA, check_epochs, check_k, check_seed
from tremula.base.parallel import Progress
from tremula.lists.calibration import Calibration, fit
from tremula.lists.klist import KList
from tremula.lists.methods import DEFAULT_K, DEFAULT_SIGMA, GIBBS, KBEST, ONE_BEST, PERTURB, Method
from tremula.lists.noise import MULTIPLICATIVE, Noise, Sigma, check_kind, checked_sigma
from tremula.parsers.graph.parser import Graph
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.mixed.parser import Mixed
from tremula.parsers.parser import NO_NOISE, Parser, TrainingSet
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.text.attributes import partly_bare
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence, error_at

PARSERS: dict[str, type[Parser]] = {
    "shift-reduce": ShiftReduce,
    "graph": Graph,
    "mixed": Mixed,
}
DEFAULT_PARSER = "mixed"

_KIND, _VERSION = "dependency model", 1


@dataclass(frozen=True)
class Training:
    """What a model has seen. `languages` and `treebanks` are empty where they are not known."""

    parser: str
    delex: bool
    sentences: int
    words: int
    seed: int
    tags: tuple[str, ...]
    languages: tuple[str, ...] = ()
    treebanks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not all(isinstance(name, str) for name in self.tags + self.languages + self.treebanks):
            raise ValueError("Tags, languages and treebanks are tuples of names")


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `train` or `load`.

    For each kind of noise, `sigmas` holds the learned sigma, and `profiles` what each feature
    template multiplies a sigma by, if that was learned too. `k` is the list length to start from.
    """

    parser: Parser = field(repr=False)
    training: Training
    sigmas: Mapping[str, float] = field(default_factory=dict)
    labeller: Labeller = field(default_factory=Labeller, repr=False)
    profiles: Mapping[str, tuple[float, ...]] = field(default_factory=dict, repr=False)
    k: int = DEFAULT_K
    calibration: Calibration | None = field(default=None, repr=False)  # None is the parser's own.

    def parse(self, sentence: Sentence) -> np.ndarray:
        """The heads of the best tree."""
        self.check(sentence)
        return self.parser.parse(sentence)

    def sample(
        self,
        sentence: Sentence,
        k: int = DEFAULT_K,
        *,
        noise: str = MULTIPLICATIVE,
        sigma: Sigma | None = None,
        seed: int = 0,
    ) -> KList:
        """The best tree under each of k draws of noise. Sigma defaults to the learned one."""
        self.check(sentence)
        check_k(k)
        check_kind(noise, self.parser.noises)
        drawn = Noise(
            noise, self.spread(noise, self.sigma(noise) if sigma is None else sigma), seed
        )
        return KList(self.parser.sample(sentence, k, drawn))

    def kbest(self, sentence: Sentence, k: int = DEFAULT_K) -> KList:
        """The k best distinct trees, best first; fewer if the sentence has no more."""
        self.check(sentence)
        check_k(k)
        return KList(self.parser.kbest(sentence, k))

    def gibbs(self, sentence: Sentence, k: int = DEFAULT_K, *, seed: int = 0) -> KList:
        """k trees drawn from the model's own distribution, for parsers that define one."""
        self.check(sentence)
        check_k(k)
        check_seed(seed)
        return KList(self.parser.gibbs(sentence, k, seed))

    def klist(self, sentence: Sentence, method: Method) -> KList:
        """The list that a `Method` describes."""
        if method.kind == ONE_BEST:
            return KList(self.parse(sentence)[None])
        if method.kind == KBEST:
            return self.kbest(sentence, method.k)
        if method.kind == GIBBS:
            return self.gibbs(sentence, method.k, seed=method.seed)
        return self.sample(
            sentence, method.k, noise=method.noise, sigma=method.sigma, seed=method.seed
        )

    def settings(self, method: Method) -> dict[str, object]:
        """What the lists depend on, with None for each setting that this method ignores."""
        perturbs = method.kind == PERTURB and method.noise != NO_NOISE
        sigma = self.sigma(method.noise) if method.sigma is None else method.sigma
        return {
            "method": method.kind,
            "k": 1 if method.kind == ONE_BEST else method.k,
            "noise": method.noise if perturbs else None,
            "sigma": sigma if perturbs else None,
            "seed": method.seed if perturbs or method.kind == GIBBS else None,
        }

    def marginals(self, sentence: Sentence) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the exact marginals of what `gibbs` draws from."""
        self.check(sentence)
        return self.parser.marginals(sentence)

    def confidence(self, sentence: Sentence, trees: KList) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the probability that each arc is right."""
        if (words := trees.heads.shape[1]) != len(sentence):
            raise InputError(f"The list's trees have {words} words, not {len(sentence)}")
        return (self.calibration or self.parser.calibration)(self.parser.votes(sentence, trees))

    def calibrated(self, dev: Sequence[Sentence], lists: Sequence[KList]) -> "Model":
        """This model, with its confidence fitted to these lists of sentences with gold trees."""
        votes = list(map(self.parser.votes, dev, lists))
        return replace(self, calibration=fit(votes, [sentence.gold() for sentence in dev]))

    def label(self, sentence: Sentence, heads: np.ndarray) -> tuple[str, ...]:
        """The universal relation of each word to its head, in any tree."""
        return self.labeller.label(sentence, heads)

    def sigma(self, noise: str = MULTIPLICATIVE) -> float:
        """The sigma that `sample` uses when given none."""
        return self.sigmas.get(noise, self.parser.sigmas.get(noise, DEFAULT_SIGMA))

    def spread(self, noise: str, sigma: Sigma) -> Sigma:
        """A sigma as the parser takes it: shared out among the templates by the learned profile."""
        sigma = checked_sigma(sigma)
        if isinstance(sigma, tuple) or noise not in self.profiles:
            return sigma
        return tuple(min(sigma * factor, MAX_SIGMA) for factor in self.profiles[noise])

    def check(self, sentence: Sentence) -> None:
        """Raise InputError unless the model can read the sentence's tags."""
        check_tagged(sentence)
        for word, tag in enumerate(sentence.tags):
            if tag not in self.training.tags and tag not in UNIVERSAL_TAGS:
                cause = f"The tag {tag!r} is not a UPOS tag, and the model was not trained on it"
                raise error_at(sentence, cause, word)

    def save(self, path: FilePath) -> None:
        parser, arrays = self.parser.stored()
        meta: dict[str, object]
        meta = {"training": asdict(self.training), "sigmas": dict(self.sigmas), "parser": parser}
        meta |= {"profiles": dict(self.profiles), "k": self.k}
        meta["calibration"] = asdict(self.calibration or self.parser.calibration)
        meta["labeller"], weights = self.labeller.stored()
        archive.save(path, _KIND, _VERSION, meta, arrays | weights)


def load(source: Source) -> Model:
    """The model that `Model.save` wrote."""
    with archive.opened(source, _KIND, _VERSION) as (meta, arrays):
        facts: dict[str, Any]
        facts = {k: tuple(v) if isinstance(v, list) else v for k, v in meta["training"].items()}
        training = Training(**facts)
        parser = _parser_named(training.parser).restore(meta["parser"], arrays)
        sigmas = {noise: float(sigma) for noise, sigma in meta["sigmas"].items()}
        checked_sigma(sigmas.values())
        profiles = {noise: tuple(map(float, row)) for noise, row in meta["profiles"].items()}
        if not all(
            len(row) == len(parser.templates) and np.isfinite(row).all() and min(row) >= 0
            for row in profiles.values()
        ):
            raise ValueError("A profile does not fit the templates")
        check_k(meta["k"])
        labeller = Labeller.restore(meta["labeller"], arrays)
        calibration = Calibration(
            tuple(meta["calibration"]["powers"]), meta["calibration"]["prior"]
        )
        if len(calibration.powers) != len(parser.calibration.powers):
            raise ValueError("The calibration is another parser's")
        return Model(parser, training, sigmas, labeller, profiles, meta["k"], calibration)


def train(
    sentences: Iterable[Sentence],
    *,
    parser: str = DEFAULT_PARSER,
    delex: bool = False,
    dev: Iterable[Sentence] = (),
    seed: int = 0,
    epochs: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """Train on sentences with tags and gold trees. A `delex` model sees no words.

    `dev` sentences choose the parser's settings, and calibrate its confidence.
    """
    kind = _parser_named(parser)
    check_seed(seed)
    if epochs is not None:
        check_epochs(epochs)
    sentences = list(sentences)
    examples = partly_bare(sentences) if delex else sentences
    data = TrainingSet(examples, list(dev), delex, seed, epochs, progress or TrainingSet.progress)
    if not data.sentences:
        raise InputError("There are no sentences to train on")
    for sentence in (*data.sentences, *data.dev):
        check_trainable(sentence)
    training = Training(
        parser,
        delex,
        sentences=len(data.sentences),
        words=sum(map(len, data.sentences)),
        seed=int(seed),
        tags=tuple(sorted({tag for sentence in data.sentences for tag in sentence.tags})),
    )
    model = Model(kind.train(data), training, {}, Labeller.train(sentences, delex, seed))
    if not data.dev:
        return model
    noise = kind.noises[0]
    if kind.learns_sigma:
        model = replace(model, sigmas={noise: model.sigma(noise)})
    return model.calibrated(data.dev, [model.sample(s, noise=noise) for s in data.dev])


def check_trainable(sentence: Sentence) -> None:
    check_tagged(sentence)
    sentence.gold()


def check_tagged(sentence: Sentence) -> None:
    if "_" in sentence.tags:
        cause = (
            "UPOS is missing, and the parser needs a tag for every word. Give `tremula parse` "
            "--tagger english or --tagger FILE, or press “Tag the file” in the app's sidebar"
        )
        raise error_at(sentence, cause, sentence.tags.index("_"))


def _parser_named(name: str) -> type[Parser]:
    if name not in PARSERS:
        raise InputError(f"The parser must be {' or '.join(PARSERS)}, not {name!r}")
    return PARSERS[name]
