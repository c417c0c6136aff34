"""Training a dependency model: a parser alone, or with all that it needs to read raw text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tremula.base.errors import InputError
from tremula.base.limits import MAX_TAGS, check_epochs, check_seed
from tremula.base.notes import note
from tremula.base.parallel import Progress
from tremula.models.model import (
    DEFAULT_PARSER,
    Model,
    Training,
    check_tagged,
    parser_named,
    with_head,
)
from tremula.parsers.encoder.parser import check_adaptable
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.labeller.scheme import check_relations
from tremula.parsers.mixed.parser import Mixed
from tremula.parsers.parser import TrainingSet
from tremula.parsers.partial import completed
from tremula.tagger import Tagger
from tremula.tagger.training import Trainer
from tremula.text import scripts
from tremula.text.attributes import Borrowed, partly_bare
from tremula.text.labels import check_learnable
from tremula.text.splitter import Splitter
from tremula.text.treebank import Sentence, checked_sentences, known_heads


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
    """Train on sentences with tags and gold trees. Some of their words may lack either.

    A `delex` model sees no words. Any other gets a splitter and a tagger too, for `read_text`.
    `dev` sentences, which must be whole, choose the parser's settings and calibrate its confidence.
    """
    data = _training_set(sentences, parser, delex, dev, seed, epochs, progress)
    if delex:
        return _plain(parser, data)
    if len({tag for sentence in data.sentences for tag in sentence.tags} - {"_"}) > MAX_TAGS:
        note(f"There are over {MAX_TAGS} different tags, so the model cannot tag or read raw text.")
        return _plain(parser, data)
    splitter = Splitter.train(data.sentences, seed=data.seed, progress=_part(data, 0, 10))
    if parser_named(parser).needs_encoder:  # Its head is its tagger.
        model = _plain(parser, replace(data, progress=_part(data, 10, 100)))
    else:
        model = _for_text(parser, data)
    sample = data.sentences[:: 1 + len(data.sentences) // 100]
    used = scripts.used_in(" ".join(sentence.text for sentence in sample))
    return replace(model, splitter=splitter, training=replace(model.training, scripts=used))


def train_parser(
    sentences: Iterable[Sentence],
    *,
    parser: str = DEFAULT_PARSER,
    delex: bool = False,
    dev: Iterable[Sentence] = (),
    seed: int = 0,
    epochs: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """As `train`, but by the papers' recipe: gold tags alone, and no splitter or tagger."""
    return _plain(parser, _training_set(sentences, parser, delex, dev, seed, epochs, progress))


def train_language(main: Sequence[Sentence], related: Sequence[Sequence[Sentence]]) -> Model:
    """A tagger and a mixed parser, from treebanks of one language. They follow `main`'s ways."""
    for treebank in related:
        for sentence in treebank:
            check_trainable(sentence)
    data = _training_set(main, DEFAULT_PARSER, False, (), 0, None, None)
    return _for_text(DEFAULT_PARSER, data, related)


def tuned(model: Model, dev: Sequence[Sentence]) -> Model:
    """What `train_language` made, with its mix, sigma and confidence fitted to `dev`."""
    assert isinstance(model.parser, Mixed) and model.tagger
    data = TrainingSet((), _both_views(dev, model.tagger))
    return _calibrated(replace(model, parser=model.parser.tuned(data)), data.dev)


def check_trainable(sentence: Sentence) -> None:
    """A training sentence needs some of its heads and, if it has them all, some of its tags."""
    if sentence.heads is not None and set(sentence.tags) == {"_"}:
        check_tagged(sentence)
    known_heads(sentence)
    check_learnable("tag", sentence, sentence.tags)
    check_learnable("relation", sentence, sentence.deprels)


def check_whole(sentence: Sentence) -> None:
    """A dev sentence needs all its tags and heads."""
    check_tagged(sentence)
    sentence.gold()


def _training_set(
    sentences: Iterable[Sentence],
    parser: str,
    delex: bool,
    dev: Iterable[Sentence],
    seed: int,
    epochs: int | None,
    progress: Progress | None,
) -> TrainingSet:
    """Whatever can be refused is refused here, before any time is spent."""
    if parser_named(parser).needs_encoder:
        check_adaptable(delex)
    seed = check_seed(seed)
    if epochs is not None:
        epochs = check_epochs(epochs)
    sentences, dev = checked_sentences(sentences), checked_sentences(dev)
    if not sentences:
        raise InputError("There are no sentences to train on")
    for sentence in sentences:
        check_trainable(sentence)
    for sentence in dev:
        check_whole(sentence)
    check_relations(sentences)
    if all(set(sentence.tags) == {"_"} for sentence in sentences):
        check_tagged(sentences[0])
    if any(sentence.heads is None for sentence in sentences):
        sentences = _with_partial(sentences, parser)
    return TrainingSet(sentences, dev, delex, seed, epochs, progress or TrainingSet.progress)


def _with_partial(sentences: list[Sentence], parser: str) -> list[Sentence]:
    """Those that the parser can learn from, where some have only a part of their tree."""
    whole = [sentence for sentence in sentences if sentence.heads is not None]
    count = f"{len(sentences) - len(whole):,} of the {len(sentences):,} sentences"
    if parser_named(parser).learns_from_partial:
        note(f"Some heads are missing in {count}. The model learns from the heads that are there.")
        return sentences
    if not whole:
        raise InputError(f"The {parser} parser learns only from whole trees, and there are none")
    note(f"The {parser} parser learns only from whole trees, so {count} were left out.")
    return whole


def _tagged(sentences: Sequence[Sentence], tagger: Tagger) -> list[Sentence]:
    """A parser needs a tag for every word, so the tagger gives those that are missing."""

    def tagged(sentence: Sentence) -> Sentence:
        note("Some words have no UPOS, so the parser learns with predicted tags in their place.")
        return replace(sentence, tags=tuple(tagger.tag(sentence, given=sentence.tags)))

    return [tagged(sentence) if "_" in sentence.tags else sentence for sentence in sentences]


def _plain(parser: str, data: TrainingSet) -> Model:
    if any("_" in sentence.tags for sentence in data.sentences):
        tagger = Trainer([data.sentences], seed=data.seed).tagger()
        data = replace(data, sentences=_tagged(data.sentences, tagger))
    seen, labelled = _seen(parser, data, data.sentences), data.sentences
    if data.delex:
        data = replace(data, sentences=partly_bare(data.sentences))
    return _model(data, seen, labelled)


def _for_text(parser: str, data: TrainingSet, related: Sequence[Sequence[Sentence]] = ()) -> Model:
    """Each sentence is learned in two views: as its file has it, and as if it had been typed."""
    main = data.sentences
    others = [Borrowed.of(s, source) for source, each in enumerate(related, 1) for s in each]
    trainer = Trainer([main, *related], seed=data.seed)
    tagger = trainer.tagger(progress=_part(data, 10, 15))
    filed = _tagged([*main, *others], tagger)
    seen = _seen(parser, data, filed)
    typed = list(map(_as_typed, filed, trainer.jackknifed(_part(data, 15, 25))))
    both, rounds = [*filed, *typed], _rounds(len(main), len(others))
    labelled = [both[i] for i in rounds[0]] if others else both

    data = replace(data, sentences=filed, progress=_part(data, 30, 100))
    if parser_named(parser).learns_for_text:
        dev = _both_views(data.dev, tagger)
        data = replace(data, sentences=both, dev=dev, rounds=rounds, for_text=True)
    return replace(_model(data, seen, labelled), tagger=tagger)


def _both_views(dev: Sequence[Sentence], tagger: Tagger) -> list[Sentence]:
    return [*dev, *(_as_typed(sentence, tagger.tag(sentence)) for sentence in dev)]


def _as_typed(sentence: Sentence, predicted: Sequence[str]) -> Sentence:
    return replace(sentence, tags=tuple(predicted), feats=("_",) * len(sentence))


def _rounds(main: int, others: int) -> list[np.ndarray]:
    """What two epochs in turn visit, among all the filed views and then all the typed ones.

    A sentence changes its view with each epoch, so the second view costs no time. Beside other
    treebanks, the main one has both views in each epoch, so that its conventions prevail.
    """
    count = main + others
    numbers = np.arange(count)
    twice = numbers[: main if others else 0]
    return [
        np.append(
            numbers + count * ((numbers + turn) % 2), twice + count * ((twice + turn + 1) % 2)
        )
        for turn in (0, 1)
    ]


def _part(data: TrainingSet, first: int, last: int) -> Progress:
    """The progress of a step that takes the whole from `first` to `last` percent."""
    return lambda done, total: data.progress(first + (last - first) * done // total, 100)


def _seen(parser: str, data: TrainingSet, sentences: Sequence[Sentence]) -> Training:
    tags = tuple(sorted({tag for sentence in sentences for tag in sentence.tags}))
    return Training(parser, data.delex, len(sentences), sum(map(len, sentences)), data.seed, tags)


def _model(data: TrainingSet, seen: Training, labelled: Sequence[Sentence]) -> Model:
    """`labelled` are the sentences for the labeller."""
    parser = parser_named(seen.parser).train(data)
    labeller = Labeller.train([completed(parser, s) for s in labelled], data.delex, data.seed)
    model = with_head(Model(parser, seen, {}, labeller))
    return _calibrated(model, data.dev) if data.dev else model


def _calibrated(model: Model, dev: Sequence[Sentence]) -> Model:
    noise = model.parser.noises[0]
    if model.parser.learns_sigma:
        model = replace(model, sigmas={noise: model.sigma(noise)})
    return model.calibrated(dev, [model.sample(sentence) for sentence in dev])
