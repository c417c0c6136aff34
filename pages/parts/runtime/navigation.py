"""The table of pages, and the frame that each one runs in.

A page is a module in pages/ with a `show()`. It ends with

    if __name__ == "__main__":
        navigation.run()

because a link into a server that has not yet run app.py makes Streamlit run that file instead.
Nothing that this module imports may import NumPy or pandas, or the first screen would wait for it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from pages.parts.runtime import compiling, scheduler, startup, url
from pages.parts.runtime.compiling import NotReady
from pages.parts.runtime.text import plain
from pages.parts.widgets import viewer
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
_SCRIPTS = {
    path.stem: path.read_text("utf-8")
    for path in (_HERE / "tables.js", _HERE.parent / "widgets" / "charts.js")
}
_LEAF, _LOGO = ((_HERE / f"{name}.svg").read_text("utf-8") for name in ("leaf", "logo"))
_STYLE = f"<style>{(_HERE / 'style.css').read_text('utf-8')}</style>"


def run(first_screen: Callable[[], bool] = lambda: False) -> None:
    """Show the page that the visitor asked for. An InputError from it becomes one message.

    `first_screen` may draw something in the place of the home page, and then returns True.
    """
    pages = [_page(name) for name in PAGES]
    # The home page's address is "", but people also try its name.
    alias = st.Page(_go_home, title=PAGES[_HOME], url_path=_HOME, visibility="hidden")
    current = st.navigation([*pages, alias], position="top")
    st.set_page_config(f"{current.title} · Tremula", _LEAF, layout="wide")
    st.logo(_LOGO, icon_image=_LEAF, size="large")
    st.html(_STYLE)
    for name, script in _SCRIPTS.items():
        st.components.v2.component(f"tremula_{name}", js=script)(key=name)
    viewer.load()
    with url.synchronised(current.url_path), scheduler.drawing(), compiling.page(), _notes_shown():
        try:
            if current.url_path or not first_screen():
                current.run()
        except InputError as error:
            st.error(plain(str(error)), icon=":material/error:")
        except NotReady:
            pass


@contextmanager
def shortcut() -> Iterator[None]:
    """Around a fragment that `url.shortcut` names. Anything unusual reruns the whole page."""
    if compiling.in_whole_run():
        yield
        return
    with scheduler.drawing(), notes.collected() as texts:
        try:
            yield
        except (InputError, NotReady):
            st.rerun()
    if not set(texts) <= set(st.session_state["notes"]):
        st.rerun()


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
    st.session_state["notes"] = texts
    if texts:
        place.info("  \n".join(map(plain, texts)), icon=":material/info:")


def _go_home() -> None:
    st.switch_page(_page(_HOME), query_params=st.query_params.to_dict())


def _show(name: str) -> None:
    module = f"pages.{name}"
    if not startup.is_loaded(module):
        compiling.watch(lambda: startup.load(module), "Starting")
    startup.load(module).show()


def _page(name: str) -> st.Page:
    return st.Page(
        lambda: _show(name),
        title=PAGES[name],
        url_path="home" if name == _HOME else name,
        default=name == _HOME,
    )
