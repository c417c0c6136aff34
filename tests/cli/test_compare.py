import gzip
import io
import json
import random
import re
import shlex
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from udtools import udeval

import tremula
from tests.conftest import ROOT, STORED, need
from tests.figures.test_latex import printed, texts
from tremula import InputError, System
from tremula.experiments import compare as bench
from tremula.experiments import fingerprints
from tremula.experiments.examine import examine
from tremula.experiments.plan import Gold
from tremula.figures import standings
from tremula.text import treebank

KBEST = "name=K-best,model=english,method=kbest,k=5"
SAMPLED = "name=Sampled,model=english,k=5"
SMALL = "name=Small,model=small.npz,k=5"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, demo):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TREMULA_CACHE", str(tmp_path / "cache"))
    shutil.copy(STORED / "graph-v1.npz", "small.npz")
    write("gold.conllu", demo[:8])
    scores = np.random.default_rng(0).normal
    np.savez("scores.npz", *(scores(size=(len(s) + 1,) * 2) + favour(s) for s in demo[:8]))


def favour(sentence):
    matrix = np.zeros((len(sentence) + 1,) * 2)
    matrix[sentence.heads, np.arange(len(sentence)) + 1] = 3
    return matrix


def write(name, sentences):
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.writelines(map(treebank.write, sentences))


def options(*specs):
    return [word for spec in specs for word in ("--system", spec)]


def rows(run, *words, gold="gold.conllu"):
    ran = run("compare", gold, "--json", *words)
    assert ran.status == 0, ran.err
    return json.loads(ran.out)["rows"]


@pytest.fixture
def evaluated(monkeypatch):
    """The seed of each evaluation that is really run."""
    seeds, evaluate = [], bench.evaluate
    monkeypatch.setattr(bench, "evaluate", lambda *a: seeds.append(a[2].seed) or evaluate(*a))
    return seeds


@pytest.mark.parametrize(
    ("spec", "flags"),
    [
        ("model=english,k=5", "-m english -k 5"),
        ("language=en,method=kbest,k=5", "--language en --method kbest -k 5"),
        ("model=small.npz,method=gibbs", "-m small.npz --method gibbs"),
        ("scores=scores.npz,noise=gumbel,sigma=2", "--scores scores.npz --noise gumbel --sigma 2"),
        ("lists=lists.jsonl", "--lists lists.jsonl"),
    ],
)
def test_every_figure_is_evaluates(run, spec, flags):
    run("parse", "gold.conllu", "-m", "small.npz", "-k", 7, "--save-lists", "lists.jsonl")
    [row] = rows(run, "--system", spec, "--seed", 3)
    theirs = json.loads(run("evaluate", "gold.conllu", "--json", "--seed", 3, *flags.split()).out)
    theirs |= {"uas": theirs["mom_uas"], "las": theirs["mom_las"]}
    shared = row.keys() & theirs.keys()
    assert len(shared) >= 17
    assert {key: row[key] for key in shared} == {key: theirs[key] for key in shared}
    assert row["mom_gain"] == pytest.approx(row["uas"] - row["best_uas"])
    assert row["calibrated"] == (spec == "model=english,k=5")


def test_a_real_treebank_is_scored_as_udeval_scores_it(run, treebanks):
    path = treebanks / "ud-2.16" / "UD_English-EWT" / "en_ewt-ud-test.conllu.gz"
    write("ewt.conllu", tremula.read(path)[:101])
    run("parse", "ewt.conllu", "-m", "english", "-k", 5, "-o", "parsed.conllu")
    theirs = udeval.evaluate(*map(udeval.load_conllu_file, ("ewt.conllu", "parsed.conllu")))
    systems = options(SAMPLED, "name=File,conllu=parsed.conllu")
    for row in rows(run, *systems, gold="ewt.conllu"):
        for score in ("uas", "las"):
            assert row[score] == pytest.approx(100 * theirs[score.upper()].f1, abs=1e-9)
    figures = " +".join(f"{100 * theirs[score].f1:.2f}" for score in ("UAS", "LAS"))
    assert len(re.findall(figures, run("compare", "ewt.conllu", *systems).out)) == 2


def test_seeds_give_a_mean_and_a_spread_and_the_same_table_in_python(run, demo, evaluated):
    table = tremula.compare("gold.conllu", [KBEST, SMALL], seeds=3, seed=1)
    assert evaluated == [0, 1, 2, 3]
    alone = [tremula.compare(demo[:8], SMALL, seed=seed)["uas"][0] for seed in (1, 2, 3)]
    assert table["uas"][1] == pytest.approx(np.mean(alone))
    assert table["uas_sd"][1] == pytest.approx(np.std(alone, ddof=1))
    assert table["uas_sd"][1] > 0 and np.isnan(table["uas_sd"][0])
    assert table["oracle_gain"][1] == pytest.approx(table["oracle_uas"].diff()[1])
    again = shlex.split(standings.command(table))[1:]
    assert run(*again, "--json").out == standings.to_json(table)
    sheet = pd.read_csv(io.StringIO(run(*again, "--csv").out))
    pd.testing.assert_frame_equal(sheet.filter(like="uas"), table.filter(like="uas"))
    assert set(sheet["command"]) == {standings.command(table)}
    for form in (["--json"], ["--csv"], ["--latex"], []):
        out = run(*again, *form).out
        assert table.attrs["code"] in out and table.attrs["tremula"] in out and SMALL in out


@pytest.mark.parametrize(
    ("name", "flag"), [("t.json", "--json"), ("t.CSV", "--csv"), ("t.tex", "--latex")]
)
def test_a_files_ending_chooses_the_form_unless_a_flag_does(run, tmp_path, name, flag):
    def written(name, *flags):
        assert run("compare", "gold.conllu", "--system", SMALL, "-o", name, *flags).status == 0
        return (tmp_path / name).read_bytes()

    assert written(name) == written("other.json", flag) != written("t.txt")
    assert gzip.decompress(written(f"{name}.gz")) == written(name)


def test_one_tree_is_not_shown_as_a_list(run):
    run("parse", "gold.conllu", "-m", "small.npz", "-o", "other.conllu")
    both = "name=Both,conllu=other.conllu,conllu=gold.conllu"
    systems = options(SAMPLED, "name=One,conllu=other.conllu", both)
    _, one, two = rows(run, *systems, "--seeds", 2)
    assert (one["method"], one["k"], one["seeds"], one["calibrated"]) == ("given", 1, 1, False)
    assert one["oracle_gain"] is one["calibration_error"] is one["uas_sd"] is None
    assert (two["k"], two["oracle_uas"], two["calibrated"]) == (2, 100, False)
    ran = run("compare", "gold.conllu", *systems)
    assert re.search(r"One +one tree .* –\n", ran.out) and ran.out.count(" One  ") == 2
    assert "read the gold file's tags" in ran.err


def test_a_table_says_which_gold_trees_are_model_labelled(tmp_path):
    demo = ROOT / "data" / "demo" / "en.conllu"
    (own := tmp_path / "own.conllu").write_bytes(demo.read_bytes())
    table = tremula.compare([demo, own], ["model=english,k=2"])
    assert "The gold trees of en are model-labelled." in standings.to_latex(table)


def test_predicted_tags_hide_the_gold_tags_and_features(demo):
    bare = [tremula.Sentence.from_words(s.forms, None, s.heads, s.deprels) for s in demo]
    with pytest.warns(UserWarning, match="tagged first"):
        theirs = tremula.compare(bare, SAMPLED)
    ours, gold = (tremula.compare(demo, SAMPLED + f",tags={t}") for t in ("predicted", "gold"))
    figures = ["uas", "las", "head_entropy", "calibration_error"]
    assert ours[figures].equals(theirs[figures]) and not ours[figures].equals(gold[figures])


def test_each_corpus_gets_its_own_files_and_all_are_one_family(run):
    for code in ("de", "fr"):
        write(f"{code}_x.conllu", tremula.read(ROOT / "data" / "demo" / f"{code}.conllu")[:9])
    systems = options("name=A,model=small.npz,k=2", "name=B,conllu={corpus}.conllu")
    found = rows(run, "fr_x.conllu", *systems, gold="de_x.conllu")
    assert [row["corpus"] + row["system"] for row in found] == ["de_xA", "de_xB", "fr_xA", "fr_xB"]
    assert [row["las"] for row in found[1::2]] == [100, 100]
    least = min(found[1::2], key=lambda row: row["mom_p"])
    assert least["mom_p_holm"] == 2 * least["mom_p"]
    assert System("A", model="{language}").on("de_gsd-ud-test").model == "de"


def test_a_run_resumes_but_never_from_other_files(run, demo, evaluated, monkeypatch):
    def redone(*more):
        evaluated.clear()
        return rows(run, *options(SMALL, "name=S,scores=scores.npz,k=5"), *more), len(evaluated)

    first, count = redone()
    assert count == 2 and redone() == (first, 0)
    assert redone("--seeds", 2)[1] == 2
    tremula.train(demo[8:10], parser="graph", delex=True).save("small.npz")
    assert redone()[1] == 1
    np.savez("scores.npz", *map(favour, demo[:8]))
    (_, scores), count = redone()
    assert (scores["best_uas"], count) == (100, 1)
    relabelled = treebank.with_tree(demo[0], demo[0].heads.tolist(), ["dep"] * len(demo[0]), {})
    write("gold.conllu", [relabelled, *demo[1:8]])
    assert redone()[1] == 2
    monkeypatch.setattr(fingerprints, "of_code", lambda: "newer")
    assert redone()[1] == 2


def test_a_sample_is_of_the_sentences_that_every_system_can_score(run, demo):
    matrices = list(map(favour, demo[:8]))
    matrices[5] = matrices[5][:3, :3]
    np.savez("scores.npz", *matrices)
    write("gold.conllu", [demo[0], treebank.from_words(demo[1].forms, demo[1].tags), *demo[2:8]])
    words = [*options(SMALL, "name=S,scores=scores.npz,k=5"), "--sample", 4]
    assert run("compare", "gold.conllu", *words).status == 1
    ran = run("compare", "gold.conllu", *words, "--skip-invalid", "--json")
    assert "Of the 8 sentences of gold, 2 cannot be scored" in ran.err
    found = json.loads(ran.out)
    assert found["command"].endswith("--sample 4 --skip-invalid")
    chosen = [demo[place] for place in sorted(random.Random(0).sample([0, 2, 3, 4, 6, 7], 4))]
    small, scores = found["rows"]
    assert small["words"] == scores["words"] == sum(map(len, chosen)) and scores["best_uas"] == 100
    assert small["head_entropy"] == tremula.compare(chosen, SMALL)["head_entropy"][0]


def test_in_memory_known_runs_are_not_made_again(demo):
    golds, known, steps = {"demo": Gold(None, demo[:3])}, {}, []

    def made(*specs, **seeds):
        steps.clear()
        systems = list(map(System.parse, specs))
        found = examine(
            golds, systems, {}, **seeds, known=known, progress=lambda *_: steps.append(1)
        )
        theirs = tremula.compare({"demo": demo[:3]}, specs, baseline="1-best", **seeds)
        assert standings.to_json(found.table("1-best")) == standings.to_json(theirs)
        assert len(found.comparison("demo").evaluations) == len(specs)
        return len(steps) / 3, len(known)

    assert made(SMALL) == (1, 1)
    assert made(SMALL, KBEST, seeds=3) == (3, 4)
    assert made(SMALL, seeds=2, seed=1) == (1, 2)  # The trees of seed 1 had not been kept.


def test_a_file_that_changes_during_the_run_is_noticed(demo):
    def change(done, total):
        np.savez("scores.npz", *map(favour, demo[:8]))

    with pytest.raises(InputError, match="changed during the run"):
        tremula.compare("gold.conllu", "scores=scores.npz", progress=change)


def test_models_in_memory_are_told_apart(demo, tmp_path):
    models = [tremula.from_scores(demo[0], sign * favour(demo[0])) for sign in (1, -1)]
    systems = [System("A", model=model, k=2) for model in models]
    found = [tremula.compare(demo[:1], [s], folder=tmp_path / "jobs") for s in systems]
    assert [table["best_uas"][0] for table in found] == [100, 0]
    with pytest.raises(InputError, match="Save the model"):
        System.parse(systems[0].spec)


@pytest.mark.slow
def test_a_cluster_gives_the_same_table(run, monkeypatch, tmp_path):
    try:
        from distributed import LocalCluster
    except ImportError:
        need(False, "needs the cluster extra")
    words = [*options(SMALL, "name=S,scores=scores.npz,k=5"), "--seeds", 2]
    settings = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    monkeypatch.chdir(ROOT)  # The worker's folder is not the command's.
    with LocalCluster(host="127.0.0.1", **settings) as cluster:
        monkeypatch.chdir(tmp_path)
        remote = rows(run, *words, "--scheduler", cluster.scheduler_address, "--folder", "dask")
    assert remote == rows(run, *words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "names"),
    [
        ("pdfLaTeX", ["[a]&b_%#${", r"*\input{x}^~", "é--<b>", "a, σ 1", "x\n\\stop^^M\\stop"]),
        ("XeLaTeX", ["Сторож", "山羊", "a&b", "طارد"]),
    ],
)
def test_the_latex_compiles_and_prints_names_as_they_are(demo, tmp_path, engine, names):
    systems = [System(name, model="small.npz", k=k) for k, name in enumerate(names, 1)]
    table = tremula.compare({names[0]: demo[:4], names[1]: demo[4:8]}, systems, seeds=2)
    [page] = printed(tmp_path, [standings.to_latex(table)], engine)
    assert {f"{score:.2f}" for score in table["uas"]} | {names[2]} <= set(texts(page))


def test_no_figure_is_minus_zero_and_no_name_is_a_formula(demo):
    table = tremula.compare(demo[:3], [SMALL, System("=1+1\x1b[2J", model="small.npz", k=2)])
    table[["mom_gain", "mom_gain_low"]] = -0.004, -0.0
    for text in (standings.to_text(table), standings.to_latex(table)):
        assert "+0.00 [+0.00," in text and "\x1b" not in text
    assert b",'=1+1" in standings.to_csv(table)


@pytest.mark.parametrize("key", ["lists", "conllu"])
def test_a_system_with_no_files_is_not_scored_as_the_default_model(key):
    with pytest.raises(InputError, match="empty list of files"):
        System("Stanza", **{key: []})


def test_a_system_gives_its_spec_back():
    system = System('a, "b"=c', conllu=["x,y.conllu", "z.conllu"], k=2)
    for one in (system, System("B", scores="s.npz", noise="gumbel", sigma=0.1 + 0.2)):
        assert System.parse(one.spec) == one
    assert replace(system, name="A", conllu="z").spec == "name=A,conllu=z,k=2"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("english", "not KEY=VALUE"),
        ("name=A,modle=english", "no key 'modle'"),
        ("name=A,k=2,k=3", "gives k twice"),
        ("name=A,k=many", "whole number"),
        ("name=A,sigma=nan", "igma"),
        ("name=A,model=english,scores=scores.npz", "only one of model and scores"),
        ("name=A,method=kbest,sigma=1", "sigma would have no effect"),
        ("name=A,model=small.npz,parser=mixed", "parser is graph"),
        ("name=A,model=small.npz,tags=predicted", "no tagger"),
        ("name=A,conllu=gold.conllu,method=kbest", "no K-best list.*“A”, on gold"),
        ("name=A,conllu=gold.conllu,sigma=1", "no noise"),
        ("name=A,conllu=missing.conllu", "missing.conllu"),
        ("name=A,conllu=-", "paths"),
        ("name=A,scores=scores.npz,layout=stanza", "layout=, in its SPEC"),
        ("name=Small", "Two systems"),
        ("name=A --baseline B", "baseline must be Small or A or 1-best"),
        ("name=A --sample 0", "size of the sample"),
        ("name=A --seeds 0", "number of seeds"),
        ("name=A --csv --latex", "only one"),
        ("name=A gold.conllu", "given twice"),
        ("name=A -o small.npz", "replace the input"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, evaluated, words, cause):
    ran = run("compare", "gold.conllu", "--system", SMALL, "--system", *words.split())
    assert (ran.status, ran.out, evaluated) == (1, "", [])
    assert re.search(cause, ran.err)
