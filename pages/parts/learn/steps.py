"""The lesson's steps. Each has a few sentences and one control, and draws into `figure`."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from pages.parts.runtime import url
from pages.parts.widgets import controls, trees
from pages.parts.widgets.containers import Container
from tremula.figures.arcs import percent
from tremula.figures.gallery import gallery
from tremula.figures.matrix import Pair, matrix_diagram, matrix_table, pairs, signed, tenths
from tremula.figures.palette import COLOURS
from tremula.lists.spanning import best_tree
from tremula.parsers import toy
from tremula.parsers.graph.enumeration import tree_scores
from tremula.parsers.toy import FORMS, HER, SAW, SCORES

_MANY = 1000  # samples
_LAST_DRAW = 1000
_GALLERY_COLUMNS = (3, 5, 8)  # The style sheet shows the one that suits the screen.
_PLAIN, _NOISY = COLOURS["1-best"], COLOURS["additive"]


def _scores(figure: Container) -> None:
    _tell(
        "A parser scores arcs",
        "*I saw her duck.* Does she own a bird, or did she dodge something? It depends on which "
        "word hangs from which.",
        "Each word has one **head**, and an **arc** points from the head to the word. A parser "
        "gives every possible arc a **score**: the higher, the more it believes in it. These "
        "scores are made up for the lesson.",
    )
    form = controls.buttons("look", "Look at the heads of", FORMS, FORMS[HER - 1], width="stretch")
    word = FORMS.index(form) + 1
    heads = [head for head in np.argsort(-SCORES[:, word]).tolist() if head != word]
    first, second = (f"*{FORMS[head - 1]}*" if head else "the root" for head in heads[:2])
    lead = SCORES[heads[0], word] - SCORES[heads[1], word]
    with figure:
        _arcs(SCORES, [(head, word) for head in heads], _PLAIN)
        _note(
            f"The best head for *{FORMS[word - 1]}* is {first}, **{lead:.1f}** ahead of {second}."
        )


def _best(figure: Container) -> None:
    _tell(
        "The best tree wins, however narrowly",
        "A **tree** gives each word one head, with one root and no loops. Its score is the sum of "
        "its arcs’ scores.",
        "Most parsers show only the top tree, the **1-best**. Nudge one score a little to the "
        "right and the meaning flips, yet either answer looks just as sure.",
    )
    score = url.number("score", 0.0, 4.0, float(SCORES[SAW, HER]))
    st.slider(
        "The score of *saw* → *her*", 0.0, 4.0, step=0.1, format="%.1f", **url.widget("score")
    )
    scores = toy.rescored(score)
    heads = best_tree(scores)
    terms = " + ".join(signed(scores[arc]) for arc in pairs(heads))
    with figure:
        _arcs(scores, pairs(heads), _PLAIN)
        _note(f"{terms} = **{tree_scores(scores, heads):.1f}**", _meaning(heads))


def _kbest(figure: Container) -> None:
    every, totals, probabilities = toy.ranked()
    _tell(
        "So keep the K best",
        f"Four words have {len(every)} trees. Here they all are, best first, with their scores. "
        "A **K-best list** keeps the top K.",
        "Only the first three make sense, but the list counts each tree once, good or bad. And "
        f"twenty words have {20**19 / 1e24:.0f} × 10²⁴ trees, whose top hundred are often near "
        "copies of the best.",
    )
    k = url.number("keep", 1, len(every), 3)
    st.slider("K, the number of trees kept", 1, len(every), **url.widget("keep"))
    kept = np.arange(len(every)) < k
    share = probabilities[:k].sum()
    amount = "over 99%" if k < len(every) and share > 0.99 else percent(share)
    with figure:
        _gallery(kept * probabilities, [signed(total) for total in totals], COLOURS["K-best"])
        _note(f"Weighing each tree by exp(score), this list holds **{amount}** of the weight.")


def _noise(figure: Container) -> None:
    _tell(
        "Or shake the scores",
        "Add a little random **noise** to every score, and take the best tree again. Arcs that won "
        "by a lot hold. Arcs that won by a little give way.",
        "Shake a few times, and watch *her* and *duck*. Explore does the same to the weights from "
        "which a real parser works out its scores.",
    )
    draw = url.number("shake", 1, _LAST_DRAW, 1)
    following = ("shake", draw % _LAST_DRAW + 1)
    st.button("Shake again", icon=":material/casino:", on_click=url.put, args=following)
    scores = toy.shaken(draw)
    heads = best_tree(scores)
    moved = [f"*{FORMS[word]}*" for word in np.flatnonzero(heads != best_tree(SCORES))]
    outcome = f"a new head for {', '.join(moved)}" if moved else "the 1-best tree holds"
    with figure:
        _arcs(scores, pairs(heads), _NOISY)
        _note(f"Shake {draw}: {outcome}.", _meaning(heads))


def _samples(figure: Container) -> None:
    _tell(
        "Shake a hundred times",
        "Each shake gives one **sample**. Good trees come up again and again, and poor ones "
        "seldom or never, so this list shows how much each is believed.",
        "**Sigma** is the strength of the noise. At 0, every sample is the 1-best tree. With too "
        "much, the scores drown and any tree can win.",
    )
    sigma = url.number("strength", 0.0, 8.0, toy.SIGMA)
    st.slider("Sigma", 0.0, 8.0, step=0.1, format="%.1f", **url.widget("strength"))
    counts = toy.counts(toy.samples(100, sigma))
    distinct = np.count_nonzero(counts)
    with figure:
        _gallery(counts, [f"{count}×" if count else "" for count in counts], _NOISY)
        _note(
            f"100 samples, **{distinct}** distinct {'tree' if distinct == 1 else 'trees'}. "
            f"The 1-best tree, at the top left, is **{counts[0]}** of the samples."
        )


def _marginals(figure: Container) -> None:
    _tell(
        "Count the arcs",
        "An arc’s **marginal** is the share of the samples that hold it. Each word’s marginals add "
        "up to 100%.",
        "Now the doubt has a place: *I* and *saw* are nearly settled, but *her* and *duck* are "
        "not. With few samples the shares jump about, and with more they come to rest.",
    )
    k = controls.k("samples", name="samples")
    marginals = toy.samples(k).marginals
    common = [(head, word) for head, word in np.argwhere(marginals >= 0.1).tolist()]
    with figure:
        _arcs(marginals, common, _NOISY, tenths)
        _note(
            f"*Her* hangs from *saw* in **{round(k * marginals[SAW, HER])} of {k:,}**.",
            "The drawing has the arcs of 10% or more.",
        )


def _mom(figure: Container) -> None:
    _tell(
        "Let the samples vote",
        "**MOM**, or max over marginals, is the tree whose arcs have the greatest product of "
        "marginals.",
        "The bird is the best single tree. But two close rivals agree that I saw *her*, and "
        "together they outvote it. MOM can even put together a tree that no sample held.",
    )
    name = controls.buttons("show", "Show", ("1-best", "MOM"), "MOM", width="stretch")
    samples = toy.samples(_MANY)
    heads = samples.mom() if name == "MOM" else best_tree(SCORES)
    support = samples.support(heads)
    product = f"{' × '.join(map(tenths, support))} ≈ **{tenths(support.prod())}**"
    with figure:
        _arcs(samples.marginals, pairs(heads), COLOURS[name], tenths)
        _note(f"Over {len(samples):,} samples:", product, _meaning(heads))


STEPS = {
    "Scores": _scores,
    "Best tree": _best,
    "K-best": _kbest,
    "Noise": _noise,
    "Samples": _samples,
    "Marginals": _marginals,
    "MOM": _mom,
}


def _tell(title: str, *paragraphs: str) -> None:
    st.header(title, anchor=False)
    st.markdown("\n\n".join(paragraphs))


def _note(*lines: str) -> None:
    st.container(key="lesson-note").markdown("  \n".join(lines), text_alignment="center")


def _meaning(heads: np.ndarray) -> str:
    reading = toy.reading(heads)
    return f"“{reading}”" if reading else "This tree makes little sense."


def _arcs(
    values: np.ndarray, marked: Sequence[Pair], colour: str, text: Callable[[float], str] = signed
) -> None:
    with st.container(key="lesson-arcs"):
        drawing, table = st.columns([5, 4], vertical_alignment="bottom")
    with drawing:
        trees.show(matrix_diagram(FORMS, values, marked, colour, text), "lesson-tree", largest=1.8)
    table.html(matrix_table(FORMS, values, marked, colour, text))


def _gallery(weights: np.ndarray, labels: Sequence[str], colour: str) -> None:
    for columns in _GALLERY_COLUMNS:
        drawing = gallery(FORMS, toy.ranked()[0], weights / weights.max(), labels, colour, columns)
        with st.container(key=f"lesson-gallery-{columns}"):
            trees.show(drawing, f"lesson-tiles-{columns}", largest=1.25, scrolls=False)
