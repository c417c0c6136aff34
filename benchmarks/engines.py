"""Timing lists beside the first release's and beside UDPipe, all in turn."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from benchmarks import release, udpipe
from tremula.text import treebank
from tremula.text.treebank import Sentence

Name = TypeVar("Name")

Work = Callable[[Sequence[Sentence], int], float]
"""Takes sentences and a seed, and gives its CPU seconds."""

_PARTS = 10


class Engine(NamedTuple):
    """One version of Tremula in a process of its own, which trains each parser when first asked."""

    process: subprocess.Popen[str]
    file: Path
    checksums: dict[str, list[int]]  # Of the trees that each work has given.

    def work(self, name: str, parser: str, method: str, **options: Any) -> Work:
        """A method of a model, and then its list's MOM tree."""

        def run(sentences: Sequence[Sentence], seed: int) -> float:
            assert self.process.stdin and self.process.stdout
            _write(self.file, sentences)
            seeded = options | {"seed": seed} if method in ("sample", "gibbs") else options
            request = name, parser, method, seeded, str(self.file)
            print(json.dumps(request), file=self.process.stdin, flush=True)
            seconds, checksum = json.loads(self.process.stdout.readline())
            self.checksums.setdefault(name, []).append(checksum)
            return float(seconds)

        return run


@contextmanager
def engines(data: Sequence[Sentence]) -> Iterator[tuple[Engine, Engine]]:
    """The present code and the first release, to be trained on `data`. Their trees must agree."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write(folder / "train.conllu", data)
        with (
            _started(str(release.ROOT / "engine"), folder) as present,
            _started(release.unpacked(folder), folder) as first,
        ):
            now, then = Engine(present, folder / "now", {}), Engine(first, folder / "then", {})
            yield now, then
    for work, checksums in then.checksums.items():
        if checksums != now.checksums[work]:
            raise AssertionError(f"The release gives other trees: {work}")


def peer(model: bytes) -> Work:
    """UDPipe's one tree."""
    loaded = udpipe.load(model)

    def run(sentences: Sequence[Sentence], seed: int) -> float:
        copies, start = udpipe.untreed(sentences), time.thread_time()
        for sentence in copies:
            loaded.parse(sentence, "")
        return time.thread_time() - start

    return run


def in_turns(
    work: Mapping[Name, tuple[Work, Sequence[Sentence]]], rounds: int
) -> dict[Name, float]:
    """The seconds that each work takes over its sentences, once it has been compiled.

    They take turns at a tenth of their sentences, so that a change in the machine's speed falls on
    all of them, and each tenth counts by its median over the rounds. A round has a new seed, so it
    inherits no noise.
    """
    for run, sentences in work.values():
        run(sentences[:1], 0)
    times: dict[Name, list[list[float]]] = {name: [[] for _ in range(_PARTS)] for name in work}
    for seed in range(1, rounds + 1):
        for part in range(_PARTS):
            for name, (run, sentences) in work.items():
                first, end = (len(sentences) * cut // _PARTS for cut in (part, part + 1))
                times[name][part].append(run(sentences[first:end], seed))
    return {name: sum(map(median, parts)) for name, parts in times.items()}


def _started(engine: str, folder: Path) -> subprocess.Popen[str]:
    script = Path(__file__).with_name("worker.py")
    command = [sys.executable, "-P", str(script), str(folder / "train.conllu")]
    env, pipe = os.environ | {"PYTHONPATH": engine}, subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env)


def _write(path: Path, sentences: Sequence[Sentence]) -> None:
    path.write_text("".join(map(treebank.write, sentences)), "utf-8")
