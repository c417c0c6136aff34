"""The table of `compare` as text, JSON, CSV and LaTeX. Each says what made it."""

import json
import math
import shlex
from collections.abc import Callable, Mapping
from textwrap import fill
from typing import Any

import pandas as pd
import regex
from rich.cells import cell_len

from tremula.figures import latex
from tremula.figures.csv import safe_csv
from tremula.measure.standings import LEVEL

Row = Mapping[Any, Any]
Block = list[list[str]]  # A heading, and rows.

_NONE = "–"
_METHODS = {"1best": "1-best", "kbest": "K-best", "gibbs": "Gibbs"}


def command(table: pd.DataFrame, between: str = " ") -> str:
    """The command that gives the same table. A corpus that was in memory is named as a file.

    `between` parts its lines: the corpora, each system, and the other options.
    """
    settings = table.attrs["settings"]
    paths = (path or f"{name}.conllu" for name, path in settings["corpora"].items())
    golds = (f"./{p}" if p.startswith("-") and p != "-" else p for p in paths)
    options = []
    for name in ("seeds", "seed", "baseline", *["sample"] * bool(settings["sample"])):
        options += [f"--{name}", str(settings[name])]
    lines = [
        ["tremula", "compare", *golds],
        *(["--system", spec] for spec in settings["systems"]),
        options + ["--skip-invalid"] * bool(settings["skipped"]),
    ]
    return between.join(map(shlex.join, lines))


def to_json(table: pd.DataFrame) -> str:
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return json.dumps({"rows": rows, **table.attrs, "command": command(table)}) + "\n"


def to_csv(table: pd.DataFrame) -> bytes:
    """The settings are columns, because CSV has no comments."""
    made = {key: table.attrs["settings"][key] for key in ("seed", "baseline", "resamples")}
    made |= {key: table.attrs[key] for key in ("version", "tremula", "code")}
    return safe_csv(table.assign(**made, command=command(table)))


def to_text(table: pd.DataFrame) -> str:
    parts = [*map(_aligned, _blocks(table)), fill(_legend(table), 100), "\n".join(_origin(table))]
    return "\n\n".join(parts) + "\n"


def to_latex(table: pd.DataFrame) -> str:
    """Booktabs tables, one under another, to go in a `table` with a caption."""
    blocks = [[list(map(_symbolic, row)) for row in block] for block in _blocks(table)]
    legend = _symbolic(_legend(table))
    lines = [r"\begin{tabular}{@{}l@{}}"]
    for block in blocks:
        lines += [*_tabular(block), r"\\\addlinespace[1em]"]
    small = r"\parbox{\linewidth}{\footnotesize " + latex.escape_latex(legend) + "}"
    lines += [small, r"\end{tabular}"]
    texts = [legend, *(cell for block in blocks for row in block for cell in row)]
    remarks = [*_origin(table), *map(_printable, table.attrs["notes"])]
    drawn = latex.figure("booktabs,graphicx", texts, lines)
    # Without graphicx it still compiles, at its full width.
    drawn = drawn.replace(r"\noindent{", r"\noindent{\providecommand\resizebox[3]{#3}", 1)
    return drawn + "".join(f"% {line}\n" for line in remarks)


def _blocks(table: pd.DataFrame) -> list[Block]:
    """Accuracy, gains and lists. A block leaves out the rows that it has nothing to say of."""
    accuracy: dict[str, Callable[[Row], str]] = {
        "List": _list,
        "1-best UAS": score_cell("best_uas"),
        "UAS": score_cell("uas"),
        "LAS": score_cell("las"),
        "Oracle UAS": of_lists(score_cell("oracle_uas")),
    }
    gains: dict[str, Callable[[Row], str]] = {
        "UAS gain": gain_cell("mom"),
        "p": p_cell("mom"),
        "Oracle gain": gain_cell("oracle"),
        "p ": p_cell("oracle"),
    }
    lists: dict[str, Callable[[Row], str]] = {
        "Distinct trees": score_cell("distinct_trees"),
        "Distance": score_cell("pairwise_distance"),
        "Calibrated": lambda row: "yes" if row["calibrated"] else "no",
        "ECE": score_cell("calibration_error", 3),
        "AUROC": score_cell("auroc", 3),
    }
    parts = (
        (accuracy, table),
        (gains, table[table["mom_gain"].notna()]),
        (lists, table[table["k"] > 1]),
    )
    return [_block(columns, rows) for columns, rows in parts if len(rows)]


def _block(columns: Mapping[str, Callable[[Row], str]], table: pd.DataFrame) -> Block:
    block, last = [["Corpus", "System", *map(str.strip, columns)]], None
    for row in table.to_dict("records"):
        names = "" if row["corpus"] == last else row["corpus"], row["system"]
        block.append([*map(_printable, names), *(cell(row) for cell in columns.values())])
        last = row["corpus"]
    return block


def _list(row: Row) -> str:
    if row["method"] == "given":
        return "one tree" if row["k"] == 1 else f"given, up to {row['k']}"
    if row["method"] == "perturb":
        sigma = f" {row['sigma']:.3g}" if isinstance(row["sigma"], float) else ""
        return f"{row['noise']}{sigma}, K={row['k']}"
    return _METHODS[row["method"]] + f", K={row['k']}" * (row["method"] != "1best")


def score_cell(name: str, digits: int = 2) -> Callable[[Row], str]:
    def cell(row: Row) -> str:
        if pd.isna(row[name]):
            return _NONE
        spread = row.get(f"{name}_sd", math.nan)
        varies = pd.notna(spread) and name != "best_uas"
        return f"{row[name]:z.{digits}f}" + f" ± {spread:.{digits}f}" * varies

    return cell


def of_lists(cell: Callable[[Row], str]) -> Callable[[Row], str]:
    """For a figure that says nothing of a single tree."""
    return lambda row: cell(row) if row["k"] > 1 else _NONE


def gain_cell(tree: str) -> Callable[[Row], str]:
    def cell(row: Row) -> str:
        gain, low, high = (row[f"{tree}_gain{end}"] for end in ("", "_low", "_high"))
        if pd.isna(gain):
            return _NONE
        return f"{gain:+z.2f}" + f" [{low:+z.2f}, {high:+z.2f}]" * pd.notna(low)

    return cell


def p_cell(tree: str) -> Callable[[Row], str]:
    def cell(row: Row) -> str:
        if pd.isna(p := row[f"{tree}_p_holm"]):
            return _NONE
        return ("<0.001" if p < 0.001 else f"{p:.3f}") + "*" * (p < LEVEL)

    return cell


def _legend(table: pd.DataFrame) -> str:
    settings = table.attrs["settings"]
    parts = ["UAS and LAS are of a list's MOM tree, or of a system's only tree."]
    if names := settings.get("model_labelled"):
        parts.append(f"The gold trees of {', '.join(names)} are model-labelled.")
    if settings["sample"]:
        parts.append(
            f"Each corpus is cut to a random sample of at most {settings['sample']:,} sentences."
        )
    if settings["skipped"]:
        parts.append(f"Sentences left out as unusable: {settings['skipped']:,}.")
    if (table["seeds"] > 1).any():
        parts.append(f"± is the standard deviation over {settings['seeds']} seeds.")
    if table["mom_gain"].notna().any():
        name = settings["baseline"]
        is_own = name == "1-best" and table.loc[table["system"] == name, "mom_gain"].notna().all()
        over = "each system's own 1-best tree" if is_own else f"“{_printable(name)}”"
        parts.append(
            f"Gains are over {over}, with 95% paired bootstrap intervals. p is from a paired "
            f"permutation test, after Holm's correction; * marks p < {LEVEL}."
        )
    if (table["k"] > 1).any():
        parts.append(
            "Distance is the percentage of heads on which two trees differ, and ECE the "
            "calibration error of the MOM tree's arcs."
        )
    return " ".join(parts)


def _origin(table: pd.DataFrame) -> list[str]:
    about: Any = table.attrs
    made = "Made by Tremula {tremula} (code {code}, table format {version}), with:"
    return [made.format_map(about), _printable(command(table))]


def _printable(text: str) -> str:
    """A name can neither steer the terminal nor end a LaTeX comment."""
    return regex.sub(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]", " ", text)


def _symbolic(text: str) -> str:
    """A lone σ is the symbol, which needs no Greek font."""
    return regex.sub(r"\bσ\b", "\N{MATHEMATICAL ITALIC SMALL SIGMA}", text)


def _words(block: Block) -> int:
    """How many columns hold words, and so are set to the left."""
    return 2 + (block[0][2] == "List")


def _padded(block: Block, blank: Callable[[str], str], written: Callable[[str], str]) -> Block:
    """A figure that has no spread leaves room for one, so that a column's means line up."""
    words, columns = _words(block), []
    for place, (heading, *cells) in enumerate(zip(*block, strict=True)):
        spreads = [cell[cell.index(" ±") :] for cell in cells if " ±" in cell and place >= words]
        room = blank(spreads[0]) if spreads else ""
        columns.append([heading, *(written(cell) + room * (" ±" not in cell) for cell in cells)])
    return list(map(list, zip(*columns, strict=True)))


def _aligned(block: Block) -> str:
    block = _padded(block, lambda spread: " " * len(spread), str)
    widths = [max(map(cell_len, column)) for column in zip(*block, strict=True)]
    lines = []
    for row in [block[0], ["-" * width for width in widths], *block[1:]]:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = enumerate(zip(row, gaps, strict=True))
        lines.append("  ".join(c + gap if i < _words(block) else gap + c for i, (c, gap) in cells))
    return "\n".join(map(str.rstrip, lines))


def _tabular(block: Block) -> list[str]:
    """A corpus heads its rows, since a column for it would make the page shrink the table."""
    words, width = _words(block), len(block[0]) - 1
    heading, *rows = _padded(block, lambda spread: rf"\phantom{{{spread}}}", latex.escape_latex)
    lines = [r"\begin{tabular}{" + ("l" * (words - 1)).ljust(width, "r") + "}", r"\toprule"]
    lines.append(" & ".join(heading[1:]) + r" \\")
    for row in rows:
        if row[0]:
            lines += [r"\midrule", rf"\multicolumn{{{width}}}{{l}}{{\itshape {row[0]}}} \\"]
        # The braces keep a name's [ or * from being read as an argument of the line before.
        figures = [cell.replace("-", "$-$") for cell in row[words:]]
        lines.append(" & ".join([f"{{{row[1]}}}", *row[2:words], *figures]) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}"]
