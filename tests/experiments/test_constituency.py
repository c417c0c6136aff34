from tests.const.conftest import PHRASES
from tremula import const
from tremula.base.folders import DATA
from tremula.experiments import constituency
from tremula.experiments.runner import read_results
from tremula.figures import phrase_results


def test_the_experiment_resumes_and_never_tunes_on_test(run, tmp_path, monkeypatch):
    small = {
        name: plan._replace(recipe=const.Recipe(plan.recipe.min_count, plan.recipe.ablation, 8, 2))
        for name, plan in constituency.MODELS.items()
    }
    monkeypatch.setattr(constituency, "MODELS", small)
    monkeypatch.setattr(constituency, "K", 3)

    def experiment(name, test):
        for treebank in ("craft", "gum"):
            (folder := tmp_path / name / treebank).mkdir(parents=True, exist_ok=True)
            for split, trees in {"train": PHRASES[3:], "dev": PHRASES[:1], "test": test}.items():
                (folder / f"{split}.mrg").write_text("\n".join(map(str, trees)))
        output = tmp_path / name / "out"
        command = ("experiment", "constituency", "--treebanks", folder.parent, "-o", output)
        assert run(*command, "--workers", 1).status == 0
        return read_results(output).tables

    first, other = experiment("first", PHRASES[1:2]), experiment("other", PHRASES[2:3])
    assert first["sigmas"].equals(other["sigmas"])
    assert first["models"]["dev_f1"].equals(other["models"]["dev_f1"])
    assert not first["lists"].equals(other["lists"])
    stored = const.load(tmp_path / "first" / "out" / "models" / "craft-freq20.npz").sigmas
    assert stored == dict(first["lists"].dropna(subset="sigma")[["method", "sigma"]].to_numpy())

    monkeypatch.delattr(const, "train")
    (tmp_path / "first" / "out" / "jobs" / "craft-tags.json").unlink()
    assert experiment("first", PHRASES[1:2])["scores"].equals(first["scores"])


def test_the_shipped_results_are_whole_and_match_the_shipped_model():
    results = read_results(DATA / "results" / "constituency")
    tags, _, lexicalised = phrase_results.vocabularies(results)["Test F1"]
    assert tags >= 78.5 and lexicalised >= 83.0
    assert phrase_results.ablations(results).notna().all().all()
    assert len(phrase_results.lists(results)) == 6
    gum = results.tables["sigmas"].query("model == 'gum-freq10'").set_index("sigma")
    assert gum.groupby("noise")["f1"].idxmax().to_dict() == const.shipped_model().sigmas
