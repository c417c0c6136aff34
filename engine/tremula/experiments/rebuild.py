"""Making the shipped models. Most are the very ones that the experiments score."""

from dataclasses import replace
from pathlib import Path

from tremula.base.files import atomic_write
from tremula.experiments import constituency, dependency, english, protocols
from tremula.experiments.runner import Runner
from tremula.models import shipped
from tremula.models.corpora import in_folder


def rebuild(data: Path, runner: Runner, output: Path) -> None:
    """`data` holds ud/, ud-full/ and const/. The experiments run, or resume, in `runner.folder`."""
    cross, phrases = (runner.folder / name for name in ("cross", "constituency"))
    dependency.cross(data / "ud", replace(runner, folder=cross))
    for parser in (dependency.PAPERS_PARSER, dependency.MIXED):
        ship_cross_lingual(data / "ud", cross / "models", parser, output)
    constituency.run(data / "const", replace(runner, folder=phrases))
    _copy(phrases / "models" / f"{constituency.SHIPPED}.npz", output / "const" / "english.npz")
    english.rebuild(data / "ud-full", output / "english")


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
