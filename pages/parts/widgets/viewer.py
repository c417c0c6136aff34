"""The engine's viewer as Streamlit components. viewer.js says what each role does."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from tremula.viewer import assets

_SCRIPT = assets.script() + Path(__file__).with_suffix(".js").read_text("utf-8")
_STYLE = assets.text("viewer.css") + Path(__file__).with_suffix(".css").read_text("utf-8")

# Streamlit sends a component's script whenever its data changes, so the long one stands apart.
_STUB = """export default async (component) => {
    const data = Object.assign({}, ...component.data.map((part) => JSON.parse(part)));
    const roles = await (window.viewerRoles ??= Promise.withResolvers()).promise;
    return roles[data.role]({ ...component, data });
}
"""


def load() -> None:
    """Put the script on the page, once in each run."""
    st.components.v2.component("tremula_viewer_script", js=_SCRIPT)(key="viewer", data=[_STYLE])


def packed(data: dict[str, Any]) -> str:
    """Data that is ready to send. Streamlit would go through it twice in each run, with pandas."""
    return json.dumps(data, separators=(",", ":"))


def show(
    role: str,
    key: str,
    data: dict[str, Any],
    more: Sequence[str] = (),
    **callbacks: Callable[[], None],
) -> Any:
    """`more` is `packed` data. `callbacks` and the result are those of a Streamlit component."""
    html = '<div class="viewer"></div>'
    component = st.components.v2.component("tremula_viewer", html=html, js=_STUB)
    return component(key=key, data=[packed(data | {"role": role}), *more], **callbacks)  # type: ignore[arg-type]


def panel(*parts: str) -> None:
    """Parts of the viewer, such as "heads", for the list that Explore has drawn."""
    show("panel", parts[-1], {"parts": parts})
