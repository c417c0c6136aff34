"""A language's own model, which splits, tags and parses. If there is none, the way to get one."""

import streamlit as st

from pages.parts.runtime import background, url
from pages.parts.runtime.text import counted, plain
from pages.parts.sidebar import multilingual, treebanks
from tremula.models import lookup, trained
from tremula.models.corpora import Corpus
from tremula.models.model import Model


def name_of(language: str) -> str:
    """The model's name in a link, which is also its name for the commands."""
    return language.lower().replace(" ", "-")


# These two are cached, since finding a language by its name reads the folder of treebanks.
@st.cache_resource(ttl=60, show_spinner=False)
def exists(language: str) -> bool:
    return bool(language) and lookup.has_model(language)


@st.cache_resource(ttl=60, max_entries=24, show_spinner=False)
def looked_up(name: str | None, language: str, parser: str | None) -> Model:
    return lookup.model(name, language, parser)


def obtain(corpus: Corpus, job: str, parser: str | None = None) -> Model | None:
    """The model of the corpus's language. While there is none, the page says how to get one.

    `job` tells apart the places on a page that may each offer to train it.
    """
    if not corpus.language:
        st.info(
            "Choose the file’s language, so that its own model can read it.",
            icon=":material/translate:",
        )
        return None
    if not exists(corpus.language):
        _offer(corpus, job)
        return None
    model = looked_up(None, corpus.language, parser)
    if data := trained.fingerprint(model):
        # Another server may have trained the language on other data, and the link must show that.
        complaint = f"is not what this server’s {corpus.language} model saw, so its trees differ"
        url.declare("trained_on", data, str, data.__eq__, complaint)
    return model


def has_arrived(language: str) -> bool:
    """True once, when a model that this visitor set training is there."""
    arrived = st.session_state.get("awaited model") == language and exists(language)
    if arrived:
        del st.session_state["awaited model"]
    return arrived


def seen(model: Model, shown: Corpus) -> str:
    """The end of a note, in Markdown: what the model was trained on, and if that flatters it."""
    source = plain(trained.main_treebank(model) or shown.language)
    if len(model.training.treebanks) > 1:
        source += " and other treebanks"
    note = f"{counted(model.training.sentences)} of {source}."
    if trained.may_have_seen(model, shown):
        note += " **These may include the sentences shown, which would flatter its scores.**"
    return note


def offer_training(corpus: Corpus, job: str) -> None:
    """The buttons that get the corpus's language a model. The sidebar's model stays as it is."""
    here, better = trained.treebanks_for(corpus, treebanks.available())
    if here:
        _train(here, job)
    if better:
        lead = "For a better model, first" if here else "To train one, first"
        st.markdown(f"{lead} download **{plain(better.label)}**.")
        treebanks.download_button(better, f"download for {job}")


def _offer(corpus: Corpus, job: str) -> None:
    language = plain(corpus.language)
    with st.card(f"No {language} model yet", height="content"):
        st.markdown(f"This computer needs one to split and tag {language} text.")
        offer_training(corpus, job)
        if background.started(f"model for {job}"):
            st.session_state["awaited model"] = corpus.language
        if job != "tagger":
            multilingual.suggest(job)
        st.caption(
            "Until then, the cross-lingual model can parse words that have their tags: "
            "in a CoNLL-U file, or typed as word/NOUN."
        )


def _train(treebank: Corpus, job: str) -> None:
    language = plain(treebank.language)
    only = "" if treebank.has("train") else ", which has no training file,"
    st.markdown(
        f"Training on **{plain(treebank.label)}**{only} takes up to a few minutes, with this page "
        "open. The model is kept for next time."
    )
    if background.run(
        f"model for {job}",
        treebank.id,
        lambda progress: bool(trained.train_and_keep(treebank, progress)),
        f"Training the {language} model",
        button=f"Train the {language} model",
    ):
        exists.clear()
        if exists(treebank.language):
            st.rerun()
