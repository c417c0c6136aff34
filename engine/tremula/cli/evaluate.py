"""tremula evaluate"""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tremula.base.errors import InputError
from tremula.cli import console, options, origin

if TYPE_CHECKING:
    from tremula.base.parallel import Progress
    from tremula.lists.methods import Method
    from tremula.models.annotate import Writer
    from tremula.text.treebank import Sentence

_LABELS = {
    "sentences": "Sentences",
    "words": "Words",
    "skipped": "Skipped sentences",
    "method": "Method",
    "noise": "Noise",
    "sigma": "Sigma",
    "k": "K",
    "tokens_f1": "Tokens F1",
    "sentences_f1": "Sentences F1",
    "words_f1": "Words F1",
    "upos": "UPOS",
    "uas": "UAS",
    "las": "LAS",
    "clas": "CLAS",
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


def evaluate(
    gold: Annotated[str, Argument(help="A CoNLL-U file with trees, perhaps gzipped; - for stdin.")],
    model: options.ModelName = None,
    language: options.Language = None,
    text: Annotated[
        bool, Option("--text", help="Parse its raw text, for the CoNLL 2018 scores.")
    ] = False,
    lines: origin.Lines = False,
    keep: Annotated[bool, Option("--keep", hidden=True)] = False,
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
    skip_invalid: options.SkipInvalid = False,
    as_json: options.Json = False,
) -> None:
    """Score the lists against gold trees: 1-best, MOM and oracle UAS, and diversity.

    -o and --save-lists write the trees and lists that were scored. The parser sees no gold head or
    relation, not even of a checked word.
    """
    from tremula.models.annotate import Writer
    from tremula.text import treebank

    if keep:
        raise InputError(
            "--keep would give the parser the gold trees that it is scored against. Leave it out"
        )
    source = origin.Origin(
        gold, model, language, tagger, scores, lists, text, lines, layout=scores_layout, fit=fit
    )
    console.check_outputs([output, save_lists], [gold, *source.files])
    chosen, skipped = source.method(method, k, noise, sigma, seed), console.Skipped(skip_invalid)
    items = treebank.stream(gold) if text else source.items()
    sentences = list(skipped.usable(treebank.screened(items, treebank.Sentence.gold)))
    skipped.tell()
    if not sentences:
        raise InputError("No sentence is left to score", gold)
    with ExitStack() as stack:
        writer = Writer(source.model, *console.outputs(stack, output, save_lists))
        progress = stack.enter_context(console.progress_bar("Scoring"))
        if text:
            found = _from_text(sentences, chosen, lines, writer, threads, progress)
        else:
            found = _from_words(sentences, chosen, writer, threads, progress)
    settings = source.model.settled(chosen).settings() | {"skipped": skipped.count}
    if lists:  # They were not made here, and may be shorter than K.
        settings |= {"method": "given" if method == "perturb" else method}
        settings |= {"k": max(len(source.model.klist(s, chosen)) for s in sentences)}
    console.report(found | settings, _LABELS, as_json)


def _from_words(
    sentences: list["Sentence"],
    method: "Method",
    writer: "Writer",
    threads: int | None,
    progress: "Progress",
) -> dict[str, float]:
    from tremula.base.parallel import ordered_map
    from tremula.measure.evaluation import Evaluation, Outcome, outcome
    from tremula.models.annotate import Texts
    from tremula.text import treebank

    def run(sentence: treebank.Sentence) -> tuple[Outcome, Texts]:
        trees = writer.model.klist(sentence, method)
        return outcome(writer.model, sentence, trees), writer.texts(sentence, trees)

    # The file's first sentence, which has its header, may have been skipped.
    first = treebank.with_columns(sentences[0], treebank.PARSED_COLUMNS if writer.trees else ())
    writer.write(Texts(treebank.preamble(first), ""))
    outcomes = []
    for result, texts in ordered_map(run, sentences, threads, progress):
        outcomes.append(result)
        writer.write(texts)
    return Evaluation(sentences, outcomes).summary()


def _from_text(
    gold: list["Sentence"],
    method: "Method",
    lines: bool,
    writer: "Writer",
    threads: int | None,
    progress: "Progress",
) -> dict[str, float]:
    from tremula.measure.from_text import evaluate_text

    scores = evaluate_text(
        writer.model,
        gold,
        method,
        lines=lines,
        threads=threads,
        progress=progress,
        each=lambda sentence, trees: writer.write(writer.texts(sentence, trees)),
    )._asdict()
    for name in ("tokens", "sentences", "words"):
        scores[f"{name}_f1"] = scores.pop(name)
    return {"sentences": len(gold), "words": sum(map(len, gold)), **scores}
