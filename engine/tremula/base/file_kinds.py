"""Naming a file that is not of the kind wanted, by how it starts. This only words a refusal."""

import re

START_BYTES = 4096
"""How much of a file is enough to name it."""

CONLLU = "CoNLL-U"
BRACKETS = "phrase structure in brackets"
PLAIN_TEXT = "plain text"
ARRAYS = "an .npz file of NumPy arrays"
MODEL = "a Tremula model"
ZIP = "a zip archive"

_ZIP = rb"PK\x03\x04"
# The first that matches wins. A zip archive starts with the names of its first members.
_BINARY = {
    _ZIP + rb".{26}header\.npy": MODEL,
    _ZIP + rb".{26}[^\0]{1,200}\.npy": ARRAYS,
    _ZIP + rb".*word/": "a Word document",
    _ZIP + rb".*xl/": "an Excel workbook",
    _ZIP + rb".*(\[Content_Types\]\.xml|_rels/)": "a Word document or another Office file",
    _ZIP + rb".*opendocument": "a LibreOffice document",
    _ZIP: ZIP,
    rb"\xd0\xcf\x11\xe0": "a Word document or another Office file",
    rb"\{\\rtf": "a rich-text (RTF) document",
    rb"%PDF-\d": "a PDF",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"\x93NUMPY": "a single NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\x1f\x8b": "a gzip archive",
    rb"BZh\d1AY&SY": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb".{257}ustar(\0|  \0)": "a tar archive",
}
# Each is matched against the first line that is neither blank nor a comment.
_TEXT = {
    r"\d[\d.-]*(\t[^\t]*){3}": CONLLU,
    r"\(\s*(\(|$|[^\s()]+\s*(\(|$))": BRACKETS,
    r'\{\s*("|$)|\[\s*([\[{]|$)': "JSON",
    r"<[?!]?[A-Za-z]": "XML or HTML",
    r"[^\0\ufffd]+$": PLAIN_TEXT,
}


def binary_kind(start: bytes) -> str | None:
    """What a file with these first bytes is, unless it is text or unknown."""
    return next((kind for mark, kind in _BINARY.items() if re.match(mark, start, re.DOTALL)), None)


def text_kind(start: str) -> str | None:
    lines = (line.strip()[:1000] for line in start.removeprefix("\ufeff").split("\n"))
    for line in lines:
        if line.startswith(("# sent_id", "# global.columns")):
            return CONLLU
        if line and not line.startswith(("#", "*x*")):
            return next((kind for mark, kind in _TEXT.items() if re.match(mark, line)), None)
    return None


def kind_of(start: bytes) -> str | None:
    return binary_kind(start) or text_kind(start.decode(errors="replace"))
