"""What the release 86e28da was asked, so that later code can be asked the same.

This file and `own_parsers.py` use only what that release offered. Its answers are in
`recorded/answers.json`, and only the release may write them. From the top of the checkout:

    git worktree add build/release 86e28da
    PYTHONPATH=build/release/engine python -m tests.release.observe

The shipped English parser and taggers may be retrained, so their answers are not recorded.
"""

import json
import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from tremula.model import PARSERS
from typer.main import get_command
from typer.testing import CliRunner

import tremula
from tests.release.own_parsers import OWN
from tremula import const, shipped, tagger
from tremula.cli import cli

RECORDED = Path(__file__).parent / "recorded"
STORED = Path(__file__).parents[1] / "stored"
TREES, PHRASES = RECORDED / "trees.conllu", RECORDED / "phrases.mrg"

WEIGHT_NOISES = ("multiplicative", "additive")
NOISES = {
    "shift-reduce": WEIGHT_NOISES,
    "graph": (*WEIGHT_NOISES, "gumbel", "gaussian"),
    "mixed": WEIGHT_NOISES,
    "nearest": ("gumbel",),
    "shaken": ("by-head", "gumbel"),
    "chain": ("root",),
}
MODELS = [
    *(f"{home} {name}" for home in ("stored", "shipped") for name in NOISES if name not in OWN),
    *(f"own {name}" for name in OWN),
]
K = 12


def model_called(name):
    home, parser = name.split()
    if home == "stored":
        return tremula.load(STORED / f"{parser}-v1.npz")
    if home == "shipped":
        return shipped.cross_lingual("English", parser)
    sentences = tremula.read(TREES)
    with patch.dict(PARSERS, OWN), TemporaryDirectory() as folder:
        trained = tremula.train(sentences[:2], parser=parser, dev=sentences[2:], seed=3, epochs=2)
        trained.save(Path(folder, "own.npz"))
        return tremula.load(Path(folder, "own.npz"))


def words(values):
    return " ".join(map(str, values))


def rounded(values):
    return np.round(values, 4).tolist()


def dependencies(name):
    """For each method and noise on each sentence: the trees, HeadProb, and the relations."""
    model, parser = model_called(name), name.split()[1]
    trees, confidence, relations = {}, {}, {}
    for sentence in tremula.read(TREES):
        lists = {"kbest": model.kbest(sentence, K)}
        for noise in NOISES[parser]:
            lists[noise] = model.sample(sentence, K, noise=noise)
            lists[f"{noise} 1.5"] = model.sample(sentence, K, noise=noise, sigma=1.5, seed=7)
        if "gumbel" in NOISES[parser]:
            lists["gibbs"] = model.gibbs(sentence, K, seed=7)
            confidence[f"{sentence.id} exact"] = rounded(model.marginals(sentence).max(axis=0))
        trees[f"{sentence.id} 1best"] = words(model.parse(sentence))
        for method, klist in lists.items():
            key, mom = f"{sentence.id} {method}", klist.mom()
            trees[key] = ", ".join(map(words, [*klist.heads, mom]))
            # The release misread a mixed parser's K-best list, so that answer is not kept.
            if (parser, method) != ("mixed", "kbest"):
                arcs = mom, np.arange(1, len(mom) + 1)
                confidence[key] = rounded(model.confidence(sentence, klist)[arcs])
        if parser not in OWN:
            relations[sentence.id] = words(model.label(sentence, sentence.heads))
    return {"trees": trees, "confidence": confidence, "relations": relations}


def list_methods():
    sentence = tremula.read(TREES)[0]
    trees = tremula.KList(model_called("stored graph").sample(sentence, 30, sigma=1).heads.tolist())
    gold, (distinct, counts) = sentence.heads, trees.distinct()
    values = {
        "len": len(trees),
        "heads": trees.heads[-1],
        "marginals": trees.marginals[:, 3],
        "mom": trees.mom(),
        "support": trees.support(gold),
        "distinct": [*distinct.heads[0], *counts],
        "uas": trees.uas(gold),
        "oracle": trees.oracle(gold),
        "oracle_uas": trees.oracle_uas(gold),
        "oracle_curve": trees.oracle_curve(gold),
        **{f"percentile {p}": uas for p, uas in trees.uas_percentiles(gold).items()},
        **trees.diversity()._asdict(),
    }
    return {name: rounded(value) for name, value in values.items()}


def tags():
    model, forms = tagger.load(STORED / "tagger-v1.npz"), tremula.read(TREES)[0].forms
    lists = {noise: model.sample(forms, K, noise=noise, sigma=1, seed=7) for noise in WEIGHT_NOISES}
    return {
        name: [words(sequences.tags), words(sequences.vote()), words(rounded(sequences.marginals))]
        for name, sequences in (lists | {"kbest": model.kbest(forms, K)}).items()
    }


def phrases():
    sentence, seen = const.read(PHRASES)[1], {}
    models = {
        "stored": const.load(STORED / "constituency-v1.npz"),
        "shipped": const.shipped_model(),
    }
    for name, model in models.items():
        lists = {noise: model.sample(sentence, K, noise=noise, seed=7) for noise in WEIGHT_NOISES}
        seen[f"{name} 1best"] = str(model.parse(sentence))
        for method, trees in (lists | {"kbest": model.kbest(sentence, K)}).items():
            shares = sorted(f"{words(span)} {share:.3f}" for span, share in trees.marginals.items())
            seen[f"{name} {method}"] = [str(trees.mom()), ", ".join(shares)]
    return seen


# These must print and write what they did.
SAME_OUTPUT = """
parse trees.conllu -k 10
parse trees.conllu -m mixed-v1.npz -o out.conllu --save-lists out.jsonl --threads 1
parse trees.conllu --model graph-v1.npz --method gibbs --seed 4 --output out.conllu
parse trees.conllu -m graph-v1.npz --method 1best
parse trees.conllu -m shift-reduce-v1.npz --method kbest -k 5
parse broken.conllu -m shift-reduce-v1.npz --noise additive --sigma 2 --skip-invalid
parse no-tags.conllu -m graph-v1.npz --tagger tagger-v1.npz --method perturb --noise gumbel
parse clean.conllu --scores scores-v1.npz --sigma 3
parse clean.conllu --lists graph-v1.jsonl
evaluate trees.conllu -k 10 --json
evaluate trees.conllu -m mixed-v1.npz -o out.conllu --save-lists out.jsonl --threads 1 --json
evaluate trees.conllu --model graph-v1.npz --method gibbs --seed 4 --output out.conllu --json
evaluate trees.conllu -m shift-reduce-v1.npz --method kbest -k 5 --json
evaluate broken.conllu -m graph-v1.npz --noise gaussian --sigma 2 --skip-invalid --json
evaluate clean.conllu --scores scores-v1.npz --sigma 3 --json
evaluate clean.conllu --lists shift-reduce-v1.jsonl --json
learn-sigma trees.conllu -m graph-v1.npz -k 10 --noise additive --objective oracle -o out.npz --json
learn-sigma trees.conllu --model mixed-v1.npz -k 20 --choose-k --max-sentences 2 --seed 4 --json
learn-sigma broken.conllu -m graph-v1.npz -k 5 --skip-invalid --threads 1 --output out.npz --json
tagger tag no-tags.conllu -m tagger-v1.npz --noise additive --sigma 2 -k 7 --seed 4 -o out.conllu
tagger tag broken.conllu --model tagger-v1.npz --method kbest --skip-invalid --threads 1
tagger evaluate trees.conllu -m tagger-v1.npz --noise additive --sigma 2 -k 7 --seed 4 --json
tagger evaluate broken.conllu --model tagger-v1.npz --method kbest --skip-invalid --threads 1 --json
const parse phrases.mrg --beam 5 --threads 1 -o out.mrg
const parse phrases.mrg -m constituency-v1.npz --method perturb --noise additive --sigma 1 -k 3
const parse phrases.mrg --model constituency-v1.npz --method kbest -k 3 --seed 4 --output out.mrg
const evaluate phrases.mrg phrases.mrg --json
""".strip().split("\n")

# Training and the English models may improve, so these must only succeed, write their files, and
# print the keys that they did.
SAME_KEYS = """
train trees.conllu clean.conllu -o out.npz --dev trees.conllu --epochs 1 --seed 4
train broken.conllu --output out.npz --parser shift-reduce --delex --skip-invalid
train trees.conllu -o out.npz --parser graph --epochs 1
parse no-tags.conllu -m english --tagger english -k 3
evaluate trees.conllu -m english -k 3 --json
learn-sigma trees.conllu -m shift-reduce-v1.npz -k 3 --method gradient --per-template --json
review trees.conllu --parser graph --seed 4 --threads 1 --top 20 --csv out.csv -o out.conllu
review trees.conllu -m english
review trees.conllu --model graph-v1.npz --output out.conllu
tagger train trees.conllu -o out.npz --epochs 2 --seed 4
tagger train broken.conllu --output out.npz --xpos --skip-invalid
tagger tag text.txt --text --language English --output out.conllu
tagger tag text.txt --text --language French -m tagger-v1.npz --method 1best
tagger evaluate trees.conllu -m english --json
const train phrases.mrg -o out.npz --dev phrases.mrg --min-count 1 --hidden 8 --epochs 1 --seed 4
const train phrases.mrg --output out.npz --tags-only --ablation corner --hidden 8 --epochs 1
""".strip().split("\n")


def command(line):
    """What a command line prints and writes, in a folder that holds the files that it may name."""
    cases = STORED.parent / "cases"
    files = [TREES, PHRASES, cases / "clean.conllu", cases / "no-tags.conllu", *STORED.glob("*.*")]
    with TemporaryDirectory() as folder, chdir(folder):
        for file in files:
            shutil.copyfile(file, file.name)
        Path("broken.conllu").write_bytes(_with_xpos(TREES) + b"1\tword\n\n")
        Path("text.txt").write_text("The ferry leaves at noon.\n")
        ran = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
        assert ran.exit_code == 0, ran.output
        seen = {path.name: _gist(path) for path in Path().glob("out.*")}
    if "--json" in line:
        return seen | {"json": json.loads(ran.stdout)}
    return seen | ({"stdout": _without_relations(ran.stdout)} if ran.stdout else {})


def keys(seen):
    """The files that a command wrote, whether it printed, and the keys of its JSON."""
    return sorted([*seen, *(f"json {key}" for key in seen.get("json", ()))])


def _with_xpos(path):
    rows = [line.split(b"\t") for line in path.read_bytes().split(b"\n")]
    return b"\n".join(b"\t".join([*row[:4], *row[3:4], *row[5:]]) for row in rows)


def _gist(path):
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return json.loads(arrays["header"].tobytes())["kind"]
    if path.suffix == ".jsonl":
        lists = [json.loads(line)["heads"] for line in path.read_text("utf-8").splitlines()]
        return [", ".join(map(words, trees[:K])) for trees in lists]
    return _without_relations(path.read_text("utf-8"))


def _without_relations(text):
    """A string for each sentence. Relations have a test of their own."""
    rows = [line.split("\t") for line in text.strip().split("\n")]
    kept = [words([*row[:2], row[3], row[6], row[9]] if len(row) == 10 else row) for row in rows]
    return " | ".join(kept).split(" |  | ")


def options(group=None, path=()):
    """Each command's options, under all their spellings."""
    found = {}
    for name, member in (group or get_command(cli)).commands.items():
        if hasattr(member, "commands"):
            found |= options(member, (*path, name))
        else:
            names = [name for parameter in member.params for name in parameter.opts]
            found[words([*path, name])] = [name for name in names if name.startswith("-")]
    return found


if __name__ == "__main__":
    if hasattr(tremula, "renamed"):
        sys.exit(f"This is not the release: {tremula.__file__}")
    answers = {
        "dependencies": {name: dependencies(name) for name in MODELS},
        "list methods": list_methods(),
        "tags": tags(),
        "phrases": phrases(),
        "commands": {line: command(line) for line in SAME_OUTPUT},
        "keys": {line: keys(command(line)) for line in SAME_KEYS},
        "options": options(),
    }
    # A list of numbers stays on one line.
    text = re.sub(r"\[[-\d\s.,e]+\]", lambda m: words(m[0].split()), json.dumps(answers, indent=1))
    (RECORDED / "answers.json").write_text(f"{text}\n", "utf-8")
