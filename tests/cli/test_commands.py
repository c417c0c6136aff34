import gzip
import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT

DEMO = ROOT / "data" / "demo" / "de.conllu"


@pytest.fixture(scope="module")
def model(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.npz"
    tremula.train(demo, parser="shift-reduce", delex=True).save(path)
    return path


def test_parse_writes_the_mom_tree_and_its_lists(run, model, tmp_path):
    lists = tmp_path / "lists.jsonl"
    ran = run("parse", DEMO, "-m", model, "-k", 9, "--sigma", 1, "--seed", 3, "--save-lists", lists)
    parsed = tremula.read(io.BytesIO(ran.out.encode()))
    saved = [json.loads(line) for line in lists.read_text().split("\n") if line]
    for sentence, record in zip(parsed, saved, strict=True):
        trees = tremula.load(model).sample(sentence, 9, sigma=1, seed=3)
        assert (record["sent_id"], record["heads"]) == (sentence.id, trees.heads.tolist())
        assert (sentence.heads == trees.mom()).all()
    assert len(re.findall(r"HeadProb=[01]\.\d\d\n", ran.out)) == sum(map(len, parsed))


def test_one_thread_and_two_give_the_same_output(run):
    one, two = (run("parse", DEMO, "--threads", threads) for threads in (1, 2))
    assert one == two
    assert "HeadProb" in one.out


def test_parsing_onto_the_input_again_and_again(run, model, cases, tmp_path):
    path = tmp_path / "own.conllu.gz"
    path.write_bytes(gzip.compress((cases / "comments-and-misc.conllu").read_bytes()))
    expected = run("parse", path, "-m", model).out
    for _ in range(2):
        assert run("parse", path, "-m", model, "-o", path).status == 0
        assert gzip.decompress(path.read_bytes()).decode() == expected
    assert "Gloss=a=b|Uncertain|HeadProb" in expected
    assert "HeadProb" not in run("parse", path, "-m", model, "--method", "1best").out


def test_bad_input_gives_one_message_and_keeps_the_output(run, model, cases, tmp_path):
    output = tmp_path / "out.conllu"
    output.write_text("good")
    ran = run("parse", cases / "missing-column.conllu", "-m", model, "-o", output)
    assert ran.status == 1
    assert ran.err.endswith(
        "missing-column.conllu, line 6: The line has 9 columns where 10 are needed"
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]
    assert "no gold tree" in run("evaluate", cases / "no-heads.conllu", "-m", model).err
    assert "no gold tree" in run("train", cases / "no-heads.conllu", "-o", output).err
    assert "UPOS is missing" in run("parse", cases / "no-tags.conllu", "-m", model).err
    assert "would replace" in run("train", output, "-o", output).err


def test_skipped_sentences_are_counted_and_written_back(run, model, cases, tmp_path):
    broken = cases / "missing-column.conllu"
    ran = run("parse", broken, "-m", model, "--skip-invalid")
    assert ran.out.startswith(broken.read_text(encoding="utf-8").split("\n\n")[0])
    assert (ran.out.count("HeadProb"), "Skipped 1 sentence" in ran.err) == (5, True)
    cycle = cases / "cycle.conllu"
    assert run("parse", cycle, "-m", model).status == 0
    assert run("evaluate", cycle, "-m", model).status == 1
    scores = json.loads(run("evaluate", cycle, "-m", model, "--skip-invalid", "--json").out)
    assert (scores["skipped"], scores["sentences"]) == (1, 1)
    arguments = ("--parser", "shift-reduce", "-o", tmp_path / "m", "--skip-invalid")
    assert run("train", cycle, *arguments).status == 0
    assert tremula.load(tmp_path / "m").training.sentences == 1


def test_standard_input(model):
    command = [sys.executable, "-m", "tremula", "parse", "-", "-m", model, "--method", "kbest"]
    output = subprocess.run(
        command, input=DEMO.read_bytes(), capture_output=True, check=True
    ).stdout
    assert len(tremula.read(io.BytesIO(output))) == 20


def test_a_learned_sigma_and_k_become_the_defaults(run, model, tmp_path):
    own = shutil.copy(model, tmp_path)
    learned = json.loads(run("learn-sigma", DEMO, "-m", own, "-k", 20, "--choose-k", "--json").out)
    used = json.loads(run("evaluate", DEMO, "-m", own, "--json").out)
    assert (used["sigma"], used["k"]) == (learned["sigma"], learned["k"])
    assert used["mom_uas"] == pytest.approx(100 - learned["loss"])


def test_udeval_agrees_on_a_real_treebank(run, treebanks, model, tmp_path):
    [source] = (treebanks / "ud" / "UD_French-GSD").glob("*-dev.conllu.gz")
    gold, parsed = tmp_path / "gold.conllu", tmp_path / "parsed.conllu"
    gold.write_bytes(gzip.decompress(source.read_bytes()))
    ours = json.loads(run("evaluate", gold, "-m", model, "-k", 10, "-o", parsed, "--json").out)
    udeval = Path(sys.executable).with_name("udeval")
    table = subprocess.check_output([udeval, "--counts", gold, parsed], text=True)
    right, words = map(int, re.search(r"UAS\s*\|\s*(\d+)\s*\|\s*(\d+)", table).groups())
    assert (ours["words"], np.round(ours["mom_uas"] * words / 100, 6)) == (words, right)
