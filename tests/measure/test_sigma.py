from dataclasses import replace

import numpy as np
import pytest

import tremula
from tests.trees import random_sentence
from tremula import InputError
from tremula.lists.noise import Noise
from tremula.measure import sigma
from tremula.measure.sigma import Loss, learn_sigma
from tremula.parsers.parser import TrainingSet
from tremula.parsers.shift_reduce.parser import ShiftReduce


@pytest.fixture(scope="module")
def model(demo):
    return tremula.train(demo[:10], parser="shift-reduce")


@pytest.mark.parametrize(("noise", "sigmas"), [("multiplicative", [2, 1.8]), ("additive", [1, 2])])
def test_the_gradient_agrees_with_finite_differences(model, noise, sigmas):
    """Two templates over two words: few enough weights for Eq. 12 to be measured closely."""
    sentence = replace(random_sentence(2, 0), heads=np.array([0, 1], np.int32))
    found = ShiftReduce.train_with(
        ["s0t", "s1t"], TrainingSet([replace(sentence, heads=np.array([2, 0]))])
    )
    if not len(found.keys):  # The untrained parser already chose that tree.
        found = ShiftReduce.train_with(["s0t", "s1t"], TrainingSet([sentence]))
    weights = np.array([[0, -20, 30], [0, -40, 10]])
    small = replace(model, parser=ShiftReduce(found.templates, found.keys, weights, False))
    sigmas, draws = np.array(sigmas, float), 3000
    slope, _ = Loss(small, [sentence] * draws, noise, k=3).gradient(sigmas)

    def expected_loss(values):
        """The MOM of three trees over two words is their majority, so a long list gives many."""
        heads = small.parser.sample(sentence, 60_000, Noise(noise, tuple(values), seed=99_999))
        return 100 * np.mean((heads[:, 0] != 0).reshape(-1, 3).sum(axis=1) >= 2)

    differences = [
        (expected_loss(sigmas * np.exp(step)) - expected_loss(sigmas / np.exp(step))) / 0.3
        for step in 0.15 * np.eye(2)
    ]
    assert max(differences) > 6
    assert slope == pytest.approx(differences, abs=3.5)


@pytest.mark.parametrize("best", [0.1, 0.4, 0.8, 6])
def test_the_search_finds_the_bottom_of_a_known_curve(best):
    found, path = sigma._search(lambda value: 30 + np.log(value / best) ** 2, 0.5)
    assert found == pytest.approx(best, rel=0.2)
    assert len(path) < 12


def test_the_descent_follows_a_known_slope(model, demo):
    target = np.array([0.2, 1.5])
    found, _ = sigma._descend(
        Loss(model, demo, "additive", 1), np.full(2, 0.5), lambda _, s: (np.log(s / target), 0.0)
    )
    assert found == pytest.approx(target, rel=0.2)


def test_the_loss_is_the_share_of_wrong_heads(model, demo):
    dev = demo[10:]
    lists = [model.sample(s, 20, sigma=0.7) for s in dev]
    for objective, trees in (
        ("mom", [trees.mom() for trees in lists]),
        ("oracle", [trees.oracle(s.heads) for trees, s in zip(lists, dev, strict=True)]),
    ):
        wrong = np.concatenate(trees) != np.concatenate([s.heads for s in dev])
        loss = Loss(model, dev, "multiplicative", 20, objective)
        assert loss(0.7) == pytest.approx(100 * wrong.mean())


def test_the_oracle_objective_wants_noise_and_a_long_list(model, demo):
    learned = learn_sigma(model, demo[10:], objective="oracle", choose_k=True, k=50)
    assert learned.sigma > 0.3
    assert learned.model.k == learned.k >= 50
    assert learned.loss < Loss(model, demo[10:], "multiplicative", 1, "oracle")(0) - 5


@pytest.mark.parametrize("method", ["search", "gradient"])
def test_a_sigma_for_each_template_is_stored_and_used(model, demo, method, tmp_path):
    options = {"method": method, "per_template": True, "k": 5, "objective": "oracle"}
    learned = learn_sigma(model, demo[10:13], **options, threads=1)
    learned.model.save(tmp_path / "model")
    loaded = tremula.load(tmp_path / "model")
    each = loaded.spread("multiplicative", learned.sigma)
    assert len(each) == 50
    assert np.exp(np.log(each).mean()) == pytest.approx(learned.sigma, rel=0.01)
    assert (loaded.sample(demo[15]).heads == model.sample(demo[15], sigma=each).heads).all()
    assert learn_sigma(model, demo[10:13], **options, threads=2).path == learned.path
    assert method == "search" or len(set(each)) > 10


def test_refusals(model, demo):
    with pytest.raises(InputError, match="no sentences"):
        learn_sigma(model, [])
    with pytest.raises(InputError, match="no gold tree"):
        learn_sigma(model, [replace(demo[0], heads=None)])
    with pytest.raises(InputError, match="must be mom or oracle"):
        learn_sigma(model, demo, objective="best")
