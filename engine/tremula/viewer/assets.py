"""The viewer's script and style sheet. There is no build step: the files are joined in order."""

from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("script")
_FILES = (
    "elements",
    "fixing",
    "store",
    "frame",
    "drawing",
    "attaching",
    "picture",
    "controls",
    "panels",
    "shake",
    "mount",
)


@cache
def script() -> str:
    """Top-level definitions alone, to be followed by a home's own few lines."""
    return "\n".join(text(f"{name}.js") for name in _FILES)


@cache
def text(file: str) -> str:
    return (_FOLDER / file).read_text("utf-8")
