"""The graph parser's features, learning, noise and storage."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

import tremula
from tremula import InputError
from tremula.base.folders import DATA
from tremula.lists.noise import Noise, perturb
from tremula.lists.spanning import best_tree
from tremula.parsers.graph import arc_noise, parser
from tremula.parsers.graph.features import (
    SPARE,
    compile_templates,
    find_slots,
    lay_out,
    offsets,
    words_of,
)
from tremula.parsers.graph.likelihood import gradient
from tremula.parsers.graph.matrix_tree import log_partition, marginals
from tremula.text import treebank

SENTENCES = tremula.read(DATA / "demo" / "en.conllu")


@pytest.fixture(scope="module")
def model():
    return tremula.train(SENTENCES[1:], parser="graph")


def slots(templates, sentence, head, word):
    features, letters = compile_templates(templates, 22)
    words = words_of(sentence, letters)
    layout = lay_out(features, words)
    return layout.slots[: find_slots(features, words, layout, head, word)].tolist()


def naive_scores(graph, sentence, weights):
    scores = np.full((len(sentence) + 1,) * 2, -np.inf)
    for head, word in np.ndindex(scores.shape):
        if word not in (0, head):
            places = np.add.outer(
                slots(graph.templates, sentence, head, word), [0, *offsets(head, word)]
            )
            scores[head, word] = weights[places].sum()
    return scores


def tagged(tags):
    return treebank.from_words(tags.split(), tags.split())


@pytest.mark.parametrize(
    ("template", "same", "different"),
    [
        ("ht dt", "VERB X X X NOUN", "VERB ADP DET ADJ PRON"),
        ("d-t", "X X X ADJ X", "VERB ADP DET DET NOUN"),
        ("d<t", "X X X ADP X", "VERB PRON DET ADJ NOUN"),
        ("d<<t", "X X VERB ADP X", "VERB SCONJ DET ADJ NOUN"),
        ("ht verbs", "VERB X X X VERB", "VERB ADP VERB ADJ NOUN"),
        ("ht between", "VERB DET ADJ ADP NOUN", "VERB ADP DET DET NOUN"),
    ],
)
def test_a_template_sees_what_it_names(template, same, different):
    base = slots([template], tagged("VERB ADP DET ADJ NOUN"), 1, 5)
    assert slots([template], tagged(same), 1, 5) == base
    assert slots([template], tagged(different), 1, 5) != base


def test_scores_are_sums_of_weights(model):
    graph, sentence = model.parser, SENTENCES[0]
    expected = naive_scores(graph, sentence, graph.weights * parser.UNIT)
    np.testing.assert_array_equal(graph.scores(sentence), expected)


@pytest.mark.parametrize("n", [1, 2, 6])
def test_gradient_against_finite_differences(n):
    scores = np.random.default_rng(n).normal(size=(n + 1, n + 1))
    gold = np.arange(n)
    for (head, word), slope in np.ndenumerate(gradient(scores, gold)):
        moved = scores.copy()
        moved[head, word + 1] += 1e-6
        expected = (gold[word] == head) - (log_partition(moved) - log_partition(scores)) / 1e-6
        assert slope == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("delex", [False, True])
@pytest.mark.parametrize("size", [1, 20])
def test_it_learns_its_training_trees(delex, size):
    trained = tremula.train(SENTENCES[:size], parser="graph", delex=delex)
    right = np.concatenate([trained.parse(s) == s.heads for s in SENTENCES[:size]])
    assert right.mean() > 0.97


def test_it_learns_crossing_arcs_and_other_tag_sets():
    text = treebank.write(tagged("AA BB CC DD"), [3, 4, 0, 3])
    (sentence,) = treebank.from_lines(text.split("\n"), "")
    assert tremula.train([sentence], parser="graph").parse(sentence).tolist() == [3, 4, 0, 3]


def test_a_delexicalised_model_sees_no_words():
    graph = tremula.train(SENTENCES, parser="graph", delex=True, dev=SENTENCES[:2]).parser
    blank = tagged(" ".join(SENTENCES[0].tags))
    np.testing.assert_array_equal(graph.scores(blank), graph.scores(SENTENCES[0]))


def test_accuracy_on_a_real_treebank(treebanks):
    train, dev = (
        tremula.read(next((treebanks / "ud" / "UD_Danish-DDT").glob(f"*-{split}*")))[:300]
        for split in ("train", "dev")
    )
    trained = tremula.train(train, parser="graph")
    assert np.concatenate([trained.parse(s) == s.heads for s in dev]).mean() > 0.75


@pytest.mark.parametrize("kind", ["multiplicative", "additive"])
def test_weight_noise_against_one_decode_a_sample(model, kind):
    graph, noise = model.parser, Noise(kind, 0.3 if kind == "additive" else 10, seed=3)
    sentence = tagged("PRON VERB DET NOUN ADP NOUN")
    trees = graph.sample(sentence, 20, noise)
    assert len(np.unique(trees, axis=0)) > 2
    for k in (0, 1, 2, 19):
        weights = perturb(graph.weights * parser.UNIT, noise, k) * (graph.weights != 0)
        assert trees[k].tolist() == best_tree(naive_scores(graph, sentence, weights)).tolist()


def test_each_template_takes_its_own_sigma(model):
    sentence, count = SENTENCES[0], len(model.parser.templates)

    def distinct(template):
        sigma = tuple(20.0 * (name == template) for name in model.parser.templates)
        return model.sample(sentence, 20, noise="additive", sigma=sigma).diversity().distinct_trees

    assert distinct("dw") > 1 and distinct("ht dt between") > 1 and distinct(None) == 1
    with pytest.raises(InputError, match="one sigma"):
        model.sample(sentence, noise="gumbel", sigma=(1.0,) * count)


@pytest.mark.parametrize("kind", parser.Graph.noises)
def test_samples_depend_on_the_seed_and_their_number_alone(model, kind, monkeypatch):
    def sample(k, sigma=2, seed=0):
        return model.sample(SENTENCES[0], k, noise=kind, sigma=sigma, seed=seed).heads

    many = sample(40)
    assert (sample(3, sigma=0) == model.parse(SENTENCES[0])).all()
    assert (sample(40, seed=1) != many).any()
    monkeypatch.setattr(parser, "_BATCH_ARCS", 1)
    monkeypatch.setattr(arc_noise, "_BATCH_ARCS", 1)
    assert (sample(21) == many[:21]).all()


@pytest.mark.parametrize(("kind", "law"), [("gumbel", stats.gumbel_r), ("gaussian", stats.norm)])
def test_arc_noise_has_its_distribution_and_is_independent(kind, law):
    noisy = arc_noise.perturbed(np.ones((4, 4)), range(5000), Noise(kind, 2.0)).reshape(-1, 16)
    assert stats.kstest(noisy.ravel(), law(1, 2).cdf).pvalue > 0.001
    assert np.abs(np.corrcoef(noisy.T) - np.eye(16)).max() < 0.06


def test_gumbel_noise_is_exact_where_no_cycle_can_form():
    scores = np.random.default_rng(0).normal(size=(6, 6))
    scores[np.tril_indices(6)] = scores[0, 2:] = -np.inf
    trees = tremula.KList(arc_noise.perturbed_trees(scores, 10_000, Noise("gumbel", 1.0)))
    np.testing.assert_allclose(marginals(scores)[:, 1:], softmax(scores[:, 1:], axis=0))
    np.testing.assert_allclose(trees.marginals, marginals(scores), atol=0.02)


def test_a_one_word_sentence(model):
    word = tagged("INTJ")
    assert model.kbest(word).heads.tolist() == [[0]]
    assert model.gibbs(word, 2).heads.tolist() == model.sample(word, 2).heads.tolist() == [[0], [0]]
    assert model.marginals(word).tolist() == [[0, 1], [0, 0]]


def test_saving_and_loading(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = tremula.load(tmp_path / "model").parser
    np.testing.assert_array_equal(loaded.scores(SENTENCES[0]), model.parser.scores(SENTENCES[0]))


@pytest.mark.parametrize(
    ("templates", "weights"),
    [
        (["ht"], np.zeros(256, np.int8)),
        (["ht"], np.zeros(256 + SPARE)),
        *((bad, np.zeros(256 + SPARE, np.int8)) for bad in ([], ["hq"], ["between", "ht"])),
    ],
)
def test_restore_refuses_what_kernels_could_not_index(templates, weights):
    with pytest.raises(ValueError):
        parser.Graph.restore({"templates": templates}, {"weights": weights})
