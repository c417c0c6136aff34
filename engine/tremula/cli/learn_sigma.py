"""tremula learn-sigma"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from tremula.base.errors import InputError
from tremula.cli import console, options, origin

if TYPE_CHECKING:
    from tremula.models.model import Model
    from tremula.text.treebank import Sentence

_LABELS = {"noise": "Noise", "sigma": "Sigma", "k": "K", "loss": "Loss (% of words)"}


def learn_sigma(
    dev: Annotated[list[str], Argument(help="CoNLL-U files that the model did not train on.")],
    model: Annotated[
        str | None, Option("--model", "-m", help="A model file, or a language with -o.")
    ] = None,
    scores: origin.Scores = None,
    scores_layout: origin.ScoresLayout = None,
    noise: origin.Noise = None,
    k: options.K = 100,
    objective: Annotated[
        Literal["mom", "oracle"], Option(help="The tree whose wrong heads are counted.")
    ] = "mom",
    method: Annotated[
        Literal["search", "gradient"],
        Option(help="Try sigmas on the same noise, or descend the paper's gradient."),
    ] = "search",
    per_template: Annotated[
        bool, Option("--per-template", help="Learn a sigma for each feature template.")
    ] = False,
    choose_k: Annotated[
        bool, Option("--choose-k", help="Also choose the shortest list that loses nothing.")
    ] = False,
    max_sentences: Annotated[int | None, Option(help="Use a sample of so many.")] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    download: options.Download = False,
    encoder: options.EncoderFolder = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="The model to write, or for --scores the fit.",
            show_default="-m's file",
        ),
    ] = None,
    skip_invalid: options.SkipInvalid = False,
    as_json: options.Json = False,
) -> None:
    """Learn the sigma that gives the best trees on dev data, and store it in the model or a fit."""
    from tremula.measure import sigma
    from tremula.models import fits

    skipped = console.Skipped(skip_invalid)
    if (model is None) == (scores is None):
        raise InputError("Give either -m or --scores")
    if model is not None:
        if scores_layout is not None:
            raise InputError("--scores-layout is for arc scores, so give --scores in place of -m")
        loaded, sentences = _from_model(dev, model, noise, output, skipped)
    else:
        loaded, sentences = _from_scores(dev, scores or "", scores_layout, noise, output, skipped)
    noise = loaded.checked_noise(noise)
    skipped.tell()
    with console.progress_bar("Sampling lists") as progress:
        learned = sigma.learn_sigma(
            loaded,
            sentences,
            noise=noise,
            k=k,
            objective=objective,
            method=method,
            per_template=per_template,
            choose_k=choose_k,
            max_sentences=max_sentences,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    if model is not None:
        learned.model.save(output or model)
    elif output:
        with console.output(output) as stream:
            stream.write(fits.stored(replace(learned.model, k=learned.k)))
    spread = learned.model.spread(noise, learned.sigma)
    templates = loaded.parser.templates
    result = {
        "sigma": learned.sigma,
        "noise": noise,
        "k": learned.k,
        "objective": objective,
        "method": method,
        "loss": learned.loss,
        "path": [step._asdict() for step in learned.path],
        "templates": dict(zip(templates, spread, strict=True))
        if isinstance(spread, tuple)
        else None,
    }
    console.report(result, _LABELS, as_json)
    if output or model:
        console.note(f"Stored in {output or model}")
    else:
        console.note("Nothing was stored. With -o, this and the calibration are kept for --fit.")


def _from_model(
    dev: list[str], name: str, noise: str | None, output: Path | None, skipped: console.Skipped
) -> tuple["Model", list["Sentence"]]:
    from tremula.models import lookup
    from tremula.text import treebank

    console.check_model_output(output or Path(name), dev)
    model = lookup.model(name)
    if not output and not Path(name).is_file():
        raise InputError(f"The {name} model is not a file of yours. Give -o a file to write")
    model.checked_noise(noise)

    def check(sentence: treebank.Sentence) -> None:
        model.check(sentence)
        sentence.gold()

    return model, treebank.usable(dev, check, skipped)


def _from_scores(
    dev: list[str],
    scores: str,
    layout: str | None,
    noise: str | None,
    output: Path | None,
    skipped: console.Skipped,
) -> tuple["Model", list["Sentence"]]:
    from tremula.text import treebank

    if len(dev) > 1:
        raise InputError("A file of scores belongs to one CoNLL-U file, so give only that")
    if output:
        console.check_model_output(output, [*dev, scores])
    source = origin.Origin(dev[0], None, None, None, scores, None, False, False, layout=layout)
    model = replace(source.model, noise=source.model.checked_noise(noise))
    return model, list(skipped.usable(treebank.screened(source.items(), treebank.Sentence.gold)))
