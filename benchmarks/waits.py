"""Two waits on one sentence, beside the first release's. Both use the same default model."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import release
from benchmarks.timing import Figure, danish, fastest
from tremula.base.limits import MAX_WORDS
from tremula.models import shipped
from tremula.text import treebank

_MODEL = shipped.MODELS / "mixed" / shipped.ALL_LANGUAGES
# Both versions run this. A model remembers a sentence's scores, so each round reads it anew.
_CONFIDENCE = """
import sys, time, tremula
model, times = tremula.load(sys.argv[1]), []
trees = model.sample(tremula.read(sys.argv[2])[0], k=5)
for _ in range(3):
    [sentence], start = tremula.read(sys.argv[2]), time.process_time()
    model.confidence(sentence, trees)
    times.append(time.process_time() - start)
print(min(times))
"""


def measure(treebanks: Path) -> Iterator[Figure]:
    _, test = danish(treebanks)
    forms = [form for sentence in test for form in sentence.forms][:MAX_WORDS]
    tags = [tag for sentence in test for tag in sentence.tags][:MAX_WORDS]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        engines = {"now": str(release.ROOT / "engine"), "then": release.unpacked(folder)}
        model, short, long = str(_MODEL), folder / "short.conllu", folder / "long.conllu"
        short.write_text(treebank.write(test[0]), "utf-8")
        long.write_text(treebank.write(treebank.from_words(forms, tags)), "utf-8")

        command = ("-m", "tremula", "parse", str(short), "-m", model)
        work = {version: partial(_python, path, *command) for version, path in engines.items()}
        fastest(work, rounds=1)  # Compiles.
        yield from _beside("`tremula parse` on one sentence", fastest(work, rounds=7))

        script = ("-c", _CONFIDENCE, model, str(long))
        times = {version: float(_python(path, *script)) for version, path in engines.items()}
        yield from _beside(f"Scores, exact marginals and confidence at {MAX_WORDS:,} words", times)


def _beside(what: str, times: dict[str, float]) -> Iterator[Figure]:
    yield what, times["now"], "s"
    yield "The same in the first release", times["then"], "s"
    yield "The ratio", times["now"] / times["then"], ""


def _python(engine: str, *args: str) -> bytes:
    env = os.environ | {"PYTHONPATH": engine, "PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.check_output([sys.executable, *args], env=env)
