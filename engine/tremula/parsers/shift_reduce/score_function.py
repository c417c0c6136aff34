"""The derivative of the noise's log density by log sigma, which Eq. 12 needs."""

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.noise import gaussian, stream
from tremula.parsers.shift_reduce.beams import FIRST
from tremula.parsers.shift_reduce.features import TEMPLATE_LIMIT, Features, fill_keys
from tremula.parsers.shift_reduce.noisy_weights import Samples, weight_id
from tremula.parsers.shift_reduce.sampler import Room
from tremula.parsers.shift_reduce.weights import KEY, find


@kernel
def add_score(
    features: Features,
    table: np.ndarray,
    room: Room,
    goal: int,
    samples: Samples,
    read: np.ndarray,
    score: np.ndarray,
) -> None:
    """Add z² - 1 to its template's `score`, for each weight that a sample's beam has read.

    The other weights are independent of the tree, so they would add variance and nothing else. The
    search holds at most 64 samples. `read` is zeros, one for each row of the table.
    """
    for state in range(FIRST, goal):
        fill_keys(features, room.layout, room.beams.states[state])
        for key in room.layout.keys[: features.templates]:
            row = find(table, key)
            lanes = room.beams.links[state].alive[0] & ~read[row]
            if lanes == 0 or table[row].lane[KEY] == 0:
                continue
            read[row] |= lanes
            for action in range(3):
                if table[row].lane[action] != 0:
                    draws = stream(samples.seed, weight_id(key, action))
                    for lane in range(samples.lanes):
                        if lanes >> lane & 1:
                            z = gaussian(draws, samples.first + lane)
                            score[(key & (TEMPLATE_LIMIT - 1)) - 1] += z * z - 1
