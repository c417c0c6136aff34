"""The encoder's speed beside `transformers`, the cost of a new list, and its memory."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import chain, count
from pathlib import Path

from benchmarks.timing import Figure, fastest
from tremula.base import notes
from tremula.models import corpora, lookup
from tremula.models.model import Model
from tremula.parsers.encoder import hub
from tremula.text.treebank import Sentence

_SENTENCES = 40

# The app's imports, and then a model at work on the demo sentences of every language.
_MEMORY = """
import sys, warnings, psutil, streamlit, tremula
from tremula.models import corpora
warnings.simplefilter("ignore")
model = tremula.load(sys.argv[1])
for corpus in corpora.demos():
    for sentence in corpus.read():
        model.label(sentence, model.sample(sentence).mom())
memory = psutil.Process().memory_info()
print(memory.rss, getattr(memory, "shared", 0))
"""


def measure(treebanks: Path) -> Iterator[Figure]:
    """Times are of the processor, so set OMP_NUM_THREADS=1 for those of one core."""
    [corpus] = [c for c in corpora.in_folder(treebanks) if c.id == "German-GSD"]
    sentences = corpus.read("dev")[:_SENTENCES]
    yield from _encoding(sentences)
    with notes.collected():  # Which members a model has is no news here.
        yield from _new_lists(sentences)
    (plain, plain_shared), (whole, shared) = map(_memory, (lookup.ALL, lookup.MULTILINGUAL))
    yield "Memory above that with a linear model", (whole - plain) / 1e6, "MB"
    yield "Of which other processes share", (shared - plain_shared) / 1e6, "MB"


def _encoding(sentences: list[Sentence]) -> Iterator[Figure]:
    """A sentence at a time, as in the app, in float32 and through the same layers."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    encoder = hub.encoder()
    layers = len(encoder.checkpoint.layers)
    rival = transformers.AutoModel.from_pretrained(
        hub.folder(), num_hidden_layers=layers, add_pooling_layer=False, dtype=torch.float32
    )
    first, last = encoder.checkpoint.tokenizer.encode("").ids
    sequences = [[first, *chain(*map(encoder.pieces, s.forms)), last] for s in sentences]

    def theirs() -> None:
        with torch.inference_mode():
            for ids in sequences:
                rival(torch.tensor([ids]))

    work = {"ours": lambda: [encoder.encode(s.forms) for s in sentences], "theirs": theirs}
    seconds = fastest(work, clock=time.process_time)
    yield "Encoding", sum(map(len, sentences)) / seconds["ours"], "words/s"
    yield "Encoding, against transformers", seconds["ours"] / seconds["theirs"], "× its time"


def _new_lists(sentences: list[Sentence]) -> Iterator[Figure]:
    """Once a model has met the sentence. Each round has a new seed, so it reuses no noise."""
    seeds = count()

    def sample(model: Model) -> None:
        seed = next(seeds)
        for sentence in sentences[:20]:
            model.sample(sentence, seed=seed)

    models = {
        "graph": lookup.model(language="German", parser="graph"),
        "encoder": lookup.model(lookup.MULTILINGUAL, "German", "encoder"),
        "multilingual": lookup.model(lookup.MULTILINGUAL, "German"),
    }
    work = {name: partial(sample, model) for name, model in models.items()}
    seconds = fastest(work, rounds=5, clock=time.process_time)
    for name in ("encoder", "multilingual"):
        ratio = seconds[name] / seconds["graph"]
        yield f"A new list of 100, {name}, against the graph parser", ratio, "× its time"


def _memory(name: str) -> list[int]:
    return list(map(int, subprocess.check_output([sys.executable, "-c", _MEMORY, name]).split()))
