"""From a labeller's scores to probabilities.

Stored weights are scaled to fill a byte, so a score has no unit of its own. The temperature is
therefore a multiple of the size of a typical weight, which holds across languages and sizes of
training set. `python -m benchmarks.relation_chances` measures the result.
"""

import numpy as np

# Chosen on dev sets. The key is whether the labeller reads the words.
_TYPICAL_WEIGHTS = {True: 8.5, False: 3.6}


def temperature(weights: np.ndarray, lexical: bool) -> float:
    used = weights[weights != 0].astype(float)
    return _TYPICAL_WEIGHTS[lexical] * float(np.sqrt(np.mean(used**2))) if len(used) else 1.0


def softened(scores: np.ndarray, temperature: float) -> np.ndarray:
    """Each row of scores as a distribution."""
    odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / temperature)
    return odds / odds.sum(axis=1, keepdims=True)
