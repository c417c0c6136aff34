import pandas as pd
import pytest

import tremula
from tremula import corpora, download, protocols, shipped
from tremula.evaluation import evaluate
from tremula.experiments.runner import read_results
from tremula.methods import Method

LANGUAGES = sorted({entry.language for entry in download.catalogue().values()})


def results(name):
    return read_results(shipped.DATA / "results" / name).tables["scores"]


@pytest.mark.parametrize("parser", ["shift-reduce", "mixed"])
def test_each_language_has_a_model_that_never_saw_it(parser):
    index = pd.read_csv(shipped.MODELS / parser / shipped.INDEX, sep="\t")
    assert len(index) == 42
    for language in LANGUAGES:
        model = shipped.cross_lingual(language, parser)
        assert len(model.training.languages) >= 33
        assert language not in model.training.languages
        assert not [t for t in model.training.treebanks if t.startswith(f"{language}-")]
        assert set(model.sigmas) == {"multiplicative", "additive"}


@pytest.mark.parametrize("parser", ["shift-reduce", "graph", "mixed"])
def test_the_shipped_models_parse_the_demo(parser, demo):
    model = shipped.cross_lingual("English", parser)
    assert model.training.parser == parser
    assert evaluate(model, demo, Method(k=20)).summary()["mom_las"] > 60


def test_the_models_stay_within_40_mb():
    assert sum(path.stat().st_size for path in shipped.MODELS.rglob("*.npz")) <= 40e6


@pytest.mark.parametrize(("system", "parser"), [("MLN", "shift-reduce"), ("Mixed", "mixed")])
def test_a_shipped_model_gives_its_shipped_result(treebanks, system, parser):
    [corpus] = [c for c in corpora.in_folder(treebanks / "ud") if c.id == "Polish-PDB"]
    got = evaluate(shipped.cross_lingual("Polish", parser), corpus.read("test"), Method()).summary()
    row = results("cross").set_index(["corpus", "system", "k"]).loc[corpus.id, system, 100]
    assert row[list(got)].to_dict() == pytest.approx(got, abs=1e-3)


def test_the_light_experiment_reaches_its_figures(treebanks):
    """Trained and scored afresh, on all 13 corpora."""
    found = {corpus.id: corpus for corpus in corpora.in_folder(treebanks / "ud")}
    rows = []
    for name in protocols.LIGHT:
        lesson = protocols.light_sample(found[protocols.TRAINED_ON.get(name, name)].read("train"))
        model = tremula.train(lesson, parser="shift-reduce")
        rows.append(evaluate(model, found[name].read("test"), Method(sigma=1)).summary())
    means = pd.DataFrame(rows).mean()
    assert means["best_uas"] >= 70
    assert means["mom_uas"] >= means["best_uas"] + 1
    assert means["oracle_uas"] >= 84
    stored = results("light").query("system == 'MFN'")[means.index].mean()
    assert stored.to_dict() == pytest.approx(means.to_dict(), abs=1e-3)
