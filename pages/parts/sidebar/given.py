"""Another parser's scores or lists, uploaded to stand in for a model."""

import streamlit as st

from pages.parts.runtime import session
from pages.parts.runtime.text import plain
from pages.parts.sidebar import languages
from pages.parts.widgets import uploads
from tremula.base.limits import MAX_UPLOAD_BYTES
from tremula.models.corpora import Corpus
from tremula.models.given import GivenModel
from tremula.parsers.given.parser import Given, GivenLists, GivenScores
from tremula.parsers.parser import Parser

PARSERS: dict[str, type[Given]] = {"scores": GivenScores, "lists": GivenLists}
SOURCES = {"scores": "Your parser’s arc scores", "lists": "Your parser’s lists of trees"}

_FORMATS = {
    "scores": "Write it with `np.savez(path, *matrices)`: for each sentence of n words, an "
    "(n+1, n+1) matrix of log-scores, `[head, dependent]`, with the root at 0.",
    "lists": "Write a line of JSON for each sentence, as `--save-lists` does: "
    '`{"sent_id": "s1", "heads": [[2, 0, 2], [0, 1, 2]]}`.',
}
_REMARKS = {
    "scores": "The noise goes on each arc’s score.",
    "lists": "Its first K trees are the list, and its first tree is the 1-best.",
}


def uploader(source: str) -> Corpus | None:
    return uploads.uploader(f"file of {source}", f"File of {source}", _FORMATS[source])


def ask(source: str, corpus: Corpus) -> None:
    st.info(
        f"Upload a file of {source} for the sentences of {plain(corpus.label)} in the sidebar. "
        f"{_FORMATS[source]}"
    )


def note(source: str, file: Corpus) -> str:
    return f"From {plain(file.label)}. {_REMARKS[source]}"


def model(source: str, file: Corpus, corpus: Corpus) -> GivenModel:
    """The visitor's last one is kept."""
    items = languages.items(corpus)

    def read() -> GivenModel:
        return GivenModel.read(
            PARSERS[source], file.opened(), items, MAX_UPLOAD_BYTES, skip_invalid=True
        )

    return session.kept("given model", (source, file.id, corpus.id), read)


def noises(parser: Parser | type[Parser]) -> list[str]:
    """The kinds of noise to offer."""
    return [noise for noise in parser.noises if noise not in parser.duplicate_noises]
