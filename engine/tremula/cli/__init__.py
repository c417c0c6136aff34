"""The `tremula` command. Each one imports the engine only when it runs, to keep --help quick."""

import atexit
import gc
import os
import sys

import typer

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.cli import (
    app,
    compare,
    console,
    const,
    evaluate,
    experiment,
    learn_sigma,
    parse,
    rebuild,
    review,
    show,
    tagger,
    train,
)
from tremula.cli.unused import NotingUnused

cli = typer.Typer(
    cls=NotingUnused,
    help="See a parser's uncertainty: sampled trees, arc marginals and K-best lists.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
cli.command()(app.app)
cli.command()(train.train)
cli.command()(parse.parse)
cli.command()(show.show)
cli.command()(evaluate.evaluate)
cli.command()(compare.compare)
cli.command()(learn_sigma.learn_sigma)
cli.command()(review.review)
cli.add_typer(tagger.tagger, name="tagger")
cli.add_typer(const.const, name="const")
cli.add_typer(experiment.experiment, name="experiment")
cli.command()(rebuild.rebuild)


def main() -> None:
    # A third of a short command went on searching freshly imported modules for garbage, while
    # they loaded and again at exit. A server lives long, so it looks more often, though at
    # Python's own pace a full hall would stand still for a tenth of a second in every ten.
    gc.set_threshold(10_000 if sys.argv[1:2] == ["app"] else 300_000)
    atexit.register(gc.freeze)
    try:
        with notes.sent_to(console.note), console.flushed():
            cli()
    except InputError as error:
        sys.exit(". ".join(filter(None, [f"tremula: {error}", error.command_hint])))
    except MemoryError:
        sys.exit("tremula: The memory ran out. Try a smaller K, file or number of threads")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"tremula: {place}{error.strerror or error}")
