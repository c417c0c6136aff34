"""Freeing what Streamlit holds of a visitor's uploads.

Streamlit keeps a closed tab's session for a while, in case the tab comes back. But it drops such a
session only when yet another tab closes, and it keeps every file until then. Its API has no way to
hasten either, so `tests/browser/test_hall.py` checks these calls against a real server.
"""

import gc
from asyncio import AbstractEventLoop, Future
from time import monotonic
from typing import Any, cast

import streamlit as st
from streamlit import runtime

from pages.parts.runtime import internals
from tremula.base import recent

_LOOKS = 30  # in the time for which a session is kept


def discard(file_id: str) -> None:
    """Drop Streamlit's own copy of one of this visitor's uploads."""
    runtime.get_instance().uploaded_file_mgr.remove_file(internals.session_id(), file_id)  # type: ignore[attr-defined]


def expect() -> None:
    """Have this visitor's session ended on time once their tab has closed."""
    if not st.session_state.get("departure expected"):
        st.session_state["departure expected"] = True
        if session := runtime.get_instance().get_app_session(internals.session_id()):
            _loop().call_soon_threadsafe(_look, session, monotonic())


def _look(session: Any, last_seen: float) -> None:
    """On the server's own thread. It acts just before the session is out of Streamlit's sight."""
    server, kept_for = runtime.get_instance(), st.get_option("server.disconnectedSessionTTL")
    pause = max(kept_for / _LOOKS, 0.25)
    if server.is_active_session(session.id):
        last_seen = monotonic()
    if monotonic() - last_seen < max(kept_for - 3 * pause, pause):
        _loop().call_later(pause, _look, session, last_seen)
        return
    server.close_session(session.id)
    # The server's own variables may still name the session, as the last that they dealt with.
    session.session_state.clear()
    session.session_state._new_widget_state.widget_metadata.clear()  # It holds the callbacks.
    session._fragment_storage.clear()
    recent.forget()
    gc.collect()  # A session is full of cycles, and an idle server would never collect them.


def _loop() -> AbstractEventLoop:
    return cast(Future[None], runtime.get_instance().stopped).get_loop()
