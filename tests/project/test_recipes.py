"""The scripts of docs/recipes, with the real libraries."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, need
from tremula.base import notes
from tremula.models import given

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]
GOLD = str(ROOT / "data" / "demo" / "en.conllu")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(*words, **environment):
    """In a process of its own, as these libraries change the logging and the random seeds."""
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]


def recipe(library):
    need(find_spec(library), "needs the recipes extra")
    return ROOT / "docs" / "recipes" / f"with_{library}.py"


def check_scores(demo, library, reading):
    """Named or not, the layout is read so that our best trees are the library's own."""
    with notes.collected() as said:
        found = given.read_scores("scores.npz", demo)
        named = given.read_scores("scores.npz", demo, layout=library)
        own = given.read_lists("trees.conllu", demo)
    assert said[0].startswith(f"The scores were read as {reading}, because")
    assert all((found.parser.array(s) == named.parser.array(s)).all() for s in demo)
    # Each library's decoder has habits of its own, such as Stanza's one subject a verb.
    assert np.concatenate([found.parse(s) == own.parse(s) for s in demo]).mean() > 0.9


def test_spacy(run):
    script = recipe("spacy")
    models = list(ROOT.glob("build/spacy/en_core_web_sm/en_core_web_sm-*"))
    need(models, "needs spaCy's English model in build/spacy: see .ci/run")
    python(script, models[0], GOLD, "trees.conllu", "beams.jsonl")
    tree, beam = (
        json.loads(run("evaluate", GOLD, "--lists", file, "--json").out)
        for file in ("trees.conllu", "beams.jsonl")
    )
    assert 50 < tree["best_uas"] == beam["best_uas"] < beam["oracle_uas"]
    assert (tree["k"], beam["k"]) == (1, 17)
    assert "pobj" in {name for s in tremula.read("trees.conllu") for name in s.deprels}


def test_stanza(demo, tmp_path):
    script = recipe("stanza")
    small = """--lang en --shorthand en_demo --no_pretrain --no_char --hidden_dim 32 --num_layers 1
        --deep_biaff_hidden_dim 16 --optim adam --lr 0.02 --no_second_optim --dropout 0
        --max_steps 30 --eval_interval 30 --save_dir . --save_name model.pt --no_checkpoint"""
    python("-m", "stanza.models.parser", "--train_file", GOLD, "--eval_file", GOLD, *small.split())
    (tmp_path / "resources.json").write_text("{}")
    files = GOLD, "trees.conllu", "scores.npz", "model.pt"
    python(script, "en", *files, STANZA_RESOURCES_DIR=str(tmp_path))
    check_scores(demo, "stanza", "log-scores, [dependent, head]")


TRAIN_SUPAR = """
import sys
from supar import BiaffineDependencyParser

settings = dict(
    dict.fromkeys(("train", "dev", "test"), sys.argv[1]), path="./model", build=True,
    encoder="lstm", feat=["tag"], embed=None, n_embed=32, n_pretrained=32, n_feat_embed=32,
    n_lstm_hidden=32, n_lstm_layers=1, n_arc_mlp=32, n_rel_mlp=16, lr=0.02, mu=0.9, nu=0.9,
    eps=1e-12, weight_decay=0, decay=0.75, decay_steps=5000, checkpoint=False, epochs=15,
    buckets=1, batch_size=100, verbose=False,
)
BiaffineDependencyParser.build(**settings).train(**settings)
"""


def test_supar(demo):
    script = recipe("supar")
    trusting = {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}
    python("-c", TRAIN_SUPAR, GOLD, **trusting)
    python(script, "./model", GOLD, "trees.conllu", "scores.npz", **trusting)
    check_scores(demo, "supar", "probabilities, [dependent, head]")
