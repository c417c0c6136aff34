"""The Compare page against the command that it shows, which is run where its files were saved."""

import io
import json
import re
import shlex
import zipfile

import numpy as np
import pytest
import streamlit as st

import tremula
from tests.cli.test_compare import favour
from tests.conftest import STORED
from tests.pages import test_app_input
from tests.pages.test_app_input import AWKWARD, VIEWS, assert_stays_text, rested, upload
from tremula.text import treebank

open_page, turn_to = test_app_input.open_page, test_app_input.turn_to

QUICK = {"k": 4, "parser": "graph", "lists": "kbest"}
COLUMNS = (
    *("best_uas", "uas", "oracle_uas", "las"),
    *("distinct_trees", "distinct_arcs", "pairwise_distance", "head_entropy"),
)


@pytest.fixture
def saves(monkeypatch):
    """What each download button would save, by its label."""
    found, button = {}, st.download_button

    def recorded(label, data, *rest, **options):
        found[options.get("key") or label] = data
        return button(label, data, *rest, **options)

    monkeypatch.setattr(st, "download_button", recorded)
    return found


@pytest.fixture
def agreed(run, saves, tmp_path_factory, monkeypatch):
    """The command's JSON, once it is known to be the page's, and to give each figure shown."""

    def agreed(app):
        saves.clear()
        assert not rested(app).error
        with monkeypatch.context() as patch:
            patch.chdir(folder := tmp_path_factory.mktemp("unzipped"))
            if "Save the files" in saves:
                zipfile.ZipFile(io.BytesIO(saves["Save the files"]())).extractall(folder)
            ran = run(*shlex.split(app.code[0].value.replace("\\\n", ""))[1:], "--json")
        assert ran.status == 0, ran.err
        theirs, ours = json.loads(ran.out), json.loads(saves["comparison-json"]())
        assert ours | {"notes": None} == theirs | {"notes": None}
        scores, gains = ([row for row in table if row[0]] for table in [*tables(app), []][:2])
        for cells, row in zip(scores, theirs["rows"], strict=True):
            for cell, column in zip(cells, COLUMNS, strict=True):
                assert cell.split()[0] == f"{row[column]:.2f}" or (cell, row["k"]) == ("–", 1)
        with_gain = [row for row in theirs["rows"] if row["mom_gain"] is not None]
        for cells, row in zip(gains, with_gain, strict=True):
            ends = (f"{row[f'mom_gain{end}']:+z.2f}" for end in ("", "_low", "_high"))
            assert cells[0] == "{} [{}, {}]".format(*ends).replace("-", "−")
        return theirs

    return agreed


def tables(app):
    bodies = (re.search("<tbody>.*", node.proto.body) for node in app.get("html"))
    return [
        [
            [re.sub("<.*?>", "", cell) for cell in re.findall("<td>(.*?)</td>", row)]
            for row in re.findall("<tr>(.*?)</tr>", body[0])
        ]
        for body in filter(None, bodies)
    ]


def conllu(sentences):
    return "".join(map(treebank.write, sentences)).encode()


def scores_of(sentences):
    noise = np.random.default_rng(0).normal
    np.savez(file := io.BytesIO(), *(favour(s).T + noise(size=favour(s).shape) for s in sentences))
    return file.getvalue()


def add(app, source, files=(), **fields):
    rested(app.selectbox("new source").set_value(source).run())
    for file in files:
        upload(app, *file)
    for name, value in fields.items():
        kind = {"sigma": "number_input", "k": "number_input", "name": "text_input"}.get(name)
        getattr(app, kind or "selectbox")(f"new {name}").set_value(value)
        if not kind:
            rested(app)
    next(button for button in app.button if button.label == "Add").click()
    return rested(app)


def test_several_models_corpora_and_seeds(open_page, agreed):
    app = open_page("compare", **QUICK, corpora="German-demo", seeds=2, seed=5, against="K-best")
    add(app, "sidebar", kind="gumbel", sigma=0.5, k=3)
    add(app, "cross", parser="shift-reduce", kind="additive", sigma=None, k=None)
    assert app.selectbox("against").value == "K-best"
    rows = agreed(app)["rows"]
    assert [(row["corpus"], row["k"], row["seeds"]) for row in rows] == [
        (corpus, *rest) for corpus in ("en", "de") for rest in ((4, 2), (4, 1), (3, 2), (4, 2))
    ]
    assert rows[3]["system"] == "Cross-lingual shift-reduce, Additive"
    assert all("model=de," in row["spec"] for row in rows[4:7]) and "language=de" in rows[7]["spec"]
    assert agreed(open_page("compare", **app.query_params))["rows"] == rows


def test_uploads_of_every_kind_on_a_sample_with_gaps(open_page, agreed, demo, tmp_path):
    whole = [s for s in demo * 3 if len(s) > 1]
    whole = [tremula.Sentence.from_words(s.forms, s.tags, s.heads, s.deprels) for s in whole]
    gold = conllu([treebank.from_words(whole[0].forms, whole[0].tags), *whole[1:]])
    chains = conllu(treebank.with_tree(s, range(len(s))) for s in whole)
    app = open_page("compare", corpus="upload", language="English", sample=50, **QUICK)
    upload(app, "File to parse", "my gold.conllu", gold)
    add(app, "lists", [("The parser’s trees", "out.conllu", chains)])
    add(app, "lists", [("File 2, to join", "out.conllu", conllu(whole))], name="Both")
    files = [("The parser’s scores", "../{corpus};.npz", scores_of(whole))]
    add(app, "scores", files, layout="stanza", kind="kbest")
    model = (STORED / "graph-v1.npz").read_bytes()
    add(app, "saved", [("The saved model", "english", model)], k=2, name="1-best")
    app.toggle("predicted toggle").set_value(True)
    found = agreed(app)
    assert found["command"].endswith("--sample 50 --skip-invalid")
    _, _, one, both, scores, saved = found["rows"]
    assert (one["k"], one["mom_gain"], both["k"], both["oracle_uas"]) == (1, None, 2, 100)
    assert scores["best_uas"] > 80 and saved["system"] == "1-best (2)"
    assert not any(row["calibrated"] for row in (one, both, scores))
    assert {row["sentences"] for row in found["rows"]} == {50}
    assert app.multiselect("other corpora").disabled

    stranger = open_page(
        "compare", **app.query_params | {"corpus": "English-demo", "sample": "all"}
    )
    assert sum("carries no uploads" in warning.value for warning in stranger.warning) == 4
    assert len(tables(stranger)[0]) == 2


@pytest.mark.parametrize("source", ["all", "upload", "saved", "lists"])
def test_the_sidebars_model_is_named_or_saved(open_page, agreed, demo, source):
    files = {
        "upload": ("File to train on", "mine", conllu(demo[:5])),
        "saved": ("Saved model", "mine.npz", (STORED / "graph-v1.npz").read_bytes()),
        "lists": ("File of lists", "mine", conllu(demo)),
    }
    app = open_page("compare", model=source, **QUICK)
    found = agreed(upload(app, *files[source]) if source in files else app)
    assert len(found["rows"]) == (1 if source == "lists" else 2)


def test_a_fit_is_saved_on_noise_and_calibrates_the_scores(open_page, turn_to, agreed, saves, demo):
    app = open_page("noise", model="scores", tab="Learn sigma", noise="gaussian", k=5)
    upload(app, "File of scores", "s.npz", scores_of(demo))
    app.selectbox("layout").set_value("stanza")
    rested(app).button("start sigma").click()
    sigma = float(rested(app).metric[0].value)
    fit = saves["Download the fit"]()

    app = open_page("compare", model="scores", layout="stanza")
    [before, *_] = agreed(upload(app, "File of scores", "s.npz", scores_of(demo)))["rows"]
    assert (before["noise"], before["calibrated"]) == ("gumbel", False)
    [after, *_] = agreed(upload(app, "Fit, if you have one", "fit.json", fit))["rows"]
    assert [after[key] for key in ("noise", "sigma", "k", "calibrated")] == [
        "gaussian",
        sigma,
        5,
        True,
    ]
    kinds = [row[0] for row in tables(turn_to(app, "compare", tab="Confidence"))[0]]
    assert kinds[0] == "Calibrated" not in kinds[1:]


def test_a_model_saved_with_another_sigma_is_not_called_calibrated(open_page, saves, demo):
    app = open_page("noise", tab="Learn sigma", k=2)
    app.button("start sigma").click()
    assert float(rested(app).metric[0].value) != tremula.load("english").sigma()
    saved = tremula.load(io.BytesIO(saves["Download the model"]()))
    again = saved.calibrated(demo, [saved.sample(sentence, 2) for sentence in demo])
    systems = [tremula.System("Saved", model=saved), tremula.System("Again", model=again)]
    assert tremula.compare(demo[:2], systems)["calibrated"].tolist() == [False, True]


def test_another_corpus_that_its_model_trained_on_is_named(
    open_page, agreed, demo, tmp_path, monkeypatch
):
    (folder := tmp_path / "ud" / "UD_English-EWT").mkdir(parents=True)
    for part in "ab":
        (folder / f"en_ewt-ud-train-{part}.conllu").write_bytes(conllu(demo[:2]))
    monkeypatch.setenv("TREMULA_TREEBANKS", str(folder.parent))
    app = open_page("compare", **QUICK, corpora="English-EWT")
    assert "would flatter" in app.info[0].value
    assert [row["sentences"] for row in agreed(app)["rows"]] == [20, 20, 4, 4]


def test_a_corpus_that_an_upload_displaces_is_named_and_comes_back(open_page, demo):
    app = open_page("compare", **QUICK, corpora="German-demo")
    add(app, "lists", [("The parser’s trees", "out.conllu", conllu(demo))])
    [warning] = app.warning
    assert "Left out: **German · demo**" in warning.value and len(tables(app)[0]) == 3
    rested(app.multiselect("chosen lists").set_value(["kbest"]).run())
    assert not app.warning and len(tables(app)[0]) == 6


@pytest.mark.parametrize(
    "link",
    [
        {"corpora": "Danish-DDT"},
        {"corpus": "Danish-DDT", "systems": "name=Own,model=own"},
        {"corpus": "Danish-DDT", "predicted": "on"},
    ],
)
def test_a_missing_model_is_trained_and_the_sidebars_stays(
    open_page, demo, tmp_path, monkeypatch, link
):
    (folder := tmp_path / "ud" / "UD_Danish-DDT").mkdir(parents=True)
    for split in ("train", "test"):
        (folder / f"da_ddt-ud-{split}.conllu").write_bytes(conllu(demo[:3]))
    monkeypatch.setenv("TREMULA_TREEBANKS", str(folder.parent))
    app = open_page("compare", **QUICK, **link)
    assert not app.error and not tables(app)
    model = app.query_params["model"]
    next(button for button in app.button if button.label == "Train the Danish model").click()
    assert tables(rested(app)) and not app.error
    assert app.query_params["model"] == model


@pytest.mark.parametrize("key", ["model", "scores", "lists", "conllu"])
def test_a_link_cannot_name_a_file_on_the_server(open_page, tmp_path, demo, key):
    (path := tmp_path / "theirs.conllu").write_bytes(conllu(demo))
    app = open_page("compare", **QUICK, systems=f"name=A,{key}={path}")
    assert ["carries no uploads" in warning.value for warning in app.warning] == [True]
    assert len(tables(app)[0]) == 2 and not app.error


def test_nothing_is_written_and_a_systems_name_stays_text(
    open_page, turn_to, demo, tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    name = " ".join(AWKWARD)
    app = add(
        open_page("compare", **QUICK),
        "scores",
        [("The parser’s scores", name, scores_of(demo))],
        layout="stanza",
        name=name,
    )
    for view in (view for page, view in VIEWS if page == "compare"):
        for against in ("1-best", name):
            assert not turn_to(app, "compare", **view, against=against).error
            assert_stays_text(app)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
