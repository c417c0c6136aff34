"""The language picker: choosing a corpus, getting it ready, and reading it."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from threading import Condition

import streamlit as st
from cachetools import LRUCache, cached

from pages.parts.runtime import session, url
from pages.parts.sidebar import multilingual, own_model, taggers, text_files
from pages.parts.sidebar.treebanks import available, offer_download
from pages.parts.widgets import skipped, uploads
from tremula.base import notes
from tremula.models import corpora
from tremula.models.corpora import Corpus
from tremula.text.treebank import Invalid, Sentence

_UPLOAD = Corpus("upload", "Your own file")  # It stands for the file until there is one.
_FILE = "file to parse"


def pick(tagged: bool = True) -> Corpus:
    """The chosen corpus, which `ready` must pass before it is read.

    A page that needs it `tagged` offers to tag an upload without UPOS.
    """
    _stand_in_for_typed_text()
    name = url.choice("corpus", [*available(), _UPLOAD.id], next(iter(available())))
    labels = {
        corpus.id: corpus.label if corpus.present else f"{corpus.label} (download)"
        for corpus in corpora.offered(available(), name).values()
    }
    labels[_UPLOAD.id] = _UPLOAD.label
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
    if name == _UPLOAD.id:
        return _upload(tagged)
    st.button(
        "Upload your own file",
        icon=":material/upload:",
        type="tertiary",
        key="upload",
        on_click=url.put,
        args=("corpus", _UPLOAD.id),
    )
    return available()[name]


def ready(corpus: Corpus, request: str, tagged: bool = True) -> Corpus | None:
    """The corpus, once it can be read as CoNLL-U. Until then the page says what it waits for.

    `request` asks for an upload that has yet to come.
    """
    if corpus.id == _UPLOAD.id:
        st.info(request)
    elif not corpus.present:
        offer_download(corpus)
    elif corpus.upload is None:
        return corpus
    else:
        text_files.hint(corpus)
        return text_files.as_corpus(corpus, tagged) if text_files.is_text(corpus) else corpus
    return None


def open_text(text: str, language: str) -> None:
    """Choose a text as the corpus, as if it had been uploaded. This is for a callback."""
    uploads.hold(_FILE, corpora.uploaded("Pasted text", text.encode()))
    url.amend(corpus=_UPLOAD.id, language=language)


def protect(corpus: Corpus, unsaved: bool) -> None:
    """While an upload has `unsaved` decisions, the visitor is asked before it is replaced."""
    if corpus.upload is not None:
        uploads.protect(_FILE, unsaved)


def untagged(corpus: Corpus) -> Corpus | None:
    """The CoNLL-U upload of which this corpus is a tagged copy, if it is one."""
    file = uploads.held(_FILE)
    is_copy = file and corpus.upload is not None and file.id != corpus.id
    return file if file and is_copy and not text_files.is_text(file) else None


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


@cached(LRUCache(16), condition=Condition())  # Visitors must get the very same sentences.
def _read_shared(corpus: Corpus) -> notes.Noted[list[Sentence | Invalid]]:
    return notes.noted(lambda: list(corpus.items()))


def _upload(tagged: bool) -> Corpus:
    file = uploads.uploader(_FILE, "File to parse", "CoNLL-U or plain text, in UTF-8.")
    codes = {corpus.language: corpus.code for corpus in available().values()}
    language = url.choice("language", ["", *codes], _linked_language())
    st.selectbox(
        "Its language",
        ["", *sorted(codes)],
        format_func=lambda name: name or "Not chosen",
        **url.widget("language"),
        help="It takes the language’s own model to split text into words and to tag them.",
    )
    upload = replace(file or _UPLOAD, language=language, code=codes.get(language, ""))
    if file and text_files.is_text(upload):
        text_files.options()
    elif file and tagged and not multilingual.chosen():  # That model tags as it parses.
        return taggers.offer(upload)
    return upload


def _stand_in_for_typed_text() -> None:
    """A link's text needs only its language, so any corpus of that will do for a missing one."""
    name = url.linked("corpus")
    if not (name and url.linked("text")) or url.linked("model") == "light":
        return
    if name == _UPLOAD.id:
        missing, language = not uploads.held(_FILE), url.linked("language")
    else:
        missing = name not in available() or not available()[name].present
        language = name.partition("-")[0].replace("_", " ")
    here = next((c for c in available().values() if c.present and c.language == language), None)
    if missing and here:
        url.amend(corpus=here.id, language=None)


def _linked_language() -> str:
    """Older links have no `language`, but they may name a language's tagger or model."""
    for corpus in available().values():
        if url.linked("tagger") in (corpus.id, corpus.language):
            return corpus.language
    return "English" if url.linked("model") == own_model.name_of("English") else ""
