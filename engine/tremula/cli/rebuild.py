"""tremula rebuild"""

from pathlib import Path
from typing import Annotated

from typer import Option

from tremula.cli import experiment, options
from tremula.cli.console import note


def rebuild(
    treebanks: Annotated[
        Path,
        Option(
            exists=True, file_okay=False, help="The folder with ud/, ud-2.16/, ud-full/ and const/."
        ),
    ],
    work: Annotated[Path, Option(help="A folder for the experiments that train the models.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the models.")],
    only: Annotated[
        list[str] | None,
        Option(help="cross, constituency, penn, languages or multilingual.", show_default="all"),
    ] = None,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
    scheduler: experiment.Scheduler = None,
    workers: experiment.Workers = None,
) -> None:
    """Train the shipped models again. Run it again to resume."""
    from tremula.experiments.rebuild import rebuild

    with experiment.runner(work, workers, scheduler) as runner:
        rebuild(treebanks.resolve(), runner, output, only or ())
    note(f"The models are in {output}")
