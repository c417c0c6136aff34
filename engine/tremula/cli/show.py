"""tremula show"""

from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tremula.base.limits import MAX_SHOWN
from tremula.cli import console, options, origin


def show(
    file: Annotated[str, Argument(help=f"CoNLL-U or raw text, of up to {MAX_SHOWN} sentences.")],
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")],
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
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Save the interactive viewer of these sentences as one HTML file, which works offline."""
    from tremula.base.parallel import ordered_map
    from tremula.text import treebank
    from tremula.viewer import view

    holds: origin.Holds = "filled" if keep else "checked"
    source = origin.Origin(
        file, model, language, tagger, scores, lists, text, lines, holds, scores_layout, fit
    )
    console.check_outputs([output], [file, *source.files])
    chosen, skipped = source.method(method, k, noise, sigma, seed), console.Skipped(skip_invalid)
    sentences = list(islice(skipped.usable(source.items()), MAX_SHOWN + 1))
    skipped.tell()
    view.check_count(len(sentences))

    def run(sentence: treebank.Sentence) -> view.Shown:
        return view.shown(source.klist(sentence, chosen))

    with console.progress_bar("Parsing") as progress:
        page = view.View(list(ordered_map(run, sentences, threads, progress))).html()
    with console.output(output) as stream:
        stream.write(page.encode())
