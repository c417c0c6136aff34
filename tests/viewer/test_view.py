import io
import json
import re

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, STORED
from tremula.base.limits import MAX_SHOWN, MAX_SIGMA
from tremula.viewer import steps
from tremula.viewer.view import shown

DEMO = ROOT / "data" / "demo" / "en.conllu"
MODEL = STORED / "mixed-v1.npz"


@pytest.fixture(scope="module")
def model():
    return tremula.load(MODEL)


def content(path):
    return json.loads(re.search(r'start\("viewer", (.*)\);', path.read_text("utf-8"))[1])


def counts(frame, words):
    found = np.zeros((words + 1, words + 1), int)
    heads, dependents, numbers = np.reshape(frame["arcs"], (-1, 3)).T
    found[heads, dependents] = numbers
    return found


def test_each_step_is_the_list_that_its_settings_give(model, demo):
    sentence, trees = demo[0], model.sample(demo[0], 20, seed=3)
    found = shown(trees).data["steps"]
    axes = {
        "sigma": [lambda sigma: model.sample(sentence, 20, sigma=sigma, seed=3)],
        "k": [lambda k: model.sample(sentence, k, seed=3), lambda k: model.kbest(sentence, k)],
    }
    for name, makers in axes.items():
        for make, frames in zip(makers, found[name]["frames"], strict=True):
            for value, frame in zip(found[name]["values"], frames, strict=True):
                real = make(value)
                assert (counts(frame, len(sentence)) == real.counts).all()
                assert frame["mom"]["heads"] == real.mom().tolist()
                assert frame["scores"]["oracle_uas"] == pytest.approx(real.oracle_uas(), abs=1e-3)


@pytest.mark.parametrize("usual", [0, 0.03, 0.7, 4, MAX_SIGMA])
@pytest.mark.parametrize("chosen", [0, 0.37, 9, MAX_SIGMA])
def test_sigma_rises_from_nothing_and_stops_at_the_lists_own(usual, chosen):
    values = steps.sigmas(usual, chosen)
    assert values[0] == 0 and chosen in values and values[-1] <= MAX_SIGMA
    assert 10 <= len(values) <= 22 and (np.diff(values) > 0).all()


def test_the_command_saves_two_short_sentences_in_under_300_kb(run, tmp_path):
    text, page = tmp_path / "two.txt", tmp_path / "lesson.html"
    text.write_text("The guard watched the boy with the lamp. We ate the cake on the table.")
    assert run("show", text, "--text", "--seed", 4, "-o", page).status == 0
    sentences = content(page)["sentences"]
    assert [one["forms"][1] for one in sentences] == ["guard", "ate"]
    assert "K = 100, seed 4" in sentences[0]["lists"][0]["settings"]
    assert page.stat().st_size < 300_000


def test_too_many_sentences_or_none_are_refused_and_nothing_is_written(run, tmp_path):
    file, page = tmp_path / "in.conllu", tmp_path / "lesson.html"
    for count, message in ((MAX_SHOWN + 1, f"the {MAX_SHOWN} that"), (0, "no sentence")):
        file.write_text("1\tYes\t_\tINTJ\t_\t_\t_\t_\t_\t_\n\n" * count)
        ran = run("show", file, "-m", MODEL, "-o", page)
        assert ran.status == 1 and message in ran.err and not page.exists()


@pytest.mark.parametrize("wrong", ["a sentence", 3, None, [[2, 0]], np.zeros((2, 2))])
def test_what_is_no_list_is_refused(wrong):
    with pytest.raises(tremula.InputError, match="Show a KList"):
        tremula.show(wrong)


@pytest.mark.parametrize("wrong", [None, 3, "", io.BytesIO()])
def test_saving_needs_a_path(wrong):
    with pytest.raises(tremula.InputError, match="Give a path"):
        tremula.show(tremula.KList([[2, 0]])).save(wrong)


@pytest.mark.filterwarnings("ignore:Where fixed arcs cross")
def test_all_that_is_shown_of_a_list_holds_its_fixed_arcs(model, demo):
    assert model.parse(demo[0])[0] != 4
    view = tremula.show(trees := model.sample(demo[0], 10, fixed={1: 4}))
    found = shown(trees).data
    assert found["fixed"] == [[1, 4]] and found["best"][0] == 4
    frames = [frame for axis in found["steps"].values() for row in axis["frames"] for frame in row]
    for frame in found["lists"] + frames:
        assert counts(frame, len(demo[0]))[4, 1] == frame["k"]
    assert view.html().count('<g class="arc fixed"') == 1  # In the still picture.


def test_a_list_with_no_model_or_words_is_shown_as_far_as_it_goes():
    data = shown(tremula.KList([[2, 0], [0, 1]])).data
    assert (data["forms"], data["axes"], len(data["lists"])) == (["1", "2"], ["k"], 1)


def test_a_large_list_is_shown_without_steps_of_sigma(model, demo):
    trees = model.sample(demo[0], steps.MOST_WORK // len(demo[0]) + 1, sigma=0.1)
    assert shown(trees).data["axes"] == ["k"]
    assert steps.axes(trees.first(100)) == ["sigma", "k"]


def test_parse_gives_each_sentence_the_mean_of_its_head_probabilities(run, tmp_path):
    parsed = tmp_path / "parsed.conllu"
    assert run("parse", DEMO, "-m", MODEL, "-k", 10, "--confidence", "-o", parsed).status == 0
    for block in parsed.read_text("utf-8").strip().split("\n\n"):
        [said] = re.findall(r"# mean_head_prob = (.*)", block)
        each = list(map(float, re.findall(r"HeadProb=([\d.]+)", block)))
        assert float(said) == pytest.approx(np.mean(each), abs=0.011)
    assert "mean_head_prob" not in run("parse", parsed, "-m", MODEL, "-k", 10).out


def test_trees_picked_from_a_list_do_not_pass_for_the_whole(model, demo):
    trees = model.sample(demo[0], 20)
    for part in (trees.distinct()[0], trees.take([3, 4, 5]).first(2)):
        found = shown(part).data
        assert found["lists"][0]["settings"].startswith("picked from a list with ")
        assert found["axes"] == []  # Its settings would give other trees.
        assert "headProb" not in found["lists"][0]
    assert shown(trees.first(5)).data["axes"] == ["sigma", "k"]


def test_an_array_of_heads_is_not_taken_for_many_sentences(model, demo):
    with pytest.raises(tremula.InputError, match="not ndarray"):
        tremula.show(model.sample(demo[0], MAX_SHOWN + 1).heads)


def test_a_confidence_that_cannot_be_given_is_explained(run):
    ran = run("parse", DEMO, "-m", MODEL, "--method", "1best", "--confidence")
    assert "mean_head_prob" not in ran.out and ran.err.count("gets no confidence") == 1


def test_a_broken_gold_tree_is_not_left_out_in_silence(run, cases, tmp_path):
    ran = run("show", cases / "cycle.conllu", "-m", MODEL, "-k", 2, "-o", tmp_path / "a.html")
    assert ran.status == 0 and "cycle. The sentence is shown without a gold tree" in ran.err
