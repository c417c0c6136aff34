"""Types for Streamlit's containers, whose own classes are not part of its public API."""

from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeAlias

Container: TypeAlias = AbstractContextManager[Any]
"""A place on the page, to be filled in a `with` block."""


class Card(AbstractContextManager[Any], Protocol):
    """What `st.card` returns."""

    @property
    def header_extras(self) -> Container: ...
