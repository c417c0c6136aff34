"""A model that was saved on Noise or Review, or by a command, and is uploaded again."""

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.widgets import uploads
from tremula.base.errors import InputError
from tremula.models import lookup
from tremula.models.corpora import Corpus
from tremula.models.model import DEFAULT_PARSER, Model

NAME, LABEL = "saved", "A model that you saved"
ABOUT = "A parser’s .npz file, saved on Noise or Review, or by a command."


def uploader() -> Corpus | None:
    return uploads.uploader("saved model", "Saved model", ABOUT)


def parser_of(file: Corpus | None) -> str:
    model = _read(file) if file else None
    return model.training.parser if isinstance(model, Model) else DEFAULT_PARSER


def obtain(file: Corpus | None) -> Model | None:
    """While there is none, the page says why."""
    if file is None:
        st.info("Upload the saved model in the sidebar.")
    elif isinstance(model := _read(file), Model):
        return model
    else:
        st.error(plain(str(model)), icon=":material/error:")
    return None


def text_reader() -> Model | None:
    """The saved model, if that is chosen and has its own splitter and tagger."""
    file = uploads.held("saved model") if url.held("model") == NAME else None
    model = _read(file) if file else None
    return model if isinstance(model, Model) and model.tagger and model.splitter else None


def note(file: Corpus, model: Model) -> str:
    return f"The {plain(model.training.parser)} parser in {plain(file.label)}."


def loaded(file: Corpus) -> Model | InputError:
    try:
        return lookup.load(file.opened())
    except InputError as error:  # Caught here, so that the rest of the sidebar is still drawn.
        return error


def _read(file: Corpus) -> Model | InputError:
    return session.kept("saved model", file, lambda: loaded(file))
