"""tremula compare"""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tremula.base.errors import InputError
from tremula.base.files import check_writable
from tremula.base.folders import cache_root
from tremula.cli import console, options
from tremula.cli.experiment import Scheduler


def compare(
    gold: Annotated[list[str], Argument(help="CoNLL-U files with trees, perhaps gzipped.")],
    system: Annotated[
        list[str],
        Option(
            metavar="SPEC",
            help="Once for each system, such as name=A,model=english,method=kbest or "
            "name=B,conllu=b.conllu. Other keys: language, parser, tags, scores, layout, fit, "
            "lists, k, noise, sigma.",
        ),
    ],
    seeds: Annotated[int, Option(help="How many seeds each sampled list is made with.")] = 1,
    seed: Annotated[int, Option(help="The first of the seeds.")] = 0,
    baseline: Annotated[
        str | None,
        Option(
            help="The system that gains are over, or 1-best for each one's own best tree.",
            show_default="the first system",
        ),
    ] = None,
    sample: Annotated[
        int | None, Option(help="Score only a fixed random sample of so many sentences a file.")
    ] = None,
    skip_invalid: options.SkipInvalid = False,
    as_json: options.Json = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV, unrounded.")] = False,
    as_latex: Annotated[bool, Option("--latex", help="Print booktabs tables.")] = False,
    output: options.Output = None,
    folder: Annotated[
        Path | None, Option(help="Where finished jobs are kept.", show_default="in the cache")
    ] = None,
    scheduler: Scheduler = None,
    threads: options.Threads = None,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
) -> None:
    """Set parsers and settings side by side, on several corpora and seeds. Run again to resume."""
    from tremula.experiments import compare as bench
    from tremula.figures import standings
    from tremula.measure.systems import System

    flags = {".json": as_json, ".csv": as_csv, ".tex": as_latex}
    asked = [form for form, given in flags.items() if given]
    if len(asked) > 1:
        raise InputError("Give only one of --json, --csv and --latex")
    form = asked[0] if asked else Path(str(output).lower().removesuffix(".gz")).suffix
    systems = list(map(System.parse, system))
    files = [
        file for name in bench.corpus_names(gold) for s in systems for file in s.on(name).files
    ]
    console.check_outputs([output], [*gold, *files])
    with console.progress_bar("Jobs") as progress:
        table = bench.compare(
            gold,
            systems,
            seeds=seeds,
            seed=seed,
            baseline=baseline,
            sample=sample,
            skip_invalid=skip_invalid,
            folder=folder or _cache(),
            scheduler=scheduler,
            threads=threads,
            progress=progress,
        )
    if form == ".csv":  # The mark is for a spreadsheet, and would trip the next program in a pipe.
        is_file = output and str(output) != "-"
        content = standings.to_csv(table).removeprefix(b"" if is_file else BOM_UTF8)
    else:
        writers = {".json": standings.to_json, ".tex": standings.to_latex}
        content = writers.get(form, standings.to_text)(table).encode()
    with console.output(output) as stream:
        stream.write(content)


def _cache() -> Path | None:
    folder = cache_root() / "compare"
    try:
        check_writable(folder / "settings.json")
    except InputError:
        console.note("The cache cannot be written to, so this run cannot resume. Give --folder.")
        return None
    return folder
