"""Retraining on what is checked, saving that model, and taking the new trees back."""

import tempfile
from copy import copy
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from pages.parts.review.judging import Judges, Retrained
from pages.parts.runtime import background, session
from pages.parts.runtime.text import counted, plain
from tremula.base import notes
from tremula.base.parallel import Progress
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.review.desk import Desk
from tremula.review.doubt import Verdict
from tremula.review.retraining import retrain

_ABOUT = "Learn from the checked words, and parse all the others again."


@dataclass
class _State:
    asked: Desk | None = None  # What to train on, until that is done.
    done: Retrained | None = None


def latest(corpus: Corpus, judges: Judges, seed: int) -> Retrained | None:
    """The last model retrained for this corpus and its judge. The page shows any in the making."""
    if session.changed("retrained for", (corpus, judges.key)):
        st.session_state["retraining"] = _State()
    state, turn = _state(), st.session_state.get("retrainings", 0)
    if desk := state.asked:

        def work(progress: Progress) -> Retrained:
            items = desk.opened()
            with notes.collected() as said:
                model = retrain(
                    items, judges.model, language=corpus.language, seed=seed, progress=progress
                )
            return Retrained(model, items, len(desk.checked()), turn, said)

        if made := background.run("retraining", turn, work, "Retraining", kept=1):
            state.asked, state.done = None, made
    return state.done


def button(desk: Desk) -> None:
    """A file's own trees are replaced only after a warning."""
    label, icon = "Retrain", ":material/autorenew:"
    judged = (verdict for verdict in desk.found.verdicts if isinstance(verdict, Verdict))
    if desk.reparsed or all((verdict.supplied | verdict.checked).all() for verdict in judged):
        st.button(label, icon=icon, help=_ABOUT, on_click=_start)
        return
    with st.popover(label, icon=icon, help=_ABOUT):
        st.markdown(
            "This learns from the checked words and parses all the others again, so it **replaces "
            "the file’s own heads and relations** wherever they are not checked. It suits a file "
            "that a parser made. You can take it back."
        )
        st.button("Retrain and parse again", type="primary", on_click=_start)


def outcome(desk: Desk, retrained: Retrained) -> None:
    """What the trees now are, and what can be done with the model."""
    replaced = session.quick("replaced arcs", desk, desk.replaced)
    loss = f"**{replaced:,} of the file’s own arcs changed.** " if replaced else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Retrained on {counted(retrained.checked, 'checked word')}. All the other arcs are "
            f"the new model’s, and are saved with the file. {loss}"
            f"{plain(' '.join(retrained.notes))}"
        )
        st.download_button(
            "Save the model",
            lambda: _stored(retrained.model),
            "retrained.npz",
            help="Next time, choose “A model that you saved” in the sidebar.",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        st.button("Take it back", on_click=_take_back, type="tertiary", icon=":material/undo:")


def _start() -> None:
    desk: Desk = st.session_state["desk"]
    if not desk.checked():
        st.toast("Check some words first: the model learns from those alone.")
        return
    _state().asked = copy(desk)  # Later decisions are not part of it.
    st.session_state["retrainings"] = st.session_state.get("retrainings", 0) + 1


def _take_back() -> None:
    st.session_state["retraining"] = _State()


def _state() -> _State:
    return st.session_state.setdefault("retraining", _State())


def _stored(model: Model) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := Path(folder) / "model.npz")
        return path.read_bytes()
