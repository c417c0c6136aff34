"""Reviewing a file: choosing the models that judge it, and asking them about every sentence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.base.limits import MAX_TAGS, check_seed
from tremula.base.parallel import Progress, ordered_map
from tremula.models import shipped
from tremula.models.model import DEFAULT_PARSER, Model, check_tagged, parser_named
from tremula.models.training import train_parser
from tremula.review import outside
from tremula.review.arc_prior import ArcPrior
from tremula.review.doubt import Verdict
from tremula.review.evidence import OUTSIDE, OWN, SECOND
from tremula.review.folds import MAX_TRAINING_SENTENCES, Fold, folds
from tremula.review.habits import Habits
from tremula.review.panel import Panel, guessed_heads
from tremula.review.report import Review
from tremula.review.seat import Judge
from tremula.review.weights import slip_rate
from tremula.tagger.training import train as train_tagger
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence

MIN_WORDS = 1_000
"""With fewer annotated words for a fold to train on, the file is not cross-validated."""

PROVISIONAL = (
    "This ranking is provisional: one quick parser made it, and it will change when the other "
    "judges have finished."
)

_QUICK_WORDS = 1_000  # Without training, a smaller file is judged in a second anyway.
_TRAINING_STEPS, _STEPS = 70, 100  # Of progress, in each fold.


def review(
    sentences: Iterable[Sentence | Invalid],
    model: Model | None = None,
    *,
    second: Model | None = None,
    language: str = "",
    parser: str = DEFAULT_PARSER,
    punctuation: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    early: Callable[[Review], object] | None = None,
) -> Review:
    """Rank every word by doubt. What a sentence lacks of its tree is parsed first.

    With no `model`, the judges are a shipped model and, if enough of the file is annotated,
    `parser` by cross-validation. `second` joins them. What cannot be judged is listed.

    If the judges will take long, `early` first gets a provisional review.
    """
    parser_named(parser)
    file = _File.of(sentences, model, second, check_seed(seed), threads)
    habits, parts = file.habits, file.parts
    trains = not model and all(sum(map(len, fold.training_set)) >= MIN_WORDS for fold in parts)
    if model:
        plan = "Judged by the model that you chose, without cross-validation."
    elif not trains:
        model, name = outside.for_file(file.human, language, parser)
        plan = f"{_too_little(file.human)}, so the judge is {name}"
    else:
        plan = _cross_validation_plan(parts, parser)
        if habits.is_ud:
            model, name = outside.for_file(file.human, language)
            plan += f" Beside it sits {name}"
    judges = [Judge(OUTSIDE, model, habits.inventory)] if model else []
    if second:
        judges.append(Judge(SECOND, second, habits.inventory))
        plan += f" {_second_plan(second)}"

    if any(guessed_heads(sentence).any() for sentence in file.sound.values()):
        plan += " Unchecked words with HeadProb are taken for a parser’s guesses."

    is_slow = trains or sum(map(len, file.human)) >= _QUICK_WORDS
    if early and is_slow and (quick := _quick(model, language, habits)):
        with notes.collected():  # They would be of a judge that the final review does not have.
            first = file.judged(lambda fold, progress: [quick], PROVISIONAL)
        if any(isinstance(verdict, Verdict) for verdict in first.verdicts):
            early(replace(first, punctuation=punctuation, provisional=True))

    def seated(fold: Fold, progress: Progress) -> list[Judge]:
        if not trains:
            return judges
        return [Judge(OWN, _trained(fold, parser, file.seed, progress), habits.inventory), *judges]

    found = file.judged(seated, plan, progress, _TRAINING_STEPS * trains)
    _check_any(found.verdicts)
    return replace(found, punctuation=punctuation)


@dataclass(frozen=True)
class _File:
    items: list[Sentence | Invalid]
    sound: dict[int, Sentence]  # By place among the items.
    human: list[Sentence]  # The same, with a tree only where no parser made any of it.
    parts: list[Fold]
    habits: Habits
    seed: int
    threads: int | None

    @classmethod
    def of(
        cls,
        sentences: Iterable[Sentence | Invalid],
        model: Model | None,
        second: Model | None,
        seed: int,
        threads: int | None,
    ) -> "_File":
        items = list(treebank.screened(sentences, partial(_check, model)))
        _check_any(items)
        sound = {place: item for place, item in enumerate(items) if isinstance(item, Sentence)}
        human = [_human(sentence, model) for sentence in sound.values()]
        annotated = [sentence for sentence in human if sentence.heads is not None]
        habits = Habits(annotated, [each for each in (model, second) if each])
        return cls(items, sound, human, folds(human, seed), habits, seed, threads)

    def judged(
        self,
        seated: Callable[[Fold, Progress], Sequence[Judge]],
        plan: str,
        progress: Progress | None = None,
        training_steps: int = 0,
    ) -> Review:
        def report(fold: int, first: int, last: int, done: int, total: int) -> None:
            if progress:
                step = first + (last - first) * done // max(total, done, 1)
                progress(fold * _STEPS + step, len(self.parts) * _STEPS)

        verdicts: dict[int, Verdict | Invalid] = {}
        verdicts |= {i: item for i, item in enumerate(self.items) if isinstance(item, Invalid)}
        panels: dict[int, Panel] = {}
        places = list(self.sound)
        for i, fold in enumerate(self.parts):
            judges = seated(fold, partial(report, i, 0, training_steps))
            panel = Panel(judges, self.habits, ArcPrior(fold.training_set), self.seed)
            members = [places[member] for member in fold.judged]
            judging = partial(report, i, training_steps, _STEPS)
            found = ordered_map(
                panel.tried, [self.sound[m] for m in members], self.threads, judging
            )
            verdicts |= zip(members, found, strict=True)
            panels |= {place + 1: panel for place in members}
        return _at_own_rate(Review([verdicts[i] for i in range(len(self.items))], plan, panels))


def _at_own_rate(found: Review) -> Review:
    """The review, with the rate of slips that the file's unchecked annotation shows."""
    judged = [verdict for verdict in found.verdicts if isinstance(verdict, Verdict)]
    if not judged:
        return found
    slips = slip_rate(np.hstack([v.odds[:, ~(v.supplied | v.checked)] for v in judged]))
    verdicts = [replace(v, slips=slips) if isinstance(v, Verdict) else v for v in found.verdicts]
    panels = {number: replace(panel, slips=slips) for number, panel in found.panels.items()}
    return replace(found, verdicts=verdicts, panels=panels)


def _check(model: Model | None, sentence: Sentence) -> None:
    if not (model and model.tagger):
        check_tagged(sentence)
    if treebank.fault_of(sentence):
        treebank.known_heads(sentence)  # It allows a part of a tree.


def _check_any(results: Sequence[object]) -> None:
    if not results:
        raise InputError("There are no sentences to review")
    if isinstance(results[0], Invalid) and all(isinstance(each, Invalid) for each in results):
        raise results[0].error


def _human(sentence: Sentence, model: Model | None) -> Sentence:
    if sentence.heads is None or guessed_heads(sentence).any():
        return replace(sentence, heads=None)
    return model.tagged(sentence) if model else sentence


def _trained(fold: Fold, parser: str, seed: int, progress: Progress) -> Model:
    model = train_parser(fold.training_set, parser=parser, seed=seed, progress=progress)
    if model.tagger or len(model.training.tags) > MAX_TAGS:
        return model
    return replace(model, tagger=train_tagger(fold.training_set, seed=seed))


def _quick(model: Model | None, language: str, habits: Habits) -> Judge | None:
    """A graph parser, which needs no samples."""
    if model and model.training.parser == DEFAULT_PARSER:
        return Judge(OUTSIDE, model.member("graph", "graph"), habits.inventory, exact=True)
    if habits.is_ud:
        return Judge(
            OUTSIDE, shipped.cross_lingual(language, "graph"), habits.inventory, exact=True
        )
    return None


def _cross_validation_plan(parts: Sequence[Fold], parser: str) -> str:
    most = max(len(fold.training_set) for fold in parts)
    share = f"{most:,} sentences from" if most == MAX_TRAINING_SENTENCES else "the trees in"
    return (
        f"Cross-validated in {len(parts)} parts: each is judged by a {parser} parser "
        f"trained on {share} the others."
    )


def _too_little(human: Sequence[Sentence]) -> str:
    if all(sentence.heads is None for sentence in human):
        return "The file has no trees annotated in full"
    return (
        f"The file is too small to cross-validate, which takes {MIN_WORDS:,} annotated words in "
        "each training set"
    )


def _second_plan(second: Model) -> str:
    if second.parser.needs_encoder:
        return (
            "The multilingual model is a second judge. It may have trained on public UD sentences, "
            "and then misses their errors."
        )
    return "The model that you added is a second judge. It misses the errors that it trained on."
