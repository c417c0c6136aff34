"""The paired bootstrap, comparisons and sweeps, each against a naive count."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tremula.base.errors import InputError
from tremula.figures.disputes import dispute_diagram
from tremula.lists.methods import KBEST, Method
from tremula.measure import sweeps
from tremula.measure.bootstrap import Ratios, paired_bootstrap
from tremula.measure.comparison import GROUPINGS, Comparison
from tremula.measure.disputes import disputed_sentences, disputes
from tremula.measure.evaluation import evaluate
from tremula.measure.standings import verdict
from tremula.models import corpora, shipped
from tremula.text import treebank

METHODS = {"noisy": Method(k=20, sigma=1), "K-best": Method(KBEST, 20)}


@pytest.fixture(scope="module")
def model():
    return shipped.all_languages("shift-reduce")


@pytest.fixture(scope="module")
def sentences():
    """The third has no gold tree."""
    found = corpora.demos()[0].read()
    found[2] = treebank.from_words(found[2].forms, found[2].tags)
    return found


def compare(model, sentences):
    return Comparison({name: evaluate(model, sentences, m, 1) for name, m in METHODS.items()})


@pytest.fixture(scope="module")
def found(model, sentences):
    return compare(model, sentences)


def _bootstrap(gains, sizes):
    gains, sizes = np.array(gains), np.array(sizes)
    return paired_bootstrap(Ratios(gains + sizes, sizes), Ratios(sizes, sizes))


def test_the_bootstrap_agrees_with_scipys():
    chance = np.random.default_rng(1)
    sizes = chance.integers(1, 40, 80)
    gains = chance.binomial(sizes, 0.3) - chance.binomial(sizes, 0.2)
    theirs = stats.bootstrap(
        (gains, sizes),
        lambda gain, size, axis: gain.sum(axis) / size.sum(axis),
        paired=True,
        method="percentile",
        random_state=chance,
    ).confidence_interval
    gain, low, high = np.ravel(_bootstrap(gains[:, None], sizes[:, None]))
    assert gain == pytest.approx(gains.sum() / sizes.sum(), rel=1e-12)
    assert (low, high) == pytest.approx(tuple(theirs), abs=0.05 * (high - low))


def test_a_column_found_in_one_unit_has_no_interval():
    gain, low, high = _bootstrap([[1, 2], [0, 2], [0, 2]], [[4, 4], [0, 4], [0, 4]])
    assert gain.tolist() == [0.25, 0.5]
    assert np.isnan([low[0], high[0]]).all() and low[1] == high[1] == 0.5


def group_of(by, sentence, place):
    if by == "tag":
        return sentence.tags[place]
    if by == "sentence length":
        return ["1–10", "11–20", "21–30"][(len(sentence) - 1) // 10]
    head = sentence.heads[place]
    bands = ["1", "2", "3–4", "3–4", "5–7", "5–7", "5–7", "8+"]
    return bands[min(abs(head - place - 1), 8) - 1] if head else "root"


@pytest.mark.parametrize("by", GROUPINGS)
@pytest.mark.parametrize("against", ["1-best", "K-best"])
def test_gains_by_group_equal_a_count_over_words(model, sentences, found, by, against):
    words, won = Counter(), Counter()
    for sentence in (s for s in sentences if s.heads is not None):
        trees = {name: model.klist(sentence, method).mom() for name, method in METHODS.items()}
        ours, theirs = trees["noisy"], trees.get(against, model.parse(sentence))
        for place, gold in enumerate(sentence.heads):
            words[group := group_of(by, sentence, place)] += 1
            won[group] += int(ours[place] == gold) - int(theirs[place] == gold)
    table = found.gains(against, by)
    assert against not in set(table["list"]) and any(won.values())
    rows = table[table["list"] == "noisy"].set_index("group")
    assert rows["words"].to_dict() == words
    assert rows["gain"].to_dict() == pytest.approx({g: 100 * won[g] / words[g] for g in words})


def test_the_overall_gain_is_the_difference_in_uas(found):
    gains, scores = found.gains(), found.scores
    assert gains["gain"].tolist() == pytest.approx(
        (scores["mom_uas"] - scores["best_uas"]).tolist()
    )
    assert ((gains["low"] < gains["gain"]) & (gains["gain"] < gains["high"])).all()


def test_each_model_gains_over_its_own_best_tree(found, sentences):
    other = evaluate(shipped.cross_lingual("English", "graph"), sentences, METHODS["noisy"], 1)
    both = Comparison({"noisy": found.evaluations["noisy"], "other": other})
    scores = both.scores
    assert scores["best_uas"].nunique() == 2
    assert np.allclose(both.gains()["gain"], scores["mom_uas"] - scores["best_uas"])


def test_the_verdict_follows_the_corrected_p():
    rows = {"system": [*"abcde"], "mom_gain": [1, 2, -1, -2, np.nan]}
    rows["mom_p_holm"] = [0.04, 0.05, 1, 0.001, np.nan]
    assert verdict(pd.DataFrame(rows), "x") == [
        "Better than x beyond chance: a.",
        "Too close to tell: b; c.",
        "Worse than x beyond chance: d.",
    ]


def test_disputes_are_the_words_whose_heads_differ_the_greatest_first(model, sentences, found):
    other = shipped.cross_lingual("English", "graph")
    first, second = found.evaluations["noisy"], evaluate(other, sentences, METHODS["noisy"], 1)
    counts = {}
    for place, sentence in enumerate(sentences):
        lists = [each.klist(sentence, METHODS["noisy"]) for each in (model, other)]
        ours, theirs = (trees.mom().tolist() for trees in lists)
        shares = {
            word: sum(trees.marginals[head, word] for trees, head in zip(lists, pair, strict=True))
            for word, pair in enumerate(zip(ours, theirs, strict=True), 1)
            if pair[0] != pair[1]
        }
        words = disputes(first.outcomes[place], second.outcomes[place])
        assert [d.word for d in words] == sorted(shares, key=lambda word: -shares[word])
        diagram = dispute_diagram(sentence, ours, words, ("#000000", "#000000"))
        assert [arc.head for arc in diagram.above] == ours
        assert {arc.dependent for arc in diagram.above if arc.label} == set(shares)
        names = other.label(sentence, np.array(theirs))
        for number, arc in enumerate(diagram.below, 1):
            at = arc.dependent - 1
            assert (arc.head, arc.label) == (theirs[at], f"{names[at]} ({number})")
            assert arc.wrong == (sentence.heads is not None and sentence.heads[at] != arc.head)
        counts[place] = len(shares)
    ranked = sorted(filter(counts.get, counts), key=lambda place: -counts[place])
    assert list(disputed_sentences(first, second).items()) == [(p, counts[p]) for p in ranked]
    assert max(counts.values()) > 2 and min(counts.values()) == 0


def test_shapes_and_confidence_add_up(found):
    scores = found.scores.set_index("list")
    ranks = found.percentiles().set_index(["list", "members", "percentile"])["uas"]
    assert ranks["noisy", "full", 100] == pytest.approx(scores["oracle_uas"]["noisy"])
    assert ranks["noisy", "full", 50] != ranks["noisy", "distinct", 50]
    assert ranks["K-best", "full", 50] == ranks["K-best", "distinct", 50]
    assert np.allclose(found.histogram().groupby(["list", "members"])["trees"].sum(), 100)
    for raw in (False, True):
        whole = found.coverage(raw).query("coverage == 1")
        assert np.allclose(100 * whole["accuracy"], scores["mom_uas"])
    assert np.allclose(found.trust()["calibration_error"], scores["calibration_error"])
    words, bins = found.evaluations["noisy"].words, found.reliability(True).query("list == 'noisy'")
    mean = np.average(bins["confidence"], weights=bins["arcs"])
    assert mean == pytest.approx(words["support"][words["gold"] >= 0].mean())


def test_sentences_come_in_order_of_disagreement(found, sentences):
    table = found.sentences()
    assert table["text"].tolist() == [sentences[place].text for place in table.index]
    scores = table[["1-best", *METHODS]]
    spread = (scores.max(axis=1) - scores.min(axis=1)) * table["words"]
    assert spread.dropna().is_monotonic_decreasing and table.index[-1] == 2


def test_without_gold_there_is_diversity_alone(model, sentences):
    bare = compare(model, sentences[2:3])
    assert not bare.scored and bare.scores["mom_uas"].isna().all()
    assert bare.scores["distinct_trees"][1] == 20 and bare.sentences()["noisy"][0] > 0
    with pytest.raises(InputError, match="gold"):
        bare.gains()


def test_a_sweep_over_k_equals_a_run_at_each_k(model, sentences):
    sweep = sweeps.sweep_k(model, sentences, METHODS, [1, 5, 20], threads=1)
    assert len(sweep) == 6
    for row in sweep.to_dict("records"):
        method = replace(METHODS[row.pop("list")], k=row.pop("k"))
        assert row == pytest.approx(evaluate(model, sentences, method, 1).summary(), nan_ok=True)


def test_the_map_of_gains_equals_a_run_at_each_sigma_and_k(model, sentences):
    some = [replace(sentences[0], heads=None), *sentences[1:5]]
    table = sweeps.gain_map(model, some, "additive", [1, 4, 9], seed=3, threads=1)
    assert len(table) == 24 and table["oracle_gain"].nunique() > 3
    for noise, sigma, k, *gains in table.to_numpy():
        alone = evaluate(model, some, Method(k=k, noise=noise, sigma=sigma, seed=3), 1).summary()
        expected = [alone[tree] - alone["best_uas"] for tree in ("mom_uas", "oracle_uas")]
        assert gains == pytest.approx(expected)


def test_a_sweep_over_sigma_spans_each_noises_own_scale(model, sentences):
    noises, references = model.parser.noises, {"K-best": METHODS["K-best"]}
    sweep = sweeps.sweep_sigma(model, sentences, noises, references, k=10, seed=3, threads=1)
    for noise in noises:
        rows = sweep[sweep["list"] == noise]
        assert rows["pairwise_distance"].min() < 12 and rows["pairwise_distance"].max() > 30
        row = rows.iloc[4]
        alone = evaluate(model, sentences, Method(k=10, noise=noise, sigma=row["sigma"], seed=3), 1)
        assert row["head_entropy"] == alone.summary()["head_entropy"]
    assert sweep["list"][sweep["sigma"].isna()].tolist() == ["K-best"]
