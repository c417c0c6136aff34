"""Making the shipped models. Most are the very ones that the experiments score."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tremula.base.errors import InputError
from tremula.base.files import atomic_write
from tremula.base.notes import note
from tremula.experiments import constituency, dependency, english, languages, protocols
from tremula.experiments.multilingual import shipping
from tremula.experiments.runner import Runner
from tremula.models import shipped
from tremula.models.corpora import in_folder
from tremula.parsers.encoder import hub
from tremula.parsers.encoder.parser import require_torch


def rebuild(data: Path, runner: Runner, output: Path, only: Sequence[str] = ()) -> None:
    """Make `only` these of the `PARTS`, or all. Each runs, or resumes, in `runner.folder`.

    `data` holds ud/, ud-2.16/, ud-full/ and const/.
    """
    for name in only:
        if name not in PARTS:
            raise InputError(f"The part to rebuild must be {' or '.join(PARTS)}, not {name!r}")
    for name in only or PARTS:
        PARTS[name](data, replace(runner, folder=runner.folder / name), output)


def _cross(data: Path, runner: Runner, output: Path) -> None:
    dependency.cross(data / "ud", runner)
    for parser in (dependency.PAPERS_PARSER, dependency.MIXED):
        ship_cross_lingual(data / "ud", runner.folder / "models", parser, output)


def _constituency(data: Path, runner: Runner, output: Path) -> None:
    constituency.run(data / "const", runner)
    _copy(
        runner.folder / "models" / f"{constituency.SHIPPED}.npz", output / "const" / "english.npz"
    )


def _penn(data: Path, runner: Runner, output: Path) -> None:
    english.penn_tagger(data / "ud-full").save(output / "english" / "penn.npz")


def _languages(data: Path, runner: Runner, output: Path) -> None:
    for file in languages.run(data / "ud-2.16", data / "ud-full", runner):
        _copy(file, output / shipped.LANGUAGES.name / file.name)


def _multilingual(data: Path, runner: Runner, output: Path) -> None:
    try:
        require_torch()
        hub.encoder()
    except InputError as error:
        note(f"The multilingual model was left out. {error}. {error.command_hint}".strip())
        return
    built = shipping.build(data / "ud-2.16", runner.folder)
    for file in shipping.FILES:
        _copy(built / file, output / "multilingual" / file)


PARTS = {
    "cross": _cross,
    "constituency": _constituency,
    "penn": _penn,
    "languages": _languages,
    "multilingual": _multilingual,  # Last, because it is tuned beside the linear models.
}


def ship_cross_lingual(treebanks: Path, trained: Path, parser: str, output: Path) -> None:
    """Copy the models that each hold out some languages, and add one that holds out none."""
    corpora = protocols.in_cross(in_folder(treebanks))
    everything = Path(parser, shipped.ALL_LANGUAGES)
    if not (trained / everything).is_file():
        dependency.cross_model(corpora, [], parser).save(trained / everything)
    files = dependency.held_out(corpora, parser)
    for file in (*files, everything):
        _copy(trained / file, output / file)
    rows = sorted(f"{language}\t{file.name}\n" for file, held in files.items() for language in held)
    with atomic_write(output / parser / shipped.INDEX) as stream:
        stream.write("".join(["language\tfile\n", *rows]).encode())


def _copy(source: Path, target: Path) -> None:
    with atomic_write(target) as stream:
        stream.write(source.read_bytes())
