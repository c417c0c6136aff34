"""The encoder's rows in the cross and light experiments, on UD 2.0 with gold tags.

The languages are dealt into three folds. A fold's head and its linear parsers never saw a tree of
its languages. Its settings are tuned on the other folds' dev sets, as their own heads parse them.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tremula.experiments import dependency, protocols
from tremula.experiments.multilingual import heads, samples
from tremula.experiments.multilingual.heads import Members
from tremula.experiments.multilingual.store import Store
from tremula.experiments.runner import Tables
from tremula.lists.methods import DEFAULT_K, Method
from tremula.measure.evaluation import evaluate
from tremula.models import multilingual, shipped
from tremula.models.corpora import Corpus
from tremula.parsers.encoder.head import Head
from tremula.parsers.encoder.parser import adapted
from tremula.parsers.encoder.reader import Reader
from tremula.parsers.graph.arc_noise import GUMBEL

FOLDS = 3


def folds(corpora: Iterable[Corpus]) -> list[list[str]]:
    """Each is two of the folds of the linear parsers."""
    languages = sorted({corpus.language for corpus in protocols.in_cross(corpora)})
    return [languages[i::FOLDS] for i in range(min(FOLDS, len(languages)))]


def head_without(fold: int, corpora: Sequence[Corpus], run: Path) -> Head:
    sources = samples.languages(protocols.sources(corpora, folds(corpora)[fold]))
    return heads.trained(
        run / "heads" / f"without-fold-{fold + 1}.npz",
        lambda: [samples.for_cross(sources[name]) for name in sorted(sources)],
        heads.CROSS_SCHEDULE,
        Store(run),
    )


def cross(fold: int, corpora: Sequence[Corpus], run: Path) -> Tables:
    store, languages = Store(run), samples.languages(protocols.in_cross(corpora))
    dev = []
    for other, names in enumerate(folds(corpora)):
        if other != fold:
            reader = Reader(head_without(other, corpora, run), store)
            for name in names:
                sentences = samples.for_tuning(languages[name], samples.CROSS_DEV_WORDS)
                store.add(sentences)
                dev += [(Members(reader, shipped.cross_lingual(name)), s) for s in sentences]
    tuning = heads.tuned(dev)
    reader = Reader(head_without(fold, corpora, run), store)
    rows = []
    for name in folds(corpora)[fold]:
        members = Members(reader, shipped.cross_lingual(name))
        for corpus in languages[name]:
            rows += _rows("cross", corpus, members, tuning, store)
    return {"scores": rows}


def light(corpus: Corpus, source: Corpus, corpora: Sequence[Corpus], run: Path) -> Tables:
    """A head that never saw the language learns from its 300 sentences, as the other parsers do."""
    fold = next((i for i, names in enumerate(folds(corpora)) if corpus.language in names), 0)
    store, sentences = Store(run), protocols.light_sample(source.read("train"))
    head = adapted(head_without(fold, corpora, run), sentences, store.add(sentences))
    members = Members(Reader(head, store), dependency.light_mixed(source))
    dev = samples.for_tuning([source], samples.LIGHT_DEV_WORDS)
    store.add(dev)
    tuning = heads.tuned([(members, sentence) for sentence in dev])
    return {"scores": _rows("light", corpus, members, tuning, store)}


def _rows(
    experiment: str, corpus: Corpus, members: Members, tuning: multilingual.Tuning, store: Store
) -> list[dict[str, object]]:
    words = samples.CROSS_TEST_WORDS if experiment == "cross" else samples.LIGHT_TEST_WORDS
    sentences = samples.for_testing(corpus, words)
    store.add(sentences)
    model = multilingual.assembled(*members, tuning, multilingual.training_of(0, 0))
    systems = {
        "Mixed": (members.linear, Method()),
        "Encoder": (multilingual.encoder_of(model, tuning), Method(noise=GUMBEL, sigma=1)),
        "Multilingual": (model, Method()),
    }
    place = {"experiment": experiment, "corpus": corpus.id, "language": corpus.language}
    return [
        place | {"system": name, "k": DEFAULT_K} | evaluate(parser, sentences, method, 1).summary()
        for name, (parser, method) in (systems.items() if sentences else ())
    ]
