"""The form that adds a system."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts.compare import added, files
from pages.parts.measuring import lists
from pages.parts.runtime import session
from pages.parts.runtime.text import plain
from pages.parts.sidebar import given, saved
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import uploads
from pages.parts.widgets.glossary import TERMS, explain
from tremula.base.errors import InputError
from tremula.base.limits import MAX_APP_K, MAX_SIGMA
from tremula.lists.methods import GIBBS, KBEST
from tremula.measure.systems import System
from tremula.models import lookup
from tremula.models.corpora import Corpus
from tremula.models.model import PARSERS
from tremula.parsers.given.parser import GivenScores
from tremula.parsers.parser import Parser

_SIDEBAR = "sidebar"
_UPLOADS = {
    "lists": "Another parser’s CoNLL-U or lists",
    "scores": "Another parser’s arc scores",
    saved.NAME: saved.LABEL,
}


class _Source:
    """Where the new system's trees come from. `keys` are those of a SPEC, with uploads in place."""

    def __init__(
        self, name: str, parser: Parser | type[Parser] | None, noise: str = "", /, **keys: Any
    ) -> None:
        self.name, self.keys = name, keys
        self.kinds = []
        if parser:
            self.kinds = sorted(given.noises(parser), key=lambda kind: kind != noise)
            self.kinds += [KBEST] * parser.has_kbest + [GIBBS] * parser.has_gibbs


def show(settings: Settings, add: Callable[[System | str], None]) -> None:
    """`add` gets the system or, for a list of the sidebar's model, its name in the URL."""
    labels = {_SIDEBAR: "The sidebar’s model"} if lists.noises(settings) else {}
    labels |= _UPLOADS | {key: f"{label} model" for key, label in added.MODELS.items()}
    origin = st.selectbox(
        "Trees from", labels, format_func=labels.__getitem__, key="new source", width=380
    )
    source = _source(settings, origin)
    if source is None:
        return
    kind = None
    if source.kinds:
        about = explain("noise", "K-best", "Gibbs")
        kind = st.selectbox(
            "Kind of list", source.kinds, format_func=_label, key="new kind", help=about
        )
    has_noise = kind not in (None, KBEST, GIBBS)

    def submit() -> None:
        sigma = st.session_state["new sigma"] if has_noise else None
        k = st.session_state["new k"]
        if origin == _SIDEBAR:
            add(f"{kind}{'' if sigma is None else f':{sigma:g}'}{f'@{k}' if k else ''}")
            return
        parts = [source.name, _label(kind) if kind else ""]
        parts += ["" if sigma is None else f"σ {sigma:g}", f"K {k}" if k else ""]
        name = " ".join(st.session_state["new name"].split()) or ", ".join(filter(None, parts))
        way: dict[str, Any] = {"noise": kind, "sigma": sigma} if has_noise else {"method": kind}
        keys = {key: _kept(value) for key, value in source.keys.items()}
        add(System(name.replace(added.SEPARATOR, ","), **keys, **way, k=k))

    with st.form("new system", clear_on_submit=True, border=False):
        with st.container(horizontal=True):
            if has_noise:
                st.number_input(
                    "Its sigma", 0.0, MAX_SIGMA, None, 0.1, "%g", "new sigma", placeholder="Its own"
                )
            own_k = origin == saved.NAME or source.keys.get("fit")
            usual = "All" if origin == "lists" else "Its own" if own_k else "The sidebar’s"
            st.number_input("Its K", 1, MAX_APP_K, None, key="new k", placeholder=usual)
        if origin != _SIDEBAR:
            st.text_input(
                "Its name", max_chars=added.LONGEST_NAME, key="new name", placeholder="Optional"
            )
        st.form_submit_button("Add", on_click=submit, type="primary")


def _source(settings: Settings, origin: str) -> _Source | None:
    """None while it waits for a file."""
    if origin == _SIDEBAR:
        return _Source("", settings.model.parser, settings.noise)
    if origin == "lists":
        trees = given.tree_files("trees of a system", "The parser’s trees")
        return _Source(_stem(trees[0]), None, lists=trees) if trees else None
    if origin == "scores":
        return _scores()
    if origin == saved.NAME:
        return _saved()
    if origin == lookup.MULTILINGUAL:
        return _Source(added.MODELS[origin], PARSERS[origin], model=origin)
    parser = st.selectbox("Its parser", lookup.parsers(), key="new parser", help=TERMS["parser"])
    name = "Own" if origin == added.OWN else added.MODELS[origin]
    return _Source(f"{name} {parser}", PARSERS[parser], model=origin, parser=parser)


def _scores() -> _Source | None:
    file = uploads.uploader("scores of a system", "The parser’s scores", given.FORMATS["scores"])
    if not file:
        return None
    layout = st.selectbox("Their layout", given.LAYOUTS, key="new layout", help=given.LAYOUT_HELP)
    fit = uploads.uploader("fit of a system", "Their fit, if any", given.FIT_HELP)
    named = None if layout == given.AUTOMATIC else layout
    return _Source(_stem(file), GivenScores, scores=file, layout=named, fit=fit)


def _saved() -> _Source | None:
    if not (file := uploads.uploader("model of a system", "The saved model", saved.ABOUT)):
        return None
    model = session.kept("model of a system", file, lambda: saved.loaded(file))
    if isinstance(model, InputError):
        st.error(plain(str(model)), icon=":material/error:")
        return None
    return _Source(_stem(file), model.parser, model.checked_noise(None), model=file)


def _kept(value: Any) -> Any:
    """An upload becomes its name among the visitor's files."""
    if isinstance(value, list):
        return list(map(_kept, value))
    held: Any = added.uploads()
    return files.hold(held, value.label, value) if isinstance(value, Corpus) else value


def _label(kind: str) -> str:
    return lists.NOISELESS.get(kind, kind.capitalize())


def _stem(file: Corpus) -> str:
    return " ".join(file.label.partition(".")[0].split())[:30] or "Upload"
