import json
import random
import shutil
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import tremula
from tests.conftest import need
from tremula import InputError
from tremula.experiments import dependency, protocols
from tremula.experiments.runner import Job, Runner, read_results
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.models import corpora
from tremula.models.training import train_parser


@pytest.fixture(scope="module")
def cross(tiny_treebanks, tmp_path_factory):
    output = tmp_path_factory.mktemp("cross")
    dependency.cross(tiny_treebanks, Runner(output, workers=1))
    return output


def test_cross_has_every_system_and_its_rows_are_what_evaluate_gives(cross, tiny_treebanks):
    scores = read_results(cross).tables["scores"].set_index(["corpus", "system", "k"])
    assert set(scores.loc["Greek-GDT"].index) == {
        *[("1-best", 1), ("AFN", 100), ("MFN", 100), ("ALN", 100), ("Mixed", 100)],
        *[(system, k) for system in ("K-best", "MLN") for k in (10, 100, 200)],
    }
    model = tremula.load(cross / "models" / "shift-reduce" / "without-greek.npz")
    expected = evaluate(
        model, corpora.in_folder(tiny_treebanks)[-1].read("test"), Method(k=10)
    ).summary()
    row = scores.loc["Greek-GDT", "MLN", 10]
    assert row[list(expected)].to_dict() == pytest.approx(expected, abs=1e-3)
    assert row["sigma"] == model.sigma()


@pytest.mark.parametrize("parser", ["shift-reduce", "mixed"])
def test_no_target_language_reaches_its_own_training_or_sigma(
    cross, tiny_treebanks, parser, tmp_path
):
    """With Danish's files made unreadable, its model is the very same. Greek's cannot be made."""
    spoiled = shutil.copytree(tiny_treebanks, tmp_path / "ud")
    for path in spoiled.glob("UD_Danish-*/*"):
        path.write_text("spoiled")
    found = corpora.in_folder(spoiled)
    [name] = [path for path, held in dependency.held_out(found, parser).items() if "Danish" in held]
    dependency.cross_model(found, ["Danish"], parser).save(tmp_path / "again.npz")
    with np.load(cross / "models" / name) as one, np.load(tmp_path / "again.npz") as other:
        assert all(np.array_equal(one[key], other[key]) for key in one.files)
    assert tremula.load(tmp_path / "again.npz").training.languages == ("Greek",)
    with pytest.raises(InputError, match="UD_Danish"):
        dependency.cross_model(found, ["Greek"], parser)


def test_a_cluster_and_this_process_give_the_same_results(run, tiny_treebanks, tmp_path):
    try:
        from distributed import LocalCluster
    except ImportError:
        need(False, "needs the cluster extra")
    command = ("experiment", "light", "--treebanks", tiny_treebanks, "-o")
    assert run(*command, tmp_path / "local", "--workers", 1).status == 0
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        ran = run(*command, tmp_path / "dask", "--scheduler", cluster.scheduler_address)
    assert "Jobs: 4 of 4" in ran.err
    local, remote = (read_results(tmp_path / name) for name in ("local", "dask"))
    assert local.settings == remote.settings
    assert set(local.tables["scores"]["system"]) == {"1-best", "K-best", "AFN", "MFN", "Mixed"}
    for name, table in local.tables.items():
        pd.testing.assert_frame_equal(table, remote.tables[name])


def test_a_scheduler_must_be_an_address(tmp_path):
    need(find_spec("distributed"), "needs the cluster extra")
    with pytest.raises(InputError, match="--scheduler takes"):
        Runner(tmp_path, scheduler="tcp://127.0.0.1:port").run({}, [])


def test_full(tiny_treebanks, tmp_path):
    shutil.copytree(tiny_treebanks / "UD_Greek-GDT", tmp_path / "UD_Greek-GDT")
    scores = dependency.full(tmp_path, Runner(tmp_path / "out", workers=1)).tables["scores"]
    assert list(scores["system"]) == ["1-best", "K-best", "MLN", "Mixed"]


def test_more_seeds_resume_a_run_and_draw_other_sentences_and_noise(
    tiny_treebanks, tmp_path, monkeypatch
):
    monkeypatch.setattr(protocols, "LIGHT_SENTENCES", 6)
    shutil.copytree(tiny_treebanks / "UD_Greek-GDT", tmp_path / "UD_Greek-GDT")
    runner = Runner(tmp_path / "out", workers=1)
    one = dependency.light(tmp_path, runner).tables
    two = dependency.light(tmp_path, runner, seeds=2).tables
    pd.testing.assert_frame_equal(one["scores"], two["scores"])
    [corpus] = corpora.in_folder(tmp_path)
    sample = random.Random(1).sample(corpus.read("train"), 6)
    model = train_parser(sample, parser="shift-reduce", seed=1)
    expected = evaluate(model, corpus.read("test"), Method(sigma=1, seed=1)).summary()
    row = two["seeds"].set_index(["seed", "system"]).loc[1, "MFN"]
    assert row[list(expected)].to_dict() == pytest.approx(expected, abs=1e-3)
    with pytest.raises(InputError, match="number of seeds"):
        dependency.light(tmp_path, runner, seeds=0)


def test_no_feats_is_mixed_on_files_without_morphology(run, tiny_treebanks, tmp_path):
    """Each word's FEATS here give its head away, so any that were read would show."""

    def copy(folder, feats):
        shutil.copytree(tiny_treebanks / "UD_Greek-GDT", folder / "UD_Greek-GDT")
        for path in folder.glob("*/*.conllu"):
            rows = [line.split("\t") for line in path.read_text().split("\n")]
            rows = [[*r[:5], feats(r), *r[6:]] if r[0].isdigit() else r for r in rows]
            path.write_text("\n".join(map("\t".join, rows)))
        return folder

    def mixed(folder):
        scores = dependency.light(folder, Runner(folder / "out", workers=1)).tables["scores"]
        return scores.set_index("system").loc["Mixed"].to_dict()

    telling = copy(tmp_path / "ud", lambda row: f"Case={int(row[6]) - int(row[0])}")
    command = ("experiment", "no-feats", "--treebanks", tmp_path, "-o", tmp_path / "out")
    assert run(*command, "--workers", 1).status == 0
    found = read_results(tmp_path / "out").tables["scores"].set_index("system")
    assert found.loc["Mixed, no FEATS"].to_dict() == mixed(copy(tmp_path / "bare", lambda row: "_"))
    assert mixed(telling)["mom_uas"] > found.loc["Mixed, no FEATS", "mom_uas"]


def test_an_interrupted_run_resumes(tmp_path):
    done = []

    def work(i):
        done.append(i)
        if done == [0, 1, 2]:
            raise KeyboardInterrupt
        return {"rows": [{"i": i}]}

    runner, jobs = Runner(tmp_path, workers=1), [Job(str(i), partial(work, i)) for i in range(4)]
    with pytest.raises(KeyboardInterrupt):
        runner.run({"seed": 0}, jobs)
    assert list(runner.run({"seed": 0}, jobs).tables["rows"]["i"]) == [0, 1, 2, 3]
    assert done == [0, 1, 2, 2, 3]
    with pytest.raises(InputError, match=r"other settings \(seed\)"):
        runner.run({"seed": 1}, jobs)
    (tmp_path / "settings.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(InputError, match="newer format"):
        replace(runner, workers=2).run({}, jobs)


def test_the_protocols_pick_the_papers_corpora(treebanks):
    manifest = pd.read_csv(treebanks / "ud" / "manifest.tsv", sep="\t", index_col="treebank")
    names = manifest.index.str.removeprefix("UD_")
    picked = protocols.in_cross(corpora.in_folder(treebanks / "ud"))
    assert {corpus.id for corpus in picked} == set(names[manifest["in_crosslingual"] == 1])
    assert set(protocols.LIGHT) == set(names[manifest["in_light"] == 1])
