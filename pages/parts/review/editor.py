"""The editor as Streamlit components. script/home.js says what each role does."""

import json
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts.review import answers, requests, sheets
from pages.parts.runtime import session, url
from pages.parts.sidebar import languages
from tremula.models.corpora import Corpus
from tremula.review.desk import Desk
from tremula.review.draft import Draft
from tremula.review.report import Review
from tremula.viewer import assets
from tremula.viewer.data import Data

_FOLDER = Path(__file__).with_name("script")
_FILES = ("tree", "ledger", "work", "menu", "queue", "notices", "editor", "home")
SCRIPT = "\n".join([assets.script(), *((_FOLDER / f"{n}.js").read_text("utf-8") for n in _FILES)])
_STYLE = assets.text("viewer.css") + (_FOLDER / "editor.css").read_text("utf-8")

# Streamlit sends a component's script whenever its data changes, so the long one stands apart.
_STUB = """export default async (component) =>
    (await (window.reviewRoles ??= Promise.withResolvers()).promise)[component.data.role](component)
"""
_LINE = "line"


def load() -> None:
    """Put the script on the page, once in each run."""
    st.html(f"<style>.st-key-review-script, .st-key-{_LINE} {{ display: none; }}</style>")
    script = st.components.v2.component("tremula_review_script", js=SCRIPT)
    script(key="review-script", data=_STYLE)


def reminders() -> None:
    """The files about which this browser holds unsaved decisions."""
    _component("reminders", "reminders", {})


def desk_for(draft: Draft, found: Review, reparsed: bool) -> Desk:
    """The visitor's desk, with the latest decisions that the browser has sent about this file."""

    def make() -> Desk:
        desk, last = Desk(draft, found, reparsed), st.session_state.get("desk")
        if last and last.draft.key == draft.key:
            desk.decide(last.decisions)
        return desk

    desk = st.session_state["desk"] = session.quick("desk", (draft, found), make)
    if request := _request(desk):
        desk.decide(request.decisions)
    return desk


def show(desk: Desk, corpus: Corpus, top: float) -> None:
    listed = min(len(desk.found.top(top)), sheets.LISTED)
    is_linked = url.linked("arc") is not None
    # A rank that the early list lacks may yet come.
    rank = url.number("arc", 1, sheets.LISTED if desk.found.provisional else max(listed, 1), 1)
    if is_linked:
        st.session_state["linked arc"] = desk.draft.key, rank
    key, start = st.session_state.get("linked arc", (None, 1))
    basis = session.quick("basis", desk, lambda: uuid.uuid4().hex)

    def queue() -> str:
        parses = " and the parser’s trees" if desk.writes_parses else ", and nothing else changed"
        data = sheets.of_queue(desk, top, start if key == desk.draft.key and start > 1 else None)
        facts = {"key": desk.draft.key, "name": corpus.label, "basis": basis}
        saves = f"The file with your decisions{parses} (Ctrl+S)"
        return _json(data | facts | {"linked": corpus.upload is None, "saves": saves})

    _component("editor", "editor", {"queue": session.quick("queue", (desk, top, start), queue)})
    _line(desk, corpus, basis)
    if listed < len(desk.found.top(top)):
        st.caption(f"These are the first {listed:,}. The downloads hold them all.")


@st.fragment
def _line(desk: Desk, corpus: Corpus, basis: str) -> None:
    data: Data = {"heard": None}
    if request := _request(desk):
        languages.protect(corpus, request.unsaved)
        if session.changed("request", request.token) and request.arc and corpus.upload is None:
            url.put("arc", request.arc)
        answer = session.quick(
            "answer",
            (desk, request.token),
            lambda: _json(answers.answer(desk, request) | {"basis": basis}),
        )
        data = {"heard": request.token, "answer": answer}
    _component(_LINE, _LINE, data, on_request_change=lambda: None)


def _request(desk: Desk) -> requests.Request | None:
    try:
        return requests.read(st.session_state.get(_LINE, {}).get("request"), desk.draft.key)
    except ValueError:
        st.error("What the browser sent about this file cannot be read, and was not used.")
        return None


def _json(data: Data) -> str:
    """Made once, where Streamlit would make it in every run. It holds nothing like markup."""
    return json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")


def _component(role: str, key: str, data: Data, **callbacks: Callable[[], None]) -> Any:
    html = '<div class="viewer"></div>'
    component = st.components.v2.component("tremula_review", html=html, js=_STUB)
    return component(key=key, data=data | {"role": role}, **callbacks)  # type: ignore[arg-type]
