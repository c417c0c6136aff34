"""The first screen: all sampled arcs, one word's heads, and the sentence's scores."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from pages.parts.explore.view import Listed, View, distributions
from pages.parts.runtime import url
from pages.parts.runtime.text import plain
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import kinds, legend, trees
from pages.parts.widgets.glossary import term
from pages.parts.widgets.kinds import Kind
from tremula.figures.arcs import marginal_diagram, percent
from tremula.figures.palette import COLOURS
from tremula.figures.text import escape_xml, shorten
from tremula.lists import metrics
from tremula.models.annotate import annotated
from tremula.text import treebank
from tremula.text.treebank import Sentence

# The label and number of decimals for each row of the scores.
SCORES = {
    "best_uas": (f"{term('1-best')} {term('UAS')}", 1),
    "mom_uas": (f"{term('MOM')} UAS", 1),
    "oracle_uas": (f"{term('oracle', 'Oracle')} UAS", 1),
    "distinct_trees": (term("distinct trees", "Distinct trees"), 1),
    "distinct_arcs": (term("distinct arcs", "Distinct arcs"), 1),
    "pairwise_distance": (term("pairwise distance", "Pairwise distance"), 1),
    "head_entropy": (term("head entropy", "Head entropy"), 2),
}
_HEADS_SHOWN = 7


def arcs(
    settings: Settings,
    sentence: Sentence,
    perturbed: Listed,
    word: int,
    on_word: Callable[[int], None],
) -> None:
    kind, klist, mom = perturbed
    diagram = marginal_diagram(
        sentence.forms, sentence.tags, klist.marginals, mom, kind.colour, gold=sentence.heads
    )
    trees.show(diagram, "arcs", word=word, on_word=on_word, largest=1.3)
    rarest = f", less the {diagram.left_out:,} rarest" if diagram.left_out else ""
    keys = [
        f"{legend.swatch(COLOURS['MOM'])}Above: the {term('MOM')} tree",
        f"{legend.swatch(kind.colour)}Below: other sampled arcs{rarest}",
        f"Weight and %: the {term('marginal')}",
    ]
    if sentence.heads is not None:
        origin = f" ({term('model-labelled')})" if settings.corpus.model_labelled else ""
        keys += legend.verdicts(term("gold") + origin)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        legend.show(keys)
        trees.downloads(diagram, "arcs", lambda: annotated(settings.model, sentence, klist))
    if fault := treebank.fault_of(sentence):
        st.warning(f"{plain(str(fault))}. The sentence is shown without a gold tree.")


def heads(view: View, word: int) -> None:
    """The word's distribution over heads, in each list."""
    forms = view.sentence.forms
    card = st.card(
        "Heads of the word", key="heads", help="Click a word in the drawing to choose it."
    )
    card.header_extras.selectbox(
        "Word",
        range(1, len(forms) + 1),
        format_func=lambda number: f"{number} · {shorten(forms[number - 1], 40)}",
        **url.widget("word"),
        label_visibility="collapsed",
        width=170,
    )
    lists, marginals, _ = zip(*distributions(view), strict=True)
    shares = np.array([matrix[:, word] for matrix in marginals])
    marks = {"MOM": view.perturbed.mom, "1-best": view.best}
    if view.gold is not None:
        marks["gold"] = view.gold
    marked = {int(tree[word - 1]) for tree in marks.values()}
    ranked = [h for h in np.lexsort(-shares[::-1]).tolist() if shares[:, h].any() or h in marked]
    shown = ranked
    if len(ranked) > _HEADS_SHOWN:
        kept = sorted(ranked, key=lambda head: head not in marked)[: _HEADS_SHOWN - 1]
        shown = [head for head in ranked if head in kept]

    def name(head: int) -> str:
        form = f"<bdi>{escape_xml(shorten(forms[head - 1], 24))}</bdi> <small>{head}</small>"
        return (form if head else "<i>root</i>") + "".join(
            f'<span class="tag" style="color:{COLOURS[mark]}">{mark}</span>'
            for mark, tree in marks.items()
            if tree[word - 1] == head
        )

    rows = [[name(head), *_bars(lists, shares[:, head])] for head in shown]
    if rest := [head for head in ranked if head not in shown]:
        rows.append([f"<i>{len(rest)} others</i>", *_bars(lists, shares[:, rest].sum(axis=1))])
    with card:
        kinds.table("Head", lists, rows, "shares")


def _bars(lists: Sequence[Kind], shares: np.ndarray) -> list[str]:
    return [
        f'<span class="bar"><i style="width:{72 * share:.1f}%;background:{kind.colour}"></i>'
        f"{escape_xml(percent(share))}</span>"
        for kind, share in zip(lists, shares, strict=True)
    ]


def scores(view: View) -> None:
    labelled = view.settings.corpus.model_labelled
    card = kinds.sentence_card("scores", view.gold is not None, labelled, "tree")
    summaries = {kind: klist.diversity()._asdict() for kind, klist, _ in view.lists}
    if (gold := view.gold) is not None:
        for kind, klist, mom in view.lists:
            summaries[kind] = {
                "best_uas": metrics.uas(view.best, gold),
                "mom_uas": metrics.uas(mom, gold),
                "oracle_uas": klist.oracle_uas(gold),
                **summaries[kind],
            }
    kinds.scores(card, "sentence-scores", summaries, SCORES)
