"""From raw text: the nine shipped models' scores, and accuracy and speed beside UDPipe's."""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any
from zlib import crc32

import tremula
from benchmarks import udpipe
from benchmarks.timing import Figure, fastest
from tremula.base.files import atomic_write
from tremula.experiments.languages import MAIN
from tremula.lists.methods import Method
from tremula.measure import conll18
from tremula.measure.from_text import evaluate_text
from tremula.models.corpora import Corpus, in_folder
from tremula.text import treebank
from tremula.text.treebank import Sentence

# Three families and three scripts. Hebrew has many multiword tokens, and Japanese has no spaces.
OTHERS = ("Danish-DDT", "Polish-PDB", "Hebrew-HTB", "Japanese-GSD")
_SENTENCES = 300
_KEPT = Path(__file__).parent.parent / "build" / "udpipe"


def measure(treebanks: Path) -> Iterator[Figure]:
    corpora = {corpus.id: corpus for corpus in in_folder(treebanks)}
    scores = []
    for code, name in MAIN.items():
        scores.append(evaluate_text(tremula.load(code), corpora[name].read("test"), Method()))
        yield _figure(name, scores[-1])
    yield _figure("Mean of the nine", _mean(scores))

    ours, theirs, speeds = [], [], []
    for name in OTHERS:
        test = corpora[name].read("test")
        text = conll18.raw_text(test)
        sentences, dev = _training_data(corpora[name])
        model, (pipeline, upos) = tremula.train(sentences, dev=dev), rivals(corpora[name])
        ours.append(evaluate_text(model, test, Method()))
        parsed = tremula.read(io.BytesIO(udpipe.process(pipeline, text).encode()))
        theirs.append(conll18.score(test, parsed))
        yield _figure(f"{name}, Tremula", ours[-1])
        yield _figure(f"{name}, UDPipe", theirs[-1])

        work: dict[str, Callable[[], object]] = {
            "Tremula": partial(model.read_text, text),
            "UDPipe": partial(udpipe.process, upos, text, parse=False),
        }
        seconds, words = fastest(work, clock=time.process_time), sum(map(len, test))
        speeds.append(seconds["UDPipe"] / seconds["Tremula"])
        rates = ", ".join(f"{who} {words / spent:,.0f}" for who, spent in seconds.items())
        yield f"{name}, splitting and tagging", speeds[-1], f"times as fast (words/s: {rates})"
    yield _figure("Mean of the four, Tremula", _mean(ours))
    yield _figure("Mean of the four, UDPipe", _mean(theirs))
    yield "LAS over UDPipe's", _mean(ours).las - _mean(theirs).las, "points"
    yield "Splitting and tagging, mean of the four", mean(speeds), "times as fast as UDPipe"


def rivals(corpus: Corpus) -> tuple[Any, Any]:
    """UDPipe's whole pipeline, and one for UPOS alone. They train slowly, so they are kept."""
    sentences, dev = _training_data(corpus)
    recipe = repr(udpipe.PIPELINE_OPTIONS) + "".join(map(treebank.write, sentences + dev))
    whole, upos = (_KEPT / f"{corpus.id}-{crc32(recipe.encode()):x}.{e}" for e in ("all", "upos"))
    for path, train in ((whole, udpipe.train_pipeline), (upos, partial(udpipe.train_upos, whole))):
        if not path.is_file():
            model = train(sentences, dev)
            with atomic_write(path) as stream:
                stream.write(model)
    return udpipe.load(whole.read_bytes()), udpipe.load(upos.read_bytes())


def _training_data(corpus: Corpus) -> tuple[list[Sentence], list[Sentence]]:
    """The first sentences, since a tokenizer learns from running text, and the dev set."""
    return corpus.read("train")[:_SENTENCES], corpus.read("dev")


def _mean(scores: list[conll18.Scores]) -> conll18.Scores:
    return conll18.Scores(*map(mean, zip(*scores, strict=True)))


def _figure(name: str, scores: conll18.Scores) -> Figure:
    others = (
        f"{each} {getattr(scores, each):.2f}" for each in ("words", "sentences", "upos", "uas")
    )
    return name, scores.las, f"LAS ({', '.join(others)})"
