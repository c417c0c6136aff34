import pandas as pd
import pytest

import tremula
from tremula.base.folders import DATA, MODELS
from tremula.experiments import protocols
from tremula.experiments.runner import read_results
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.models import corpora, download, shipped

LANGUAGES = sorted({entry.language for entry in download.catalogue().values() if not entry.current})


def results(name):
    return read_results(DATA / "results" / name).tables["scores"]


@pytest.mark.parametrize("parser", ["shift-reduce", "mixed"])
def test_each_language_has_a_model_that_never_saw_it(parser):
    index = pd.read_csv(MODELS / parser / shipped.INDEX, sep="\t")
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
    assert sum(path.stat().st_size for path in MODELS.rglob("*.npz")) <= 40e6


@pytest.mark.parametrize(("system", "parser"), [("MLN", "shift-reduce"), ("Mixed", "mixed")])
def test_a_shipped_model_gives_its_shipped_result(treebanks, system, parser):
    [corpus] = [c for c in corpora.in_folder(treebanks / "ud") if c.id == "Irish-IDT"]
    got = evaluate(shipped.cross_lingual("Irish", parser), corpus.read("test"), Method()).summary()
    row = results("cross").set_index(["corpus", "system", "k"]).loc[corpus.id, system, 100]
    assert row[list(got)].to_dict() == pytest.approx(got, abs=1e-3)


def test_the_shipped_results_reach_their_figures():
    def means(name):
        table = results(name).query("k in (1, 100)")
        return table.groupby("system")[["mom_uas", "oracle_uas"]].mean().T

    light, cross = means("light"), means("cross")
    assert light["1-best"].mom_uas >= 70 and light["MFN"].mom_uas >= light["1-best"].mom_uas + 1
    assert light["MFN"].oracle_uas >= 84
    assert (light["Mixed"] >= [75.5, 87.5]).all()
    assert cross["1-best"].mom_uas >= 66.4 and cross["Mixed"].mom_uas >= 70.5
    assert (cross["MLN"] >= [68, 82]).all()


def test_training_afresh_gives_the_shipped_light_result(treebanks):
    corpus = corpora.available(treebanks / "ud")["Danish-DDT"]
    model = tremula.train(protocols.light_sample(corpus.read("train")), parser="shift-reduce")
    got = evaluate(model, corpus.read("test"), Method(sigma=1)).summary()
    row = results("light").set_index(["corpus", "system"]).loc[corpus.id, "MFN"]
    assert row[list(got)].to_dict() == pytest.approx(got, abs=1e-3)
