"""Another parser's scores or lists, uploaded to stand in for a model."""

from dataclasses import dataclass

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import languages
from pages.parts.widgets import uploads
from tremula.base.limits import MAX_UPLOAD_BYTES
from tremula.models.corpora import Corpus
from tremula.models.given import GivenModel
from tremula.parsers.given.layouts import LAYOUTS
from tremula.parsers.given.parser import Given, GivenLists, GivenScores
from tremula.parsers.parser import Parser

PARSERS: dict[str, type[Given]] = {"scores": GivenScores, "lists": GivenLists}
SOURCES = {"scores": "Your parser’s arc scores", "lists": "Your parser’s lists of trees"}

_FORMATS = {
    "scores": "Write it with `np.savez(path, *matrices)`: for each sentence of n words, an "
    "(n+1, n+1) matrix of log-scores, `[head, dependent]`, with the root at 0. "
    "For another layout, choose it under Layout.",
    "lists": "Give a parser’s CoNLL-U, or a line of JSON for each sentence, as "
    "`--save-lists` writes: "
    '`{"sent_id": "s1", "heads": [[2, 0, 2], [0, 1, 2]]}`. Several files make one list.',
}
_REMARKS = {
    "scores": "The noise goes on each arc’s score.",
    "lists": "Its first K trees are the list, and its first tree is the 1-best.",
}
_FOUND = "automatic"
_LAYOUT_HELP = (
    "**head-dependent** has a row for each head, and **dependent-head** a row for each word that "
    "needs one. Values are log-scores, unless the name ends in **probabilities**.\n\n"
    "**automatic** goes by the shapes and sums where they settle it, and is otherwise "
    "head-dependent. A parser’s name stands for the layout that it gives."
)


@dataclass(frozen=True)
class _Upload(Corpus):
    """A file with what else was chosen for it, which its `id` covers too."""

    layout: str | None = None
    files_joined: tuple[Corpus, ...] = ()


def uploader(source: str) -> Corpus | None:
    file = uploads.uploader(f"file of {source}", f"File of {source}", _FORMATS[source])
    return _with_layout(file) if source == "scores" else file and _with_more(file)


def _with_layout(file: Corpus | None) -> Corpus | None:
    options = [_FOUND, *LAYOUTS]
    layout = url.choice("layout", options, _FOUND)
    st.selectbox("Layout", options, **url.widget("layout"), help=_LAYOUT_HELP)
    if not file or layout == _FOUND:
        return file
    return _Upload(f"{file.id} {layout}", file.label, upload=file.upload, layout=layout)


def _with_more(first: Corpus) -> Corpus:
    """Each file brings a box for one more."""
    files, about = [first], "Its trees join the list, after those above."
    while file := uploads.uploader(
        f"file of lists {len(files)}", f"File {len(files) + 1}, to join", about
    ):
        files.append(file)
    ids, label = " ".join(file.id for file in files), ", ".join(file.label for file in files)
    return _Upload(ids, label, upload=first.upload, files_joined=tuple(files))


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
        layout, joined = (
            (file.layout, file.files_joined) if isinstance(file, _Upload) else (None, ())
        )
        opened = [each.opened() for each in joined] or file.opened()
        return GivenModel.read(
            PARSERS[source], opened, items, MAX_UPLOAD_BYTES, skip_invalid=True, layout=layout
        )

    return session.kept("given model", (source, file.id, corpus.id), read)


def noises(parser: Parser | type[Parser]) -> list[str]:
    """The kinds of noise to offer."""
    return [noise for noise in parser.noises if noise not in parser.duplicate_noises]
