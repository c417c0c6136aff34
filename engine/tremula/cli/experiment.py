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
