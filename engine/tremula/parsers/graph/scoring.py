"""Arc scores from the weights, as they are and under weight noise."""

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.noise import gaussian, stream
from tremula.parsers.graph.features import Features, Layout, Words, find_slots, lay_out, offsets
from tremula.parsers.hints import prefetch

LANES = 16
"""Samples come in multiples of this, so that no loop over them has a slow remainder."""


_AHEAD = 64  # How many features ahead of the sums their weights are fetched.


@kernel(allocates=True)
def fill_scores(features: Features, words: Words, weights: np.ndarray, scores: np.ndarray) -> None:
    """Write the sum of each arc's weights into `scores`, [head, dependent]."""
    size, layout = len(scores), lay_out(features, words)
    slots, ends = np.zeros(size * len(layout.slots) + _AHEAD, np.uint32), np.zeros(size, np.uint32)
    for head in range(size):
        for word in range(1, size):
            count = find_slots(features, words, layout, head, word) if word != head else 0
            own = slots[ends[word - 1] :]
            for i in range(count):
                own[i] = layout.slots[i]
            ends[word] = ends[word - 1] + count
        for word in range(1, size):
            direction, length = offsets(head, word)
            total = 0
            for i in range(ends[word - 1], ends[word]):
                slot = slots[i]
                prefetch(weights, slots[i + np.uint32(_AHEAD)], 0)
                total += weights[slot] + weights[slot + direction] + weights[slot + length]
            scores[head, word] = total
        scores[head, 0] = scores[head, head] = -np.inf


@kernel
def fill_noise(
    features: Features,
    words: Words,
    layout: Layout,
    weights: np.ndarray,
    noise: tuple[bool, np.ndarray, int, int],
    first_head: int,
    sums: np.ndarray,
) -> None:
    """Add to `sums` [head, dependent, sample] the noise on each arc's weights, from a head on.

    `noise` is (multiplicative, each template's sigma, seed, first sample). An arc's features are
    found once for all the samples, which lie along the vector lanes.
    """
    multiplicative, sigmas, seed, first = noise
    for head in range(first_head, len(sums)):
        for word in range(1, sums.shape[1]):
            if word == head:
                continue
            direction, length = offsets(head, word)
            row = sums[head, word]
            for i in range(find_slots(features, words, layout, head, word)):
                sigma = sigmas[layout.owners[i]]
                for offset in (np.uint32(0), direction, length):
                    slot = layout.slots[i] + offset
                    if weights[slot] and sigma:
                        spread = sigma * np.float32(weights[slot]) if multiplicative else sigma
                        key = stream(seed, slot)
                        for k in range(len(row)):
                            row[k] += spread * gaussian(key, first + k)
