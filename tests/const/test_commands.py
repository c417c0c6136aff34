import json

import numpy as np
import pytest

from tests.const.conftest import DEMO
from tremula import InputError, const
from tremula.base.folders import DATA
from tremula.experiments import constituency
from tremula.experiments.runner import read_results
from tremula.figures import phrase_results


def test_train_parse_evaluate(run, tmp_path, demo):
    model, parsed = tmp_path / "model", tmp_path / "parsed.mrg"
    assert run("const", "train", DEMO, "-o", model, "--hidden", 16, "--dev", DEMO).status == 0
    assert run("const", "parse", DEMO, "-m", model, "-o", parsed).status == 0
    trees = [const.load(model).parse(tree) for tree in demo]
    assert parsed.read_text().split("\n") == [*map(str, trees), ""]
    result = json.loads(run("const", "evaluate", DEMO, parsed, "--json").out)
    assert result["f1"] == const.evaluate(demo, trees).f1


def test_tagged_words_are_not_scored_as_trees(run, tmp_path):
    (tmp_path / "gold").write_text("(S (NNS Dogs) (VBP bark))")
    (tmp_path / "words").write_text("Dogs/NNS bark/VBP")
    ran = run("const", "evaluate", tmp_path / "gold", tmp_path / "words")
    assert ran.status == 1 and "no bracketed phrases" in ran.err


def test_tagged_lines_with_the_shipped_model(run, tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("The/DT dogs/NNS barked/VBD ./.\nThe/DET end/NN\n")
    _, out, notes = run("const", "parse", path)
    assert out.split("\n") == [
        "(TOP (S (NP (DT The) (NNS dogs)) (VP (VBD barked)) (. .)))",
        "(TOP (NP (DET The) (NN end)))",
        "",
    ]
    assert notes.endswith("DET\n")


def test_threads_do_not_change_the_trees(run, english, demo):
    expected = "".join(f"{english.sample(tree, 4, seed=5).mom()}\n" for tree in demo)
    options = ("--method", "perturb", "-k", 4, "--seed", 5)
    assert run("const", "parse", DEMO, *options, "--threads", 2).out == expected


def test_bad_input_gives_one_message_and_loses_nothing(run, tmp_path):
    path = tmp_path / "in.mrg"
    path.write_text(text := "(S (NN a))\n(S (NN b)\n")
    message = run("const", "parse", path, "-o", path).err
    assert "in.mrg, line 2: Unbalanced" in message
    assert path.read_text() == text
    assert "not a Tremula constituency model" in run("const", "parse", DEMO, "-m", path).err
    assert "Sigma" in run("const", "parse", DEMO, "--sigma", "-1").err
    path.write_text("a/DT\n")
    assert "no bracketed phrases" in run("const", "train", path, "-o", tmp_path / "model").err


def test_a_saved_model_is_the_same_model(tmp_path, demo):
    model = const.train(demo, const.Recipe(2, "child", hidden=8, epochs=1))
    model.save(path := tmp_path / "model")
    loaded = const.load(path)
    assert np.array_equal(loaded.net.flat, model.net.flat)
    assert (loaded.recipe, loaded.vocabulary.pairs) == (model.recipe, model.vocabulary.pairs)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        const.load(path)


def test_the_experiment_resumes_and_never_tunes_on_test(run, tmp_path, monkeypatch, demo):
    small = {
        name: plan._replace(recipe=const.Recipe(plan.recipe.min_count, plan.recipe.ablation, 8, 2))
        for name, plan in constituency.MODELS.items()
    }
    monkeypatch.setattr(constituency, "MODELS", small)
    monkeypatch.setattr(constituency, "K", 3)

    def experiment(name, test):
        for treebank in ("craft", "gum"):
            (folder := tmp_path / name / treebank).mkdir(parents=True, exist_ok=True)
            for split, trees in {"train": demo[3:], "dev": demo[:1], "test": test}.items():
                (folder / f"{split}.mrg").write_text("\n".join(map(str, trees)))
        output = tmp_path / name / "out"
        command = ("experiment", "constituency", "--treebanks", folder.parent, "-o", output)
        assert run(*command, "--workers", 1).status == 0
        return read_results(output).tables

    first, other = experiment("first", demo[1:2]), experiment("other", demo[2:3])
    assert first["sigmas"].equals(other["sigmas"])
    assert first["models"]["dev_f1"].equals(other["models"]["dev_f1"])
    assert not first["lists"].equals(other["lists"])
    stored = const.load(tmp_path / "first" / "out" / "models" / "craft-freq20.npz").sigmas
    assert stored == dict(first["lists"].dropna()[["method", "sigma"]].to_numpy())

    monkeypatch.delattr(const, "train")
    (tmp_path / "first" / "out" / "jobs" / "craft-tags.json").unlink()
    assert experiment("first", demo[1:2])["scores"].equals(first["scores"])


def test_the_shipped_results_are_whole_and_match_the_shipped_model(english):
    results = read_results(DATA / "results" / "constituency")
    tags, _, lexicalised = phrase_results.vocabularies(results)["Test F1"]
    assert tags >= 78.5 and lexicalised >= 83.0
    assert phrase_results.ablations(results).notna().all().all()
    assert len(phrase_results.lists(results)) == 6
    gum = results.tables["sigmas"].query("model == 'gum-freq10'").set_index("sigma")
    assert gum.groupby("noise")["f1"].idxmax().to_dict() == english.sigmas
