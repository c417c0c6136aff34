"""The tagger for a corpus's language, and tagging an upload that has no UPOS."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import background, session, url
from pages.parts.runtime.text import counted, plain
from pages.parts.widgets import uploads
from tremula import tagger
from tremula.base.errors import InputError
from tremula.base.parallel import Progress
from tremula.models import corpora, english
from tremula.models.corpora import Corpus
from tremula.tagger import Tagger
from tremula.tagger.annotate import filled
from tremula.text.treebank import Sentence, foreign_tags

_MOST = 5000  # sentences to train on while the visitor waits


class Obtained(NamedTuple):
    tagger: Tagger
    note: str  # what the tagger has seen, in Markdown


def training_corpus(corpus: Corpus, available: Mapping[str, Corpus]) -> Corpus:
    """The corpus itself or, if it has no training file, one of its language that does."""
    others = (other for other in available.values() if other.language == corpus.language)
    return next((other for other in (corpus, *others) if other.has("train")), corpus)


def pick(upload: Corpus, available: Mapping[str, Corpus]) -> Corpus:
    """What an upload's tagger learns from, since its language is not known."""
    sources = {"English": available["English-demo"]}
    sources |= {
        corpus.id: corpus
        for corpus in available.values()
        if corpus.has("train") and corpus.language != "English"
    }
    labels = {name: corpus.label for name, corpus in sources.items()} | {"English": "English"}
    if _tags_of(upload).some_tagged:
        sources["upload"], labels["upload"] = upload, "Trained on your file"
    name = url.choice("tagger", labels, "English")
    st.selectbox(
        "Tagger",
        labels,
        format_func=labels.__getitem__,
        **url.widget("tagger"),
        help="English comes ready. Any other is trained on a treebank on this computer.",
    )
    return sources[name]


def obtain(source: Corpus, shown: Corpus) -> Obtained | None:
    """None while it is being trained, which the page shows."""
    if source.language == "English":
        ready = english.tagger()
        return Obtained(ready, f"A tagger trained on {counted(ready.sentences)} of English EWT.")
    trained = background.run(
        "tagger", source.id, lambda progress: _train(source, progress), "Training a tagger"
    )
    if trained is None:
        return None
    note = f"A tagger trained here on {counted(trained.sentences)} of {plain(source.label)}."
    if source == shown and (shown.shown_split == "train" or not shown.has("train")):
        note += " **They are this corpus’s own, so it does worse on any other sentence.**"
    return Obtained(trained, note)


def _train(source: Corpus, progress: Progress) -> Tagger:
    if source.language == "English":
        return english.tagger()
    items = source.items("train" if source.has("train") else None)
    tagged = list(
        islice((s for s in items if isinstance(s, Sentence) and "_" not in s.tags), _MOST)
    )
    if not tagged:
        raise InputError("No sentence has UPOS tags, so no tagger can be trained", source.label)
    return tagger.train(tagged, progress=progress)


def offer(upload: Corpus, available: Mapping[str, Corpus]) -> Corpus:
    """The upload or, if it lacks UPOS and the visitor has asked for that, a tagged copy."""
    if not _tags_of(upload).some_lack_upos:
        return upload
    source = pick(upload, available)

    def work(progress: Progress) -> Corpus:
        text = filled(_train(source, progress), list(upload.items()), progress)
        name = upload.label[:-3] if upload.label.lower().endswith(".gz") else upload.label
        return corpora.uploaded(name, text.encode())

    tagged = background.run(
        "tags", (upload.id, source.id), work, "Tagging", button="Tag the file", kept=1
    )
    if tagged is None or tagged.upload is None:
        return upload
    st.download_button(
        "The file with its predicted tags",
        tagged.upload,
        "tagged.conllu",
        "text/plain",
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
