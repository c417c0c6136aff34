"""tremula parse, and tremula evaluate"""

from contextlib import ExitStack
from pathlib import Path
from typing import IO, Annotated

from typer import Argument, Option

from tremula.base.errors import InputError
from tremula.cli import console, options, origin

SaveLists = Annotated[
    Path | None, Option("--save-lists", help="Write each sentence's trees as a line of JSON.")
]

_LABELS = {
    "sentences": "Sentences",
    "words": "Words",
    "skipped": "Skipped sentences",
    "method": "Method",
    "noise": "Noise",
    "sigma": "Sigma",
    "k": "K",
    "best_uas": "1-best UAS",
    "best_las": "1-best LAS",
    "mom_uas": "MOM UAS",
    "mom_las": "MOM LAS",
    "oracle_uas": "Oracle UAS",
    "distinct_trees": "Distinct trees",
    "pairwise_distance": "Pairwise distance (% of words)",
    "distinct_arcs": "Distinct arcs",
    "head_entropy": "Head entropy (bits)",
}


def parse(
    file: Annotated[str, Argument(help="A CoNLL-U file with UPOS, perhaps gzipped; - for stdin.")],
    model: options.ModelFile = None,
    scores: origin.Scores = None,
    lists: origin.Lists = None,
    method: options.MethodName = "perturb",
    noise: origin.Noise = None,
    sigma: options.Sigma = None,
    k: origin.K = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    output: options.Output = None,
    save_lists: SaveLists = None,
    tagger: Annotated[
        str | None, Option(help="Tag words that lack UPOS: english, or a tagger's file.")
    ] = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Write the file back with each list's MOM tree, and each head's probability in MISC."""
    from tremula.base.parallel import ordered_map
    from tremula.models import lookup
    from tremula.models.annotate import Texts, Writer
    from tremula.text import treebank

    console.check_outputs([output or Path("-"), save_lists], [model, scores, lists, tagger])
    console.check_outputs([save_lists], [file])
    skipped = console.Skipped(skip_invalid)
    items = treebank.stream(file)
    if tagger:
        fill = lookup.tagger(tagger).fill
        items = (fill(item) if isinstance(item, treebank.Sentence) else item for item in items)
    parser, items = origin.opened(items, model, scores, lists)
    chosen = origin.method(parser, method, k, noise, sigma, seed)
    items = treebank.screened(items, parser.check)
    with ExitStack() as stack:
        writer = Writer(parser, *_streams(stack, output or Path("-"), save_lists))
        progress = stack.enter_context(console.progress_bar("Parsing")) if output else None

        def run(item: treebank.Sentence | treebank.Invalid) -> tuple[InputError | None, Texts]:
            if isinstance(item, treebank.Invalid):
                return item.error, writer.unchanged(item)
            return None, writer.texts(item, parser.klist(item, chosen))

        for error, texts in ordered_map(run, items, threads, progress):
            if error:
                skipped(error)
            writer.write(texts)
    skipped.tell()


def evaluate(
    gold: Annotated[str, Argument(help="A CoNLL-U file with trees, perhaps gzipped; - for stdin.")],
    model: options.ModelFile = None,
    scores: origin.Scores = None,
    lists: origin.Lists = None,
    method: options.MethodName = "perturb",
    noise: origin.Noise = None,
    sigma: options.Sigma = None,
    k: origin.K = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    output: options.Output = None,
    save_lists: SaveLists = None,
    skip_invalid: options.SkipInvalid = False,
    as_json: options.Json = False,
) -> None:
    """Score the lists against gold trees: 1-best, MOM and oracle UAS, and diversity.

    -o and --save-lists write the trees and lists that were scored.
    """
    from tremula.base.parallel import ordered_map
    from tremula.measure.evaluation import Evaluation, Outcome, outcome
    from tremula.models.annotate import Texts, Writer
    from tremula.text import treebank

    console.check_outputs([output, save_lists], [gold, model, scores, lists])
    parser, items = origin.opened(treebank.stream(gold), model, scores, lists)
    chosen = origin.method(parser, method, k, noise, sigma, seed)
    skipped = console.Skipped(skip_invalid)
    sentences = []
    for item in treebank.screened(treebank.screened(items, parser.check), treebank.Sentence.gold):
        if isinstance(item, treebank.Invalid):
            skipped(item.error)
        else:
            sentences.append(item)
    skipped.tell()
    if not sentences:
        raise InputError("No sentence is left to score", gold)
    outcomes = []
    with ExitStack() as stack:
        writer = Writer(parser, *_streams(stack, output, save_lists))
        progress = stack.enter_context(console.progress_bar("Scoring"))

        def run(sentence: treebank.Sentence) -> tuple[Outcome, Texts]:
            trees = parser.klist(sentence, chosen)
            return outcome(parser, sentence, trees), writer.texts(sentence, trees)

        for result, texts in ordered_map(run, sentences, threads, progress):
            outcomes.append(result)
            writer.write(texts)
    summary = Evaluation(sentences, outcomes).summary()
    settings = parser.settled(chosen).settings() | {"skipped": skipped.count}
    if lists:  # They were not made here, and may be shorter than K.
        settings |= {"method": "given" if method == "perturb" else method}
        settings |= {"k": max(len(parser.klist(sentence, chosen)) for sentence in sentences)}
    console.report(summary | settings, _LABELS, as_json)


def _streams(stack: ExitStack, *paths: Path | None) -> list[IO[bytes] | None]:
    return [stack.enter_context(console.output(path)) if path else None for path in paths]
