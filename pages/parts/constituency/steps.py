"""Stepping through a left-corner derivation."""

import streamlit as st

from pages.parts.constituency.view import View
from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.widgets import charts, controls, trees
from tremula.const.derivation import Configuration
from tremula.const.explain import explain
from tremula.figures import phrase_steps
from tremula.figures.arcs import percent
from tremula.figures.text import figure, shorten

_MEANINGS = {
    "predict": "Guess the next tag and word, and push them on the stack.",
    "project": "Put a new phrase over the top of the stack, which becomes its first child.",
    "attach": "Pop the top of the stack, and make it the next child of the node below.",
    "modify": "Pop the top of the stack, and adjoin it to the node below, as in [NP [NP …] PP].",
}


def show(view: View) -> None:
    offered = {"1-best": view.best, "MOM": view.perturbed.mom()}
    if view.gold:
        offered["gold"] = view.gold
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        name = controls.buttons("derive", "Tree", list(offered), label_visibility="collapsed")
    tree = offered[name]
    steps = explain(view.model, tree)
    if session.changed("derived", view.sentence):
        url.forget("decision")
    number = url.number("decision", 1, len(steps), 1)
    with row:
        st.button("Back", disabled=number == 1, on_click=url.put, args=("decision", number - 1))
        st.button(
            "Next", disabled=number == len(steps), on_click=url.put, args=("decision", number + 1)
        )
        controls.slider("decision", "Step", 1, len(steps), label_visibility="collapsed")
    step = steps[number - 1]

    left, right = st.columns([2, 1])
    about = "Phrases that are still on the stack are dashed, and the one on top is heavy."
    with left, st.card("The tree after this step", help=about):
        before, after = (_stack(view, state) for state in (step.before, step.after))
        st.markdown(f"Stack before: {before}  \nStack after: {after}")
        trees.show(phrase_steps.partial_svg(tree, step), "phrases-step", word=step.after.position)
    with right, st.card(f"Step {number} of {len(steps)}: {plain(step.decision)}"):
        st.caption(plain(_MEANINGS[step.decision.split()[0]]))
        charts.chart(
            phrase_steps.decision_chart(step), phrase_steps.decision_table(step), "decisions"
        )
        word = ""
        if step.word_probability is not None:
            shown = plain(shorten(tree.words[step.before.position], 40))
            rare = "" if step.word_is_known else "a rare word such as "
            word = f"Given the tag, {rare}“{shown}” has {plain(percent(step.word_probability))}. "
        st.caption(f"{word}Log-probability after this step: {_log(step.log_probability)}.")
        if unseen := [earlier for earlier in steps[:number] if earlier.stand_in]:
            label = shorten(unseen[-1].decision.removeprefix("project "), 40)
            st.info(
                plain(
                    f"The model has never seen the label {label}, so it could not build this tree. "
                    f"Later steps are scored as if it had been {unseen[-1].stand_in}."
                )
            )


def _stack(view: View, state: Configuration) -> str:
    *below, top = (plain(shorten(entry, 40)) for entry in phrase_steps.stack(view.sentence, state))
    return " ".join([*(f":gray-badge[{entry}]" for entry in below), f":blue-badge[{top}]"])


def _log(value: float) -> str:
    return figure(value, ".1f").replace("inf", "∞")
