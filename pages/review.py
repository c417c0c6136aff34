"""Review: in a file, which arcs to check first."""

import streamlit as st

from pages.parts.review import panels
from pages.parts.runtime import background, navigation, session, url
from pages.parts.sidebar import given, languages, models
from pages.parts.widgets import controls
from tremula.models import lookup
from tremula.models.corpora import Corpus
from tremula.review import judge
from tremula.review.report import DEFAULT_TOP, Review
from tremula.text.treebank import Invalid, Sentence, fault_of

Items = list[Sentence | Invalid]

_JUDGES = {
    "own": "Tremula’s parsers",
    lookup.MULTILINGUAL: "The multilingual model",
    **given.SOURCES,
}
_REQUEST = (
    "Upload a CoNLL-U file or plain text in the sidebar. If it has trees, their arcs are ranked by "
    "doubt. If it has none, it is parsed and the least certain arcs come first."
)
_TOPS = (0.5, 1.0, 2.0, DEFAULT_TOP, 10.0, 20.0, 50.0, 100.0)


def show() -> None:
    with st.sidebar:
        picked = languages.pick()
        picker = st.container()
        top = url.number("top", 0.01, 100.0, DEFAULT_TOP)
        st.select_slider(
            "Arcs to check",
            sorted({*_TOPS, top}),
            format_func=lambda percent: f"{percent:g}%",
            **url.widget("top"),
            help="The most doubtful share of the arcs, which is listed and highlighted.",
        )
        seed = controls.seed("Fixes the parts and the noise.")

    if not (corpus := languages.ready(picked, _REQUEST)):
        return
    items = languages.items(corpus)
    with picker:
        choice = models.pick(corpus.language) if _lacks_trees(corpus, items) else _judge()
    chosen = None
    if choice:
        if not (chosen := models.obtain(choice, corpus)):
            return
        picker.caption(chosen.note)
    if found := _review(corpus, items, chosen, seed):
        if session.changed("reviewed", (corpus, chosen and chosen.key, seed)):
            url.forget("arc")
        panels.heading(corpus, found, top)
        panels.arcs(found, top)


def _judge() -> models.Choice | None:
    """For a file with trees: another model or its output, or None for models that never saw it."""
    model = url.held("model")
    if session.changed("model to judge by", model):
        url.forget("judge")
    judge = url.choice("judge", _JUDGES, model if model in _JUDGES else "own")
    st.selectbox(
        "Judged by",
        _JUDGES,
        format_func=_JUDGES.__getitem__,
        **url.widget("judge"),
        help="Tremula’s parsers never judge a sentence that they were trained on.",
    )
    upload = given.uploader(judge) if judge in given.SOURCES else None
    return None if judge == "own" else models.Choice(judge, judge, upload)


def _lacks_trees(corpus: Corpus, items: Items) -> bool:
    sentences = (item for item in items if isinstance(item, Sentence))
    return session.kept(
        "lacks trees", corpus, lambda: all(s.heads is None and not fault_of(s) for s in sentences)
    )


def _review(
    corpus: Corpus, items: Items, chosen: models.Obtained | None, seed: int
) -> Review | None:
    return background.run(
        "review",
        (corpus, chosen and chosen.key, seed),
        lambda progress: judge.review(
            items,
            chosen.model if chosen else None,
            language=corpus.language,
            seed=seed,
            threads=background.THREADS,
            progress=progress,
        ),
        "Judging every arc",
        kept=1,  # Each holds a copy of the file.
    )


if __name__ == "__main__":
    navigation.run()
