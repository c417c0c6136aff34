"""The corpora that this server knows of, and downloading one on request."""

from urllib.parse import urlsplit

import streamlit as st

from pages.parts.runtime import background
from pages.parts.runtime.text import plain
from tremula.models import corpora, download
from tremula.models.corpora import Corpus


@st.cache_resource(ttl=60, show_spinner=False)
def available() -> dict[str, Corpus]:
    return corpora.available()


def offer_download(corpus: Corpus) -> None:
    """Say that a treebank is missing, and fetch it if the visitor asks."""
    with st.card(f"{plain(corpus.label)} is not on this computer", height="content"):
        download_button(corpus, "download")
        st.caption("The demo sentences at the top of the language list need no network.")


def download_button(corpus: Corpus, job: str) -> None:
    """The treebank's licence, and the button that fetches it."""
    st.markdown(
        "This Universal Dependencies treebank belongs to its authors. Its licence is "
        f"**{plain(corpus.licence)}**. It is downloaded once, from "
        f"{plain(urlsplit(download.base_url()).netloc)}, and checked against its hash."
    )
    if background.run(
        job,
        corpus.id,
        lambda progress: download.fetch(corpus.id, progress),
        "Downloading",
        button="Download",
    ):
        available.clear()
        if available()[corpus.id].present:
            st.rerun()
