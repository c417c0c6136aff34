"""Another parser's scores or lists, uploaded to stand in for a model."""

from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import languages
from pages.parts.widgets import uploads
from tremula.base.limits import MAX_UPLOAD_BYTES
from tremula.models import fits
from tremula.models.corpora import Corpus
from tremula.models.given import GivenModel
from tremula.parsers.given import layouts
from tremula.parsers.given.parser import Given, GivenLists, GivenScores
from tremula.parsers.parser import Parser

PARSERS: dict[str, type[Given]] = {"scores": GivenScores, "lists": GivenLists}
SOURCES = {"scores": "Your parser’s arc scores", "lists": "Your parser’s lists of trees"}

FORMATS = {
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
AUTOMATIC = "automatic"
LAYOUTS = (AUTOMATIC, *layouts.LAYOUTS)
FIT_HELP = (
    "The sigma, K and calibration that were learned for this parser, as Noise saves them under "
    "Learn sigma."
)
LAYOUT_HELP = (
    "**head-dependent** has a row for each head, and **dependent-head** a row for each word that "
    "needs one. Values are log-scores, unless the name ends in **probabilities**.\n\n"
    "**automatic** goes by the shapes and sums where they settle it, and is otherwise "
    "head-dependent. A parser’s name stands for the layout that it gives."
)


class Parts(NamedTuple):
    """The files of an upload, and what else was chosen for them."""

    files: tuple[Corpus, ...]
    layout: str | None = None
    fit: Corpus | None = None


@dataclass(frozen=True)
class _Upload(Corpus):
    """Its `id` covers all of its parts."""

    parts: Parts = field(kw_only=True)


def uploader(source: str) -> Corpus | None:
    if source == "lists":
        return _whole(Parts(tuple(tree_files("file of lists", "File of lists"))))
    file = uploads.uploader("file of scores", "File of scores", FORMATS[source])
    layout = url.choice("layout", LAYOUTS, AUTOMATIC)
    st.selectbox("Layout", LAYOUTS, **url.widget("layout"), help=LAYOUT_HELP)
    if not file:
        return None
    fit = uploads.uploader("fit of scores", "Fit, if you have one", FIT_HELP)
    return _whole(Parts((file,), None if layout == AUTOMATIC else layout, fit))


def tree_files(name: str, label: str) -> list[Corpus]:
    """Each file brings a box for one more."""
    if not (first := uploads.uploader(name, label, FORMATS["lists"])):
        return []
    files, about = [first], "Its trees join the list, after those above."
    while file := uploads.uploader(
        f"{name} {len(files)}", f"File {len(files) + 1}, to join", about
    ):
        files.append(file)
    return files


def parts(upload: Corpus) -> Parts:
    return upload.parts if isinstance(upload, _Upload) else Parts((upload,))


def _whole(chosen: Parts) -> Corpus | None:
    files, layout, fit = chosen
    if not files:
        return None
    ids = " ".join(filter(None, [*(file.id for file in files), layout, fit.id if fit else None]))
    label = ", ".join(file.label for file in files)
    return _Upload(ids, label, upload=files[0].upload, parts=chosen)


def ask(source: str, corpus: Corpus) -> None:
    st.info(
        f"Upload a file of {source} for the sentences of {plain(corpus.label)} in the sidebar. "
        f"{FORMATS[source]}"
    )


def note(source: str, file: Corpus) -> str:
    return f"From {plain(file.label)}. {_REMARKS[source]}"


def model(source: str, file: Corpus, corpus: Corpus) -> GivenModel:
    """The visitor's last one is kept."""
    items = languages.items(corpus)

    def read() -> GivenModel:
        files, layout, fit = parts(file)
        opened = [each.opened() for each in files] if source == "lists" else files[0].opened()
        found = GivenModel.read(
            PARSERS[source], opened, items, MAX_UPLOAD_BYTES, skip_invalid=True, layout=layout
        )
        return fits.with_fit(found, fit.opened()) if fit else found

    return session.kept("given model", (source, file.id, corpus.id), read)


def noises(parser: Parser | type[Parser]) -> list[str]:
    """The kinds of noise to offer."""
    return [noise for noise in parser.noises if noise not in parser.duplicate_noises]
