"""What a visitor's last run worked out, kept for the next one.

It is all under a few keys of the session's state, since many widgets go through every key.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from pages.parts.runtime import compiling
from pages.parts.runtime.work import Claim

Result = TypeVar("Result")


def kept(name: str, key: Any, make: Callable[[], Result], shared: Hashable = None) -> Result:
    """The result of `make()`, made again only when `key` changes. It must not call Streamlit.

    If it is slow, the visitor can stop it, which ends the page there. All visitors who give the
    same name, key and `shared` get one result, unless `shared` is None, as it must be for whatever
    comes from an upload.
    """
    claims: dict[str, Claim] = _table("kept")
    while True:
        claim = claims.get(name)
        if claim is None or claim.key != key or (claim.work.failed and not claim.stopped):
            if claim:
                claim.stop()
            among = None if shared is None else (name, shared)
            claim = claims[name] = Claim(key, lambda _: make(), among, compiling.PATIENCE)
        if claim.stopped:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.info("The work was stopped, so the rest of the page is missing.")
                st.button("Start again", key="start again", on_click=_forget, args=(name,))
            raise compiling.NotReady
        if compiling.wait_for(claim, can_stop=True):
            return claim.future.result().get()


def quick(name: str, key: object, make: Callable[[], Result]) -> Result:
    """As `kept`, for what takes no time and has nothing to say."""
    results = _table("quick")
    if name not in results or results[name][0] != key:
        results[name] = key, make()
    return results[name][1]


def changed(name: str, value: object) -> bool:
    """Whether `value` differs from what the last call with this name was given."""
    last = _table("last")
    before, last[name] = last.get(name, value), value
    return bool(before != value)


def drop(mentions: Callable[[object], bool]) -> None:
    """Forget each result whose key `mentions` something."""
    claims, results = _table("kept"), _table("quick")
    for name in [name for name, claim in claims.items() if mentions(claim.key)]:
        claims.pop(name).stop()
    for name in [name for name, (key, _) in results.items() if mentions(key)]:
        del results[name]


def _forget(name: str) -> None:
    _table("kept").pop(name, None)


def _table(name: str) -> dict[str, Any]:
    return st.session_state.setdefault(f"{name} by name", {})
