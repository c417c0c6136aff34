"""tremula parse"""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tremula.base.errors import InputError
from tremula.cli import console, options, origin


def parse(
    file: Annotated[str, Argument(help="CoNLL-U or raw text, perhaps gzipped; - for stdin.")],
    model: options.ModelName = None,
    language: options.Language = None,
    text: Annotated[bool, Option("--text", help="The file is raw text.")] = False,
    lines: origin.Lines = False,
    keep: origin.Keep = False,
    tagger: origin.Tagger = None,
    scores: origin.Scores = None,
    scores_layout: origin.ScoresLayout = None,
    fit: origin.Fit = None,
    lists: origin.Lists = None,
    method: options.MethodName = "perturb",
    noise: origin.Noise = None,
    sigma: options.Sigma = None,
    k: origin.K = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
    output: options.Output = None,
    save_lists: origin.SaveLists = None,
    confidence: Annotated[
        bool, Option("--confidence", help="Give each sentence its mean HeadProb, in a comment.")
    ] = False,
    rel_prob: Annotated[
        bool, Option("--rel-prob", help="Give each relation's probability too, as RelProb.")
    ] = False,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Write CoNLL-U with each list's MOM tree, and each head's probability in MISC."""
    from tremula.base.parallel import ordered_map
    from tremula.models.annotate import Texts, Writer
    from tremula.text import treebank

    holds: origin.Holds = "filled" if keep else "checked"
    source = origin.Origin(
        file, model, language, tagger, scores, lists, text, lines, holds, scores_layout, fit
    )
    output_or_stdout = output or Path("-")
    console.check_outputs([output_or_stdout, save_lists], [*source.files, file if text else None])
    console.check_outputs([save_lists], [file])
    chosen, skipped = source.method(method, k, noise, sigma, seed), console.Skipped(skip_invalid)
    with ExitStack() as stack:
        streams = console.outputs(stack, output_or_stdout, save_lists)
        writer = Writer(source.model, *streams, confidence=confidence, rel_prob=rel_prob)
        progress = stack.enter_context(console.progress_bar("Parsing")) if output else None

        def run(item: treebank.Sentence | treebank.Invalid) -> tuple[InputError | None, Texts]:
            widened = treebank.with_columns(item, treebank.PARSED_COLUMNS)
            if isinstance(widened, treebank.Invalid):
                return widened.error, writer.unchanged(widened)
            return None, writer.texts(widened, source.klist(widened, chosen))

        for error, texts in ordered_map(run, source.items(), threads, progress):
            if error:
                skipped(error)
            writer.write(texts)
    skipped.tell()
