"""Systems other than the sidebar's model. The URL holds their SPECs, and the session their files.

A link comes from anyone, so a SPEC may name only a model on offer or this visitor's own upload.
"""

from collections.abc import Iterable

import streamlit as st

from pages.parts.runtime import url
from tremula.base.errors import InputError
from tremula.base.limits import MAX_APP_K
from tremula.measure.systems import System
from tremula.models import corpora, lookup
from tremula.models.corpora import Corpus

OWN = "own"
MODELS = {
    OWN: "The language’s own",
    lookup.CROSS: "Cross-lingual",
    lookup.ALL: "All languages",
    lookup.MULTILINGUAL: "Multilingual",
} | {corpus.language.lower(): corpus.language for corpus in corpora.demos()}
"""Each one's name in a SPEC, and its label."""

SEPARATOR = ";"
LONGEST_NAME = 60
_LONGEST = 8000


def declared() -> list[System]:
    """All that the URL has, whether or not their files are here."""
    return _parsed(url.declare("systems", "", str, _is_valid, "is not a list of systems"))


def keep(systems: Iterable[System]) -> None:
    """These are now the added systems. Any other upload is dropped."""
    systems = list(systems)
    url.put("systems", SEPARATOR.join(system.spec for system in systems))
    for name in uploads().keys() - {str(file) for system in systems for file in system.files}:
        del uploads()[name]


def uploads() -> dict[str, Corpus]:
    return st.session_state.setdefault("files of systems", {})


def missing(system: System) -> list[str]:
    """The files that it names, and this visitor has not uploaded."""
    if system.model in MODELS:
        return []
    return [str(file) for file in system.files if file not in uploads()]


def _parsed(value: str) -> list[System]:
    return [System.parse(spec) for spec in value.split(SEPARATOR) if spec]


def _is_valid(value: str) -> bool:
    try:
        return len(value) <= _LONGEST and all(
            s.files and not s.language and (s.k or 1) <= MAX_APP_K for s in _parsed(value)
        )
    except InputError:
        return False
