"""The tagger's sparse weights, and the scores that they give with and without noise."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.noise import gaussian, stream
from tremula.tagger.index import Index, find, index_of
from tremula.tagger.viterbi import best

_MOST = 130_000  # Weights. More would add a tenth of a point at most.
_STEP = 1 / 16  # Weights are whole multiples of this, which compress well.


class Weights(NamedTuple):
    """Row r holds `values[starts[r]:starts[r + 1]]`, each for one of `tags`.

    With T tags, the first T + 1 rows are the transitions, and a row for each of `keys` follows.
    """

    keys: Index
    starts: np.ndarray
    tags: np.ndarray
    values: np.ndarray

    def rows(self, keys: np.ndarray) -> np.ndarray:
        """(T + 1 + n, templates): the rows that make the transitions and then each word's scores.

        -1 stands for no row.
        """
        before = len(self.starts) - 1 - len(self.keys.sorted)
        rows = np.empty((before + len(keys), keys.shape[1]), np.int32)
        _find_rows(self.keys, keys, rows)
        return rows


@kernel
def _find_rows(index: Index, keys: np.ndarray, rows: np.ndarray) -> None:
    before = len(rows) - len(keys)
    for i in range(before):
        for j in range(keys.shape[1]):
            rows[i, j] = -1 if j else i
    for i in range(len(keys)):
        for j in range(keys.shape[1]):
            place = find(index, keys[i, j])
            rows[before + i, j] = before + place if place >= 0 else -1


def sparse(keys: np.ndarray, dense: np.ndarray, most: int = _MOST) -> Weights:
    """The largest weights, scaled to a root mean square of 1.

    On that scale a sigma means about the same for additive as for multiplicative noise.
    """
    before = len(dense) - len(keys)
    sizes = np.sort(np.abs(dense[dense != 0]))
    rows, tags = np.nonzero(np.abs(dense) > (sizes[-most] if len(sizes) > most else 0))
    values = dense[rows, tags]
    typical = np.sqrt(np.mean(values**2)) if len(values) else 1
    # Rounded as the file will round them, so that saving changes nothing.
    values = (np.rint(values / typical / _STEP) * _STEP).astype(np.float16).astype(np.float32)
    counts = np.bincount(rows, minlength=len(dense))
    used = counts[before:] > 0
    starts = np.cumsum(np.concatenate([[0], counts[:before], counts[before:][used]]))
    return Weights(index_of(keys[used]), starts, tags.astype(np.uint8), values)


class Lattice(NamedTuple):
    """A sentence's transitions and then its emissions: T + 1 + n rows in each array."""

    rows: np.ndarray  # As `Weights.rows` gives them.
    base: np.ndarray  # (…, T): 0, or -inf for a tag that the word may not have.
    scores: np.ndarray  # (…, T): where `score` writes.


class WeightNoise(NamedTuple):
    """A weight w becomes w + (additive + multiplicative * w) * z."""

    additive: float = 0.0
    multiplicative: float = 0.0
    seed: int = 0


@kernel
def score(weights: Weights, lattice: Lattice, noise: WeightNoise, k: int) -> None:
    """Score the lattice under sample k of the noise."""
    rows, base, scores = lattice
    noisy = noise.additive > 0 or noise.multiplicative > 0
    for i in range(len(rows)):
        for tag in range(scores.shape[1]):
            scores[i, tag] = base[i, tag]
        for row in rows[i]:
            if row < 0:
                continue
            for place in range(weights.starts[row], weights.starts[row + 1]):
                value = weights.values[place]
                if noisy:
                    spread = np.float32(noise.additive + noise.multiplicative * value)
                    value += spread * gaussian(stream(noise.seed, place), k)
                scores[i, weights.tags[place]] += value


@kernel
def decode(
    weights: Weights, lattice: Lattice, noise: WeightNoise, paths: np.ndarray, first: int, end: int
) -> None:
    """Write the best sequence under each of these samples to its row of `paths` (K, n)."""
    scores = lattice.scores
    before = scores.shape[1] + 1
    for k in range(first, end):
        score(weights, lattice, noise, k)
        best(scores[before:], scores[:before], paths[k])
