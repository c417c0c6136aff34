"""Going on past the sentences of a file that cannot be used, and listing them."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import pandas as pd
import streamlit as st

from pages.parts.runtime import session
from pages.parts.runtime.text import counted, plain
from pages.parts.widgets import charts
from tremula.base.errors import InputError
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence


class Screened(NamedTuple):
    items: list[Sentence | Invalid]  # The whole file, for writing it back.
    sentences: list[Sentence]
    errors: list[InputError]


def screened(
    name: str,
    key: Hashable,
    items: Sequence[Sentence | Invalid],
    check: Callable[[Sentence], object] = len,
) -> Screened:
    """The items, sorted by whether they pass `check`. If none does, the first error is raised.

    `name` and `key` are as for `session.kept`.
    """

    def screen() -> Screened:
        checked = list(treebank.screened(items, check))
        sentences = [item for item in checked if isinstance(item, Sentence)]
        errors = [item.error for item in checked if isinstance(item, Invalid)]
        if not sentences:
            raise InputError(errors[0].cause, errors[0].source, errors[0].line)
        return Screened(checked, sentences, errors)

    return session.kept(f"usable {name}", key, screen)


def show(name: str, errors: Sequence[InputError], outcome: str = "skipped") -> None:
    """A closed list of the errors, if there are any. `name` is that of its CSV file."""
    if not errors:
        return
    title = f"{counted(len(errors))} {'was' if len(errors) == 1 else 'were'} {outcome}"
    with st.expander(plain(title), icon=":material/warning:"):
        rows = [(error.source, error.line, error.cause) for error in errors]
        table = pd.DataFrame(rows, columns=["file", "line", "cause"]).astype({"line": "Int64"})
        cause = st.column_config.TextColumn("Cause", width=800)
        charts.table(table, name, column_config={"file": "File", "line": "Line", "cause": cause})
