"""The table of pages, and the frame that each one runs in.

A page is a module in pages/ with a `show()`. It ends with

    if __name__ == "__main__":
        navigation.run()

because a link into a server that has not yet run app.py makes Streamlit run that file instead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import streamlit as st

from pages.parts.runtime import scheduler, url
from pages.parts.runtime.text import plain
from pages.parts.widgets import charts, viewer
from tremula.base import notes
from tremula.base.errors import InputError

# Each page's module, which is also its address, and its title. The first is the home page. They
# have no icons, since Streamlit would fetch a page's icon from Google for the browser's tab.
PAGES = {
    "explore": "Explore",
    "compare": "Compare",
    "noise": "Noise",
    "results": "Results",
    "review": "Review",
    "learn": "Learn",
    "tagging": "Tagging",
    "constituency": "Constituency",
}

_HOME = next(iter(PAGES))
_HERE = Path(__file__).parent
_TABLES = (_HERE / "tables.js").read_text("utf-8")


class NotReady(Exception):
    """Ends a page that has said what it is waiting for. `st.stop` would skip the URL."""


def run() -> None:
    """Show the page that the visitor asked for. An InputError from it becomes one message."""
    pages = [_page(name) for name in PAGES]
    # The home page's address is "", but people also try its name.
    alias = st.Page(_go_home, title=PAGES[_HOME], url_path=_HOME, visibility="hidden")
    current = st.navigation([*pages, alias], position="top")
    st.set_page_config(f"{current.title} · Tremula", str(_HERE / "leaf.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), icon_image=str(_HERE / "leaf.svg"), size="large")
    st.html(_HERE / "style.css")
    st.components.v2.component("tremula_tables", js=_TABLES)(key="tables")
    viewer.load()
    charts.load()
    with url.synchronised(current.url_path), scheduler.drawing(), _notes_shown():
        try:
            current.run()
        except InputError as error:
            st.error(plain(str(error)), icon=":material/error:")
        except NotReady:
            pass


def link_to_page(name: str, label: str) -> None:
    st.page_link(_page(name), label=label, icon=":material/arrow_forward:")


def open_sentence(number: int, **parameters: object) -> None:
    """Switch to Explore, on this sentence of the corpus. It does not work in a callback."""
    url.forget("text", "part", "tags", "word")  # A typed sentence would be shown in its place.
    st.switch_page(_page("explore"), query_params=url.link(sentence=number, **parameters))


@contextmanager
def _notes_shown() -> Iterator[None]:
    """The engine's notes go above the page, once it is drawn: other threads may give them."""
    place = st.container()
    with notes.collected() as texts:
        yield
    if texts:
        place.info("  \n".join(map(plain, texts)), icon=":material/info:")


def _go_home() -> None:
    st.switch_page(_page(_HOME), query_params=st.query_params.to_dict())


def _page(name: str) -> st.Page:
    return st.Page(
        lambda: import_module(f"pages.{name}").show(),
        title=PAGES[name],
        url_path="home" if name == _HOME else name,
        default=name == _HOME,
    )
