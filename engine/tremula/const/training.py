"""Training the network: Adam on small batches, choosing the epoch by F1 on development trees."""

from collections.abc import Sequence

import numpy as np

from tremula.base.errors import InputError
from tremula.base.jit import kernel
from tremula.base.parallel import Progress
from tremula.const.gradient import Batch, backpropagate, join
from tremula.const.model import Model, Recipe
from tremula.const.network import FAST, FIRST_PAIR, LAST_PAIR, NONE, Network, blank, unroll
from tremula.const.scoring import evaluate
from tremula.const.tree import Tree
from tremula.const.vocabulary import Vocabulary

BATCH = 16
RATE = 4e-3
WEIGHT_DECAY = 0.1
DROPOUT = 0.2
WORD_DROPOUT = 0.2
VALIDATION_BEAM = 5


def train(
    trees: Sequence[Tree],
    recipe: Recipe | None = None,
    dev: Sequence[Tree] = (),
    progress: Progress | None = None,
) -> Model:
    """Train a parser. With `dev`, keep the best of the later epochs; without it, the last."""
    recipe = recipe or Recipe()
    if not any(tree.spans for tree in trees):
        raise InputError("There are no bracketed trees to train on")
    if dev and not any(tree.spans for tree in dev):
        raise InputError("The development sentences have no trees to score against")
    random = np.random.default_rng(recipe.seed)
    vocabulary = Vocabulary.of(trees, recipe.min_count)
    net, gradient = (blank(vocabulary, recipe.hidden, recipe.ablation) for _ in range(2))
    net.flat[:] = random.normal(0, 0.4 / recipe.hidden**0.5, len(net.flat))
    moments = np.zeros((2, len(net.flat)), np.float32)
    examples = [example(vocabulary, net, tree) for tree in trees]
    dropout = _Dropout(random, recipe.hidden)

    # A small treebank gets smaller batches, so that it still gets enough updates.
    size = min(BATCH, 1 + len(trees) // 200)
    starts = range(0, len(trees), size)
    updates, done = recipe.epochs * len(starts), 0
    best, best_f1 = net, -1.0
    for epoch in range(1, recipe.epochs + 1):
        order = random.permutation(len(trees))
        for start in starts:
            batch = join([examples[index] for index in order[start : start + size]])
            hidden_words = random.random((len(batch.steps), 2)) < WORD_DROPOUT
            for column, hide in zip((LAST_PAIR, FIRST_PAIR), hidden_words.T, strict=True):
                batch.steps[hide, column] = NONE
            backpropagate(net, batch, dropout.mask(len(batch.steps)), gradient)
            done += 1
            # The rate warms up, then falls to zero, and takes the weight decay down with it.
            rate = RATE * (size / BATCH) ** 0.5 * min(done / 100, 1 - (done - 1) / updates)
            _adam(net.flat, gradient.flat, moments, done, rate, rate * WEIGHT_DECAY)
            if progress:
                progress(done, updates)
        if epoch == recipe.epochs or (dev and 2 * epoch > recipe.epochs):
            candidate = Model(vocabulary, _rounded(net, vocabulary, recipe), recipe)
            parsed = [candidate.parse(tree, VALIDATION_BEAM) for tree in dev]
            f1 = evaluate(dev, parsed).f1 if dev else 0.0
            if f1 >= best_f1:
                best, best_f1, best_epoch = candidate.net, f1, epoch
    about = {"sentences": len(trees), "words": sum(map(len, trees)), "epoch": best_epoch}
    return Model(vocabulary, best, recipe, about | ({"dev_f1": best_f1} if dev else {}))


def example(vocabulary: Vocabulary, net: Network, tree: Tree) -> Batch:
    words, decisions = vocabulary.encode(tree), vocabulary.derive(tree)
    return Batch(unroll(net, words, decisions), decisions, words)


def _rounded(net: Network, vocabulary: Vocabulary, recipe: Recipe) -> Network:
    """A copy at the precision of a model file, so that saving changes no parse."""
    copy = blank(vocabulary, recipe.hidden, recipe.ablation)
    copy.flat[:] = net.flat.astype(np.float16)
    return copy


class _Dropout:
    """Masks made of rows from a fixed pool: drawing every bit afresh costs as much as the rest."""

    def __init__(self, random: np.random.Generator, hidden: int) -> None:
        self.random = random
        self.pool = (random.random((1024, hidden)) >= DROPOUT) / np.float32(1 - DROPOUT)
        self.pool[:, -1] = 1

    def mask(self, steps: int) -> np.ndarray:
        return self.pool[self.random.integers(len(self.pool), size=steps)]


@kernel(fastmath=FAST)
def _adam(
    weights: np.ndarray,
    gradient: np.ndarray,
    moments: np.ndarray,
    t: int,
    rate: float,
    decay: float,
) -> None:
    """Update `t` of AdamW (Loshchilov and Hutter 2019). It leaves the gradient at zero."""
    f = np.float32
    step, shrink = f(rate * np.sqrt(1 - 0.995**t) / (1 - 0.9**t)), f(1 - decay)
    for i in range(len(weights)):
        g = gradient[i]
        gradient[i] = 0
        mean = f(0.9) * moments[0, i] + f(0.1) * g
        square = f(0.995) * moments[1, i] + f(0.005) * g * g
        # Rows of rare words would decay into denormals, which are slow on many processors.
        moments[0, i] = mean if abs(mean) > f(1e-20) else f(0)
        moments[1, i] = max(square, f(1e-20))
        weights[i] = shrink * weights[i] - step * mean / (np.sqrt(square) + f(1e-3))
