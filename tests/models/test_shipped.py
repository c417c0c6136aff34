from itertools import islice

import pandas as pd
import pytest

from tremula.base.folders import DATA, MODELS
from tremula.experiments import dependency, protocols
from tremula.experiments.runner import Runner, read_results
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.models import corpora, download, shipped

LANGUAGES = sorted({entry.language for entry in download.catalogue().values() if not entry.current})
UAS = ["mom_uas", "oracle_uas"]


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


def test_the_models_stay_within_60_mb():
    assert sum(path.stat().st_size for path in MODELS.rglob("*.npz")) <= 60e6


@pytest.mark.parametrize(("system", "parser"), [("MLN", "shift-reduce"), ("Mixed", "mixed")])
def test_a_shipped_model_gives_its_shipped_result(treebanks, system, parser):
    [corpus] = [c for c in corpora.in_folder(treebanks / "ud") if c.id == "Irish-IDT"]
    got = evaluate(shipped.cross_lingual("Irish", parser), corpus.read("test"), Method()).summary()
    row = results("cross").set_index(["corpus", "system", "k"]).loc[corpus.id, system, 100]
    for name in ("best_las", "mom_las"):  # The shipped labellers are older than the table's.
        assert row[name] == pytest.approx(got.pop(name), abs=0.5)
    assert row[list(got)].to_dict() == pytest.approx(got, abs=1e-3)


def means(name):
    """The shipped table's MOM and oracle UAS, as means over corpora, with a column for a system."""
    return results(name).query("k in (1, 100)").groupby("system")[UAS].mean().T


def test_the_shipped_models_reach_the_cross_lingual_figures(treebanks):
    """Each model parses a sample of each corpus that it was held out from."""
    rows = []
    for corpus in protocols.in_cross(corpora.in_folder(treebanks / "ud")):
        sentences = list(islice(corpus.stream("test"), 0, 100, 10))
        for system, parser in {"MLN": "shift-reduce", "Mixed": "mixed"}.items():
            model = shipped.cross_lingual(corpus.language, parser)
            rows.append({"system": system, **evaluate(model, sentences, Method()).summary()})
    got, table = pd.DataFrame(rows).groupby("system").mean().T, means("cross")
    assert got["Mixed"].mom_uas >= got["MLN"].mom_uas + 2
    assert got["MLN"].mom_uas > got["MLN"].best_uas
    for system in got:  # The sample is small, so its means lie a little off.
        assert got[system][UAS].tolist() == pytest.approx(table[system].tolist(), abs=1.5)
    assert table["1-best"].mom_uas >= 66.4 and table["Mixed"].mom_uas >= 70.5
    assert (table["MLN"] >= [68, 82]).all()


def test_training_afresh_gives_the_light_figures(treebanks, tmp_path):
    """The whole experiment is run on one corpus, and must give that corpus's rows of the table."""
    (tmp_path / "UD_Danish-DDT").symlink_to(treebanks / "ud" / "UD_Danish-DDT")
    got = dependency.light(tmp_path, Runner(tmp_path / "results", workers=1)).tables["scores"]
    rows = results("light").query("corpus == 'Danish-DDT'").reset_index(drop=True)
    pd.testing.assert_frame_equal(got, rows, check_dtype=False, rtol=0, atol=1e-3)

    table = means("light")
    assert table["1-best"].mom_uas >= 70 and table["MFN"].mom_uas >= table["1-best"].mom_uas + 1
    assert table["MFN"].oracle_uas >= 84
    assert (table["Mixed"] >= [75.5, 87.5]).all()
