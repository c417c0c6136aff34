"""The model picker: shipped models, and models trained while the visitor waits."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import background, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import given, languages
from pages.parts.widgets import skipped, uploads
from pages.parts.widgets.glossary import TERMS
from tremula.base.errors import InputError
from tremula.experiments import protocols
from tremula.models import english, shipped
from tremula.models.corpora import Corpus
from tremula.models.model import DEFAULT_PARSER, PARSERS, Model
from tremula.models.training import check_trainable, train
from tremula.parsers.parser import Parser
from tremula.text.treebank import Sentence

_SHIPPED = {"cross": "Cross-lingual", "all": "All languages"}
_SOURCES = _SHIPPED | {
    "english": "English, with words",
    "light": f"Trained here on {protocols.LIGHT_SENTENCES} sentences",
    "upload": "Trained here on your file",
    **given.SOURCES,
}


@dataclass(frozen=True)
class Choice:
    source: str
    parser: str
    upload: Corpus | None

    @property
    def kind(self) -> type[Parser]:
        return given.PARSERS.get(self.source) or PARSERS[self.parser]


class Obtained(NamedTuple):
    model: Model
    key: Hashable  # equal for equal models
    note: str  # what the model has seen, in Markdown


def pick(corpus: Corpus | None) -> Choice:
    foreign = corpus is not None and corpus.language not in ("English", "")
    sources = [source for source in _SOURCES if not (foreign and source == "english")]
    source = url.choice("model", sources, "cross")
    st.selectbox(
        "Model",
        sources,
        format_func=_SOURCES.__getitem__,
        **url.widget("model"),
        help=TERMS["model"],
    )
    if source == "english":
        return Choice(source, english.parser().training.parser, None)
    if source in given.SOURCES:
        return Choice(source, source, given.uploader(source))
    upload = None
    if source == "upload":
        upload = uploads.uploader("file to train on", "File to train on")
    parsers = shipped.parsers() if source in _SHIPPED else list(PARSERS)
    parser = url.choice(
        "parser", parsers, DEFAULT_PARSER if DEFAULT_PARSER in parsers else parsers[0]
    )
    if len(parsers) > 1:
        st.selectbox("Parser", parsers, **url.widget("parser"), help=TERMS["parser"])
    return Choice(source, parser, upload)


def obtain(choice: Choice, corpus: Corpus) -> Obtained | None:
    """The chosen model for this corpus. While there is none, the page says why."""
    if choice.source in _SHIPPED:
        return _shipped(choice, corpus)
    if choice.source in given.SOURCES:
        return _given(choice.source, choice.upload, corpus)
    if choice.source == "english":
        note = f"The {choice.parser} parser, trained on the words and tags of English EWT."
        return Obtained(english.parser(), choice.source, note)
    if choice.source == "light":
        return _light(choice.parser, corpus)
    if choice.upload is None:
        st.info("Upload a CoNLL-U file with trees in the sidebar, to train on it.")
        return None
    return _from_upload(choice.parser, choice.upload, corpus)


def _from_upload(parser: str, file: Corpus, corpus: Corpus) -> Obtained | None:
    try:
        found = skipped.screened("training sentences", file, uploads.items(file), check_trainable)
    except InputError as error:  # Caught here, so that the rest of the sidebar is still drawn.
        st.error(plain(str(error)), icon=":material/error:")
        return None
    skipped.show("not-trained-on", found.errors, "left out of training")
    same = file.id == corpus.id
    remark = " **They are the sentences shown, so its scores flatter it.**" if same else ""
    return _trained(parser, file, lambda: found.sentences, remark)


def _shipped(choice: Choice, corpus: Corpus) -> Obtained:
    if choice.source == "cross":
        model = shipped.cross_lingual(corpus.language, choice.parser)
    else:
        model = shipped.all_languages(choice.parser)
    seen, language = model.training.languages, plain(corpus.language)
    if not language:
        verdict = "Yours may be one of them."
    elif corpus.language in seen:
        verdict = f"**It has seen {language}.**"
    else:
        verdict = f"It never saw {language}."
    read = model.parser.delex_reads
    note = f"The {choice.parser} parser, trained on the {read} of {len(seen)} languages. {verdict}"
    return Obtained(model, (choice.parser, seen), note)


def _given(source: str, file: Corpus | None, corpus: Corpus) -> Obtained | None:
    if file is None:
        given.ask(source, corpus)
        return None
    try:
        model = given.model(source, file, corpus)
    except InputError as error:  # Caught here, so that the rest of the sidebar is still drawn.
        st.error(plain(str(error)), icon=":material/error:")
        return None
    return Obtained(model, (source, file.id), given.note(source, file))


def _light(parser: str, corpus: Corpus) -> Obtained | None:
    treebank = corpus
    if not corpus.has("train") and corpus.id in protocols.TRAINED_ON:
        treebank = languages.available()[protocols.TRAINED_ON[corpus.id]]
    if not treebank.has("train"):
        st.info(
            f"{plain(corpus.label)} has no training file, so no model can be trained on it here. "
            "Choose a treebank that has one, or another model."
        )
        st.button("Use the cross-lingual model", on_click=url.put, args=("model", "cross"))
        return None
    remark = " **The sentences shown include them.**" if corpus.shown_split == "train" else ""
    return _trained(parser, treebank, lambda: _light_sample(treebank), remark)


def _light_sample(corpus: Corpus) -> list[Sentence]:
    """Choose the sentences by index before reading them: all of them could take a gigabyte."""
    count = sum(1 for _ in corpus.stream("train"))
    places = protocols.light_sample(range(count))
    wanted = set(places)
    found = {place: s for place, s in enumerate(corpus.stream("train")) if place in wanted}
    return [found[place] for place in places]


def _trained(
    parser: str, treebank: Corpus, read: Callable[[], list[Sentence]], remark: str
) -> Obtained | None:
    key = (parser, treebank.id)
    model = background.run(
        "training",
        key,
        lambda progress: train(read(), parser=parser, progress=progress),
        "Training",
    )
    if model is None:
        return None
    note = (
        f"The {parser} parser, trained on the words and tags of {model.training.sentences:,} "
        f"sentences of {plain(treebank.label)}.{remark}"
    )
    return Obtained(model, key, note)
