"""Reviewing a file: choosing the models that judge it, and asking them about every sentence."""

from collections.abc import Iterable, Sequence
from functools import partial

from tremula.base.errors import InputError
from tremula.base.limits import check_seed
from tremula.base.parallel import Progress, ordered_map
from tremula.models import shipped
from tremula.models.annotate import parsed
from tremula.models.model import DEFAULT_PARSER, Model, check_tagged
from tremula.models.training import train_parser
from tremula.review import doubt
from tremula.review.arc_prior import ArcPrior
from tremula.review.doubt import Verdict
from tremula.review.folds import MAX_TRAINING_SENTENCES, Fold, folds
from tremula.review.report import Review
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence

MIN_WORDS = 1_000
"""With fewer annotated words for a fold to train on, a shipped model judges instead."""

_TRAINING_STEPS, _STEPS = 80, 100  # Of progress, in each fold.


def review(
    sentences: Iterable[Sentence | Invalid],
    model: Model | None = None,
    *,
    language: str = "",
    parser: str = DEFAULT_PARSER,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Review:
    """Rank every arc by doubt. Sentences without a tree are parsed first.

    With no `model`, the file is cross-validated with `parser` or, if too little of it is annotated,
    judged by the shipped model that never saw `language`. What cannot be judged is listed.
    """
    seed = check_seed(seed)
    if model:
        sentences = [model.tagged(s) if isinstance(s, Sentence) else s for s in sentences]
    results: list[Sentence | Invalid | Verdict] = list(treebank.screened(sentences, _check))
    sound = {place: item for place, item in enumerate(results) if isinstance(item, Sentence)}
    places = list(sound)
    parts = folds(list(sound.values()), seed)
    if model:
        plan = "Judged by the model that you chose, without cross-validation."
    elif parts and all(sum(map(len, fold.training_set)) >= MIN_WORDS for fold in parts):
        plan = _cross_validation_plan(parts, parser)
    else:
        model = shipped.cross_lingual(language, parser)
        plan = _shipped_plan(model, language, any(s.heads is not None for s in sound.values()))

    def report(fold: int, first: int, last: int, done: int, total: int) -> None:
        if progress:
            step = first + (last - first) * done // max(total, done, 1)
            progress(fold * _STEPS + step, len(parts) * _STEPS)

    trained = 0 if model else _TRAINING_STEPS
    for i, fold in enumerate(parts):
        training = partial(report, i, 0, trained)
        judge = model or train_parser(
            fold.training_set, parser=parser, seed=seed, progress=training
        )
        verdicts = ordered_map(
            partial(_verdict, judge, ArcPrior(fold.training_set), seed),
            [sound[places[member]] for member in fold.judged],
            threads,
            partial(report, i, trained, _STEPS),
        )
        for member, verdict in zip(fold.judged, verdicts, strict=True):
            results[places[member]] = verdict

    done = [result for result in results if not isinstance(result, Sentence)]
    if not done:
        raise InputError("There are no sentences to review")
    if isinstance(done[0], Invalid) and all(isinstance(result, Invalid) for result in done):
        raise done[0].error
    return Review(done, plan)


def _check(sentence: Sentence) -> None:
    check_tagged(sentence)
    if fault := treebank.fault_of(sentence):
        raise fault


def _verdict(model: Model, prior: ArcPrior, seed: int, sentence: Sentence) -> Verdict | Invalid:
    (item,) = treebank.screened([sentence], model.check)
    if isinstance(item, Invalid):
        return item
    trees = model.sample(sentence, seed=seed)
    confidence = model.confidence(sentence, trees)
    if sentence.heads is not None:
        return doubt.of_annotation(sentence, confidence, prior.of(sentence))
    return doubt.of_parse(parsed(model, sentence, trees), confidence)


def _cross_validation_plan(parts: Sequence[Fold], parser: str) -> str:
    most = max(len(fold.training_set) for fold in parts)
    share = f"{most:,} sentences from" if most == MAX_TRAINING_SENTENCES else "the trees in"
    return (
        f"Cross-validated in {len(parts)} parts: each is judged by a {parser} parser "
        f"trained on {share} the others. None judges a sentence that it saw."
    )


def _shipped_plan(model: Model, language: str, has_trees: bool) -> str:
    reason = (
        f"The file is too small to cross-validate, which takes {MIN_WORDS:,} annotated words in "
        "each training set"
        if has_trees
        else "The file has no trees"
    )
    caveat = (
        f"It never saw {language}."
        if language and language not in model.training.languages
        else "If the sentences come from a UD training set, it may have seen them."
    )
    return (
        f"{reason}, so the judge is the shipped {model.training.parser} parser, trained on "
        f"{len(model.training.languages)} languages without their words. {caveat}"
    )
