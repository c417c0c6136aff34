"""tremula const train, parse and evaluate"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from tremula.cli import console, options

const = Typer(help="Phrase structure, with Henderson's left-corner parser.", no_args_is_help=True)

_LABELS = {
    "sentences": "Sentences",
    "gold": "Gold brackets",
    "predicted": "Predicted brackets",
    "matched": "Matched brackets",
    "recall": "Recall",
    "precision": "Precision",
    "f1": "F1",
}


@const.command()
def train(
    files: Annotated[list[str], Argument(help="Bracketed trees, perhaps gzipped; - for stdin.")],
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.")],
    dev: Annotated[str | None, Option(help="Trees on which to choose the epoch.")] = None,
    min_count: Annotated[int, Option(help="Rarer tag-word pairs are unknown words.")] = 20,
    tags_only: Annotated[bool, Option("--tags-only", help="Use no words at all.")] = False,
    ablation: Annotated[
        Literal["none", "corner", "child", "ancestor", "all"],
        Option(help="The node that gives only its label, not its history features."),
    ] = "none",
    hidden: Annotated[int, Option(help="The number of history features.")] = 192,
    epochs: Annotated[int, Option(help="Passes over the data.")] = 12,
    seed: options.Seed = 0,
) -> None:
    """Train a parser."""
    from tremula import const
    from tremula.const.brackets import read_parsed

    console.check_model_output(output, [*files, dev])
    recipe = const.Recipe(None if tags_only else min_count, ablation, hidden, epochs, seed)
    trees = [tree for file in files for tree in read_parsed(file)]
    held_out = read_parsed(dev) if dev else []
    with console.progress_bar("Training") as progress:
        model = const.train(trees, recipe, held_out, progress)
    model.save(output)
    score = f", development F1 {model.about['dev_f1']:.2f}" if dev else ""
    console.note(f"Trained on {len(trees):,} sentences{score}: {output}")


@const.command()
def parse(
    file: Annotated[
        str, Argument(help="Bracketed trees or word/TAG lines, perhaps gzipped; - for stdin.")
    ],
    model: Annotated[
        Path | None, Option("--model", "-m", help="A model file.", show_default="general English")
    ] = None,
    method: Annotated[
        Literal["1best", "perturb", "kbest"],
        Option(help="The best tree, or the MOM tree of a perturbed or a weighted K-best list."),
    ] = "1best",
    noise: options.NoiseName = "multiplicative",
    sigma: Annotated[
        float | None, Option(help="The noise's standard deviation.", show_default="the model's")
    ] = None,
    k: options.K = 100,
    seed: options.Seed = 0,
    beam: Annotated[
        int | None,
        Option(help="Derivations kept at each word.", show_default="100; 10 for each sample"),
    ] = None,
    threads: options.Threads = None,
    output: options.Output = None,
) -> None:
    """Write one tree a line, under a TOP root. Only the input's words and tags are used."""
    from tremula import const
    from tremula.base.parallel import ordered_map
    from tremula.const import brackets
    from tremula.const.model import SAMPLE_BEAM
    from tremula.const.search import BEAM
    from tremula.lists.methods import KBEST, PERTURB, Method
    from tremula.lists.noise import check_kind

    Method(method, k, noise, sigma, seed)  # Refuses a bad setting even where it goes unused.
    check_kind(noise)
    console.check_outputs([output], [model])
    parser = const.load(model) if model else const.shipped_model()
    if beam is None:
        beam = SAMPLE_BEAM if method == PERTURB else BEAM
    unknown: set[str] = set()

    def run(sentence: const.Tree) -> const.Tree:
        if method == PERTURB:
            return parser.sample(sentence, k, noise=noise, sigma=sigma, seed=seed, beam=beam).mom()
        if method == KBEST:
            return parser.kbest(sentence, k, weighted=True, beam=beam).mom()
        return parser.parse(sentence, beam=beam)

    with console.output(output) as stream, console.progress_bar("Parsing") as progress:
        for tree in ordered_map(run, brackets.stream(file), threads, progress if output else None):
            stream.write(f"{tree}\n".encode())
            unknown.update(parser.unknown_tags(tree))
    if unknown:
        tags = " ".join(sorted(unknown)[:20])
        console.note(f"The model does not know these tags, and guessed from the words: {tags}")


@const.command()
def evaluate(
    gold: Annotated[str, Argument(help="The right trees.")],
    predicted: Annotated[str, Argument(help="Trees of the same sentences, in the same order.")],
    as_json: options.Json = False,
) -> None:
    """Score labelled brackets, as evalb does with COLLINS.prm. Scores are percentages."""
    from tremula import const
    from tremula.const.brackets import read_parsed

    trees = read_parsed(gold)
    score = const.evaluate(trees, read_parsed(predicted))
    scores = {"recall": score.recall, "precision": score.precision, "f1": score.f1}
    console.report({"sentences": len(trees), **score._asdict(), **scores}, _LABELS, as_json)
