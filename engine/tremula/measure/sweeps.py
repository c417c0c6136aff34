"""What sigma and K do to a corpus's lists. Each row holds an `Evaluation.summary`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tremula.base.parallel import Progress, ordered_map, stage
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
