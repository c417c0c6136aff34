import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tremula import tagger
from tremula.base import archive
from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.lists.methods import KBEST, ONE_BEST, Method
from tremula.lists.noise import Noise, perturb
from tremula.measure.tags import evaluate, scores
from tremula.models import english
from tremula.tagger import TagList, features, viterbi
from tremula.tagger.spelling import spell
from tremula.text import treebank

DEMO = treebank.read(DATA / "demo" / "en.conllu")
WORDS = ("The", "heron", "ducks")


@pytest.fixture(scope="module")
def small():
    return tagger.train(DEMO)


def total(emissions, transitions, path):
    before = (-1, *path[:-1])
    return emissions[range(len(path)), path].sum() + transitions[before, path].sum()


def naive_scores(model, forms, values):
    """Emissions and transitions, from a dense table of the weights."""
    keys, starts, tags, _ = model.weights
    size = len(model.tags)
    dense = np.zeros((len(starts) - 1, size))
    dense[np.repeat(np.arange(len(dense)), np.diff(starts)), tags] = values
    rows = dict(zip(keys.sorted.tolist(), dense[size + 1 :], strict=True))
    fired = features.keys(spell(forms), model.lexicon)
    emissions = [sum(rows.get(key, 0) for key in word) for word in fired.tolist()]
    return np.array(emissions), dense[: size + 1]


def every_score(model, forms, values):
    lattice = naive_scores(model, forms, values)
    paths = itertools.product(range(len(model.tags)), repeat=len(forms))
    return {path: total(*lattice, path) for path in paths}


@given(st.integers(1, 5), st.integers(1, 4), st.integers(1, 60), st.integers(0, 999))
def test_kbest_agrees_with_enumeration_through_ties_and_barred_tags(n, size, k, seed):
    rng = np.random.default_rng(seed)
    emissions = rng.integers(-2, 3, (n, size)).astype(np.float32)
    transitions = rng.integers(-2, 3, (size + 1, size)).astype(np.float32)
    emissions[:, 1:][rng.random((n, size - 1)) < 0.2] = -np.inf
    totals = (total(emissions, transitions, p) for p in itertools.product(range(size), repeat=n))
    expected = sorted(filter(np.isfinite, totals), reverse=True)[:k]

    paths = viterbi.kbest(emissions, transitions, k)
    assert [total(emissions, transitions, path) for path in paths] == expected
    assert len(set(map(tuple, paths))) == len(paths)
    best = np.empty(n, np.int32)
    viterbi.best(emissions.copy(), transitions, best)
    assert best.tolist() == paths[0].tolist()


def test_the_taggers_kbest_is_exact(small):
    totals = every_score(small, WORDS, small.weights.values)
    found = [totals[tuple(path)] for path in small.kbest(WORDS, 50).numbers]
    assert found == pytest.approx(sorted(totals.values(), reverse=True)[:50], abs=1e-4)


@pytest.mark.parametrize("kind", ["multiplicative", "additive"])
def test_each_sample_is_the_best_sequence_under_its_own_weights(small, kind):
    sequences = small.sample(WORDS, 6, noise=kind, sigma=4, seed=7)
    assert len(sequences.distinct()[0]) > 2
    for k, path in enumerate(sequences.numbers):
        totals = every_score(small, WORDS, perturb(small.weights.values, Noise(kind, 4, 7), k))
        assert totals[tuple(path)] == pytest.approx(max(totals.values()), abs=1e-4)


def test_sigma_0_gives_the_best_sequence_and_k_changes_no_sample(small):
    distinct, _ = small.sample(WORDS, 9, sigma=0).distinct()
    assert list(distinct) == [small.tag(WORDS)]
    assert list(small.sample(WORDS, 40, sigma=1))[:9] == list(small.sample(WORDS, 9, sigma=1))


def test_given_tags_hold_in_every_list(small):
    fixed = ("_", "VERB", "_")
    for sequences in (
        small.sample(WORDS, sigma=5, given=fixed),
        small.kbest(WORDS, 999, given=fixed),
    ):
        assert {tags[1] for tags in sequences} == {"VERB"}
    assert len(sequences) == len(small.tags) ** 2
    with pytest.raises(InputError, match="not trained on the tag 'NN'"):
        small.tag(WORDS, given=("_", "NN", "_"))


def test_a_list_and_its_scores():
    sequences = TagList([[1, 0], [0, 0], [0, 0], [1, 1]], ["A", "B"])
    assert sequences.marginals.tolist() == [[0.5, 0.75], [0.5, 0.25]]
    assert sequences.vote() == ("B", "A")  # The tie goes to the first member.
    distinct, counts = sequences.distinct()
    assert (list(distinct), counts.tolist()) == ([("A", "A"), ("B", "A"), ("B", "B")], [2, 1, 1])
    assert sequences.accuracy(("A", "unseen")).tolist() == [0, 50, 50, 0]
    assert scores([sequences] * 2, [("B", "B"), None]) == pytest.approx((50, 100, 3, 100 * 7 / 12))


def test_a_saved_tagger_gives_the_same_lists(small, tmp_path):
    small.save(tmp_path / "tagger")
    loaded = tagger.load(tmp_path / "tagger")
    assert list(loaded.sample(DEMO[0].forms, sigma=1)) == list(small.sample(DEMO[0].forms, sigma=1))


@pytest.mark.parametrize("name", ["gaps", "counts", "tags", "values", "words", "classes"])
@pytest.mark.parametrize("damage", [lambda a: a[1:], lambda a: np.full(a.shape, 200.0)])
def test_a_damaged_tagger_is_refused(small, tmp_path, name, damage):
    path = tmp_path / "tagger"
    small.save(path)
    with archive.opened(path, "tagger", 2) as (meta, arrays):
        archive.save(path, "tagger", 2, meta, arrays | {name: damage(arrays[name])})
    with pytest.raises(InputError, match="damaged"):
        tagger.load(path)


def test_a_tagger_that_never_erred_has_no_weights_and_still_tags():
    assert tagger.train([treebank.from_words(["a"], ["X"])]).sample(["b", "c"]).vote() == ("X", "X")


def test_bad_arguments_are_named(small):
    many = [treebank.from_words(["a"], [f"T{i}"]) for i in range(101)]
    for call, message in [
        (lambda: small.tag("I saw her"), "list of words"),
        (lambda: small.tag([]), "number of words"),
        (lambda: small.sample(WORDS, sigma=-1), "Sigma"),
        (lambda: small.sample(WORDS, noise="gumbel"), "multiplicative or additive"),
        (lambda: small.kbest(WORDS, 0), "K must"),
        (lambda: tagger.train([]), "no sentences"),
        (lambda: tagger.train(many), "limit of 100"),
        (lambda: english.penn_tagger().fill(DEMO[0]), "needs UPOS"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_accuracy_on_english_ewt(treebanks):
    files = treebanks / "ud-full" / "UD_English-EWT"
    test = treebank.read(files / "en_ewt-ud-test.conllu.gz")
    for model in (english.tagger(), english.penn_tagger()):
        assert evaluate(model, test, Method(ONE_BEST), 1).vote_accuracy >= 93.5
    for method in (Method(), Method(KBEST)):
        assert evaluate(english.tagger(), test[:200], method, 1).oracle_accuracy >= 97
