"""tremula experiment"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from tremula.cli.console import note, progress_bar

if TYPE_CHECKING:
    from tremula.experiments.runner import Runner

experiment = Typer(
    help="Run one of the papers' experiments. Run it again to resume.", no_args_is_help=True
)

Treebanks = Annotated[
    Path,
    Option(envvar="TREMULA_TREEBANKS", exists=True, file_okay=False, help="The treebanks' folder."),
]
Folder = Annotated[Path, Option("--output", "-o", help="The folder for the results.")]
Scheduler = Annotated[
    str | None, Option(help="A Dask scheduler's address. Its workers must see the same paths.")
]
Workers = Annotated[int | None, Option(help="Local processes.", show_default="every core")]


@contextmanager
def runner(folder: Path, workers: int | None, scheduler: str | None) -> Iterator["Runner"]:
    """A runner that shows its progress: as a bar on a terminal, and as lines in a log."""
    from tremula.experiments.runner import Runner

    with progress_bar("Jobs", log=True) as progress:
        yield Runner(folder.resolve(), workers, scheduler, progress)
    note(f"The results are in {folder}")


@experiment.command()
def constituency(
    treebanks: Treebanks, output: Folder, scheduler: Scheduler = None, workers: Workers = None
) -> None:
    """Henderson's parser on CRAFT and GUM: vocabularies, ablations and perturbed lists."""
    from tremula.experiments import constituency

    with runner(output, workers, scheduler) as jobs:
        constituency.run(treebanks, jobs)


@experiment.command()
def kg(
    treebanks: Treebanks,
    output: Folder,
    languages: Annotated[
        int | None, Option(help="How many languages to hold out in turn.", show_default="all")
    ] = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
) -> None:
    """The Kiperwasser-Goldberg BiLSTM parser, light and cross-lingual. Needs the neural extra."""
    from tremula.experiments import kg

    with runner(output, workers, scheduler) as jobs:
        kg.run(treebanks, jobs, languages)
