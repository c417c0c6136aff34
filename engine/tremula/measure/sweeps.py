"""What sigma and K do to a corpus's lists. A sweep's rows each hold an `Evaluation.summary`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from tremula.base.parallel import Progress, ordered_map, stage
from tremula.lists import metrics
from tremula.lists.methods import DEFAULT_K, PERTURB, Method
from tremula.measure.evaluation import Evaluation, Outcome, evaluate, outcome
from tremula.models.model import Model
from tremula.text.treebank import Sentence

_LADDER = [2.0**power for power in range(-6, 4)]
_FACTORS = (1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 1, 3 / 2, 2)
_VARIED = 25  # At a good sigma, two trees differ on about this percentage of the words.
_MORE_VARIED = 8  # The least that the noise must add to that percentage.
_PROBE = 10  # The probe samples this many trees of this many sentences.


def sigma_range(model: Model, sentences: Sequence[Sentence], noise: str) -> list[float]:
    """Sigmas from faint to harmful. Each noise and model has its own scale, so probe for it."""

    def distance(sigma: float) -> float:
        lists = (model.sample(s, _PROBE, noise=noise, sigma=sigma) for s in sentences[:_PROBE])
        return float(np.mean([trees.diversity().pairwise_distance for trees in lists]))

    # The members of a mixed parser disagree even without noise.
    enough = max(_VARIED, distance(0) + _MORE_VARIED)
    scale = next((sigma for sigma in _LADDER if distance(sigma) >= enough), _LADDER[-1])
    return [float(f"{scale * factor:.2g}") for factor in _FACTORS]


def sweep_sigma(
    model: Model,
    sentences: Sequence[Sentence],
    noises: Sequence[str],
    references: Mapping[str, Method],
    *,
    k: int = DEFAULT_K,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each noise and sigma, on the same draws, and one for each reference."""
    points = [
        (noise, sigma, Method(PERTURB, k, noise, sigma, seed))
        for noise in noises
        for sigma in sigma_range(model, sentences, noise)
    ]
    points += [(name, np.nan, method) for name, method in references.items()]
    rows = []
    for place, (name, sigma, method) in enumerate(points):
        result = evaluate(model, sentences, method, threads, stage(progress, place, len(points)))
        rows.append({"list": name, "sigma": sigma, "k": method.k, **result.summary()})
    return pd.DataFrame(rows)


def sweep_k(
    model: Model,
    sentences: Sequence[Sentence],
    methods: Mapping[str, Method],
    ks: Sequence[int],
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each method and K. Each list is made once, and cut to every length."""
    rows = []
    for place, (name, method) in enumerate(methods.items()):

        def cuts(sentence: Sentence, method: Method = method) -> list[Outcome]:
            trees = model.klist(sentence, replace(method, k=max(ks)))
            return [outcome(model, sentence, trees.first(k)) for k in ks]

        found = ordered_map(cuts, sentences, threads, stage(progress, place, len(methods)))
        for k, outcomes in zip(ks, zip(*found, strict=True), strict=True):
            rows.append({"list": name, "k": k, **Evaluation(sentences, outcomes).summary()})
    return pd.DataFrame(rows)


def gain_map(
    model: Model,
    sentences: Sequence[Sentence],
    noise: str,
    ks: Sequence[int],
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each sigma and K, with the gains in UAS of the MOM and oracle trees over 1-best.

    Each sigma has one list, which is cut to every length. Sentences without gold are left out.
    """
    sigmas = sigma_range(model, sentences, noise)
    scored = [sentence for sentence in sentences if sentence.heads is not None]
    words = sum(map(len, scored)) or np.nan

    def gained(sentence: Sentence, sigma: float) -> np.ndarray:
        trees = model.sample(sentence, max(ks), noise=noise, sigma=sigma, seed=seed)
        gold = sentence.gold()
        each = metrics.correct(trees.heads, gold)
        right = [(metrics.correct(trees.first(k).mom(), gold), each[:k].max()) for k in ks]
        return np.array(right) - metrics.correct(model.parse(sentence), gold)

    rows = []
    for place, sigma in enumerate(sigmas):
        report = stage(progress, place, len(sigmas))
        found = ordered_map(partial(gained, sigma=sigma), scored, threads, report)
        gains = 100 * sum(found, np.zeros((len(ks), 2))) / words
        rows += [(noise, sigma, k, *gain) for k, gain in zip(ks, gains, strict=True)]
    return pd.DataFrame(rows, columns=["list", "sigma", "k", "mom_gain", "oracle_gain"])
