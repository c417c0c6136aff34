"""The language picker: choosing a corpus, reading it, and downloading it on request."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from urllib.parse import urlsplit

import streamlit as st

from pages.parts.runtime import background, session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import taggers
from pages.parts.widgets import skipped, uploads
from tremula.base import notes
from tremula.models import corpora, download
from tremula.models.corpora import Corpus
from tremula.text.treebank import Invalid, Sentence

_UPLOAD = "upload"


@st.cache_resource(ttl=60, show_spinner=False)
def available() -> dict[str, Corpus]:
    return corpora.available()


def pick(tagged: bool = True) -> Corpus | None:
    """The chosen corpus, or None if it is an upload that has yet to come.

    A page that needs it `tagged` offers to tag an upload without UPOS.
    """
    name = url.choice("corpus", [*available(), _UPLOAD], next(iter(available())))
    labels = {
        corpus.id: corpus.label if corpus.present else f"{corpus.label} (download)"
        for corpus in corpora.offered(available(), name).values()
    }
    labels[_UPLOAD] = "Your own file"
    if session.changed("corpus label", labels[name]):
        # The browser knows an option by its label, which a download changes.
        url.put("corpus", name)
    st.selectbox(
        "Language",
        labels,
        format_func=labels.__getitem__,
        **url.widget("corpus"),
        filter_mode="contains",
    )
    if name == _UPLOAD:
        upload = uploads.uploader("file to parse", "File to parse")
        return taggers.offer(upload, available()) if upload and tagged else upload
    st.button(
        "Upload your own file",
        icon=":material/upload:",
        type="tertiary",
        key="upload",
        on_click=url.put,
        args=("corpus", _UPLOAD),
    )
    return available()[name]


def items(corpus: Corpus) -> list[Sentence | Invalid]:
    """The sentences that the pages show, with those that cannot be read."""
    return _read_shared(corpus).get() if corpus.upload is None else uploads.items(corpus)


def read(
    corpus: Corpus, key: Hashable = None, check: Callable[[Sentence], object] = len
) -> skipped.Screened:
    """The sentences that pass `check`, for which `key` stands. The page lists the others."""
    found = skipped.screened("sentences", (corpus, key), items(corpus), check)
    skipped.show("skipped", found.errors)
    return found


@lru_cache(8)
def _read_shared(corpus: Corpus) -> notes.Noted[list[Sentence | Invalid]]:
    return notes.noted(lambda: list(corpus.items()))


def offer_download(corpus: Corpus) -> None:
    """Show a missing treebank's licence, and fetch it if the visitor asks."""
    with st.card(f"{plain(corpus.label)} is not on this computer", height="content"):
        st.markdown(
            "This Universal Dependencies treebank belongs to its authors. Its licence is "
            f"**{plain(corpus.licence)}**. It is downloaded once, from "
            f"{plain(urlsplit(download.base_url()).netloc)}, and checked against its hash."
        )
        st.caption("The demo sentences at the top of the language list need no network.")
        if background.run(
            "download",
            corpus.id,
            lambda progress: download.fetch(corpus.id, progress),
            "Downloading",
            button="Download",
        ):
            available.clear()
            if available()[corpus.id].present:
                st.rerun()
