"""Measuring the shipped model: on raw text, on gold words, and on ambiguous sentences."""

from collections.abc import Sequence
from pathlib import Path

from tremula.experiments.multilingual import readings, samples
from tremula.experiments.multilingual.shipping import linear_for
from tremula.experiments.multilingual.store import Store
from tremula.experiments.runner import Tables
from tremula.lists.methods import DEFAULT_K, GIBBS, KBEST, Method
from tremula.measure import conll18
from tremula.measure.evaluation import Evaluation, evaluate
from tremula.measure.from_text import evaluate_text
from tremula.models import multilingual
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.models.multilingual import SEEN, UNSEEN
from tremula.parsers.encoder import reader
from tremula.parsers.encoder.reader import HEAD_FILE, Reader
from tremula.text import raw
from tremula.text.treebank import Sentence

ALL = "all"


def _models(language: str, run: Path, store: Store) -> tuple[Model, Model]:
    """What `-m multilingual` gives for the language, and its encoder parser alone."""
    folder = run / "models"
    head, linear = Reader(reader.load(folder / HEAD_FILE).head, store), linear_for(language)
    mixed, alone = (multilingual.of(head, folder, linear, language, a) for a in (False, True))
    return mixed, alone


def raw_text(corpus: Corpus, run: Path) -> Tables:
    """CoNLL 2018's scores of the MOM trees, as `tremula evaluate --text` gives them."""
    store, gold = Store(run), corpus.read("test")
    model, _ = _models(corpus.language, run, store)
    store.add(raw.read(conll18.raw_text(gold), model.text_splitter(), tags=()))
    scores = evaluate_text(model, gold, Method(), threads=1)
    return {"raw-text": [{"corpus": corpus.id} | scores._asdict()]}


def words(group: str, corpora: Sequence[Corpus], run: Path) -> Tables:
    """From gold words with no tags: each system on each corpus of a group, and on them all.

    Calibration error needs many words, so it is the last row that counts.
    """
    store, rows = Store(run), []
    pooled: dict[str, list[Evaluation]] = {}
    for corpus in corpora:
        if not (sentences := list(map(samples.bare, _test_sample(group, corpus)))):
            continue
        store.add(sentences)
        model, alone = _models(corpus.language, run, store)
        systems = {"Multilingual": (model, Method())}
        if group != SEEN:
            systems |= {"K-best": (alone, Method(KBEST)), "Gibbs": (alone, Method(GIBBS))}
            systems |= {noise: (alone, Method(noise=noise)) for noise in alone.parser.noises}
        for name, (parser, method) in systems.items():
            pooled.setdefault(name, []).append(evaluate(parser, sentences, method, 1))
        rows.append((corpus.id, "Multilingual", pooled["Multilingual"][-1]))
    for name, parts in pooled.items():
        sentences = [sentence for part in parts for sentence in part.sentences]
        rows.append((ALL, name, Evaluation(sentences, [o for p in parts for o in p.outcomes])))
    return {
        "words": [
            {"group": group, "corpus": place, "system": name, "k": DEFAULT_K} | found.summary()
            for place, name, found in rows
        ]
    }


def _test_sample(group: str, corpus: Corpus) -> list[Sentence]:
    if group == UNSEEN:
        return samples.unseen(corpus, "test")
    size = samples.OTHER_TEST_WORDS if group == SEEN else samples.MAIN_TEST_WORDS
    return samples.for_testing(corpus, size)


def ambiguity(run: Path) -> Tables:
    """A row for each sentence of the readings benchmark and each system."""
    store, rows = Store(run), []
    examples = [(h, e) for h in (readings.TUNE, readings.TEST) for e in readings.examples(h)]
    models = {name: _models(name, run, store) for name in {e.language for _, e in examples}}
    store.add([example.sentence for _, example in examples])
    for half, example in examples:
        model, alone = models[example.language]
        sentence = model.tagged(example.sentence)
        lists = {
            "Multilingual": model.sample(sentence),
            "Encoder": alone.gibbs(sentence),
            "Linear": linear_for(example.language).sample(sentence),
        }
        place = {"half": half, "language": example.language, "kind": example.kind}
        rows += [
            place
            | {"text": sentence.text, "system": name}
            | {"share": example.share(trees), "shown": example.shown(trees)}
            for name, trees in lists.items()
        ]
    return {"readings": rows}
