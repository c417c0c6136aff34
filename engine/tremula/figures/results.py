"""A `Report` for reading: its cells as text, the whole as Markdown, and its plot by language.

python -m tremula.figures.results [FOLDER]
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.experiments import no_feats
from tremula.experiments.report import EXPERIMENTS, VERDICTS, Report, read_report
from tremula.figures import marks
from tremula.figures.palette import COLOURS, NEUTRAL
from tremula.figures.text import escape_plotly, figure

GROUPS = {"mom": "MOM", "oracle": "Oracle", "trees": "Distinct trees"}
_KINDS = {"mean": ".1f", "gain": "+.1f", "median": ".1f", "won": ".0f", "spread": ".2f"}
_FAMILIES = {
    **dict.fromkeys(["MLN", "MFN"], "multiplicative"),
    **dict.fromkeys(["ALN", "AFN"], "additive"),
    no_feats.SYSTEM: "Mixed",
}
_LEADERS = {"cross": "MLN", "light": "MFN", "full": "MLN"}


def looks(systems: Iterable[str]) -> marks.Looks:
    """The paper's best system first. Beside a learned noise, the fixed one is a lighter shade."""
    order = ["MLN", "MFN", "ALN", "AFN", "K-best", "Mixed", no_feats.SYSTEM, "KG", "1-best"]
    shown = sorted(set(systems), key=order.index)
    return marks.looks({system: COLOURS[_FAMILIES.get(system, system)] for system in shown})


def leader(experiment: str) -> str:
    """The system that the paper puts forward."""
    return _LEADERS[experiment]


def headings(rows: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """For each column of our figures: its group, if it has one, and its own heading."""
    found = {}
    for column in rows.columns[~rows.columns.str.startswith("paper_")]:
        group, _, kind = column.partition("_")
        own = kind.replace("_", " ") or column
        found[column] = (GROUPS[group] if kind else "", own[0].upper() + own[1:])
    return found


def cells(rows: pd.DataFrame) -> Iterator[list[tuple[str, str]]]:
    """For each row and heading: our figure, and the paper's or nothing."""
    for _, row in rows.iterrows():
        yield [
            (_text(column, row[column]), _text(column, row.get(f"paper_{column}")))
            for column in headings(rows)
        ]


def evidence(claim: pd.Series) -> tuple[str, str, str, str]:
    """For a row of `Report.claims`: the two means, their gap, the paper's, and the corpora."""
    gap = _number(claim["gap"], "+.2f")
    if pd.notna(claim["low"]):
        gap += f" ({_number(claim['low'], '+.2f')} to {_number(claim['high'], '+.2f')})"
    return (
        f"{claim['system']} {claim['system_mean']:.1f}, {claim['rival']} {claim['rival_mean']:.1f}",
        gap,
        _number(claim["paper_gap"], "+.1f"),
        f"{claim['holds_on']} of {claim['corpora']}",
    )


def markdown(report: Report) -> str:
    """Every table and verdict, with the paper's figures in brackets."""
    parts = [
        report.caveat(),
        "The paper’s figures are in brackets. A gain is over 1-best. A system wins a corpus if "
        "none of the paper’s systems in the table is better there.",
    ]
    for experiment in report.runs:
        by_corpus = [report.by_corpus(experiment)] * (experiment == "cross")
        for table in report.tables(experiment) + by_corpus:
            head = [
                f"{group} {own.lower()}" if group else own
                for group, own in headings(table.rows).values()
            ]
            body = (
                [f"{ours} ({theirs})" if theirs else ours for ours, theirs in row]
                for row in cells(table.rows)
            )
            parts += [f"### {table.title}", table.note, _markdown_table(head, body)]
    claims = report.claims()
    head = ["The paper’s claim", "Experiment", "Our means", "Gap (95%)", "Paper’s gap", "Holds on"]
    for verdict in VERDICTS:
        rows = [
            [claim["claim"], EXPERIMENTS[claim["experiment"]], *evidence(claim)]
            for _, claim in claims[claims["verdict"] == verdict].iterrows()
        ]
        parts += [f"### {verdict}", _markdown_table(head, rows)] if rows else []
    return "\n\n".join(parts) + "\n"


def by_language(table: pd.DataFrame, systems: Sequence[str], tree: str) -> go.Figure:
    """Each system's gain, a language a column, from the hardest for 1-best to the easiest."""
    languages = table.groupby("language")["best_uas"].first().sort_values()
    labels = {name: f"{escape_plotly(str(name))} ({uas:.0f})" for name, uas in languages.items()}
    chosen = table[table["system"].isin(systems)].rename(columns={"system": "list"})
    shown = marks.by_list(chosen, looks(table["system"]))
    traces = [
        marks.series(name, look, rows["language"].map(labels), rows["gain"], mode="markers").update(
            marker_size=10,
            customdata=[[uas, _number(gain, "+.1f")] for uas, gain in rows[["uas", "gain"]].values],
            hovertemplate="%{customdata[0]:.1f} (%{customdata[1]})",
        )
        for name, look, rows in shown
    ]
    return marks.plot(
        traces,
        "Language, and its 1-best UAS",
        f"Gain of the {tree} tree over 1-best (UAS)",
        xaxis={"categoryarray": list(labels.values()), "dtick": 1, "showgrid": True},
        xaxis_tickangle=-50,
        yaxis={"zeroline": True, "zerolinecolor": NEUTRAL, "rangemode": "tozero"},
        hovermode="x unified",
        height=460,
    )


def _text(column: str, value: Any) -> str:
    if isinstance(value, str) or column == "k":
        return str(value or "")
    return _number(value, _KINDS.get(column.rpartition("_")[2], ".1f"))


def _number(value: Any, style: str) -> str:
    return "" if pd.isna(value) else figure(value, style)


def _markdown_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(head) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else DATA / "results"
    try:
        print(markdown(read_report(folder) or sys.exit(f"No experiment has finished in {folder}")))
    except InputError as error:
        sys.exit(str(error))
