"""All the sentences under the sidebar's settings: their scores, and their trees to download."""

import streamlit as st

from pages.parts.constituency.panels import SCORES
from pages.parts.constituency.view import View
from pages.parts.runtime import background
from pages.parts.runtime.text import counted, plain
from pages.parts.widgets import charts, kinds
from pages.parts.widgets.glossary import TERMS
from tremula.figures.text import shorten
from tremula.lists.methods import Method
from tremula.measure.phrase_corpus import ParsedCorpus, parse_corpus


def show(view: View) -> None:
    model, sentences = view.model, view.corpus
    methods = tuple(kind.method for kind in view.lists)
    corpus = background.run(
        "phrase corpus",
        (model, sentences, methods),
        lambda progress: parse_corpus(model, sentences, methods, background.THREADS, progress),
        f"Parsing {counted(len(sentences))}",
    )
    if corpus is None:
        return
    if unknown := sorted({tag for tree in sentences for tag in model.unknown_tags(tree)}):
        tags = plain(shorten(" ".join(unknown), 200))
        st.caption(f"In all the sentences, the model had to guess at these tags: {tags}")
    with st.grid(2, min_column_width=400):
        card = st.card(counted(len(sentences)), caption=_basis(view), key="phrase-corpus")
        summaries = {kind: corpus.summary(kind.method) for kind in view.lists}
        kinds.scores(card, "phrase-corpus", summaries, SCORES)
        with card, st.container(horizontal=True):
            _offer("MOM", corpus, methods[0])
            _offer("1-best", corpus, None)
        with st.card("Each sentence’s F1 and perturbed list", help=TERMS["F1"]):
            _sentences(corpus, methods[0])


def _basis(view: View) -> str:
    scored = sum(bool(sentence.spans) for sentence in view.corpus)
    if not scored:
        return "There is no F1, as there are no gold trees."
    if scored < len(view.corpus):
        return f"F1 is over the {counted(scored)} with a gold tree."
    return f"F1 is against their {'model-labelled' if view.model_labelled else 'gold'} trees."


def _offer(name: str, corpus: ParsedCorpus, method: Method | None) -> None:
    st.download_button(
        f"Save the {name} trees",
        lambda: corpus.brackets(method),
        f"{name.lower()}.mrg",
        "text/plain",
        on_click="ignore",
        icon=":material/download:",
    )


def _sentences(corpus: ParsedCorpus, method: Method) -> None:
    scores = {"best_f1": "1-best", "f1": "MOM", "oracle_f1": "Oracle"}
    charts.table(
        corpus.table(method),
        "phrase-sentences",
        height=270,
        row_height=30,
        column_config={
            "number": st.column_config.NumberColumn("No.", width=40),
            "text": st.column_config.TextColumn("Sentence", width=200),
            "distinct_trees": st.column_config.NumberColumn("Trees", help=TERMS["distinct trees"]),
        }
        | {key: st.column_config.NumberColumn(name, format="%.1f") for key, name in scores.items()},
    )
