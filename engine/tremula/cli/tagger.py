"""tremula tagger"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from tremula.base.errors import InputError
from tremula.cli import console, options, origin

if TYPE_CHECKING:
    from tremula.lists.methods import Method
    from tremula.text.treebank import Invalid, Sentence

tagger = Typer(help="Train and run a part-of-speech tagger.", no_args_is_help=True)

TaggerName = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        help="A tagger's or a model's file, or a language.",
        show_default="--language's, or else English",
    ),
]
MethodName = Annotated[
    Literal["1best", "perturb", "kbest"], Option("--method", help="How each list of tags is made.")
]
Sigma = Annotated[float, Option("--sigma", help="The noise's standard deviation.")]

_LABELS = {
    "sentences": "Sentences",
    "words": "Words",
    "skipped": "Skipped sentences",
    "best_accuracy": "1-best accuracy",
    "vote_accuracy": "Vote accuracy",
    "oracle_accuracy": "Oracle accuracy",
    "distinct_sequences": "Distinct sequences",
    "pairwise_distance": "Pairwise distance (% of words)",
}


@tagger.command()
def train(
    files: Annotated[list[str], Argument(help="CoNLL-U files, perhaps gzipped; - for stdin.")],
    output: Annotated[Path, Option("--output", "-o", help="The tagger's file to write.")],
    xpos: Annotated[bool, Option("--xpos", help="Learn the XPOS column, not UPOS.")] = False,
    epochs: Annotated[int, Option(help="Passes over the data.")] = 8,
    seed: options.Seed = 0,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Train a tagger. The sentences need tags, but no trees."""
    from tremula.tagger import training
    from tremula.text import treebank

    console.check_model_output(output, files)
    skipped = console.Skipped(skip_invalid)
    sentences = treebank.usable(files, lambda s: training.known_tags(s, xpos), skipped)
    skipped.tell()
    with console.progress_bar("Training") as progress:
        trained = training.train(sentences, xpos=xpos, epochs=epochs, seed=seed, progress=progress)
    trained.save(output)
    console.note(f"Trained a tagger on {len(sentences):,} sentences: {output}")


@tagger.command()
def tag(
    file: Annotated[str, Argument(help="A CoNLL-U file, perhaps gzipped; - for stdin.")],
    model: TaggerName = None,
    language: options.Language = None,
    text: Annotated[
        bool, Option("--text", help="The file is plain text, with a sentence on each line.")
    ] = False,
    method: MethodName = "perturb",
    noise: options.NoiseName = "multiplicative",
    sigma: Sigma = 0.5,
    k: options.K = 100,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
    output: options.Output = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Write the file as CoNLL-U with each list's vote as its tags, and TagProb in MISC."""
    from tremula.base.parallel import ordered_map
    from tremula.models import lookup
    from tremula.tagger.annotate import annotated, checked_tags
    from tremula.text import raw, treebank

    console.check_outputs([output], [model, file if text else None])
    language = language or ("" if model else options.assumed_language())
    chosen, loaded = _method(method, k, noise, sigma, seed), lookup.tagger(model, language)
    skipped = console.Skipped(skip_invalid)

    def run(item: "Sentence | Invalid") -> tuple[InputError | None, str]:
        item = treebank.with_columns(item, (loaded.column, treebank.MISC))
        if isinstance(item, treebank.Invalid):
            return item.error, item.unchanged()
        held = treebank.tags_in(item, loaded.column) if text else checked_tags(loaded, item)
        given = loaded.known(held)
        return None, annotated(loaded, item, loaded.taglist(item.forms, chosen, given=given))

    if text:
        splitter = lookup.splitter(model, language or "English")
        items = raw.stream(file, splitter, lines=True, tags=loaded.tags, column=loaded.column)
        items = origin.with_script_hint(items, language)
    else:
        items = treebank.stream(file)
    with console.output(output) as stream, console.progress_bar("Tagging") as progress:
        for error, lines in ordered_map(run, items, threads, progress if output else None):
            if error:
                skipped(error)
            stream.write(lines.encode())
    skipped.tell()


@tagger.command()
def evaluate(
    gold: Annotated[str, Argument(help="A CoNLL-U file with tags, perhaps gzipped; - for stdin.")],
    model: TaggerName = None,
    language: options.Language = None,
    method: MethodName = "perturb",
    noise: options.NoiseName = "multiplicative",
    sigma: Sigma = 0.5,
    k: options.K = 100,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
    skip_invalid: options.SkipInvalid = False,
    as_json: options.Json = False,
) -> None:
    """Score the lists against gold tags: 1-best, vote and oracle accuracy, and diversity."""
    from tremula.lists.methods import ONE_BEST, Method
    from tremula.measure import tags as evaluation
    from tremula.models import lookup
    from tremula.text import treebank

    language = language or ("" if model else options.assumed_language())
    chosen, loaded = _method(method, k, noise, sigma, seed), lookup.tagger(model, language)
    skipped = console.Skipped(skip_invalid)
    sentences = treebank.usable([gold], partial(evaluation.check_gold, loaded), skipped)
    skipped.tell()
    if not sentences:
        raise InputError("No sentence is left to score", gold)
    with console.progress_bar("Scoring") as progress:
        best = evaluation.evaluate(loaded, sentences, Method(ONE_BEST), threads)
        scores = evaluation.evaluate(loaded, sentences, chosen, threads, progress)
    counts = {"sentences": len(sentences), "words": sum(map(len, sentences))}
    values = {"skipped": skipped.count, "best_accuracy": best.vote_accuracy, **scores._asdict()}
    console.report(counts | values, _LABELS, as_json)


def _method(kind: str, k: int, noise: str, sigma: float, seed: int) -> "Method":
    from tremula.lists.methods import Method
    from tremula.lists.noise import check_kind

    check_kind(noise)
    return Method(kind, k, noise, sigma, seed)
