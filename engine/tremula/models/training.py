"""Training a dependency model."""

from collections.abc import Iterable
from dataclasses import replace

from tremula.base.errors import InputError
from tremula.base.limits import check_epochs, check_seed
from tremula.base.parallel import Progress
from tremula.models.model import DEFAULT_PARSER, Model, Training, check_tagged, parser_named
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.parser import TrainingSet
from tremula.text.attributes import partly_bare
from tremula.text.treebank import Sentence, checked_sentences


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
    kind = parser_named(parser)
    seed = check_seed(seed)
    if epochs is not None:
        epochs = check_epochs(epochs)
    sentences = checked_sentences(sentences)
    examples = partly_bare(sentences) if delex else sentences
    data = TrainingSet(
        examples, checked_sentences(dev), delex, seed, epochs, progress or TrainingSet.progress
    )
    if not data.sentences:
        raise InputError("There are no sentences to train on")
    for sentence in (*data.sentences, *data.dev):
        check_trainable(sentence)
    training = Training(
        parser,
        delex,
        sentences=len(data.sentences),
        words=sum(map(len, data.sentences)),
        seed=seed,
        tags=tuple(sorted({tag for sentence in data.sentences for tag in sentence.tags})),
    )
    labeller = Labeller.train(sentences, delex, seed)  # First, as it may refuse the relations.
    model = Model(kind.train(data), training, {}, labeller)
    if not data.dev:
        return model
    noise = kind.noises[0]
    if kind.learns_sigma:
        model = replace(model, sigmas={noise: model.sigma(noise)})
    return model.calibrated(data.dev, [model.sample(s) for s in data.dev])


def check_trainable(sentence: Sentence) -> None:
    check_tagged(sentence)
    sentence.gold()
