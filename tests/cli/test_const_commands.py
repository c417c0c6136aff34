import json

from tests.const.conftest import DEMO, PHRASES
from tremula import const


def test_train_parse_evaluate(run, tmp_path):
    model, parsed = tmp_path / "model", tmp_path / "parsed.mrg"
    assert run("const", "train", DEMO, "-o", model, "--hidden", 16, "--dev", DEMO).status == 0
    assert run("const", "parse", DEMO, "-m", model, "-o", parsed).status == 0
    trees = [const.load(model).parse(tree) for tree in PHRASES]
    assert parsed.read_text().split("\n") == [*map(str, trees), ""]
    result = json.loads(run("const", "evaluate", DEMO, parsed, "--json").out)
    assert result["f1"] == const.evaluate(PHRASES, trees).f1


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


def test_threads_do_not_change_the_trees(run):
    expected = "".join(
        f"{const.shipped_model().sample(tree, 4, seed=5).mom()}\n" for tree in PHRASES
    )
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
