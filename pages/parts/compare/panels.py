"""The tabs of the Compare page that look closely at one corpus."""

import streamlit as st

from pages.parts.compare import scores
from pages.parts.compare.bench import Bench
from pages.parts.measuring import shapes
from pages.parts.runtime import navigation
from pages.parts.runtime.text import plain
from pages.parts.sidebar import own_model
from pages.parts.widgets import charts, controls, html_table, legend
from pages.parts.widgets.glossary import TERMS, explain, term
from tremula.experiments.examine import Examined
from tremula.experiments.plan import GIVEN
from tremula.figures import comparison as plots
from tremula.figures.marks import Looks
from tremula.figures.text import figure
from tremula.lists.methods import PERTURB
from tremula.measure.comparison import BASELINE, Comparison
from tremula.parsers.given.parser import key_of
from tremula.parsers.parser import NO_NOISE
from tremula.text.treebank import Sentence

# The axis title and caption for each way to group the gains.
_GROUPINGS = {
    "sentence length": ("Words in the sentence", "Each word counts under its sentence’s length."),
    "arc length": ("Distance to the gold head", "1 is an arc between neighbouring words."),
    "tag": ("The word’s tag", "Universal part-of-speech tags, the commonest first."),
}
_CONFIDENCES = {"calibrated": "Corrected (HeadProb)", "marginal": "Raw marginal"}
_OWN_PARAMETERS = ("lists", "systems", "corpora", "seeds", "predicted", "sample", "on", "tab")


def whole_lists(examined: Examined, corpus: str, looks: Looks) -> None:
    if not (found := _with_lists(examined, corpus)):
        return
    best = found.scores["best_uas"]
    if best.nunique() > 1:
        st.caption(f"The 1-best line is that of {plain(found.scores['list'][0])}.")
    looks = {name: looks[name] for name in found.evaluations}
    shapes.show(found.percentiles(), found.histogram(), best[0], looks, "list")


def gains(found: Comparison, looks: Looks) -> None:
    against = scores.against(looks)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scores.choose_against(looks)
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


def confidence(examined: Examined, corpus: str, looks: Looks) -> None:
    if not (found := _with_lists(examined, corpus)):
        return
    rows = examined.table(BASELINE).set_index(["corpus", "system"]).loc[corpus]
    corrected = {name for name, result in found.evaluations.items() if result.is_corrected}
    raw = not corrected or _pick_confidence() == "marginal"
    if not corrected:
        st.caption("Confidence here is an arc’s plain share of its list, with no calibration.")

    def kind(name: str) -> str:
        if raw or name not in corrected:
            return "Share of the list"
        return "Calibrated" if rows["calibrated"][name] else "Corrected as for other lists"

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
                [
                    "System",
                    "Confidence",
                    term("calibration error", "Calibration error"),
                    term("AUROC"),
                ],
                (
                    [
                        legend.marked(name, looks[name]),
                        kind(name),
                        f"{error:.3f}",
                        figure(auroc, ".3f"),
                    ]
                    for name, error, auroc in trust.to_numpy()
                ),
            )
    with card.header_extras:
        charts.csv_button(trust, "calibration")


def sentences(examined: Examined, corpus: str, bench: Bench) -> None:
    found, numbers = examined.comparison(corpus), _numbers(corpus, bench)
    table, scored = found.sentences(), examined.sentences(corpus)
    table.insert(0, "number", [numbers.get(key_of(scored[row])) for row in table.index])
    measure, style = ("UAS", "%.1f") if found.scored else ("doubt", "%.2f")
    st.caption(
        f"{'The UAS of each system’s MOM tree' if found.scored else 'Each system’s doubt'}, with "
        "the sentences where they differ most first. Click a row to open it in Explore with the "
        "sidebar’s model, whose 1-best this is. A click under one of its noise settings opens it "
        "with that setting.",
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
        | {name: st.column_config.NumberColumn(format=style) for name in (BASELINE, *bench.looks)},
    )
    for row, column in event["selection"]["cells"]:
        if (number := table["number"].fillna(0).iloc[row]) > 0:
            navigation.open_sentence(int(number), **_as_in_explore(corpus, column, bench))


def _numbers(corpus: str, bench: Bench) -> dict[object, int]:
    """Explore's number for each sentence. It has none for one that the sidebar's model refuses."""
    shown = bench.settings.sentences
    if bench.corpora[corpus] != bench.settings.corpus:
        shown = [item for item in bench.golds[corpus].items if isinstance(item, Sentence)]
    return {key_of(sentence): number for number, sentence in enumerate(shown, 1)}


def _as_in_explore(corpus: str, system: str, bench: Bench) -> dict[str, object]:
    changes: dict[str, object] = dict.fromkeys(_OWN_PARAMETERS)
    method, own, other = bench.methods.get(system), bench.settings.corpus, bench.corpora[corpus]
    if method and method.kind == PERTURB and method.noise != NO_NOISE:
        changes |= {"noise": method.noise, "sigma": method.sigma, "k": method.k}
    if other != own:
        changes |= {"corpus": other.id, "language": None, "trained_on": None}
        if bench.settings.choice.source == own_model.name_of(own.language):
            changes["model"] = own_model.name_of(other.language)
    return changes


def _with_lists(examined: Examined, corpus: str) -> Comparison | None:
    """Without the uploads that have one tree a sentence, which the page says."""
    table = examined.table(BASELINE)
    rows = table[table["corpus"] == corpus]
    single = (rows["method"] == GIVEN) & (rows["k"] == 1)
    if single.any():
        names = plain("; ".join(rows["system"][single]))
        st.caption(f"Left out here, since one tree is not a list: {names}.")
    return None if single.all() else examined.comparison(corpus).only(set(rows["system"][~single]))


def _pick_confidence() -> str:
    return controls.buttons(
        "confidence",
        "Confidence in an arc of the MOM tree",
        _CONFIDENCES,
        help=f"**Marginal**. {TERMS['marginal']}\n\n**HeadProb**. The marginal, corrected as "
        "`tremula parse` writes it. All of a model’s lists get the same correction, which was "
        "fitted to perturbed lists of other sentences. The plots show how well it holds here.",
    )
