"""A dependency model: a parser, what was learned about it, and what prepares text for it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self, cast

import numpy as np

from tremula.base import archive
from tremula.base.errors import InputError
from tremula.base.files import FilePath, Source
from tremula.base.limits import MAX_K, MAX_SIGMA, check_k
from tremula.base.notes import note
from tremula.base.stopping import checkpoint
from tremula.lists.calibration import Calibration, fit
from tremula.lists.constraints import Constraints
from tremula.lists.klist import KList
from tremula.lists.methods import DEFAULT_K, DEFAULT_SIGMA, GIBBS, KBEST, ONE_BEST, PERTURB, Method
from tremula.lists.noise import Noise, Sigma, check_kind, checked_sigma
from tremula.parsers.encoder import hub
from tremula.parsers.encoder.labeller import HeadLabeller
from tremula.parsers.encoder.multilingual import Multilingual
from tremula.parsers.encoder.parser import EncoderParser
from tremula.parsers.graph.parser import Graph
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.mixed.parser import Mixed
from tremula.parsers.parser import NO_NOISE, Parser
from tremula.parsers.scored import RecentSentences, ScoredSentence, constrained, constraints_of
from tremula.parsers.selection import pool_size, selected
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.tagger import Tagger
from tremula.tagger.head_tagger import HeadTagger, any_tagger
from tremula.text import raw, scripts
from tremula.text.fixed import NOTHING, Fixable, Fixed, as_fixed
from tremula.text.labels import check_labels
from tremula.text.splitter import Splitter
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence, check_sentence, check_tag_set, error_at

PARSERS: dict[str, type[Parser]] = {
    "shift-reduce": ShiftReduce,
    "graph": Graph,
    "mixed": Mixed,
    "encoder": EncoderParser,
    "multilingual": Multilingual,
}
DEFAULT_PARSER = "mixed"

KIND, _VERSION = "dependency model", 3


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
    scripts: tuple[str, ...] = ()  # Of its words, where its language is not known.

    def __post_init__(self) -> None:
        names = self.tags + self.languages + self.treebanks + self.scripts
        if not all(isinstance(name, str) for name in names):
            raise ValueError("Tags, languages, treebanks and scripts are tuples of names")
        check_labels("tag", self.tags)


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `train` or `load`. It checks what its parser is asked, and labels what it answers.

    For each kind of noise, `sigmas` holds the learned sigma, and `profiles` what each feature
    template multiplies a sigma by, if that was learned too. `k` is the list length to start from,
    and `noise` the kind of noise, if not the parser's first.
    """

    parser: Parser = field(repr=False)
    training: Training
    sigmas: Mapping[str, float] = field(default_factory=dict)
    labeller: Labeller = field(default_factory=Labeller, repr=False)
    profiles: Mapping[str, tuple[float, ...]] = field(default_factory=dict, repr=False)
    k: int = DEFAULT_K
    calibration: Calibration | None = field(default=None, repr=False)  # None is the parser's own.
    tagger: Tagger | None = field(default=None, repr=False)
    splitter: Splitter | None = field(default=None, repr=False)
    noise: str | None = None
    stale_calibration: bool = field(default=False, repr=False)  # Fitted to another noise or sigma.
    _recent: RecentSentences = field(default_factory=RecentSentences, init=False, repr=False)

    def read_text(self, text: str, *, lines: bool = False) -> list[Sentence]:
        """Raw text as tagged sentences. With `lines`, each line is exactly one sentence."""
        if not isinstance(text, str):
            raise InputError(f"The text must be a string, not {type(text).__name__}")
        self.note_other_script(text)
        sentences = raw.read(text, self.text_splitter(), lines=lines, tags=self.typable_tags())
        return list(map(self.retagged, sentences))

    def note_other_script(self, text: str) -> None:
        languages = self.training.languages
        language = languages[0] if len(languages) == 1 else ""
        if other := scripts.mismatch(text, language, self.training.scripts):
            lack = f"{language} does not use" if language else "the model was not trained on"
            note(
                f"The text is in the {other.script} script, which {lack}. "
                f"It may be {other.language}, which needs a model of its own."
            )

    def text_splitter(self) -> Splitter:
        """Its own splitter, or else the fixed patterns."""
        if self.splitter:
            return self.splitter
        note("The model has no trained splitter, so the text was split at spaces and punctuation.")
        languages = self.training.languages
        return Splitter.untrained(languages[0] if len(languages) == 1 else "")

    def typable_tags(self) -> tuple[str, ...]:
        """The tags that may be typed in text, as word/TAG."""
        return tuple(dict.fromkeys([*UNIVERSAL_TAGS, *self.training.tags]))

    def parse(self, sentence: Sentence, *, fixed: Fixable = None) -> np.ndarray:
        """The heads of the best tree.

        Here and below, `fixed` is a `Fixed`, or heads by word such as {7: 2}. It holds in every
        tree, and the rest is inferred around it.
        """
        if as_fixed(fixed):
            return self.klist(sentence, Method(ONE_BEST), fixed=fixed)[0]
        return self.parser.parse(self._scored(sentence))

    def sample(
        self,
        sentence: Sentence,
        k: int = DEFAULT_K,
        *,
        noise: str | None = None,
        sigma: Sigma | None = None,
        seed: int = 0,
        fixed: Fixable = None,
    ) -> KList:
        """The best tree under each of k draws of noise, by default the model's own."""
        return self.klist(sentence, Method(PERTURB, k, noise, sigma, seed), fixed=fixed)

    def kbest(self, sentence: Sentence, k: int = DEFAULT_K, *, fixed: Fixable = None) -> KList:
        """The k best distinct trees, best first; fewer if the sentence has no more."""
        return self.klist(sentence, Method(KBEST, k), fixed=fixed)

    def gibbs(
        self, sentence: Sentence, k: int = DEFAULT_K, *, seed: int = 0, fixed: Fixable = None
    ) -> KList:
        """k trees drawn from the model's own distribution, for parsers that define one."""
        return self.klist(sentence, Method(GIBBS, k, seed=seed), fixed=fixed)

    def klist(self, sentence: Sentence, method: Method, *, fixed: Fixable = None) -> KList:
        """The list that a `Method` describes."""
        checkpoint()
        fixed = as_fixed(fixed)
        scored, method = self._scored(sentence, fixed), self.settled(method)
        heads = self._trees(scored, method)
        sources = self.parser.sources_for(scored, method.k) if method.kind == PERTURB else None
        if (constraints := constraints_of(scored)) and not constraints.held_by(heads).all():
            heads, sources = self._selected(scored, method, constraints)
        return KList.parsed(
            heads, scored.plain, method, sources or self.training.parser, self, fixed
        )

    def _selected(
        self, scored: ScoredSentence, method: Method, constraints: Constraints
    ) -> tuple[np.ndarray, Sequence[str] | None]:
        """Trees and their sources out of a longer list, for a parser that ignores fixed arcs."""
        length = pool_size(method.k) if self.parser.parses_new_sentences else MAX_K
        kind = KBEST if method.kind == ONE_BEST else method.kind
        pool = self._trees(scored, replace(method, kind=kind, k=length))
        heads, places = selected(pool, method.k, constraints, ranked=kind == KBEST)
        sources = self.parser.sources(length) if kind == PERTURB else None
        return heads, sources and [sources[place] for place in places]

    def _trees(self, scored: ScoredSentence, method: Method) -> np.ndarray:
        if method.kind == ONE_BEST:
            return self.parser.parse(scored)[None]
        if method.kind == KBEST:
            return self.parser.kbest(scored, method.k)
        if method.kind == GIBBS:
            return self.parser.gibbs(scored, method.k, method.seed)
        kind = method.noise or NO_NOISE
        noise = Noise(kind, self.spread(kind, method.sigma or 0.0), method.seed)
        return self.parser.sample(scored, method.k, noise)

    def marginals(self, sentence: Sentence, *, fixed: Fixable = None) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the exact marginals of what `gibbs` draws from."""
        scored = self._scored(sentence, as_fixed(fixed))
        marginals = self.parser.marginals(scored)
        if (constraints := constraints_of(scored)) and marginals[~constraints.possible].any():
            raise InputError("This parser has no exact marginals around fixed arcs. Use `gibbs`")
        return marginals

    def confidence(self, sentence: Sentence, trees: KList) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: each arc's chance of being right, if what is fixed is."""
        if not isinstance(trees, KList):
            raise InputError(f"Confidence comes from a KList, not from {type(trees).__name__}")
        trees.check_fits(sentence)
        if trees.sentence and trees.sentence.forms != sentence.forms:
            raise InputError(f"The list is of another sentence: “{trees.sentence.text}”")
        if not (calibration := self.calibration or self.parser.calibration):
            return trees.marginals
        scored = self._scored(sentence, trees.fixed)
        chances, constraints = calibration(self.parser.votes(scored, trees)), constraints_of(scored)
        return constraints.conditional(chances) if constraints else chances

    def sentence_confidence(self, sentence: Sentence, trees: KList) -> float:
        """The share of the MOM tree's heads that can be expected to be right, from 0 to 1."""
        chances, heads = self.confidence(sentence, trees), trees.mom()
        if len(trees) == 1 < len(sentence):
            note("A list of one tree says little about doubt, so its confidence is not reliable.")
        return float(chances[heads, np.arange(len(heads)) + 1].mean())

    @property
    def corrects_marginals(self) -> bool:
        """False if `confidence` is no more than an arc's share of the list."""
        return bool(self.calibration or self.parser.calibration)

    def calibrated(self, dev: Sequence[Sentence], lists: Sequence[KList]) -> Self:
        """This model, with its confidence fitted to these lists of sentences with gold trees."""
        if not self.parser.calibration:
            return self
        votes = list(map(self.parser.votes, map(self._scored, dev), lists))
        calibration = fit(votes, [sentence.gold() for sentence in dev])
        return replace(self, calibration=calibration, stale_calibration=False)

    def label(
        self, sentence: Sentence, heads: np.ndarray, *, fixed: Fixable = None
    ) -> tuple[str, ...]:
        """The relation of each word to its head, in any tree."""
        checkpoint()
        check_sentence(sentence)
        fixed = as_fixed(fixed)
        words = self._with_tags(sentence, fixed) if self.tagger else fixed.tagged(sentence)
        return self.labeller.label(words, heads, fixed)

    def settled(self, method: Method) -> Method:
        """The method with this model's defaults filled in, and without what it does not use."""
        if method.kind == ONE_BEST:
            return Method(ONE_BEST, 1)
        if method.kind == KBEST:
            return Method(KBEST, method.k)
        if method.kind == GIBBS:
            return Method(GIBBS, method.k, seed=method.seed)
        if (noise := self.checked_noise(method.noise)) == NO_NOISE:
            return Method(PERTURB, method.k)
        sigma = self.sigma(noise) if method.sigma is None else method.sigma
        return Method(PERTURB, method.k, noise, sigma, method.seed)

    def checked_noise(self, noise: str | None) -> str:
        """A kind of noise that the parser takes. None asks for the model's own."""
        if noise is None:
            return self.noise or self.parser.noises[0]
        check_kind(noise, self.parser.noises)
        return noise

    def sigma(self, noise: str | None = None) -> float:
        """The sigma that `sample` uses when given none."""
        noise = self.checked_noise(noise)
        return self.sigmas.get(noise, self.parser.sigmas.get(noise, DEFAULT_SIGMA))

    def spread(self, noise: str, sigma: Sigma) -> Sigma:
        """A sigma as the parser takes it: shared out among the templates by the learned profile."""
        if isinstance(sigma, tuple) or noise not in self.profiles:
            return sigma
        return tuple(min(sigma * factor, MAX_SIGMA) for factor in self.profiles[noise])

    def member(self, name: str, parser: str) -> "Model":
        """A model of one of a mixture's members alone. `parser` is its kind in `PARSERS`."""
        training = replace(self.training, parser=parser)
        alone = replace(self, parser=self.parser.members[name], training=training)
        return replace(alone, sigmas={}, profiles={}, calibration=None, noise=None)

    def tagged(self, sentence: Sentence) -> Sentence:
        """The sentence, with a tag for each word that lacks one if the model has a tagger."""
        check_sentence(sentence)
        if not self.tagger or "_" not in sentence.tags:
            return sentence
        note("Words without UPOS were tagged first, so the trees rest on predicted tags.")
        return self.retagged(sentence)

    def retagged(self, sentence: Sentence) -> Sentence:
        """As `tagged`, for a caller who asked for tags. Tags of another tag set are replaced."""
        return self.tagger.fill(sentence, self.training.tags) if self.tagger else sentence

    def check(self, sentence: Sentence, *, fixed: Fixable = None) -> None:
        """Raise InputError unless the model can parse the sentence, around what is fixed."""
        check_sentence(sentence)
        if fixed := as_fixed(fixed):
            self._scored(sentence, fixed)
            return
        if self.parser.needs_tags:
            if not self.tagger:
                check_tagged(sentence)
            check_tag_set(sentence, self.training.tags)
        self.parser.check(sentence)

    def _scored(self, sentence: Sentence, fixed: Fixed = NOTHING) -> ScoredSentence:
        check_sentence(sentence)
        if (scored := self._recent.get(sentence, fixed)) is not None:
            return scored
        if not fixed:
            self.check(sentence)
            return self._recent.add(sentence, fixed, ScoredSentence.of(self.tagged(sentence)))
        scored = self._with_tags(sentence, fixed)
        if fixed.heads or fixed.deprels:
            scored = constrained(scored, Constraints.of(scored, fixed, self.labeller.scheme.roots))
            self.parser.check_fixed(scored)
        return self._recent.add(sentence, fixed, scored)

    def _with_tags(self, sentence: Sentence, fixed: Fixed) -> ScoredSentence:
        """Scored with the fixed tags alone, so that its scores serve whichever arcs are fixed."""
        if (tagged := fixed.tagged(sentence)) is sentence:
            return self._scored(sentence)
        tags = Fixed(tags=fixed.tags)
        scored = self._recent.get(sentence, tags)
        return scored or self._recent.add(sentence, tags, self._scored(tagged))

    def save(self, path: FilePath) -> None:
        calibration = self.calibration or self.parser.calibration
        meta: dict[str, object] = {
            "training": asdict(self.training),
            "sigmas": dict(self.sigmas),
            "profiles": dict(self.profiles),
            "k": self.k,
            "noise": self.noise,
            "calibration": calibration and asdict(calibration),
        }
        if self.stale_calibration:
            meta["stale_calibration"] = True
        meta["parser"], arrays = self.parser.stored()
        meta["labeller"], weights = self.labeller.stored()
        arrays = arrays | weights
        for name, part in (("tagger", self.tagger), ("splitter", self.splitter)):
            if part and not (isinstance(part, HeadTagger) and self.parser.needs_encoder):
                meta[name], own = part.stored()
                arrays |= archive.nested(name, own)
        archive.save(path, KIND, _VERSION, meta, arrays)


def load(source: Source) -> Model:
    """The model that `Model.save` wrote. Version 2 names no noise, and 1 no tagger either."""
    with archive.opened(source, KIND, _VERSION) as (meta, arrays):
        facts: dict[str, Any]
        facts = {k: tuple(v) if isinstance(v, list) else v for k, v in meta["training"].items()}
        training = Training(**facts)
        parser = parser_named(training.parser).restore(meta["parser"], arrays)
        sigmas = {noise: float(sigma) for noise, sigma in meta["sigmas"].items()}
        checked_sigma(sigmas.values())
        profiles = {noise: tuple(map(float, row)) for noise, row in meta["profiles"].items()}
        if not all(
            len(row) == len(parser.templates) and np.isfinite(row).all() and min(row) >= 0
            for row in profiles.values()
        ):
            raise ValueError("A profile does not fit the templates")
        labeller = Labeller.restore(meta["labeller"], arrays)
        calibration = None
        if parser.calibration:
            fitted = meta["calibration"]
            calibration = Calibration(tuple(fitted["powers"]), fitted["prior"])
            if len(calibration.powers) != len(parser.calibration.powers):
                raise ValueError("The calibration is another parser's")
        parts: dict[str, Any] = {
            name: restore(meta[name], archive.inside(name, arrays))
            for name, restore in (("tagger", any_tagger), ("splitter", Splitter.restore))
            if name in meta
        }
        parts["stale_calibration"] = "stale_calibration" in meta
        k, noise = check_k(meta["k"]), meta.get("noise")
        if noise not in (None, *parser.noises):
            raise ValueError("The noise is another parser's")
        model = Model(
            parser, training, sigmas, labeller, profiles, k, calibration, noise=noise, **parts
        )
    if parser.needs_encoder or isinstance(model.tagger, HeadTagger):
        hub.encoder()  # If it is missing, say so now, and not for each sentence.
    return with_head(model)


def with_head(model: Model) -> Model:
    """The model with its tags and relations from its parser's head, if the parser has one."""
    if not model.parser.needs_encoder:
        return model
    reader, training = cast(EncoderParser, model.parser).reader, model.training
    tagger = model.tagger or HeadTagger.of(reader, training.sentences, training.seed)
    return replace(model, tagger=tagger, labeller=HeadLabeller(reader, model.labeller))


def check_tagged(sentence: Sentence) -> None:
    if "_" in sentence.tags:
        cause = "UPOS is missing, and the parser needs a tag for every word. Tag the file first"
        hint = "`tremula parse` does so if you give it --language or --tagger"
        raise error_at(sentence, cause, sentence.tags.index("_")).hinted(hint)


def parser_named(name: str) -> type[Parser]:
    if name not in PARSERS:
        raise InputError(f"The parser must be {' or '.join(PARSERS)}, not {name!r}")
    return PARSERS[name]
