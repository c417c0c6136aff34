"""Training the shipped model of each demo language, on the treebanks of a current UD release."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tremula.base.errors import InputError
from tremula.experiments import english, protocols
from tremula.experiments.runner import Job, Runner, Tables
from tremula.models import training
from tremula.models.corpora import Corpus, Split, in_folder
from tremula.models.model import Model, load
from tremula.parsers.mixed.parser import Mixed
from tremula.parsers.mixed.pruning import pruned
from tremula.text.splitter import Splitter
from tremula.text.splitter.variants import without_repeats
from tremula.text.treebank import Sentence

MAIN = {
    "ar": "Arabic-PUD",
    "zh": "Chinese-GSDSimp",
    "en": "English-EWT",
    "fi": "Finnish-TDT",
    "fr": "French-GSD",
    "de": "German-GSD",
    "ru": "Russian-GSD",
    "es": "Spanish-GSD",
    "tr": "Turkish-IMST",
}
"""The treebank whose conventions a language's model follows. It learns from the others too."""

MAX_BYTES = 3_500_000
_FEATURES = 110_000  # Of a shift-reduce member. Three times as many parse dev sets no better.
_SPARE_BYTES = 2_000  # For the settings that are tuned last.
_OLDER_SENTENCES = 8_000  # With more, the parsers would cut down their epochs.
_SPLITS: tuple[Split, ...] = ("train", "dev", "test")


def run(treebanks: Path, full: Path, runner: Runner) -> list[Path]:
    """The models' files. English also borrows from the older but whole EWT in the folder `full`.

    The parsers, which take most of the time, are a run of their own.
    """
    found = [corpus for corpus in in_folder(treebanks) if corpus.has("train")]
    languages = {code: _treebanks(found, main, treebanks) for code, main in MAIN.items()}
    older = {"en": english.whole_ewt(full)}
    settings = {"treebanks": {code: [c.id for c in own] for code, own in languages.items()}}
    parsers, models = runner.folder / "parsers", runner.folder / "models"
    first, second, files = [], [], []
    for code, own in languages.items():
        parser, model = parsers / f"{code}.npz", models / f"{code}.npz"
        first.append(Job(code, partial(_train, own, older.get(code), parser)))
        second.append(Job(code, partial(_finish, own, parser, model)))
        files.append(model)
    replace(runner, folder=parsers).run(settings, first)
    replace(runner, folder=models).run(settings, second)
    return files


def _treebanks(found: Sequence[Corpus], name: str, folder: Path) -> list[Corpus]:
    """A language's treebanks, the main one first."""
    main = next((corpus for corpus in found if corpus.id == name and corpus.has("dev")), None)
    if main is None:
        raise InputError(f"The folder holds no UD_{name} with a train and a dev file", str(folder))
    return [main, *(c for c in found if c.language == main.language and c is not main)]


def _train(corpora: Sequence[Corpus], older: Corpus | None, path: Path) -> Tables:
    main, *related = (corpus.read("train") for corpus in corpora)
    names = [corpus.id for corpus in corpora]
    if older:
        unseen = _unseen(older.read("train"), corpora)
        chosen = protocols.sample(range(len(unseen)), _OLDER_SENTENCES, seed=0)
        related.append([unseen[i] for i in sorted(chosen)])  # The tagger's folds are runs of text.
        names.append(f"{older.id}-{english.RELEASE}")
    model = training.train_language(main, [*related, *_respelled(main, related)])
    sentences = [sentence for treebank in (main, *related) for sentence in treebank]
    seen = replace(
        model.training,
        sentences=len(sentences),
        words=sum(map(len, sentences)),
        languages=(corpora[0].language,),
        treebanks=tuple(names),
    )
    replace(model, training=seen).save(path)
    return {}


def _unseen(sentences: Sequence[Sentence], corpora: Sequence[Corpus]) -> list[Sentence]:
    """Those in no file of the corpora, so that no dev or test sentence is trained on."""
    files = (corpus.read(split) for corpus in corpora for split in _SPLITS if corpus.has(split))
    known = {"".join(sentence.text.split()) for file in files for sentence in file}
    return [sentence for sentence in sentences if "".join(sentence.text.split()) not in known]


def _respelled(main: list[Sentence], related: Sequence[list[Sentence]]) -> list[list[Sentence]]:
    """Copies of treebanks in the main one's characters, as simplified for traditional Chinese."""
    _, variants = without_repeats(s for treebank in (main, *related) for s in treebank)
    table, own = str.maketrans(variants), {sentence.id for sentence in main}
    copies = []
    for treebank in related:
        copy = [replace(s, forms=tuple(f.translate(table) for f in s.forms)) for s in treebank]
        changed = sum(new.forms != old.forms for new, old in zip(copy, treebank, strict=True))
        if 2 * changed > len(copy) and not own >= {sentence.id for sentence in copy}:
            copies.append(copy)
    return copies


def _finish(corpora: Sequence[Corpus], parser: Path, path: Path) -> Tables:
    """Add the splitter, prune the parser until the file fits, and tune what is left."""
    main, *related = (corpus.read("train") for corpus in corpora)
    splitter = Splitter.train(main, others=[s for treebank in related for s in treebank])
    model = _fitted(replace(load(parser), splitter=splitter), path.with_suffix(".untuned"))
    training.tuned(model, corpora[0].read("dev")).save(path)
    return {}


def _fitted(whole: Model, scratch: Path) -> Model:
    assert isinstance(whole.parser, Mixed)
    for least in range(1, 128):
        model = replace(whole, parser=pruned(whole.parser, _FEATURES, least))
        model.save(scratch)
        size = scratch.stat().st_size
        scratch.unlink()
        if size + _SPARE_BYTES <= MAX_BYTES:
            return model
    raise InputError(f"The model of {whole.training.languages[0]} is too large, however pruned")
