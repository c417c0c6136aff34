"""The Disagreements tab: two systems on one sentence."""

from collections.abc import Sequence

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import counted
from pages.parts.widgets import html_table, legend, picker, trees
from pages.parts.widgets.glossary import term
from tremula.figures.arcs import CROSS, percent
from tremula.figures.disputes import dispute_diagram
from tremula.figures.marks import Looks
from tremula.figures.text import escape_xml
from tremula.measure.comparison import Comparison
from tremula.measure.disputes import Dispute, disputed_sentences, disputes
from tremula.text.treebank import Sentence


def show(found: Comparison, looks: Looks) -> None:
    if len(looks) < 2:
        st.info("Add a second system, to see where the two disagree.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = list(looks)
        above = _pick("above", "Above the words", names, names[0])
        names.remove(above)
        below = _pick("below", "Below the words", names, names[-1])
        first, second = found.evaluations[above], found.evaluations[below]
        counts = disputed_sentences(first, second)
        st.caption(
            f"Their MOM trees differ on {sum(counts.values()):,} of {len(first.words):,} words, "
            f"in {len(counts):,} of {counted(len(first.sentences))}."
            + " The sentence with the most comes first."
            * bool(counts)
        )
    if not counts:
        return
    places = list(counts)
    if session.changed("disputed sentences", places):
        url.forget("rank")
    place = places[url.number("rank", 1, len(places), 1) - 1]
    with st.container(horizontal=True, vertical_alignment="center"):
        ranks = range(1, len(places) + 1)
        picker.show("rank", ranks, lambda rank: first.sentences[places[rank - 1]].text)
    sentence, outcome = first.sentences[place], first.outcomes[place]
    words = disputes(outcome, second.outcomes[place])
    colours = looks[above].colour, looks[below].colour
    diagram = dispute_diagram(sentence, outcome.mom, words, colours)
    marked = [legend.marked(name, looks[name]) for name in (above, below)]
    title = f"They disagree on {counted(len(words), 'word')}"
    with st.card(title, key="two-trees") as card:
        trees.show(diagram, "two-trees-drawing", word=words[0].word, largest=1.2)
        keys = [f"{marked[0]}, above", f"{marked[1]}, below", "No number: both have the arc"]
        legend.show(keys + [f"<b>{CROSS}</b> wrong"] * (sentence.heads is not None))
    with card.header_extras:
        trees.downloads(diagram, "disagreements")
    with st.card("Word by word", key="disputes"):
        gold = [term("gold", "Gold head")] * (sentence.heads is not None)
        rows = (_row(sentence, number, word) for number, word in enumerate(words, 1))
        html_table.show(["Word", *marked, *gold], rows, style="words")
        st.caption(
            "Each system’s head, with its relation and its share of that system’s list. "
            "The words on which both are surest come first."
        )


def _pick(name: str, label: str, options: Sequence[str], default: str) -> str:
    chosen = url.choice(name, options, default)
    st.selectbox(label, options, **url.widget(name), width=260)
    return chosen


def _row(sentence: Sentence, number: int, dispute: Dispute) -> list[str]:
    def word(place: int) -> str:
        return f"<bdi>{escape_xml(sentence.forms[place - 1])}</bdi>" if place else "<i>root</i>"

    gold = None if sentence.heads is None else int(sentence.heads[dispute.word - 1])
    cells = [
        f"{CROSS * (gold not in (None, head))} {word(head)} "
        f"<small>{escape_xml(relation)} · {escape_xml(percent(share))}</small>"
        for head, relation, share in zip(
            dispute.heads, dispute.relations, dispute.shares, strict=True
        )
    ]
    return [f"({number}) {word(dispute.word)}", *cells, *([] if gold is None else [word(gold)])]
