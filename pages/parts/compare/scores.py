"""The Scores tab: the table of `tremula compare`, its files, and the command that gives it."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.compare import files
from pages.parts.compare.bench import Bench
from pages.parts.runtime import url
from pages.parts.runtime.text import plain
from pages.parts.widgets import charts, html_table, legend
from pages.parts.widgets.glossary import term
from tremula.experiments.examine import Examined
from tremula.figures import comparison as plots
from tremula.figures import standings
from tremula.figures.marks import Looks
from tremula.figures.standings import Row, gain_cell, p_cell, score_cell
from tremula.figures.text import escape_xml
from tremula.measure.comparison import BASELINE
from tremula.measure.standings import LEVEL, verdict

Columns = dict[str, Callable[[Row], str]]
"""The cell of a row under each heading."""

_ACCURACY: Columns = {
    term("1-best", "1-\N{WORD JOINER}best"): score_cell("best_uas"),
    term("MOM"): score_cell("uas"),
    term("oracle", "Oracle"): standings.of_lists(score_cell("oracle_uas")),
    f"{term('MOM')} ": score_cell("las"),
}
_DIVERSITY = ("distinct trees", "distinct arcs", "pairwise distance", "head entropy")
_FORMS: dict[str, tuple[str, Callable[[pd.DataFrame], str | bytes]]] = {
    "LaTeX": ("tex", standings.to_latex),
    "CSV": ("csv", standings.to_csv),
    "JSON": ("json", standings.to_json),
}


def show(found: Examined, bench: Bench) -> None:
    if not bench.scope.scored:
        _diversity_alone(found.comparison(next(iter(bench.corpora))).scores, bench)
        return
    table = found.table(against(bench.looks))
    with st.card("Accuracy and diversity", key="scores") as card:
        columns = _ACCURACY | {
            head: standings.of_lists(cell) for head, cell in _diversity().items()
        }
        groups = [
            ("", 1),
            (term("UAS"), 3),
            (term("LAS"), 1),
            ("Diversity, as a mean over sentences", 4),
        ]
        html_table.show(["System", *columns], _rows(table, columns, bench), groups)
        st.caption(
            "UAS is the percentage of words with the right head. MOM is the one tree that a "
            "list agrees on most. The oracle is its best tree, picked by looking at the answer."
            + " ± is the standard deviation over the seeds."
            * (bench.scope.seeds > 1)
        )
    with card.header_extras, st.container(horizontal=True, gap="small", width="content"):
        for label, (suffix, write) in _FORMS.items():
            st.download_button(
                label,
                partial(write, table),
                f"comparison.{suffix}",
                key=f"comparison-{suffix}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
    _significance(table, bench)
    _command(table, bench)


def keep_baseline(looks: Looks) -> None:
    """Hold it in the URL while lists are made. The sidebar's list stays it, whatever its name."""
    own, held = next(iter(looks)), url.held("against")
    if held not in looks and held == st.session_state.get("sidebar's list", own):
        url.put("against", own)
    st.session_state["sidebar's list"] = own
    against(looks)


def against(looks: Looks) -> str:
    return url.choice("against", _rivals(looks), BASELINE)


def choose_against(looks: Looks) -> None:
    about = "With **1-best**, each system is set against its own 1-best tree."
    st.selectbox(
        "Measure gains against", _rivals(looks), **url.widget("against"), width=240, help=about
    )


def _rivals(looks: Looks) -> list[str]:
    return [BASELINE, *looks] if len(looks) > 1 else [BASELINE]


def _diversity() -> Columns:
    return {
        term(name, name.capitalize()): score_cell(name.replace(" ", "_")) for name in _DIVERSITY
    }


def _diversity_alone(scores: pd.DataFrame, bench: Bench) -> None:
    table = scores.dropna(axis="columns", how="all").rename(columns={"list": "system"})
    with st.card("Diversity, as a mean over sentences", key="scores") as card:
        html_table.show(["System", *_diversity()], _rows(table, _diversity(), bench))
    with card.header_extras:
        charts.csv_button(table, "scores")


def _rows(table: pd.DataFrame, columns: Columns, bench: Bench) -> Iterator[list[str]]:
    """Each of several corpora heads its rows."""
    records, last = table.to_dict("records"), None
    figures = [_figures(list(map(cell, records))) for cell in columns.values()]
    for row, *cells in zip(records, *figures, strict=True):
        if len(bench.corpora) > 1 and row["corpus"] != last:
            last = row["corpus"]
            yield [f"<b>{escape_xml(bench.corpora[last].label)}</b>", *[""] * len(columns)]
        yield [legend.marked(row["system"], bench.looks[row["system"]]), *cells]


def _figures(column: list[str]) -> list[str]:
    """A spread or an interval is set small. A figure with no spread leaves room for one."""
    parts = [escape_xml(cell).replace("-", "−").partition(" ") for cell in column]
    spread = next((rest for _, _, rest in parts if rest.startswith("±")), "")
    room = f' <small style="visibility:hidden">{spread}</small>' * bool(spread)
    return [f"{first} <small>{rest}</small>" if rest else first + room for first, _, rest in parts]


def _significance(table: pd.DataFrame, bench: Bench) -> None:
    baseline, gains = against(bench.looks), table[table["mom_gain"].notna()]
    columns: Columns = {
        "Gain": gain_cell("mom"),
        term("p"): p_cell("mom"),
        "Gain ": gain_cell("oracle"),
        f"{term('p')} ": p_cell("oracle"),
    }
    with st.grid(2, min_column_width=500):
        with st.card("Is the difference real?", key="significance"):
            if len(gains):
                head = [f"Over {escape_xml(baseline)}", *columns]
                groups = [("", 1), ("MOM tree", 2), ("Oracle tree", 2)]
                html_table.show(head, _rows(gains, columns, bench), groups, "gains")
                st.caption(
                    f"Points of UAS, with 95% intervals. \\* marks p < {LEVEL}. For the MOM trees:"
                )
            for corpus, rows in gains.groupby("corpus", sort=False):
                lead = [f"**{plain(bench.corpora[str(corpus)].label)}**"] * (len(bench.corpora) > 1)
                st.markdown("  \n".join([*lead, *map(plain, verdict(rows, baseline))]))
            if baseline == BASELINE and len(gains) < len(table):
                st.caption(
                    "A system with one tree has no gain over its own 1-best. "
                    "Measure gains against another system."
                )
            choose_against(bench.looks)
        if len(gains):
            _intervals(gains, baseline, bench)


def _intervals(gains: pd.DataFrame, baseline: str, bench: Bench) -> None:
    names = {"system": "list", "mom_gain": "gain", "mom_gain_low": "low", "mom_gain_high": "high"}
    data = gains[["corpus", *names]].rename(columns=names).assign(against=baseline)
    charts.card(
        "Gain of the MOM tree",
        "Bars are 95% intervals, from a paired bootstrap over sentences. They are not corrected "
        "for their number, and are too narrow on a few sentences, so the verdict goes by p.",
        plots.intervals(data, bench.looks, {name: c.label for name, c in bench.corpora.items()}),
        data,
        "gains",
    )


def _command(table: pd.DataFrame, bench: Bench) -> None:
    with st.expander("The command that gives this table", icon=":material/terminal:"):
        if bench.held:
            st.markdown(
                f"It reads {', '.join(f'**{plain(name)}**' for name in bench.held)}, which only "
                "this tab has. Save the files first, and run it in the folder where you unzip them."
            )
            st.download_button(
                "Save the files",
                partial(files.zipped, bench.held),
                "compare.zip",
                on_click="ignore",
                icon=":material/download:",
            )
        st.code(standings.command(table, " \\\n  "), "shell", wrap_lines=True)
        st.caption(
            "Add `--latex`, `--csv` or `--json` for those files. Corpora and models that you did "
            "not upload are those of the computer that runs this app."
        )
