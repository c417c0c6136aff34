"""python -m tests.pages.first_screen: record Explore's first screen, for a new server to show."""

import json

from streamlit.testing.v1 import AppTest

from pages.parts.explore.first_screen import FILE
from tests.browser.client import unpacked
from tests.conftest import ROOT


def observed():
    """What the engine's own page sends to a visitor who brings no link."""
    app = AppTest.from_file(ROOT / "app.py", default_timeout=600).run()
    assert not app.exception
    sent = {part.proto.id.split("-")[-1]: part.proto.json for part in app.get("bidi_component")}
    first, rest = unpacked(sent["arcs"]), unpacked(sent["rest"])
    [scores] = (part.proto.body for part in app.get("html") if "<table" in part.proto.body)
    return {
        "link": {name: str(value) for name, value in app.query_params.items()},
        "first": {key: first[key] for key in first if key not in ("role", "order", "answer")},
        "rest": {key: rest[key] for key in rest if key != "role"},
        "scores": scores,
    }


if __name__ == "__main__":
    FILE.write_text(json.dumps(observed(), separators=(",", ":")) + "\n", "utf-8")
