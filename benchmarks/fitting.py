"""Fitting Review's weights: logistic regressions in which no sign lessens doubt."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit

from benchmarks.cases import Case
from tremula.review.opinion import CELLS
from tremula.review.weights import BIAS, ERRORS, SLIP, Weights

_RIDGE = 10.0


def fitted(cases: Sequence[Case], seats: Sequence[str]) -> Weights:
    """Slips are learned from planted errors, and all else from real corrections."""
    files: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {error: [] for error in ERRORS}
    for case in cases:
        signs = case.before(seats).signs()
        table = np.array(list(signs.values())).T
        if not case.is_real:
            files[SLIP].append((table, case.changed[0]))
            continue
        for place, cell in enumerate(CELLS):
            used = ~case.punctuation & ~case.changed[:place].any(axis=0)
            files[cell].append((table[used], case.changed[place, used]))
    weights = {}
    for error in ERRORS:
        slopes, bias = regression(files[error])
        named = zip([*signs, BIAS], [*slopes, bias], strict=True)
        weights[error] = {name: round(float(weight), 3) for name, weight in named}
    return weights


def regression(files: Sequence[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, float]:
    """Slopes that are not negative, and a bias. A file is its words' signs, and its errors.

    While the slopes are fitted each file has a bias of its own, so that they learn which words of
    a file are wrong, and not which files have many errors.
    """
    tables, errors = zip(*files, strict=True)
    signs, wrong = np.concatenate(tables), np.concatenate(errors)
    file = np.repeat(range(len(files)), list(map(len, tables)))
    count = signs.shape[1]
    centred = signs - signs.mean(axis=0)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, biases = point[:count], point[count:]
        odds = centred @ slopes + biases[file]
        misses = expit(odds) - wrong
        value = np.sum(np.logaddexp(0, odds) - wrong * odds) + _RIDGE * slopes @ slopes / 2
        return value, np.append(misses @ centred + _RIDGE * slopes, np.bincount(file, misses))

    start = np.append(np.zeros(count), np.full(len(files), -4.0))
    bounds = [(0, None)] * count + [(None, None)] * len(files)
    slopes = minimize(loss, start, jac=True, bounds=bounds).x[:count]
    odds = signs @ slopes
    return slopes, brentq(lambda bias: np.sum(expit(odds + bias) - wrong), -100, 100)
