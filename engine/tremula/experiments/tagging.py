"""Cross-lingual tagging with a perturbed BiLSTM, and parsing with its tags (the paper's section 7).

Word vectors, the trained tagger and its tags are kept in the results' `models/` folder.
"""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tremula.base import archive
from tremula.base.errors import InputError
from tremula.base.files import atomic_write
from tremula.experiments import neural
from tremula.experiments.runner import Job, Results, Runner, Tables
from tremula.lists.methods import KBEST, ONE_BEST, PERTURB, Method
from tremula.measure.evaluation import evaluate
from tremula.measure.tags import scores
from tremula.models import shipped
from tremula.models.corpora import Corpus, Split, in_folder
from tremula.models.model import Model
from tremula.tagger.taglist import Tags
from tremula.tagger.training import gold_tags
from tremula.text import treebank

if TYPE_CHECKING:
    from tremula.experiments.neural.tagger import Output, Tagged

SOURCE = "English-EWT"
LANGUAGES = ("Italian", "Portuguese", "Hebrew", "Arabic", "Chinese", "Japanese")
ENCODER = "google-bert/bert-base-multilingual-cased"
PARSER = "shift-reduce"
K = 100
EPOCHS = 4
SIGMAS = (0.001, 0.005, 0.01, 0.1, 0.2, 0.3, 0.4, 0.5)  # The two ranges that the paper searches.

_LEFT_OUT = ("Italian-ParTUT",)  # Not one of the paper's test sets.
_KIND, _VERSION = "BiLSTM tagger", 1


def run(
    treebanks: Path,
    runner: Runner,
    english: Path | None = None,
    vectors: Path | None = None,
    encoder: str | None = None,
) -> Results:
    """English-EWT comes from the treebank folder `english`, if that is given.

    Words are read through the aligned fastText files in the folder `vectors`, or else `encoder`.
    """
    neural.require()
    if vectors and encoder:
        raise InputError("Give fastText vectors or an encoder, not both")
    folder = (english or treebanks).resolve()
    source = next((corpus for corpus in in_folder(folder) if corpus.id == SOURCE), None)
    if source is None:
        raise InputError(f"The folder holds no UD_{SOURCE} to train on", str(folder))
    targets = [
        corpus
        for corpus in in_folder(treebanks.resolve())
        if corpus.language in LANGUAGES and corpus.id not in _LEFT_OUT and corpus.has("test")
    ]
    if not targets:
        raise InputError(f"The folder holds no test set in {', '.join(LANGUAGES)}", str(treebanks))
    study = _Study(runner.folder / "models", vectors and vectors.resolve(), encoder or ENCODER)
    settings = {
        "experiment": "tagging",
        "source": SOURCE,
        "sentences": len(source.read("train")),
        "encoder": None if vectors else study.encoder,
        "vectors": study.fasttext_files([source, *targets]),
        "parser": PARSER,
        "k": K,
        "epochs": EPOCHS,
        "sigmas": SIGMAS,
    }

    # Each stage needs the one before. The runner skips the jobs that it has already done.
    jobs = [Job("train", partial(study.train, source))]
    runner.run(settings, jobs)
    jobs += [Job(f"tag-{corpus.id}", partial(study.tag, corpus)) for corpus in targets]
    runner.run(settings, jobs)
    jobs += [Job(f"sweep-{corpus.id}", partial(study.sweep, corpus)) for corpus in targets]
    for corpus in targets:
        # Named for the parser's weights too, so that a rebuilt parser is measured again.
        name = f"parse-{corpus.id}-{_digest(shipped.cross_lingual(corpus.language, PARSER))}"
        jobs.append(Job(name, partial(study.parse, corpus)))
    return runner.run(settings, jobs)


@dataclass(frozen=True)
class _Study:
    models: Path
    vectors: Path | None
    encoder: str

    def fasttext_files(self, corpora: Sequence[Corpus]) -> dict[str, int] | None:
        """The size of each file that will be read. A missing one is found before any work."""
        from tremula.experiments.neural.vectors import fasttext_file

        if self.vectors is None:
            return None
        files = [fasttext_file(self.vectors, corpus.code) for corpus in corpora]
        return {file.name: file.stat().st_size for file in files}

    def train(self, source: Corpus) -> Tables:
        """Train the tagger, and choose its epoch and its sigma on the source's dev set."""
        from tremula.experiments.neural.tagger import train

        start = time.process_time()
        data, dev = self._tagged(source, "train"), self._tagged(source, "dev")
        tagger, fit = train(data, dev, EPOCHS)
        hidden, output = tagger.hidden(dev.vectors), tagger.output()
        tried = {sigma: scores(output.samples(hidden, K, sigma), dev.tags) for sigma in SIGMAS}
        sigma = max(SIGMAS, key=lambda sigma: (tried[sigma].vote_accuracy, sigma))
        meta = {"size": data.vectors[0].shape[1], "tags": tagger.tags, "sigma": sigma}
        arrays = {name: tensor.numpy() for name, tensor in tagger.state_dict().items()}
        archive.save(self.models / "tagger.npz", _KIND, _VERSION, meta, arrays)
        row = {"epoch": fit.epoch, "dev_accuracy": fit.dev_score, "sigma": sigma}
        return {
            "training": [row],
            "sigmas": [{"sigma": sigma, **tried[sigma]._asdict()} for sigma in SIGMAS],
            "runs": [_cost("train", source, start)],
        }

    def tag(self, corpus: Corpus) -> Tables:
        start = time.process_time()
        hidden, output, gold, sigma = self._applied(corpus)
        best = [output.best(vectors) for vectors in hidden]
        with atomic_write(self._predicted(corpus)) as file:
            for sentence, tags in zip(corpus.read("test"), best, strict=True):
                file.write(treebank.write(sentence, tags=tags[0]).encode())
        systems = (
            ("1-best", 1, None, best),
            ("K-best", K, None, (output.kbest(vectors, K) for vectors in hidden)),
            ("MLN", K, sigma, output.samples(hidden, K, sigma)),
        )
        rows = [
            _row(corpus, system, k, sigma) | scores(lists, gold)._asdict()
            for system, k, sigma, lists in systems
        ]
        return {"tagging": rows, "runs": [_cost("tag", corpus, start)]}

    def sweep(self, corpus: Corpus) -> Tables:
        """Every sigma on the test set. This chooses nothing, but shows what was at stake."""
        start = time.process_time()
        hidden, output, gold, _ = self._applied(corpus)
        rows = [
            _row(corpus, "MLN", K, sigma) | scores(output.samples(hidden, K, sigma), gold)._asdict()
            for sigma in SIGMAS
        ]
        return {"sweep": rows, "runs": [_cost("sweep", corpus, start)]}

    def parse(self, corpus: Corpus) -> Tables:
        """Parse with the 1-best tags, and once with the gold tags to show what they cost."""
        start = time.process_time()
        model = shipped.cross_lingual(corpus.language, PARSER)
        gold, predicted = corpus.read("test"), treebank.read(self._predicted(corpus))
        rows = []
        for tags, sentences, system, method in (
            ("gold", gold, "1-best", Method(ONE_BEST, 1)),
            ("predicted", predicted, "1-best", Method(ONE_BEST, 1)),
            ("predicted", predicted, "K-best", Method(KBEST, K)),
            ("predicted", predicted, "MLN", Method(PERTURB, K)),
        ):
            summary = evaluate(model, sentences, method, threads=1).summary()
            row = _row(corpus, system, method.k, model.settled(method).sigma) | {"tags": tags}
            rows.append(row | {name: summary[name] for name in ("mom_uas", "oracle_uas")})
        return {"parsing": rows, "runs": [_cost("parse", corpus, start)]}

    def _applied(self, corpus: Corpus) -> tuple[list[np.ndarray], "Output", Sequence[Tags], float]:
        """The test set's hidden vectors, the last layer, the gold tags and the chosen sigma."""
        import torch

        from tremula.experiments.neural.tagger import BiLSTMTagger

        with archive.opened(self.models / "tagger.npz", _KIND, _VERSION) as (meta, arrays):
            tagger, sigma = BiLSTMTagger(meta["size"], tuple(meta["tags"])), meta["sigma"]
            tagger.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        test = self._tagged(corpus, "test")
        if (size := test.vectors[0].shape[1]) != meta["size"]:
            cause = f"The {corpus.language} vectors have size {size}, the English {meta['size']}"
            raise InputError(cause, str(self.vectors))
        return tagger.eval().hidden(test.vectors), tagger.output(), test.tags, sigma

    def _predicted(self, corpus: Corpus) -> Path:
        return self.models / f"{corpus.id}.conllu"

    def _tagged(self, corpus: Corpus, split: Split) -> "Tagged":
        import torch

        from tremula.experiments.neural import vectors
        from tremula.experiments.neural.tagger import Tagged

        torch.set_num_threads(1)
        sentences = corpus.read(split)
        tags, forms = [gold_tags(s) for s in sentences], [s.forms for s in sentences]
        cache = self.models / f"{corpus.id}-{split}.npy"
        if not cache.is_file():
            if self.vectors:
                found = vectors.from_fasttext(
                    vectors.fasttext_file(self.vectors, corpus.code), forms
                )
            else:
                found = vectors.from_encoder(self.encoder, forms)
            with atomic_write(cache) as file:
                np.save(file, found)
        return Tagged(np.split(np.load(cache), np.cumsum([*map(len, forms)])[:-1]), tags)


def _row(corpus: Corpus, system: str, k: int, sigma: object) -> dict[str, object]:
    place = {"corpus": corpus.id, "language": corpus.language}
    return {**place, "system": system, "k": k, "sigma": sigma}


def _cost(stage: str, corpus: Corpus, start: float) -> dict[str, object]:
    seconds = round(time.process_time() - start, 1)
    return {"stage": stage, "corpus": corpus.id, "cpu_seconds": seconds}


def _digest(model: Model) -> str:
    digest = hashlib.sha256(repr(model.sigma()).encode())
    for array in model.parser.stored()[1].values():
        digest.update(array.tobytes())
    return digest.hexdigest()[:8]
