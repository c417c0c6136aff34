"""tremula review"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tremula.cli import console, options


def review(
    file: Annotated[str, Argument(help="A CoNLL-U file with UPOS, perhaps gzipped; - for stdin.")],
    output: options.Output = None,
    csv: Annotated[
        Path | None, Option("--csv", help="Write the ranked arcs as CSV; - for stdout.")
    ] = None,
    top: Annotated[float, Option(help="The percentage of arcs to highlight and list.")] = 5,
    model: Annotated[
        str | None,
        Option("--model", "-m", help="Judge with this model.", show_default="cross-validation"),
    ] = None,
    second: Annotated[
        str | None, Option("--with", help="Add this model as a second judge, such as multilingual.")
    ] = None,
    language: options.Language = None,
    punctuation: Annotated[bool, Option("--punctuation", help="Rank punctuation too.")] = False,
    parser: Annotated[str | None, Option(help="shift-reduce, graph or mixed.")] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
) -> None:
    """Rank a file's words by doubt, and write it back with the top ones highlighted.

    Heads, relations and tags are judged. Words with Checked=Yes are left out. The highlights are
    comments that ConlluEditor reads. With --csv, CoNLL-U is written only to -o.
    """
    from tremula.figures.csv import safe_csv
    from tremula.models import lookup
    from tremula.models.model import DEFAULT_PARSER
    from tremula.review import judge
    from tremula.review.report import check_top
    from tremula.text import treebank

    check_top(top)
    console.check_outputs([output, csv], [model, second])
    console.check_outputs([csv], [file])
    if model and parser:
        console.note("--parser has no effect with -m, which takes the place of cross-validation.")
    name = _named(language or "")
    with console.progress_bar("Reviewing") as progress:
        found = judge.review(
            treebank.stream(file),
            lookup.model(model, name) if model else None,
            second=lookup.model(second, name) if second else None,
            language=name,
            punctuation=punctuation,
            parser=parser or DEFAULT_PARSER,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    if output or not csv:
        with console.output(output) as stream:
            stream.write(found.conllu(top).encode())
    if csv:
        with console.output(csv) as stream:
            stream.write(safe_csv(found.table(top)))
    done = 0
    for verdict in found.verdicts:
        if isinstance(verdict, treebank.Invalid):
            console.note(f"Not judged: {verdict.error}")
        else:
            done += verdict.checked.sum()
    console.note(found.plan)
    left_out = f" Checked already: {done:,}." if done else ""
    console.note(f"Arcs to check: {len(found.top(top)):,} of {len(found.ranking):,}.{left_out}")


def _named(language: str) -> str:
    from tremula.models.corpora import find_language
    from tremula.models.lookup import OTHER

    return language.lower() if language.lower() in ("", OTHER) else find_language(language).name
