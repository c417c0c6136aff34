"""tremula learn-sigma"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from tremula.base.errors import InputError
from tremula.cli import console, options, origin

_LABELS = {"noise": "Noise", "sigma": "Sigma", "k": "K", "loss": "Loss (% of words)"}


def learn_sigma(
    dev: Annotated[list[str], Argument(help="CoNLL-U files that the model did not train on.")],
    model: Annotated[str, Option("--model", "-m", help="A model file, or a language with -o.")],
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
        Path | None, Option("--output", "-o", help="The model to write.", show_default="-m's file")
    ] = None,
    skip_invalid: options.SkipInvalid = False,
    as_json: options.Json = False,
) -> None:
    """Learn the sigma that gives the best trees on dev data, and store it in the model."""
    from tremula.measure import sigma
    from tremula.models import lookup
    from tremula.text import treebank

    console.check_model_output(output or Path(model), dev)
    loaded, skipped = lookup.model(model), console.Skipped(skip_invalid)
    if not output and not Path(model).is_file():
        raise InputError(f"The {model} model is not a file of yours. Give -o a file to write")
    noise = loaded.checked_noise(noise)

    def check(sentence: treebank.Sentence) -> None:
        loaded.check(sentence)
        sentence.gold()

    sentences = treebank.usable(dev, check, skipped)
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
    learned.model.save(output or model)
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
    console.note(f"Stored in {output or model}")
