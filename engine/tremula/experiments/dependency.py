"""The experiments of Doitch et al. (2019): light, cross and full. `protocols` has their data.

Each writes `scores.csv`, a row for each corpus, system and K, and `percentiles.csv` and
`histogram.csv`, for the paper's figures. Light's further seeds have their scores in `seeds.csv`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.base.limits import check_whole
from tremula.experiments import protocols
from tremula.experiments.runner import Job, Results, Runner, Tables
from tremula.lists.methods import DEFAULT_K, KBEST, ONE_BEST, Method
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, WEIGHT_NOISES
from tremula.measure.evaluation import Evaluation, outcome
from tremula.measure.sigma import learn_sigma
from tremula.models.corpora import Corpus, in_folder
from tremula.models.model import Model
from tremula.models.training import train_parser
from tremula.parsers.labeller.relations import universal
from tremula.text.treebank import Sentence

PAPERS_PARSER, MIXED = "shift-reduce", "mixed"

SIGMA_SENTENCES = 400
"""Settings are learned on a sample of the dev sentences, where there are more than this."""

_ALL_KS = (10, DEFAULT_K, 200)
_MOST_SEEDS = 100


class _System(NamedTuple):
    name: str
    model: Model
    method: Method
    ks: Sequence[int] = (DEFAULT_K,)  # Shorter lists are the beginnings of the longest.


def light_pairs(corpora: Iterable[Corpus]) -> list[tuple[Corpus, Corpus]]:
    """Each corpus of the light experiment that is here, with the one that it trains on."""
    found = {corpus.id: corpus for corpus in corpora}
    return [
        (found[name], found[source])
        for name in protocols.LIGHT
        if name in found and (source := protocols.TRAINED_ON.get(name, name)) in found
        if found[name].has("test") and found[source].has("train")
    ]


def light(treebanks: Path, runner: Runner, seeds: int = 1) -> Results:
    """A seed chooses the 300 sentences, their order in training, and the noise."""
    check_whole("The number of seeds", seeds, 1, _MOST_SEEDS)
    pairs = light_pairs(in_folder(treebanks.resolve()))
    works = {
        f"{parser}-{corpus.id}": partial(work, corpus, source)
        for parser, work in ((PAPERS_PARSER, _light), (MIXED, _light_mixed))
        for corpus, source in pairs
    }
    jobs = [Job(name, work) for name, work in works.items()] + [
        Job(f"{name}-seed-{seed}", partial(_again, work, seed))
        for seed in range(1, seeds)
        for name, work in works.items()
    ]
    return _run(runner, "light", treebanks, [corpus for corpus, _ in pairs], jobs)


def cross(treebanks: Path, runner: Runner) -> Results:
    """Also leaves the models, with their sigmas, in the folder's `models/`."""
    corpora = protocols.in_cross(in_folder(treebanks.resolve()))
    if len({corpus.language for corpus in corpora if corpus.has("train")}) < 2:
        raise InputError("This needs training files in two languages or more", str(treebanks))
    jobs = [
        Job(
            f"{parser}-{path.stem}",
            partial(work, corpora, targets, runner.folder / "models" / path),
        )
        for parser, work in ((PAPERS_PARSER, _cross), (MIXED, _cross_mixed))
        for path, targets in held_out(corpora, parser).items()
    ]
    return _run(runner, "cross", treebanks, corpora, jobs)


def full(treebanks: Path, runner: Runner) -> Results:
    corpora = protocols.in_full(in_folder(treebanks.resolve()))
    jobs = [
        Job(f"{parser}-{corpus.id}", partial(work, corpus))
        for parser, work in ((PAPERS_PARSER, _full), (MIXED, _full_mixed))
        for corpus in corpora
    ]
    return _run(runner, "full", treebanks, corpora, jobs)


def held_out(corpora: Iterable[Corpus], parser: str) -> dict[Path, list[str]]:
    """The file of each cross-lingual model of a parser, and the languages that it must not see."""
    if parser == MIXED:
        groups = protocols.folds(corpora)
    else:
        languages = sorted({corpus.language for corpus in corpora})
        groups = {language.lower().replace(" ", "-"): [language] for language in languages}
    return {Path(parser, f"without-{name}.npz"): group for name, group in groups.items()}


def cross_model(corpora: Sequence[Corpus], targets: Sequence[str], parser: str) -> Model:
    """A delexicalised model whose weights and settings owe nothing to the languages `targets`."""
    sources = protocols.sources(corpora, targets)
    sentences = [s for corpus in sources for s in protocols.cross_part(corpus, "train")]
    # A subtype belongs to one language, and this model is for others.
    sentences = [replace(s, deprels=tuple(map(universal, s.deprels))) for s in sentences]
    dev = [s for corpus in sources for s in protocols.cross_part(corpus, "dev")]
    model = _tuned(sentences, dev, parser, delex=True, noises=WEIGHT_NOISES if dev else ())
    used = [corpus for corpus in sources if corpus.has("train") or corpus.has("dev")]
    seen = replace(
        model.training,
        languages=tuple(sorted({corpus.language for corpus in used})),
        treebanks=tuple(corpus.id for corpus in used),
    )
    return replace(model, training=seen)


def _tuned(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    parser: str,
    delex: bool = False,
    noises: Sequence[str] = (),
    seed: int = 0,
) -> Model:
    dev = protocols.sample(dev, SIGMA_SENTENCES, seed=0)
    if parser == MIXED:
        model = train_parser(sentences, parser=parser, delex=delex, dev=dev, seed=seed)
    else:
        model = train_parser(sentences, parser=parser, delex=delex, seed=seed)
    for noise in noises:
        if noise not in model.sigmas:
            model = learn_sigma(model, dev, noise=noise, threads=1).model
    return model


def _run(
    runner: Runner, name: str, treebanks: Path, corpora: Sequence[Corpus], jobs: Sequence[Job]
) -> Results:
    if not jobs:
        raise InputError(f"None of the {name} experiment's treebanks is here", str(treebanks))
    settings = {
        "experiment": name,
        "seed": 0,
        "k": DEFAULT_K,
        "fixed_sigma": 1,
        "sigma_method": "search",
        "sigma_objective": "mom",
        "sigma_sentences": SIGMA_SENTENCES,
        **({"mixed_folds": protocols.FOLDS} if name == "cross" else {}),
        "corpus_bytes": {c.id: sum(path.stat().st_size for _, path in c.files) for c in corpora},
    }
    return runner.run(settings, jobs)


def _again(work: Callable[[int], Tables], seed: int) -> Tables:
    return {"seeds": [{"seed": seed} | row for row in work(seed)["scores"]]}


def _light(corpus: Corpus, source: Corpus, seed: int = 0) -> Tables:
    sentences = protocols.light_sample(source.read("train"), seed)
    model = train_parser(sentences, parser=PAPERS_PARSER, seed=seed)
    return _test("light", [corpus], [*_baselines(model), *_fixed(model, seed)])


def light_mixed(source: Corpus, seed: int = 0) -> Model:
    dev = source.read("dev") if source.has("dev") else []
    return _tuned(protocols.light_sample(source.read("train"), seed), dev, MIXED, seed=seed)


def _light_mixed(corpus: Corpus, source: Corpus, seed: int = 0) -> Tables:
    return mixed_rows("light", [corpus], light_mixed(source, seed), seed)


def _cross(corpora: Sequence[Corpus], targets: Sequence[str], path: Path) -> Tables:
    model = cross_model(corpora, targets, PAPERS_PARSER)
    model.save(path)
    # As in the paper, the baselines learn from the dev sentences too, having no sigma to tune.
    everything = [
        sentence
        for corpus in protocols.sources(corpora, targets)
        for sentence in protocols.cross_part(corpus, "train") + protocols.cross_part(corpus, "dev")
    ]
    systems = [
        *_baselines(train_parser(everything, parser=PAPERS_PARSER, delex=True), _ALL_KS),
        *_fixed(model),
        _System("ALN", model, Method(noise=ADDITIVE)),
        _System("MLN", model, Method(), _ALL_KS),
    ]
    return _test("cross", [c for c in corpora if c.language in targets], systems)


def _cross_mixed(corpora: Sequence[Corpus], targets: Sequence[str], path: Path) -> Tables:
    model = cross_model(corpora, targets, MIXED)
    model.save(path)
    return mixed_rows("cross", [c for c in corpora if c.language in targets], model)


def _full(corpus: Corpus) -> Tables:
    sentences, dev = corpus.read("train"), corpus.read("dev")
    model = _tuned(sentences, dev, PAPERS_PARSER, noises=[MULTIPLICATIVE])
    baselines = _baselines(train_parser(sentences + dev, parser=PAPERS_PARSER))
    return _test("full", [corpus], [*baselines, _System("MLN", model, Method())])


def full_mixed(corpus: Corpus) -> Model:
    return _tuned(corpus.read("train"), corpus.read("dev"), MIXED)


def _full_mixed(corpus: Corpus) -> Tables:
    return mixed_rows("full", [corpus], full_mixed(corpus))


def mixed_rows(experiment: str, corpora: Iterable[Corpus], model: Model, seed: int = 0) -> Tables:
    return _test(experiment, corpora, [_System("Mixed", model, Method(seed=seed))])


def _baselines(model: Model, ks: Sequence[int] = (DEFAULT_K,)) -> list[_System]:
    return [
        _System("1-best", model, Method(ONE_BEST), [1]),
        _System("K-best", model, Method(KBEST), ks),
    ]


def _fixed(model: Model, seed: int = 0) -> list[_System]:
    return [
        _System("AFN", model, Method(noise=ADDITIVE, sigma=1, seed=seed)),
        _System("MFN", model, Method(noise=MULTIPLICATIVE, sigma=1, seed=seed)),
    ]


def _test(experiment: str, corpora: Iterable[Corpus], systems: Sequence[_System]) -> Tables:
    tables: Tables = {"scores": [], "percentiles": [], "histogram": []}
    for corpus in corpora:
        sentences = corpus.read("test") if corpus.has("test") else []
        for name, model, method, ks in systems if sentences else []:
            longest = replace(method, k=max(ks))
            lists = [model.klist(sentence, longest) for sentence in sentences]
            for k in ks:
                cut = (trees.first(k) for trees in lists)
                result = Evaluation(sentences, list(map(partial(outcome, model), sentences, cut)))
                tables["scores"].append(
                    {"experiment": experiment, "corpus": corpus.id, "language": corpus.language}
                    | {"system": name, "k": k, "sigma": model.settled(method).sigma}
                    | result.summary()
                )
                if k == DEFAULT_K:
                    _add_shapes(tables, {"corpus": corpus.id, "system": name}, result)
    return tables


def _add_shapes(tables: Tables, key: dict[str, str], result: Evaluation) -> None:
    for distinct in (False, True):
        named = key | {"list": "distinct" if distinct else "full"}
        for table, values in (
            ("percentiles", result.percentiles(distinct)),
            ("histogram", result.histogram(distinct)),
        ):
            tables[table] += [
                named | {str(values.index.name): place, str(values.name): round(value, 2)}
                for place, value in values.items()
            ]
