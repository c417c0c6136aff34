"""The model picker. `_SOURCES`, at the end, has a line for each model that it offers."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import background, session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import given, multilingual, own_model, saved, treebanks
from pages.parts.widgets import skipped, uploads
from pages.parts.widgets.glossary import TERMS
from tremula.base.errors import InputError
from tremula.experiments import protocols
from tremula.models import lookup
from tremula.models.corpora import Corpus
from tremula.models.model import DEFAULT_PARSER, PARSERS, Model
from tremula.models.training import check_trainable, train, train_parser
from tremula.parsers.parser import Parser
from tremula.text.treebank import Sentence


@dataclass(frozen=True)
class Choice:
    source: str  # the model's name in a link
    parser: str
    upload: Corpus | None

    @property
    def kind(self) -> type[Parser]:
        return given.PARSERS.get(self.source) or PARSERS[self.parser]


class Obtained(NamedTuple):
    model: Model
    key: Hashable  # equal for equal models
    note: str  # what the model has seen, in Markdown


class _Source(NamedTuple):
    label: str
    obtain: Callable[[Choice, Corpus], Obtained | None]
    parsers: Sequence[str] = ()  # The first is the default.
    uploader: Callable[[str], Corpus | None] | None = None  # It is given the source's name.


def pick(language: str) -> Choice:
    """A language that has a model of its own starts on it."""
    sources = _sources(language)
    default = own_model.name_of(language) if own_model.exists(language) else lookup.CROSS
    # A new language or model brings its own default, unless the visitor had left the last one.
    untouched = url.held("model") == st.session_state.get("default model")
    moved = session.changed("language of the model", language)
    if (own_model.has_arrived(language) or moved) and untouched:
        url.forget("model")
    st.session_state["default model"] = default
    name = url.choice("model", sources, default)
    source = sources[name]
    if session.changed("model label", source.label):
        url.put("model", name)  # The browser knows an option by its label, which training changes.
    labels = {key: each.label for key, each in sources.items()}
    st.selectbox(
        "Model", labels, format_func=labels.__getitem__, **url.widget("model"), help=TERMS["model"]
    )
    upload = source.uploader(name) if source.uploader else None
    if name == lookup.MULTILINGUAL:
        return Choice(name, multilingual.pick_member(), upload)
    if name == saved.NAME:
        return Choice(name, saved.parser_of(upload), upload)
    if not source.parsers:
        return Choice(name, name, upload)
    parser = url.choice("parser", source.parsers, source.parsers[0])
    st.selectbox("Parser", source.parsers, **url.widget("parser"), help=TERMS["parser"])
    return Choice(name, parser, upload)


def obtain(choice: Choice, corpus: Corpus) -> Obtained | None:
    """The chosen model for this corpus. While there is none, the page says why."""
    return _sources(corpus.language)[choice.source].obtain(choice, corpus)


def _sources(language: str) -> dict[str, _Source]:
    if not language:
        return _SOURCES
    label = f"{language}, with words" + ("" if own_model.exists(language) else " (train)")
    return {own_model.name_of(language): _Source(label, _own, lookup.parsers())} | _SOURCES


def _own(choice: Choice, corpus: Corpus) -> Obtained | None:
    if not (model := own_model.obtain(corpus, "parser", choice.parser)):
        return None
    note = f"The {choice.parser} parser, trained on {own_model.seen(model, corpus)}"
    return Obtained(model, (choice.source, choice.parser), note)


def _multilingual(choice: Choice, corpus: Corpus) -> Obtained | None:
    if not (model := multilingual.obtain(corpus, choice.parser)):
        return None
    key = (choice.source, choice.parser, corpus.language)
    return Obtained(model, key, multilingual.note(corpus, choice.parser))


def _from_upload(choice: Choice, corpus: Corpus) -> Obtained | None:
    if (file := choice.upload) is None:
        st.info("Upload a CoNLL-U file with trees in the sidebar, to train on it.")
        return None
    try:
        found = skipped.screened("training sentences", file, uploads.items(file), check_trainable)
    except InputError as error:  # Caught here, so that the rest of the sidebar is still drawn.
        st.error(plain(str(error)), icon=":material/error:")
        return None
    skipped.show("not-trained-on", found.errors, "left out of training")
    same = file.id == corpus.id
    remark = " **They are the sentences shown, so its scores flatter it.**" if same else ""
    return _trained(train, choice.parser, file, lambda: found.sentences, remark)


def _delexicalised(choice: Choice, corpus: Corpus) -> Obtained:
    name = choice.source if corpus.language else lookup.ALL  # No language can be held out.
    model = own_model.looked_up(name, corpus.language, choice.parser)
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


def _given(choice: Choice, corpus: Corpus) -> Obtained | None:
    source, file = choice.source, choice.upload
    if file is None:
        given.ask(source, corpus)
        return None
    try:
        model = given.model(source, file, corpus)
    except InputError as error:  # Caught here, so that the rest of the sidebar is still drawn.
        st.error(plain(str(error)), icon=":material/error:")
        return None
    return Obtained(model, (source, file.id), given.note(source, file))


def _saved(choice: Choice, corpus: Corpus) -> Obtained | None:
    if not ((model := saved.obtain(choice.upload)) and choice.upload):
        return None
    return Obtained(model, choice.upload.id, saved.note(choice.upload, model))


def _light(choice: Choice, corpus: Corpus) -> Obtained | None:
    treebank = corpus
    if not corpus.has("train") and corpus.id in protocols.TRAINED_ON:
        treebank = treebanks.available()[protocols.TRAINED_ON[corpus.id]]
    if not treebank.has("train"):
        st.info(
            f"{plain(corpus.label)} has no training file, so no model can be trained on it here. "
            "Choose a treebank that has one, or another model."
        )
        st.button("Use the cross-lingual model", on_click=url.put, args=("model", lookup.CROSS))
        return None
    remark = " **The sentences shown include them.**" if corpus.shown_split == "train" else ""
    # The papers' recipe, so that it is the model of their lightly supervised experiment.
    return _trained(train_parser, choice.parser, treebank, lambda: _light_sample(treebank), remark)


def _light_sample(corpus: Corpus) -> list[Sentence]:
    """Choose the sentences by index before reading them: all of them could take a gigabyte."""
    count = sum(1 for _ in corpus.stream("train"))
    places = protocols.light_sample(range(count))
    wanted = set(places)
    found = {place: s for place, s in enumerate(corpus.stream("train")) if place in wanted}
    return [found[place] for place in places]


def _trained(
    recipe: Callable[..., Model],
    parser: str,
    treebank: Corpus,
    read: Callable[[], list[Sentence]],
    remark: str,
) -> Obtained | None:
    key = (parser, treebank.id)
    model = background.run(
        "training",
        key,
        lambda progress: recipe(read(), parser=parser, progress=progress),
        "Training",
        shared=recipe if treebank.upload is None else None,
    )
    if model is None:
        return None
    note = (
        f"The {parser} parser, trained on the words and tags of {model.training.sentences:,} "
        f"sentences of {plain(treebank.label)}.{remark}"
    )
    return Obtained(model, key, note)


_TRAINABLE = sorted(
    (name for name, kind in PARSERS.items() if not kind.needs_encoder),
    key=lambda name: name != DEFAULT_PARSER,
)

# Every language is offered these, after its own model.
_SOURCES = {
    lookup.MULTILINGUAL: _Source("Multilingual, with an encoder", _multilingual),
    lookup.CROSS: _Source("Cross-lingual", _delexicalised, lookup.parsers()),
    lookup.ALL: _Source("All languages", _delexicalised, lookup.parsers()),
    "light": _Source(f"Trained here on {protocols.LIGHT_SENTENCES} sentences", _light, _TRAINABLE),
    "upload": _Source(
        "Trained here on your file",
        _from_upload,
        _TRAINABLE,
        lambda _: uploads.uploader("file to train on", "File to train on"),
    ),
    saved.NAME: _Source(saved.LABEL, _saved, (), lambda _: saved.uploader()),
    **{name: _Source(label, _given, (), given.uploader) for name, label in given.SOURCES.items()},
}
