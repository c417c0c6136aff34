"""Who judges the file, and the best ranking that there is so far."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import background, session, url
from pages.parts.sidebar import given, models, multilingual, saved
from pages.parts.widgets import controls
from pages.parts.widgets.containers import Container
from tremula.base.parallel import Progress
from tremula.models import lookup
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.review import judge
from tremula.review.draft import Items
from tremula.review.report import Review
from tremula.text.treebank import Sentence, fault_of

_JUDGES = {
    "own": "Tremula’s parsers",
    lookup.MULTILINGUAL: "The multilingual model",
    saved.NAME: saved.LABEL,
    **given.SOURCES,
}
_SECOND = (
    "The multilingual model judges too, which finds more errors and takes longer. It may have "
    "trained on public UD sentences, and would then agree with their errors."
)
_LOOK_EVERY = 0.3  # seconds, for the early ranking


class Judges(NamedTuple):
    model: Model | None  # None for Tremula's own choice.
    key: Hashable
    second: Model | None


class Retrained(NamedTuple):
    model: Model
    items: Items  # The file with no arcs but the checked ones.
    checked: int  # How many those are.
    round: int
    notes: Sequence[str]  # What retraining had to say.


class Ranked(NamedTuple):
    found: Review
    retrained: Retrained | None


@dataclass
class _Early:
    """Where the working thread leaves a provisional ranking."""

    found: Review | None = None
    may_come: bool = True

    def take(self, found: Review) -> None:
        self.found = found


def pick(sidebar: Container, corpus: Corpus, items: Items) -> Judges | None:
    """While a model is missing, the page says why."""
    with sidebar:
        choice = models.pick(corpus.language) if _lacks_trees(corpus, items) else _judge()
        note = st.empty()
        is_alone = choice is not None and choice.source == lookup.MULTILINGUAL
        wants_second = not is_alone and controls.toggle(
            "second", "Multilingual second judge", _SECOND
        )
    chosen = None
    if choice:
        if not (chosen := models.obtain(choice, corpus)):
            return None
        note.caption(chosen.note)
    second = multilingual.obtain(corpus) if wants_second else None
    return Judges(chosen.model if chosen else None, chosen and chosen.key, second)


def ranked(
    corpus: Corpus,
    items: Items,
    judges: Judges,
    retrained: Retrained | None,
    seed: int,
    punctuation: bool,
) -> Ranked | None:
    """Until the full ranking is there, the last one of this corpus, or else an early one."""
    key = (corpus, judges.key, judges.second is not None, seed, retrained and retrained.round)
    early = session.quick("early review", key, _Early)

    def work(progress: Progress) -> Review:
        try:
            return judge.review(
                retrained.items if retrained else items,
                retrained.model if retrained else judges.model,
                language=corpus.language,
                seed=seed,
                threads=background.THREADS,
                progress=progress,
                second=judges.second,
                early=early.take,
            )
        finally:
            early.may_come = False

    found = background.run(
        "review",
        key,
        work,
        "Parsing the rest again" if retrained else "Judging every arc",
        kept=2 if retrained else 1,  # Each holds a copy of the file.
    )
    shown: list[Ranked] = session.quick("shown review", corpus, list)
    if found:
        shown[:] = [Ranked(found, retrained)]
        early.found = None
    elif not shown and early.found:
        shown.append(Ranked(early.found, retrained))
    elif not shown:
        if early.may_come:
            st.fragment(lambda: early.found and st.rerun(), run_every=_LOOK_EVERY)()
        return None
    [best] = shown
    same = session.quick(
        "review", (best.found, punctuation), lambda: replace(best.found, punctuation=punctuation)
    )
    return best._replace(found=same)


def _judge() -> models.Choice | None:
    """For a file with trees: another model or its output, or None for Tremula's own choice."""
    model = url.held("model")
    if session.changed("model to judge by", model):
        url.forget("judge")
    judge = url.choice("judge", _JUDGES, model if model in _JUDGES else "own")
    st.selectbox(
        "Judged by",
        _JUDGES,
        format_func=_JUDGES.__getitem__,
        **url.widget("judge"),
        help="The line under the heading says which models judged, and what they may have seen.",
    )
    if judge == saved.NAME:
        return models.Choice(judge, judge, saved.uploader())
    upload = given.uploader(judge) if judge in given.SOURCES else None
    return None if judge == "own" else models.Choice(judge, judge, upload)


def _lacks_trees(corpus: Corpus, items: Items) -> bool:
    sentences = (item for item in items if isinstance(item, Sentence))
    return session.kept(
        "lacks trees", corpus, lambda: all(s.heads is None and not fault_of(s) for s in sentences)
    )
