"""What a comparison is to measure, checked before any work, and the table of what it found."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.base.limits import check_seed, check_whole
from tremula.experiments import fingerprints, protocols
from tremula.lists.methods import PERTURB
from tremula.measure.bootstrap import RESAMPLES
from tremula.measure.comparison import BASELINE
from tremula.measure.standings import Tally, corrected, standings
from tremula.measure.systems import PREDICTED, Held, Ready, System
from tremula.models import shipped
from tremula.models.annotate import suits_calibration
from tremula.models.model import Model
from tremula.parsers.given.entry import Item
from tremula.parsers.given.parser import Given
from tremula.parsers.parser import NO_NOISE
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence

VERSION = 1
MAX_SEEDS = 100
GIVEN = "given"  # The method of trees that were made elsewhere.


class Gold(NamedTuple):
    """A corpus as it was read, and the path that a command would give for it."""

    path: str | None
    items: Sequence[Item]

    @property
    def model_labelled(self) -> bool:
        """Known only of the demo corpora."""
        return self.path is not None and Path(self.path).resolve().parent == DATA.resolve() / "demo"


@dataclass(frozen=True, eq=False)
class Cell:
    """One system on one corpus. It keeps no model that it read, so a large table fits in memory."""

    corpus: str
    items: Sequence[Item]  # All of them, since given scores and trees go with them in order.
    places: list[int]  # Of those that are scored.
    system: System
    inputs: str  # The digest of all that its results depend on, but for the seed.
    facts: dict[str, Any]

    @property
    def sentences(self) -> list[Sentence]:
        return _at(self.items, self.places)


@dataclass(eq=False)
class Plan:
    systems: list[System]
    seeds: range
    sample: int | None
    skip_invalid: bool
    skipped: int = 0  # So far.

    @classmethod
    def of(
        cls,
        systems: Sequence[System | str],
        seeds: int,
        seed: int,
        sample: int | None,
        skip_invalid: bool,
    ) -> Self:
        first = check_seed(seed)
        drawn = range(first, first + check_whole("The number of seeds", seeds, 1, MAX_SEEDS))
        check_seed(drawn[-1])
        if sample is not None:
            sample = check_whole("The size of the sample", sample, 1, 10**9)
        return cls(_systems(systems), drawn, sample, skip_invalid)

    def baseline(self, name: str | None) -> str | None:
        """The system that gains are over, or None for each one's own 1-best tree."""
        names = [system.name for system in self.systems]
        if name is None:
            return names[0] if len(names) > 1 else None
        if name not in (*names, BASELINE):
            wanted = " or ".join([*names, BASELINE])
            raise InputError(f"The baseline must be {wanted}, not {name!r}")
        return name if name in names else None

    def seeds_of(self, cell: Cell) -> Sequence[int]:
        """Just one if the seed changes nothing."""
        return [0] if cell.facts["seed"] is None else self.seeds

    def cells(
        self, corpus: str, items: Sequence[Item], held: Held, scored: bool = True
    ) -> dict[Cell, Ready]:
        """Every system, on the same sentences. They need gold trees only if they are `scored`."""
        usable = list(treebank.screened(items, Sentence.gold if scored else len))
        if not self.skip_invalid:
            list(treebank.strictly(usable))
        systems = [system.on(corpus) for system in self.systems]
        models: dict[System, Model] = {}
        for system in systems:
            if system.source not in models:
                with naming(system, corpus):
                    model = models[system.source] = system.read(items, held, self.skip_invalid)
                if self.skip_invalid:
                    usable = system.screened(model, usable)
        places, cells = self._places(corpus, usable), {}
        for system in systems:
            with naming(system, corpus):
                ready = system.ready(models[system.source], _at(items, places))
            digest = inputs(system, ready, held)
            cells[Cell(corpus, items, places, system, digest, _facts(system, ready))] = ready
        return cells

    def _places(self, corpus: str, items: Sequence[Item]) -> list[int]:
        places = [place for place, item in enumerate(items) if isinstance(item, Sentence)]
        errors = [item.error for item in items if isinstance(item, Invalid)]
        if not places:
            raise errors[0] if errors else InputError("There is no sentence to score", corpus)
        if errors:
            self.skipped += len(errors)
            notes.note(
                f"Of the {len(items):,} sentences of {corpus}, {len(errors):,} cannot be scored, "
                f"and no system's figures count them. The first: {errors[0]}"
            )
        return sorted(protocols.sample(places, self.sample or len(places), seed=0))

    def table(
        self,
        golds: Mapping[str, Gold],
        runs: Mapping[Cell, list[Tally]],
        baseline: str | None,
        said: Sequence[str],
    ) -> pd.DataFrame:
        """`runs` has each cell's tally at each of its seeds, and `said` the notes of the work."""
        against = self.baseline(baseline)
        parts = [_rows({c: runs[c] for c in runs if c.corpus == name}, against) for name in golds]
        table = corrected(pd.concat(parts, ignore_index=True))
        table.attrs = {
            "version": VERSION,
            "tremula": version("tremula"),
            "code": fingerprints.of_code(),
            "settings": {
                "corpora": {name: gold.path for name, gold in golds.items()},
                "model_labelled": [name for name, gold in golds.items() if gold.model_labelled],
                "systems": [system.spec for system in self.systems],
                "seeds": len(self.seeds),
                "seed": self.seeds[0],
                "baseline": against or BASELINE,
                "resamples": RESAMPLES,
                "sample": self.sample,
                "skipped": self.skipped,
            },
            "notes": list(said),
        }
        return table


def inputs(system: System, ready: Ready, held: Held) -> str:
    if ready.model.parser.parses_new_sentences or system.model is not None:
        source = [fingerprints.of_model(ready.model)]
    else:
        files = (system.opened(path, held) for path in system.files)
        source = [fingerprints.of_files(files), str(system.layout)]
    if not ready.model.parser.parses_new_sentences:  # It lends its labeller.
        source.append(fingerprints.of_model(shipped.all_languages()))
    words = fingerprints.of_sentences(ready.sentences)
    return fingerprints.digest([fingerprints.of_code(), words, source, ready.method])


def note_footing(cells: Sequence[Cell]) -> None:
    """Say what makes a comparison uneven, and cannot be seen in its figures."""
    tags = {cell.facts["tags"] for cell in cells}
    if None in tags and tags - {None, PREDICTED}:
        notes.note(
            "Tremula's models read the gold file's tags and features, which the other parsers may "
            "not have seen. With predicted tags (tags=predicted), a model reads only the words."
        )
    for cell in cells:
        if cell.facts["borrows_labeller"]:
            notes.note(
                f"Where the files of “{cell.system.name}” give no relations, its LAS is that of "
                "Tremula's all-languages labeller, which reads the gold tags and no words."
            )


@contextmanager
def naming(system: System, corpus: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.cause += f" (system “{system.name}”, on {corpus})"
        error.args = (error.cause, *error.args[1:])
        error.command_hint = error.command_hint.replace("--scores-layout", "layout=, in its SPEC")
        raise


def _at(items: Sequence[Item], places: Sequence[int]) -> list[Sentence]:
    return list(treebank.strictly(items[place] for place in places))


def _facts(system: System, ready: Ready) -> dict[str, Any]:
    model, _, method = ready
    fitted = model.calibration not in (None, model.parser.calibration)
    facts = method.settings() | {"calibrated": fitted and suits_calibration(model, method)}
    if model.parser.noises == (NO_NOISE,) and method.kind == PERTURB:
        facts["method"] = GIVEN
    own = model.parser.parses_new_sentences
    facts["borrows_labeller"] = isinstance(model.parser, Given) and not model.parser.names_every_arc
    return facts | {"tags": (system.tags or "file") if own else None}


def _rows(runs: Mapping[Cell, list[Tally]], baseline: str | None) -> pd.DataFrame:
    words = list(map(len, next(iter(runs)).sentences))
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
