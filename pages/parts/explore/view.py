"""What every panel of Explore looks at: one sentence, and its lists of trees."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import streamlit as st

from pages.parts import compiling
from pages.parts.settings import Settings
from tremula.evaluation import Outcome, outcome
from tremula.figures.palette import COLOURS
from tremula.klist import KList
from tremula.methods import GIBBS, Method
from tremula.treebank import Sentence


class Kind(NamedTuple):
    """A way to make a list, as the page names and colours it."""

    label: str
    method: Method
    colour: str
    term: str  # in the glossary


class Listed(NamedTuple):
    kind: Kind
    trees: KList
    outcome: Outcome


@dataclass(frozen=True)
class View:
    settings: Settings
    sentence: Sentence
    lists: list[Listed]  # the perturbed one first

    @property
    def perturbed(self) -> Listed:
        return self.lists[0]

    @property
    def gold(self) -> np.ndarray | None:
        return self.sentence.heads


def kinds(settings: Settings) -> list[Kind]:
    colour = COLOURS.get(settings.noise, COLOURS["additive"])
    found = [
        Kind("Perturbed", settings.perturbed, colour, "perturbation"),
        Kind("K-best", settings.kbest, COLOURS["K-best"], "K-best"),
    ]
    if settings.model.parser.has_gibbs:
        gibbs = Method(GIBBS, settings.k, seed=settings.seed)
        found.append(Kind("Gibbs", gibbs, COLOURS["Gibbs"], "Gibbs"))
    return found


def view_of(settings: Settings, sentence: Sentence) -> View:
    """Make the lists, except any that the visitor's last view had: sigma leaves K-best as it is."""
    last: View | None = st.session_state.get("view")
    same = last and last.sentence is sentence and last.settings.key == settings.key
    known = {listed.kind: listed for listed in last.lists} if last and same else {}

    def make(kind: Kind) -> Listed:
        trees = kind.method.klist(settings.model, sentence)
        return Listed(kind, trees, outcome(settings.model, sentence, trees))

    lists = compiling.watch(lambda: [known.get(kind) or make(kind) for kind in kinds(settings)])
    view = st.session_state["view"] = View(settings, sentence, lists)
    return view
