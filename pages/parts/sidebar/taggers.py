"""The tagger for a corpus, and tagging an upload that has no UPOS."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import background, session, url
from pages.parts.runtime.text import counted, plain
from pages.parts.sidebar import own_model
from pages.parts.sidebar.treebanks import available
from pages.parts.widgets import uploads
from tremula.base.errors import InputError
from tremula.base.parallel import Progress
from tremula.models import corpora, trained
from tremula.models.corpora import Corpus
from tremula.tagger import Tagger
from tremula.tagger.annotate import filled
from tremula.text.treebank import Sentence, foreign_tags


class Obtained(NamedTuple):
    tagger: Tagger
    key: Hashable  # equal for equal taggers
    note: str  # what the tagger has seen, in Markdown


def pick(upload: Corpus) -> Corpus | None:
    """What to train the upload's tagger on, or None for the tagger of its language's model."""
    sources: dict[str, Corpus | None] = {upload.language: None}
    labels = {upload.language: f"The {upload.language or 'language’s'} model"}
    for corpus in corpora.offered(available(), url.linked("tagger") or url.held("tagger")).values():
        if corpus.language == upload.language and corpus.has("train"):
            sources[corpus.id], labels[corpus.id] = corpus, f"Trained on {corpus.label}"
    if _tags_of(upload).some_tagged:
        sources["upload"], labels["upload"] = upload, "Trained on your file"
    name = url.choice("tagger", sources, upload.language)
    if len(sources) > 1:
        st.selectbox("Tagger", labels, format_func=labels.__getitem__, **url.widget("tagger"))
    return sources[name]


def usual(corpus: Corpus) -> Corpus | None:
    """As `pick`, for a treebank. A tagger alone is quick to train, where there is no model."""
    if own_model.exists(corpus.language):
        return None
    on_disk = trained.treebanks_for(corpus, available()).on_disk
    return on_disk if on_disk and on_disk.has("train") else None


def obtain(source: Corpus | None, shown: Corpus) -> Obtained | None:
    """The tagger that `pick` chose. While there is none, the page says why."""
    if source is None:
        model = own_model.obtain(shown, "tagger")
        if model is None or model.tagger is None:
            return None
        note = f"A tagger trained on {own_model.seen(model, shown)}"
        return Obtained(model.tagger, shown.language, note)
    tagger = background.run(
        "tagger",
        source.id,
        lambda progress: trained.train_tagger(source, progress),
        "Training a tagger",
    )
    if tagger is None:
        return None
    note = f"A tagger trained here on {counted(tagger.sentences)} of {plain(source.label)}."
    if source == shown and (shown.shown_split == "train" or not shown.has("train")):
        note += " **They are this corpus’s own, so it does worse on any other sentence.**"
    return Obtained(tagger, source.id, note)


def offer(upload: Corpus) -> Corpus:
    """The upload or, if it lacks UPOS and the visitor has asked for that, a tagged copy."""
    if not _tags_of(upload).some_lack_upos or not (obtained := obtain(pick(upload), upload)):
        return upload

    def work(progress: Progress) -> Corpus:
        text = filled(obtained.tagger, list(upload.items()), progress)
        name = upload.label[:-3] if upload.label.lower().endswith(".gz") else upload.label
        tagged = corpora.uploaded(name, text.encode())
        return replace(tagged, language=upload.language, code=upload.code)

    tagged = background.run(
        "tags", (upload, obtained.key), work, "Tagging", button="Tag the file", kept=1
    )
    if tagged is None or tagged.upload is None:
        return upload
    st.download_button(
        "The file with its predicted tags",
        tagged.upload,
        "tagged.conllu",
        "text/plain",
        help=obtained.note,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
    return tagged


class _Tags(NamedTuple):
    some_tagged: bool  # Whether a sentence is tagged throughout, in any tag set.
    some_lack_upos: bool


def _tags_of(upload: Corpus) -> _Tags:
    try:
        items = uploads.items(upload)
    except InputError:  # The page says why, when it reads the file.
        return _Tags(some_tagged=False, some_lack_upos=False)

    def find() -> _Tags:
        sentences = [item for item in items if isinstance(item, Sentence)]
        return _Tags(
            some_tagged=any("_" not in s.tags for s in sentences),
            some_lack_upos=any("_" in s.tags or foreign_tags(s) for s in sentences),
        )

    return session.kept("tags of the upload", upload, find)
