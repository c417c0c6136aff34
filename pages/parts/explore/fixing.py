"""The arcs that the visitor has fixed. The viewer asks for them, and the URL holds them."""

from functools import partial
from typing import Any

import streamlit as st

from pages.parts.explore import first_screen, stage
from pages.parts.explore.view import View
from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets.containers import Container
from tremula.base.errors import InputError
from tremula.figures.text import isolate_quotes
from tremula.text.fixed import NOTHING, Fixed
from tremula.text.treebank import Sentence
from tremula.viewer.fixing import from_link, to_link

_NAME = "fixed"


def held(settings: Settings, sentence: Sentence, notices: Container) -> Fixed:
    """What this sentence is parsed around. Arcs that the parser cannot hold stay in the URL."""
    moved = session.changed("fixed sentence", (settings.corpus.id, sentence.id, sentence.forms))
    # Each URL that Explore writes has a word, so Back to one without fixed arcs undoes them.
    if moved or url.linked("word") is not None:
        url.forget(_NAME)
    grant(settings, sentence, first_screen.wish())
    if answers := url.take("answers"):  # Their name in older links.
        url.amend(fixed=url.linked(_NAME) or answers)
    complaint = "is not a list of words’ numbers, each once and with its head, such as 7:2,9:7"
    fixed = from_link(url.declare(_NAME, None, _tidied, lambda _: True, complaint) or "")
    key, check = (settings.key, sentence, fixed), partial(_refusal, settings, sentence, fixed)
    if not (refusal := session.kept("fixed arcs", key, check, settings.shared)):
        return fixed
    with notices, st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(f"{refusal} The sentence is shown with nothing fixed."))
        st.button("Drop the fixed arcs", on_click=url.forget, args=(_NAME,))
    return NOTHING


def grant(settings: Settings, sentence: Sentence, wish: Any) -> None:
    """The viewer asks for a whole new set of arcs. If they are refused, the old ones stay."""
    if not wish:
        return
    refusal = ""
    if wish["text"] == sentence.text:  # Or else the click was on the sentence before.
        fixed = from_link(wish["arcs"])
        if not (refusal := _refusal(settings, sentence, fixed)):
            url.put(_NAME, to_link(fixed) or None)
    stage.answer(wish, isolate_quotes(refusal))


def caption(view: View, scored: bool = False) -> None:
    """Say that a panel is conditional, if it is. `scored` says that it shows a UAS."""
    forms, heads = view.sentence.forms, view.fixed.heads
    if not heads:
        return
    arcs = [
        f"“{forms[word - 1]}” " + (f"on “{forms[head - 1]}”" if head else "as the root")
        for word, head in heads.items()
    ]
    text = f"Given the fixed arc{'s' * (len(arcs) > 1)}: {', '.join(arcs)}."
    if scored and view.gold is not None:
        right = sum(view.gold[word - 1] == head for word, head in heads.items())
        text += f" The UAS counts what you fixed ({right} of {len(heads)} right), "
        text += "so it is not the parser’s own."
    st.caption(plain(text))


def _tidied(link: str) -> str:
    return to_link(from_link(link))


def _refusal(settings: Settings, sentence: Sentence, fixed: Fixed) -> str:
    try:
        settings.model.check(sentence, fixed=fixed)
    except InputError as error:
        cause = error.cause.removeprefix(f"In sentence {sentence.id}, ")
        return f"{cause[0].upper()}{cause[1:]}."
    return ""
