"""Corpora × systems × seeds as one table. Each of them is a job of the runner."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.base.files import FilePath, name_of
from tremula.base.limits import check_seed, check_whole
from tremula.base.parallel import Progress
from tremula.experiments import fingerprints
from tremula.experiments.runner import Job, Runner, Tables
from tremula.lists.methods import PERTURB
from tremula.measure.bootstrap import RESAMPLES
from tremula.measure.comparison import BASELINE
from tremula.measure.evaluation import evaluate
from tremula.measure.standings import Tally, corrected, standings, tally
from tremula.measure.systems import PREDICTED, Ready, System
from tremula.models import shipped
from tremula.parsers.parser import NO_NOISE
from tremula.text import treebank
from tremula.text.treebank import Sentence

VERSION = 1
MAX_SEEDS = 100
GIVEN = "given"  # The method of trees that were made elsewhere.

Corpus = FilePath | Sequence[Sentence]


def compare(
    corpora: Corpus | Sequence[FilePath] | Mapping[str, Corpus],
    systems: Sequence[System | str],
    *,
    seeds: int = 1,
    seed: int = 0,
    baseline: str | None = None,
    folder: FilePath | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
    progress: Progress = lambda done, total: None,
) -> pd.DataFrame:
    """A row for each corpus and system, with the settings that made them in `attrs`.

    Each system runs with `seeds` seeds, from `seed` on. Gains are over the system named `baseline`,
    by default the first, or with "1-best" over each system's own best tree. Finished jobs are kept
    in `folder`, if there is one, and are not done again.
    """
    chosen = _systems(systems)
    against = _baseline(baseline, [system.name for system in chosen])
    first = check_seed(seed)
    drawn = range(first, first + check_whole("The number of seeds", seeds, 1, MAX_SEEDS))
    check_seed(drawn[-1])
    if threads is not None:
        check_whole("The number of threads", threads, 1, 256)
    sources = _named(corpora)
    golds = {name: _gold(name, source) for name, source in sources.items()}
    said: list[str] = []
    with _also_kept(said):
        cells = [_Cell.of(name, golds[name], system) for name, system in product(golds, chosen)]
        _note_footing(cells)
        threads = 1 if scheduler else threads
        jobs = {job.name: job for cell in cells for job in cell.jobs(drawn, threads)}
        with ExitStack() as stack:
            kept = Path(folder or stack.enter_context(TemporaryDirectory()))
            runner = Runner(kept, 1, scheduler, progress)
            found = runner.rows({"experiment": "compare"}, list(jobs.values()))["tallies"]
        for text in (text for one in found for text in one["notes"]):
            notes.note(text)
    tallies = dict(zip(jobs, found, strict=True))
    runs = {cell: [tallies[job.name] for job in cell.jobs(drawn, threads)] for cell in cells}
    parts = [_rows({c: runs[c] for c in cells if c.corpus == name}, against) for name in golds]
    table = corrected(pd.concat(parts, ignore_index=True))
    table.attrs = {
        "version": VERSION,
        "tremula": version("tremula"),
        "code": fingerprints.of_code(),
        "settings": {
            "corpora": {name: _path(source) for name, source in sources.items()},
            "systems": [system.spec for system in chosen],
            "seeds": len(drawn),
            "seed": first,
            "baseline": against or BASELINE,
            "resamples": RESAMPLES,
        },
        "notes": said,
    }
    return table


@dataclass(frozen=True, eq=False)
class _Cell:
    """One system on one corpus. It keeps no model that it read, so a large table fits in memory."""

    corpus: str
    gold: list[Sentence]
    system: System
    inputs: str  # The digest of all that its results depend on, but for the seed.
    facts: dict[str, Any]

    @classmethod
    def of(cls, corpus: str, gold: list[Sentence], system: System) -> "_Cell":
        system = system.on(corpus)
        with _naming(system, corpus):
            ready = system.ready(gold)
        return cls(corpus, gold, system, _inputs(system, ready), _facts(system, ready))

    def jobs(self, seeds: range, threads: int | None) -> list[Job]:
        """Just one if the seed changes nothing."""
        used = [0] if self.facts["seed"] is None else seeds
        work = replace(self, system=self.system.absolute()).work
        return [Job(f"{self.inputs}-{seed}", partial(work, seed, threads)) for seed in used]

    def work(self, seed: int, threads: int | None) -> Tables:
        with _naming(self.system, self.corpus), notes.collected() as said:
            ready = self.system.ready(self.gold)
            if _inputs(self.system, ready) != self.inputs:
                raise InputError(
                    "Its files changed during the run, or a worker has other files or another "
                    "version of Tremula or NumPy"
                )
            said.clear()  # `of` has said these, and they may name files that are later moved.
            method = replace(ready.method, seed=seed)
            result = evaluate(ready.model, ready.sentences, method, threads)
        return {"tallies": [tally(result) | {"notes": said}]}


def _inputs(system: System, ready: Ready) -> str:
    if ready.model.parser.parses_new_sentences or system.model is not None:
        source = [fingerprints.of_model(ready.model)]
    else:
        source = [fingerprints.of_files(system.files), str(system.layout)]
    if not ready.model.parser.parses_new_sentences:  # It lends its labeller.
        source.append(fingerprints.of_model(shipped.all_languages()))
    words = fingerprints.of_sentences(ready.sentences)
    return fingerprints.digest([fingerprints.of_code(), words, source, ready.method])


def _facts(system: System, ready: Ready) -> dict[str, Any]:
    """A calibration holds only for the kind of list that it was fitted to, the model's own."""
    model, _, method = ready
    usual = model.settled(replace(method, kind=PERTURB, noise=None, sigma=None))
    fitted = model.calibration not in (None, model.parser.calibration)
    facts = method.settings() | {"calibrated": fitted and method == usual}
    if model.parser.noises == (NO_NOISE,) and method.kind == PERTURB:
        facts["method"] = GIVEN
    own = model.parser.parses_new_sentences
    return facts | {"tags": (system.tags or "file") if own else None}


def _rows(runs: Mapping[_Cell, list[Tally]], baseline: str | None) -> pd.DataFrame:
    words = list(map(len, next(iter(runs)).gold))
    rows = []
    for cell, tallies in runs.items():
        facts, longest = cell.facts, max(one["longest"] for one in tallies)
        rows.append(
            {
                "corpus": cell.corpus,
                "system": cell.system.name,
                "sentences": len(words),
                "words": sum(words),
                **{key: facts[key] for key in ("method", "noise", "sigma")},
                "k": longest if facts["method"] == GIVEN else facts["k"],
                "seeds": len(tallies),
                "calibrated": facts["calibrated"] and longest > 1,
            }
        )
    scores = standings({cell.system.name: runs[cell] for cell in runs}, words, baseline)
    table = pd.DataFrame(rows).join(scores, on="system")
    return table.assign(spec=[c.system.spec for c in runs], inputs=[c.inputs for c in runs])


def _note_footing(cells: Sequence[_Cell]) -> None:
    """Say what makes a comparison uneven, and cannot be seen in its figures."""
    tags = {cell.facts["tags"] for cell in cells}
    if None in tags and tags - {None, PREDICTED}:
        notes.note(
            "Tremula's models read the gold file's tags and features, which the other parsers may "
            "not have seen. With tags=predicted, a model reads only the words."
        )
    for system in (cell.system for cell in cells):
        if system.scores or system.lists:
            notes.note(
                f"Where the files of “{system.name}” give no relations, its LAS is that of "
                "Tremula's labeller on its trees."
            )


def _also_kept(said: list[str]) -> AbstractContextManager[None]:
    """Notes go to whoever listens now, at once, and into the list as well."""
    tell = notes.carried(notes.note)

    def keep(text: str) -> None:
        said.append(text)
        tell(text)

    return notes.sent_to(keep)


@contextmanager
def _naming(system: System, corpus: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.cause += f" (system “{system.name}”, on {corpus})"
        error.args = (error.cause, *error.args[1:])
        raise


def _systems(systems: Sequence[System | str]) -> list[System]:
    items = [systems] if isinstance(systems, System | str) else systems
    if not isinstance(items, Sequence) or not all(isinstance(s, System | str) for s in items):
        raise InputError("Give a list of systems, each a SPEC or a System")
    chosen = [System.parse(item) if isinstance(item, str) else item for item in items]
    if not chosen:
        raise InputError("There is no system to compare")
    names = [system.name for system in chosen]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two systems have the name “{twice[0]}”")
    return chosen


def _baseline(name: str | None, names: Sequence[str]) -> str | None:
    """The system that gains are over, or None for each one's own 1-best tree."""
    if name is None:
        return names[0] if len(names) > 1 else None
    if name not in (*names, BASELINE):
        raise InputError(f"The baseline must be {' or '.join([*names, BASELINE])}, not {name!r}")
    return name if name in names else None


def corpus_names(paths: Sequence[FilePath]) -> list[str]:
    """Each file's name without its suffixes, or its whole path where those names clash."""
    short = [re.sub(r"(\.conll[ux]?)?(\.gz)?$", "", Path(name_of(path)).name) for path in paths]
    return short if len(set(short)) == len(short) else [os.fspath(path) for path in paths]


def _named(corpora: Any) -> dict[str, Corpus]:
    if not isinstance(corpora, str | os.PathLike | Sequence | Mapping) or not corpora:
        raise InputError("Give a corpus: a path, several, a list of sentences, or a dict of these")
    if isinstance(corpora, Mapping):
        return {str(name): source for name, source in corpora.items()}
    paths: Any = [corpora] if _path(corpora) else corpora
    if not all(map(_path, paths)):
        return {"corpus": corpora}
    if len(named := dict(zip(corpus_names(paths), paths, strict=True))) < len(paths):
        raise InputError("The same corpus is given twice")
    return named


def _path(source: object) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def _gold(name: str, source: Any) -> list[Sentence]:
    sentences = treebank.read(source) if _path(source) else treebank.checked_sentences(source)
    if not sentences:
        raise InputError("There is no sentence to score", name)
    for sentence in sentences:
        sentence.gold()
    return sentences
