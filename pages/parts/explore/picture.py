"""Explore's viewer: what the browser is sent, and the little that it asks for.

The visitor's choices in it stay in the browser, which writes them into the URL. The server only
gives orders: those of a link, or the word to start on in a new sentence. Fixed arcs are the
exception, and are kept by `fixing`.
"""

import secrets
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.explore import fixing, raw_text
from pages.parts.explore.view import View, exact_marginals
from pages.parts.runtime import background, session, url
from pages.parts.runtime.text import counted, plain
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import viewer
from tremula.base.parallel import Progress, ordered_map
from tremula.lists.klist import KList
from tremula.text import treebank
from tremula.text.fixed import Fixed
from tremula.text.treebank import Sentence
from tremula.viewer import data, files, steps, view
from tremula.viewer.data import Data

_ABOUT_THE_LIST = ("sample", "reading")
_PARAMETERS = ("list", "relations", "shake", *_ABOUT_THE_LIST)
_ALL = "all"
_ORDER = "viewer's order"


def choose_word(word: int) -> None:
    url.put("word", word)
    _order({"word": str(word)})


def prepared(
    settings: Settings,
    trees: KList,
    together: Sequence[Sentence],
    tagged: raw_text.Tagged | None,
) -> Data:
    """What `first` sends. `together` are the sentences, this among them, that one file saves."""

    def make() -> Data:
        formats = dict(files.FORMATS)
        if len(together) > 1:
            formats[_ALL] = f"Interactive page of {counted(len(together))}"
        about = data.of_sentence(
            trees.words(), [], gold_name=_gold_name(settings), fixed=trees.fixed
        )
        about |= {"axes": steps.axes(trees), "formats": formats, "tagging": tagging}
        return {"id": secrets.token_hex(8), "sentence": about, "list": data.of_list(trees)}

    tagging = tagged and raw_text.tagging(tagged)
    return session.kept("viewer's first", (trees, len(together), tagging), make)


def first(
    settings: Settings,
    sentence: Sentence,
    fixed: Fixed,
    message: Data,
    word: int,
    tagged: raw_text.Tagged | None,
) -> Any:
    """Draw the perturbed list, with `word` chosen if the sentence is new.

    The result holds the browser's requests, for `rest`.
    """
    linked, fresh = url.linked("word") is not None, url.held("word") is None
    chosen = {"word": str(url.number("word", 1, len(sentence), word))}
    given = {name: url.take(name) for name in _PARAMETERS}
    if linked or any(given.values()):
        _order(given | chosen, from_link=True)
    elif fresh or _ORDER not in st.session_state:
        _order(dict.fromkeys(_ABOUT_THE_LIST, "") | chosen)
    news = {"order": st.session_state[_ORDER], "answer": fixing.answer()}
    requests = viewer.show(
        "first",
        "arcs",
        message | news | {"basis": _basis(settings, sentence, fixed)},
        on_fix_change=lambda: fixing.grant(settings, sentence, st.session_state["arcs"].get("fix")),
        on_steps_change=lambda: None,
        on_save_change=lambda: None,
        on_tag_change=lambda: raw_text.correct(tagged, st.session_state["arcs"].get("tag")),
    )
    if fault := treebank.fault_of(sentence):
        st.warning(f"{plain(str(fault))}. The sentence is shown without a gold tree.")
    return {"id": message["id"], **requests}


def rest(shown: View, requests: Any, together: Sequence[Sentence]) -> None:
    """Send the other lists, and the steps and the file if they were asked for."""
    basis = _basis(shown.settings, shown.sentence, shown.fixed)
    lists = [one.trees for one in shown.lists]

    def others() -> Data:
        extras: Data = {"best": shown.best.tolist()}
        if (marginals := exact_marginals(shown)) is not None:
            extras["exact"] = data.of_marginals("Exact", marginals.round(4))
        return {"basis": basis, "extras": extras, "lists": list(map(data.of_list, lists[1:]))}

    message = session.kept("viewer's rest", basis, others)
    if requests["steps"] == requests["id"]:
        found = session.kept("viewer's steps", requests["id"], lambda: steps.of_lists(lists))
        message = message | {"steps": found, "stepsOf": requests["id"]}
    if (wish := requests["save"]) and wish["token"].startswith(requests["id"]):
        work = partial(_file, shown, wish, together)
        if file := background.run("viewer's file", wish["token"], work, "Making the file", kept=1):
            message = message | {"file": {"token": wish["token"], **file._asdict()}}
    viewer.show("rest", "rest", message)


def _file(shown: View, wish: Data, together: Sequence[Sentence], progress: Progress) -> files.File:
    settings = shown.settings
    if wish["format"] != _ALL:
        lists = [one.trees for one in shown.lists]
        return files.saved(wish["format"], lists, wish, _gold_name(settings))

    def one(sentence: Sentence) -> view.Shown:
        is_shown = (sentence.id, sentence.forms) == (shown.sentence.id, shown.sentence.forms)
        fixed = shown.fixed if is_shown else None
        trees = settings.model.klist(sentence, settings.perturbed, fixed=fixed)
        return view.shown(trees, _gold_name(settings))

    made = ordered_map(one, together, background.THREADS, progress)
    return files.File("lesson.html", view.View(list(made)).html())


def _order(parameters: dict[str, str], from_link: bool = False) -> None:
    order = {"stamp": secrets.token_hex(8), "fromLink": from_link, "parameters": parameters}
    st.session_state[_ORDER] = order


def _basis(settings: Settings, sentence: Sentence, fixed: Fixed) -> str:
    """A name for all that the lists without noise depend on."""
    key = settings.key, sentence, fixed, settings.k, settings.seed
    return session.quick("viewer's basis", key, lambda: secrets.token_hex(8))


def _gold_name(settings: Settings) -> str:
    return "gold (model-labelled)" if settings.corpus.model_labelled else "gold"
