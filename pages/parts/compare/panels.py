"""The tabs of the Compare page."""

from collections.abc import Mapping, Sequence

import streamlit as st

from pages.parts.measuring import shapes
from pages.parts.runtime import navigation, url
from pages.parts.widgets import charts, controls, html_table, legend
from pages.parts.widgets.glossary import TERMS, explain, term
from tremula.figures import comparison as plots
from tremula.figures.marks import Looks
from tremula.figures.text import figure
from tremula.lists.methods import PERTURB, Method
from tremula.measure.comparison import BASELINE, Comparison, verdict

# The heading and number format of each column of the scores.
_ACCURACY = {
    "best_uas": (term("1-best", "1-\N{WORD JOINER}best"), ".1f"),
    "mom_uas": (term("MOM"), ".1f"),
    "oracle_uas": (term("oracle", "Oracle"), ".1f"),
}
_DIVERSITY = {
    "distinct_trees": (term("distinct trees", "Distinct trees"), ".1f"),
    "distinct_arcs": (term("distinct arcs", "Distinct arcs"), ".1f"),
    "pairwise_distance": (term("pairwise distance", "Pairwise distance"), ".1f"),
    "head_entropy": (term("head entropy", "Head entropy"), ".2f"),
}
# The axis title and caption for each way to group the gains.
_GROUPINGS = {
    "sentence length": ("Words in the sentence", "Each word counts under its sentence’s length."),
    "arc length": ("Distance to the gold head", "1 is an arc between neighbouring words."),
    "tag": ("The word’s tag", "Universal part-of-speech tags, the commonest first."),
}
_CONFIDENCES = {"calibrated": "Corrected (HeadProb)", "marginal": "Raw marginal"}
_OWN_PARAMETERS = dict.fromkeys(["lists", "sample", "tab"])


def scores(found: Comparison, looks: Looks) -> None:
    columns = (_ACCURACY if found.scored else {}) | _DIVERSITY
    groups = [("", 1), *[(term("UAS"), len(_ACCURACY))] * bool(found.scored)]
    with st.card("Accuracy and diversity" if found.scored else "Diversity", key="scores") as card:
        html_table.show(
            ["List", *(heading for heading, _ in columns.values())],
            (
                [legend.marked(row["list"], looks[row["list"]])]
                + [format(row[column], style) for column, (_, style) in columns.items()]
                for _, row in found.scores.iterrows()
            ),
            [*groups, ("Diversity, as a mean over sentences", len(_DIVERSITY))],
        )
        if found.scored:
            st.caption(
                "UAS is the percentage of words with the right head. MOM is the one tree that a "
                "list agrees on most. The oracle is its best tree, picked by looking at the answer."
            )
    with card.header_extras:
        charts.csv_button(found.scores.dropna(axis="columns", how="all"), "scores")
    if found.scored:
        _significance(found, looks)


def _significance(found: Comparison, looks: Looks) -> None:
    table = found.gains(_against(looks))
    with st.grid(2, min_column_width=420):
        with st.card("Is the difference real?", key="significance"):
            html_table.show(
                ["MOM tree of", f"Gain over {table['against'][0]}", term("95% interval")],
                (
                    [
                        legend.marked(row["list"], looks[row["list"]]),
                        figure(row["gain"], "+.2f"),
                        " to ".join(figure(row[end], "+.2f") for end in ("low", "high")),
                    ]
                    for _, row in table.iterrows()
                ),
            )
            st.markdown("  \n".join(verdict(table)))
            _choose_against(looks)
        charts.card(
            "Gain of the MOM tree",
            "Bars are 95% intervals, from a paired bootstrap over sentences. "
            "One that crosses 0 may be chance.",
            plots.intervals(table, looks),
            table,
            "gains",
        )


def whole_lists(found: Comparison, looks: Looks) -> None:
    shapes.show(found.percentiles(), found.histogram(), found.scores["best_uas"][0], looks, "list")


def gains(found: Comparison, looks: Looks) -> None:
    against = _against(looks)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choose_against(looks)
        st.caption(
            "Where each list’s MOM tree gains or loses, with 95% intervals; n counts words. "
            "Among this many intervals, a few miss 0 by chance alone.",
            help=explain("MOM", "UAS", "95% interval"),
        )
    grid = st.grid(2, min_column_width=420)
    for by, (axis, caption) in _GROUPINGS.items():
        table = found.gains(against, by)
        with st.container() if by == "tag" else grid:
            plot = plots.grouped_gains(table, looks, axis)
            charts.card(f"By {by}", caption, plot, table, f"gains-by-{by.replace(' ', '-')}")


def confidence(found: Comparison, looks: Looks, corrected: bool) -> None:
    """`corrected` is whether the model has a confidence other than the marginal."""
    raw = not corrected or _pick_confidence() == "marginal"
    if not corrected:
        st.caption("Confidence here is an arc’s plain share of its list, with no calibration.")
    bins, curve, trust = found.reliability(raw), found.coverage(raw), found.trust(raw)
    with st.grid(2, min_column_width=420):
        charts.card(
            "Reliability",
            "On the diagonal, arcs given 80% are right 80% of the time. Below it, the parser is "
            "too sure. A larger marker holds more arcs; bins of very few are left off the line.",
            plots.reliability(bins, looks),
            bins,
            "reliability",
        )
        charts.card(
            "Accuracy against coverage",
            "Keep only the most confident arcs, and check the rest by hand: how many of those "
            "kept are right? At 100% this is the MOM tree’s UAS.",
            plots.coverage(curve, looks),
            curve,
            "coverage",
        )
        with st.card("In two numbers", key="trust") as card:
            html_table.show(
                ["List", term("calibration error", "Calibration error"), term("AUROC")],
                (
                    [legend.marked(name, looks[name]), f"{error:.3f}", figure(auroc, ".3f")]
                    for name, error, auroc in trust.to_numpy()
                ),
            )
    with card.header_extras:
        charts.csv_button(trust, "calibration")


def sentences(found: Comparison, methods: Mapping[str, Method], places: Sequence[int]) -> None:
    table = found.sentences()
    table.insert(0, "number", [places[row] + 1 for row in table.index])
    measure, style = ("UAS", "%.1f") if found.scored else ("doubt", "%.2f")
    st.caption(
        f"{'The UAS of each list’s MOM tree' if found.scored else 'Each list’s doubt'}, with the "
        "sentences where they differ most first. Click a row to open it in Explore; a click under "
        "a noise setting opens it with that setting.",
        help=explain("MOM", measure),
    )
    event = charts.table(
        table,
        "compared-sentences",
        on_select="rerun",
        selection_mode="single-cell",
        height=min(560, 38 + 35 * len(table)),
        placeholder="",
        column_config={
            "number": st.column_config.NumberColumn("No.", width=50),
            "sent_id": None,
            "words": st.column_config.NumberColumn("Words", width=60),
            "text": st.column_config.TextColumn("Sentence", width="large"),
        }
        | {name: st.column_config.NumberColumn(format=style) for name in (BASELINE, *methods)},
    )
    for row, column in event["selection"]["cells"]:
        changes: dict[str, object] = dict(_OWN_PARAMETERS)
        if column in methods and methods[column].kind == PERTURB:
            changes |= {"noise": methods[column].noise, "sigma": methods[column].sigma}
        navigation.open_sentence(int(table["number"].iloc[row]), **changes)


def keep_baseline(looks: Looks) -> None:
    """Hold it in the URL while lists are made. The sidebar's list stays it, whatever its name."""
    own, held = next(iter(looks)), url.held("against")
    if held not in looks and held == st.session_state.get("sidebar's list", own):
        url.put("against", own)
    st.session_state["sidebar's list"] = own
    _against(looks)


def _pick_confidence() -> str:
    return controls.buttons(
        "confidence",
        "Confidence in an arc of the MOM tree",
        _CONFIDENCES,
        help=f"**Marginal**. {TERMS['marginal']}\n\n**HeadProb**. The marginal, corrected as "
        "`tremula parse` writes it. Every list gets the same correction, which was fitted to "
        "perturbed lists of other sentences. The plots show how well it holds here.",
    )


def _against(looks: Looks) -> str:
    return url.choice("against", _rivals(looks), BASELINE)


def _choose_against(looks: Looks) -> None:
    st.selectbox("Measure gains against", _rivals(looks), **url.widget("against"), width=240)


def _rivals(looks: Looks) -> list[str]:
    return [BASELINE, *looks] if len(looks) > 1 else [BASELINE]
