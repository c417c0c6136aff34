"""Making the files of the multilingual model: its head, its splitter and its settings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tremula.base.errors import InputError
from tremula.base.files import atomic_write
from tremula.experiments import protocols
from tremula.experiments.multilingual import heads, readings, samples
from tremula.experiments.multilingual.heads import Members
from tremula.experiments.multilingual.store import Store
from tremula.measure.sigma import learn_sigma
from tremula.models import lookup, multilingual, shipped
from tremula.models.corpora import Corpus, find_language, in_folder
from tremula.models.model import Model
from tremula.models.multilingual import GROUPS, OWN, SEEN, UNSEEN, Settings, Tuning
from tremula.parsers.encoder.reader import HEAD_FILE, Reader
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence, with_tags

FILES = (HEAD_FILE, multilingual.SPLITTER_FILE, multilingual.SETTINGS_FILE)

_SIGMA_SENTENCES = 150
_LEAST_SIGMA = 1.0  # With less, the encoder's trees would hide doubt that it has.


def build(treebanks: Path, run: Path) -> Path:
    """Make whichever of `FILES` the run lacks, from UD 2.16, and return their folder."""
    folder, store = run / "models", Store(run)
    if all((folder / file).is_file() for file in FILES):
        return folder
    languages = samples.languages(in_folder(treebanks))
    parts = {name: part for name, own in languages.items() if (part := samples.for_shipping(own))}
    if not parts or len(parts) == len(languages):
        cause = "This needs languages to train on, and one with too few sentences, to tune on"
        raise InputError(cause, str(treebanks))
    head = heads.trained(
        folder / HEAD_FILE, lambda: list(parts.values()), heads.SHIPPED_SCHEDULE, store
    )
    if not (path := folder / multilingual.SPLITTER_FILE).is_file():
        texts = {name: samples.for_splitting(languages[name]) for name in parts}
        multilingual.train_splitter(texts, path)
    sentences = [sentence for part in parts.values() for sentence in part]
    training = replace(
        multilingual.training_of(len(sentences), sum(map(len, sentences)), tuple(parts)),
        treebanks=tuple(c.id for name in parts for c in languages[name] if c.has("train")),
    )
    reader = Reader(head, store)
    dev = {
        name: _as_typed(reader, store, _dev(own, name in parts)) for name, own in languages.items()
    }
    tunings = {group: _tuned(group, reader, dev, training.languages) for group in GROUPS}
    model = multilingual.assembled(reader, shipped.all_languages(), tunings[SEEN], training)
    seen = [sentence for name in parts for sentence in dev[name]]
    sigmas = _sigmas(multilingual.encoder_of(model, tunings[SEEN]), seen)
    with atomic_write(folder / multilingual.SETTINGS_FILE) as stream:
        stream.write(Settings(training, tunings, sigmas).text().encode())
    return folder


def _dev(corpora: Sequence[Corpus], seen: bool) -> list[Sentence]:
    if not seen:
        return [sentence for corpus in corpora for sentence in samples.unseen(corpus, "dev")]
    words = samples.MAIN_DEV_WORDS if samples.main(corpora) else samples.OTHER_DEV_WORDS
    return samples.for_tuning(corpora, words)


def _as_typed(reader: Reader, store: Store, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences as they would be if a user typed them: with the head's tags, and no FEATS."""
    store.add(sentences)
    return [
        with_tags(samples.bare(s), [UNIVERSAL_TAGS[i] for i in best])
        for s in sentences
        for best in [reader.tagged(s.forms).scores.argmax(axis=1)]
    ]


def _tuned(
    group: str, reader: Reader, dev: dict[str, list[Sentence]], seen: Sequence[str]
) -> Tuning:
    def members(language: str) -> Members:
        return Members(reader, linear_for(language) if group == OWN else shipped.all_languages())

    def belongs(language: str) -> bool:
        if group == UNSEEN:
            return language not in seen
        return language in seen and (group == SEEN or not linear_for(language).training.delex)

    sentences = [(members(name), s) for name, part in dev.items() if belongs(name) for s in part]
    if not sentences:
        raise InputError(f"There are no dev sentences to tune the {group} languages on")
    examples = []
    for example in readings.examples(readings.TUNE):
        if group != UNSEEN and belongs(example.language):
            best = reader.tagged(example.sentence.forms).scores.argmax(axis=1)
            tagged = with_tags(example.sentence, [UNIVERSAL_TAGS[i] for i in best])
            examples.append((members(example.language), example._replace(sentence=tagged)))
    return heads.tuned(sentences, examples, _LEAST_SIGMA)


@cache
def linear_for(language: str) -> Model:
    """The language's shipped model, or else the cross-lingual one. A user's own do not count."""
    codes = {path.stem for path in shipped.LANGUAGES.glob("*.npz")}
    own = {find_language(code).name: code for code in codes}
    return lookup.model(own.get(language, lookup.ALL))


def _sigmas(model: Model, dev: Sequence[Sentence]) -> dict[str, float]:
    dev = protocols.sample(dev, _SIGMA_SENTENCES, seed=0)
    for noise in model.parser.noises:
        model = learn_sigma(model, dev, noise=noise, objective="oracle", k=50, threads=1).model
    return dict(model.sigmas)
