"""Sigma and calibration, learned on another parser's scores and used on more of them."""

import json

import numpy as np
import pytest

from tests.conftest import ROOT

GOLD = ROOT / "data" / "demo" / "en.conllu"
FIT = {"version": 1, "noise": "gumbel", "sigma": 1, "k": 5, "calibration": None}


@pytest.fixture(autouse=True)
def scores(demo, tmp_path, monkeypatch):
    """Of a parser that is far too sure of itself, [dependent, head]."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("dev", "test")):
        random = np.random.default_rng(seed)
        matrices = [random.normal(size=(len(s) + 1,) * 2) for s in demo]
        for matrix, sentence in zip(matrices, demo, strict=True):
            matrix[np.arange(1, len(matrix)), sentence.heads] += 1.5
        np.savez(name, *(8 * matrix for matrix in matrices))


@pytest.mark.parametrize("noise", ["gumbel", "gaussian"])
def test_a_fit_sets_the_defaults_and_calibrates_other_scores(run, noise):
    layout = "--scores-layout", "dependent-head"
    learning = "--scores", "dev.npz", *layout, "--noise", noise, "-k", 20, "-o", "fit.json"
    learned = json.loads(run("learn-sigma", GOLD, *learning, "--json").out)
    command = "evaluate", GOLD, "--scores", "test.npz", *layout, "--json"
    fitted = json.loads(run(*command, "--fit", "fit.json").out)
    plain = json.loads(run(*command, "--noise", noise, "--sigma", learned["sigma"], "-k", 20).out)
    assert (fitted["noise"], fitted["sigma"], fitted["k"]) == (noise, learned["sigma"], 20)
    assert fitted["mom_uas"] == plain["mom_uas"]
    assert fitted["calibration_error"] < plain["calibration_error"]
    system = "name=A,scores=test.npz,layout=dependent-head,fit=fit.json"
    [row] = json.loads(run("compare", GOLD, "--system", system, "--json").out)["rows"]
    assert row["calibration_error"] == pytest.approx(fitted["calibration_error"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("learn-sigma", "either -m or --scores"),
        ("learn-sigma -m en --scores dev.npz", "either -m or --scores"),
        ("learn-sigma --scores dev.npz -o dev.npz", "would replace the input"),
        ("learn-sigma --scores dev.npz", "look like [dependent, head]"),
        ("parse --fit fit.json", "give --scores too"),
        ("parse --scores test.npz --fit dev.npz", "not a fit"),
    ],
)
def test_options_that_do_not_go_together(run, line, cause):
    assert cause in run(*line.split(), GOLD).err


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ([], "not a fit"),
        (FIT | {"version": 2}, "newer format"),
        (FIT | {"sigma": -1}, "Sigma must be"),
        (FIT | {"sigma": "n/a"}, 'sigma must be a number, not "n/a"'),
        (FIT | {"noise": "loud"}, "noise must be"),
        (FIT | {"noise": None}, "noise must be"),
        ({"version": 1}, "There is no 'noise'"),
        (FIT | {"calibration": {"powers": [1, 1], "prior": 1}}, "not a fit"),
    ],
)
def test_a_bad_fit_is_named(run, tmp_path, record, cause):
    (tmp_path / "fit.json").write_text(json.dumps(record))
    message = run("parse", GOLD, "--scores", "test.npz", "--fit", "fit.json").err
    assert message.startswith("tremula: fit.json: ") and cause in message
