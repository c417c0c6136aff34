"""The scores of the sentence's lists, side by side."""

import numpy as np

from pages.parts.explore import fixing
from pages.parts.explore.view import View
from pages.parts.widgets import kinds
from pages.parts.widgets.glossary import term
from tremula.lists import metrics

# The label and number of decimals for each row of the scores.
SCORES = {
    "best_uas": (f"{term('1-best')} {term('UAS')}", 1),
    "mom_uas": (f"{term('MOM')} UAS", 1),
    "free_mom_uas": ("MOM UAS of the words not fixed", 1),
    "oracle_uas": (f"{term('oracle', 'Oracle')} UAS", 1),
    "distinct_trees": (term("distinct trees", "Distinct trees"), 1),
    "distinct_arcs": (term("distinct arcs", "Distinct arcs"), 1),
    "pairwise_distance": (term("pairwise distance", "Pairwise distance"), 1),
    "head_entropy": (term("head entropy", "Head entropy"), 2),
}


def show(view: View) -> None:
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
    if view.fixed:
        for kind, _, mom in view.lists:
            summaries[kind] |= _around_fixed(view, mom)
        with card:
            fixing.caption(view, scored=True)
    kinds.scores(card, "sentence-scores", summaries, SCORES)
    with card:
        kinds.explain_one_tree(view.settings.k, view.settings.model.parser)


def _around_fixed(view: View, mom: np.ndarray) -> dict[str, float]:
    figures: dict[str, float] = {"fixed_arcs": len(view.fixed.heads)}
    free = [i for i in range(len(mom)) if i + 1 not in view.fixed.heads]
    if free and view.gold is not None:
        figures["free_mom_uas"] = metrics.uas(mom[free], view.gold[free])
    return figures
