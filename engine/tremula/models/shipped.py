"""The models that come with Tremula. `lookup.py` chooses among them by name."""

import csv
from functools import cache, lru_cache
from pathlib import Path

from tremula.base.errors import InputError
from tremula.base.folders import MODELS
from tremula.models.model import DEFAULT_PARSER, PARSERS, Model, load

LANGUAGES = MODELS / "languages"
"""Holds the model of each demo language, as `<code>.npz`."""

ALL_LANGUAGES = "all-languages.npz"
INDEX = "held-out.tsv"
"""In each parser's folder: the file of the model that was trained without each language."""

_HOST = {"graph": "mixed"}  # A parser that is shipped as the member of that name in another.


def parsers() -> list[str]:
    """The parsers that have shipped cross-lingual models, the default first."""
    names = [name for name in PARSERS if (MODELS / _HOST.get(name, name) / INDEX).is_file()]
    return sorted(names, key=lambda name: name != DEFAULT_PARSER)


def all_languages(parser: str = DEFAULT_PARSER) -> Model:
    """The delexicalised model trained on every language of the cross-lingual experiment."""
    return _load(parser, ALL_LANGUAGES)


def cross_lingual(language: str, parser: str = DEFAULT_PARSER) -> Model:
    """A delexicalised model that never saw `language`, named in English as UD names it.

    For a language outside the experiment, that is the all-languages model.
    """
    return _load(parser, _held_out(parser).get(language, ALL_LANGUAGES))


@cache
def _held_out(parser: str) -> dict[str, str]:
    with (_folder(parser) / INDEX).open(encoding="utf-8", newline="") as file:
        return {row["language"]: row["file"] for row in csv.DictReader(file, delimiter="\t")}


@lru_cache(6)
def _load(parser: str, name: str) -> Model:
    if parser in _HOST:
        return _load(_HOST[parser], name).member(parser, parser)
    return load(_folder(parser) / name)


def _folder(parser: str) -> Path:
    if parser not in parsers():
        raise InputError(f"No model is shipped for the parser {parser!r}")
    return MODELS / _HOST.get(parser, parser)
