"""Learning sigma on development data (Doitch et al. 2019, section 3).

The loss is Eq. 10: the expected percentage of words that get a wrong head, in the list's MOM tree
or in its oracle tree. It can be minimised in two ways.

- "search" tries sigmas on the same noise z. Two losses then differ by sigma alone, not by luck.
- "gradient" descends the paper's Eq. 12, whose estimate is unbiased but very noisy.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.base.limits import MAX_SEED, MAX_SIGMA, check_k, check_seed, check_whole
from tremula.base.parallel import Progress, ordered_map
from tremula.lists import metrics
from tremula.lists.klist import KList
from tremula.lists.methods import DEFAULT_K, DEFAULT_SIGMA
from tremula.lists.noise import WEIGHT_NOISES, Noise, Sigma
from tremula.models.model import Model
from tremula.text.treebank import Sentence, checked_sentences

OBJECTIVES: dict[str, Callable[[KList, np.ndarray], np.ndarray]] = {
    "mom": lambda trees, gold: trees.mom(),
    "oracle": KList.oracle,
}
METHODS = ("search", "gradient")
K_CHOICES = (10, 25, 50, 100, 200)

_SMALLEST = 2.0**-8
_CLEARLY_WORSE = 0.25  # On a few thousand words, chance moves the loss by less than this.
_AS_GOOD = 0.05  # A shorter list is chosen if it loses no more than this.
# This many sentences in a row share a seed. The expectation needs many seeds, but the parser can
# reuse its noisy weights only while the seed stays the same.
_SAME_NOISE = 25
_STEPS, _BATCH = 40, 16


class Step(NamedTuple):
    """A sigma that was tried. With one for each template, this is their geometric mean."""

    sigma: float
    loss: float


class Learned(NamedTuple):
    model: Model  # With the sigma, and with its confidence calibrated to match.
    sigma: float
    k: int
    loss: float
    path: list[Step]


def learn_sigma(
    model: Model,
    dev: Sequence[Sentence],
    *,
    noise: str | None = None,
    k: int = DEFAULT_K,
    objective: str = "mom",
    method: str = "search",
    per_template: bool = False,
    choose_k: bool = False,
    max_sentences: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Learned:
    """Find the sigma with the least loss on `dev`, or on a sample of `max_sentences` of it."""
    noise = model.checked_noise(noise)
    k = check_k(k)
    seed = check_seed(seed)
    for name, value, choices in (("objective", objective, OBJECTIVES), ("method", method, METHODS)):
        if value not in choices:
            raise InputError(f"The {name} must be {' or '.join(choices)}, not {value!r}")
    if per_template and not (model.parser.templates and noise in WEIGHT_NOISES):
        raise InputError(f"This parser has one sigma for all its {noise} noise")
    if not dev:
        raise InputError("There are no sentences to learn sigma on")
    dev = [model.tagged(sentence) for sentence in checked_sentences(dev)]
    for sentence in dev:
        model.check(sentence)
        sentence.gold()
    if max_sentences is not None:
        check_whole("The number of sentences", max_sentences, 1, 10**9)
        dev = random.Random(seed).sample(dev, min(len(dev), max_sentences))

    # The profile is being learned afresh, so an old one must not scale the sigmas that are tried.
    profiles = {kind: profile for kind, profile in model.profiles.items() if kind != noise}
    model = replace(model, profiles=profiles)
    ticks = count(1)
    loss = Loss(model, dev, noise, k, objective, seed, threads)
    if progress:
        loss = replace(loss, tick=lambda: progress(next(ticks), 0))
    templates = len(model.parser.templates) if per_template else 1
    start = model.parser.sigmas.get(noise, DEFAULT_SIGMA)
    if method == "gradient":
        sigmas, path = _descend(loss, np.full(templates, start), Loss.gradient)
    else:
        best, path = _search(loss, start)
        sigmas = np.full(templates, best)
        if per_template:
            moved, more = _descend(loss, sigmas, Loss.difference)
            sigmas = min(sigmas, moved, key=lambda values: loss(_sigma(values)))
            path += more

    sigma = float(f"{_geometric_mean(sigmas):.3g}")
    if per_template:
        profiles = {**profiles, noise: tuple((sigmas / sigma).round(3).tolist())}
    model = replace(model, sigmas={**model.sigmas, noise: sigma}, profiles=profiles)
    lists = replace(loss, k=max(K_CHOICES) if choose_k else k).lists(model.spread(noise, sigma))
    if choose_k:
        cut = {size: [trees.first(size) for trees in lists] for size in K_CHOICES}
        losses = {size: loss.of(shorter) for size, shorter in cut.items()}
        k = min(size for size in K_CHOICES if losses[size] <= min(losses.values()) + _AS_GOOD)
        model, lists = replace(model, k=k), cut[k]
    if noise == model.checked_noise(None):  # What `parse` uses unless told otherwise.
        model = model.calibrated(dev, lists)
    return Learned(model, sigma, k, loss.of(lists), path)


@dataclass(frozen=True)
class Loss:
    """Eq. 10, with noise that depends on `seed` but not on sigma."""

    model: Model
    sentences: Sequence[Sentence]
    noise: str
    k: int
    objective: str = "mom"
    seed: int = 0
    threads: int | None = 1
    tick: Callable[[], None] = lambda: None

    def __call__(self, sigma: Sigma) -> float:
        return self.of(self.lists(sigma))

    def lists(self, sigma: Sigma) -> list[KList]:
        def sample(i: int) -> KList:
            seed = (self.seed + i // _SAME_NOISE) & MAX_SEED
            return self.model.sample(
                self.sentences[i], self.k, noise=self.noise, sigma=sigma, seed=seed
            )

        places = range(len(self.sentences))
        return list(ordered_map(sample, places, self.threads, lambda done, total: self.tick()))

    def of(self, lists: Sequence[KList]) -> float:
        return sum(map(self._share, self.sentences, lists))

    def gradient(self, sigmas: np.ndarray) -> tuple[np.ndarray, float]:
        """Eq. 12: an unbiased estimate of d loss / d log sigma, and the loss itself.

        For Gaussian noise, d log q / d log sigma is z² - 1, summed over the weights that the search
        read. Each sentence gets two independent lists, each the other's baseline.
        """

        def estimate(i: int) -> tuple[np.ndarray, float]:
            sentence, losses, scores = self.sentences[i], [], []
            for draw in range(2):
                noise = Noise(self.noise, _sigma(sigmas), (self.seed + 2 * i + draw) & MAX_SEED)
                heads, score = self.model.parser.sample_with_score(sentence, self.k, noise)
                losses.append(self._share(sentence, KList.parsed(heads)))
                scores.append(score if len(sigmas) > 1 else score.sum(keepdims=True))
            return (losses[0] - losses[1]) * (scores[0] - scores[1]) / 2, sum(losses) / 2

        places = range(len(self.sentences))
        parts = list(ordered_map(estimate, places, self.threads, lambda done, total: self.tick()))
        return np.sum([slope for slope, _ in parts], axis=0), sum(loss for _, loss in parts)

    def difference(self, sigmas: np.ndarray) -> tuple[np.ndarray, float]:
        """As `gradient`, by moving all the sigmas up or down on the same noise (Spall 1992)."""
        move = np.random.default_rng(self.seed).choice([-0.3, 0.3], len(sigmas))
        up, down = (self(_sigma(sigmas * np.exp(sign * move))) for sign in (1, -1))
        return (up - down) / (2 * move), (up + down) / 2

    def _share(self, sentence: Sentence, trees: KList) -> float:
        gold = sentence.gold()
        wrong = len(gold) - int(metrics.correct(OBJECTIVES[self.objective](trees, gold), gold))
        return 100 * wrong / self._words

    @cached_property
    def _words(self) -> int:
        return sum(map(len, self.sentences))


def _search(loss: Loss, start: float) -> tuple[float, list[Step]]:
    """Double and halve sigma until the loss is clearly worse, then fit a parabola near the best."""
    tried = {start: loss(start)}
    for factor in (2, 0.5):
        sigma = start
        while tried[sigma] < min(tried.values()) + _CLEARLY_WORSE:
            # High sigmas are slow to sample, so take half steps once the loss has stopped falling.
            sigma *= 2**0.5 if factor > 1 and tried[sigma] > min(tried.values()) else factor
            # Below the best, the loss only levels off towards that of the 1-best tree.
            if not max(_SMALLEST, min(tried, key=tried.__getitem__) / 2) <= sigma <= MAX_SIGMA:
                break
            tried[sigma] = loss(sigma)
    best = min(tried, key=tried.__getitem__)
    for sigma in (best / 2**0.5, best * 2**0.5):
        if sigma <= MAX_SIGMA and not np.isclose(sigma, list(tried)).any():
            tried[sigma] = loss(sigma)
    near = [sigma for sigma in tried if best / 2.01 < sigma < best * 2.01]
    best = min(near, key=tried.__getitem__)
    if len(near) > 3:
        bend, slope, _ = np.polyfit(near, [tried[sigma] for sigma in near], 2)
        if bend > 1e-9:
            best = float(np.clip(-slope / (2 * bend), min(near), max(near)))
    return best, [Step(*step) for step in tried.items()]


def _descend(
    loss: Loss, sigmas: np.ndarray, slope_of: Callable[[Loss, np.ndarray], tuple[np.ndarray, float]]
) -> tuple[np.ndarray, list[Step]]:
    """RMSProp on log sigma, over small batches, averaging the second half of the way."""
    chance = random.Random(loss.seed)
    logs, square = np.log(sigmas), np.zeros(len(sigmas))
    visited, path = [], []
    for step in range(1, _STEPS + 1):
        batch = chance.sample(loss.sentences, min(_BATCH, len(loss.sentences)))
        part = replace(loss, sentences=batch, seed=chance.randint(0, MAX_SEED))
        slope, value = slope_of(part, np.exp(logs))
        path.append(Step(_geometric_mean(np.exp(logs)), value))
        square += (slope**2 - square) / min(step, 10)
        logs = logs - 0.2 / step**0.5 * slope / (np.sqrt(square) + 1e-9)
        logs = np.clip(logs, np.log(_SMALLEST), np.log(MAX_SIGMA))
        visited.append(logs)
    return np.exp(np.mean(visited[_STEPS // 2 :], axis=0)), path


def _sigma(values: np.ndarray) -> Sigma:
    held = np.minimum(values, MAX_SIGMA).tolist()
    return tuple(held) if len(held) > 1 else held[0]


def _geometric_mean(values: np.ndarray) -> float:
    return float(np.exp(np.log(values).mean()))
