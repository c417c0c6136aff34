"""tremula experiment"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from tremula.cli.console import note, progress_bar
from tremula.cli.options import Download, EncoderFolder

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
def light(
    treebanks: Treebanks,
    output: Folder,
    scheduler: Scheduler = None,
    workers: Workers = None,
    seeds: Annotated[int, Option(help="Repeat it, each time with other sentences and noise.")] = 1,
) -> None:
    """Train on 300 sentences of each of 13 corpora, with sigma fixed at 1."""
    from tremula.experiments import dependency

    with runner(output, workers, scheduler) as jobs:
        dependency.light(treebanks, jobs, seeds)


@experiment.command()
def cross(
    treebanks: Treebanks, output: Folder, scheduler: Scheduler = None, workers: Workers = None
) -> None:
    """Parse each language with a model and a sigma learned on the other languages."""
    from tremula.experiments import dependency

    with runner(output, workers, scheduler) as jobs:
        dependency.cross(treebanks, jobs)


@experiment.command()
def full(
    treebanks: Treebanks, output: Folder, scheduler: Scheduler = None, workers: Workers = None
) -> None:
    """Train on each whole treebank, and learn sigma on its dev set."""
    from tremula.experiments import dependency

    with runner(output, workers, scheduler) as jobs:
        dependency.full(treebanks, jobs)


@experiment.command()
def no_feats(
    treebanks: Annotated[
        Path, Option(exists=True, file_okay=False, help="The folder with ud/ and ud-full/.")
    ],
    output: Folder,
    scheduler: Scheduler = None,
    workers: Workers = None,
) -> None:
    """The mixed parser in light, cross and full, without the treebanks' morphology."""
    from tremula.experiments import no_feats

    with runner(output, workers, scheduler) as jobs:
        no_feats.run(treebanks, jobs)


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
    scheduler: Scheduler = None,
    workers: Workers = None,
) -> None:
    """The Kiperwasser-Goldberg BiLSTM parser, light and cross-lingual. Needs the neural extra."""
    from tremula.experiments import kg

    with runner(output, workers, scheduler) as jobs:
        kg.run(treebanks, jobs)


@experiment.command()
def multilingual(
    treebanks: Annotated[
        Path, Option(exists=True, file_okay=False, help="The folder with ud/ and ud-2.16/.")
    ],
    output: Folder,
    download: Download = False,
    encoder: EncoderFolder = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
) -> None:
    """Train and measure the multilingual model, also light and cross. Needs the neural extra."""
    from tremula.experiments.multilingual import protocol

    with runner(output, workers, scheduler) as jobs:
        protocol.run(treebanks, jobs)


@experiment.command()
def tagging(
    treebanks: Treebanks,
    output: Folder,
    english: Annotated[
        Path | None, Option(help="Another treebank folder, to take English-EWT from.")
    ] = None,
    vectors: Annotated[
        Path | None, Option(help="A folder of aligned fastText files, such as wiki.it.align.vec.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="A Hugging Face model or folder.", show_default="multilingual BERT")
    ] = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
) -> None:
    """Tag six languages with an English BiLSTM, and parse its tags. Needs the neural extra."""
    from tremula.experiments import tagging

    with runner(output, workers, scheduler) as jobs:
        tagging.run(treebanks, jobs, english, vectors, encoder)
