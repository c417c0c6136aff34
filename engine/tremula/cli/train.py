"""tremula train"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tremula.cli import console, options


def train(
    files: Annotated[list[str], Argument(help="CoNLL-U files, perhaps gzipped; - for stdin.")],
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.")],
    parser: Annotated[
        str | None, Option(help="shift-reduce, graph, mixed, encoder or multilingual.")
    ] = None,
    delex: Annotated[bool, Option("--delex", help="Use no words, to cross languages.")] = False,
    dev: Annotated[str | None, Option(help="A CoNLL-U file on which to choose settings.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over the data.")] = None,
    seed: options.Seed = 0,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Train a dependency parser."""
    from tremula.models import model, training
    from tremula.text import treebank

    console.check_model_output(output, [*files, dev])
    skipped = console.Skipped(skip_invalid)
    sentences = treebank.usable(files, training.check_trainable, skipped)
    held_out = treebank.usable([dev] if dev else [], training.check_whole, skipped)
    skipped.tell()
    with console.progress_bar("Training") as progress:
        trained = training.train(
            sentences,
            parser=parser or model.DEFAULT_PARSER,
            delex=delex,
            dev=held_out,
            seed=seed,
            epochs=epochs,
            progress=progress,
        )
    trained.save(output)
    console.note(
        f"Trained the {trained.training.parser} parser on {len(sentences):,} sentences: {output}"
    )
