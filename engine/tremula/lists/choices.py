"""Reducing a list to a few choices, whatever its members are made of.

Each doubtful part, such as a word's head or a phrase's presence, is a column of `answers`, which
has a row for each member. An answer is a small number, or `RARE`. Parts that change together are
one choice, and the members that make the same choices are one reading.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from tremula.lists import metrics

RARE = -1
"""Stands for every answer that has less than `LEAST_ANSWER` of the list."""

LEAST_ANSWER = 0.1
LEAST_READING = 0.05
MOST_READINGS = 4
_TOGETHER = 0.8


class _Worded(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def share(self) -> float: ...


Reading = TypeVar("Reading", bound=_Worded)
Choice = TypeVar("Choice")


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Sequence[Reading], Generic[Reading, Choice]):
    """The main readings, commonest first. Their shares and `remainder` add up to 100."""

    main: tuple[Reading, ...]
    choices: tuple[Choice, ...]  # The closest contest first.
    remainder: float

    def __len__(self) -> int:
        return len(self.main)

    def __getitem__(self, index: int) -> Reading:  # type: ignore[override]
        return self.main[index]

    def percentages(self) -> list[int]:
        """For the readings and then the remainder, as whole numbers that add up to 100."""
        return whole_percentages([*(reading.share for reading in self), self.remainder])

    def __repr__(self) -> str:
        *shares, rest = self.percentages()
        rows = [*zip(shares, (r.text for r in self), strict=True), *[(rest, "others")] * (rest > 0)]
        lines = [f"{share:3}%  {text}" for share, text in rows]
        return "\n".join(lines + list(map(str, self.choices)))


def together(answers: np.ndarray, weights: np.ndarray) -> list[list[int]]:
    """The columns in groups. A column joins the first group whose first column predicts it."""
    groups: list[list[int]] = []
    for column in range(answers.shape[1]):
        for group in groups:
            if _predicts(answers[:, group[0]], answers[:, column], weights):
                group.append(column)
                break
        else:
            groups.append([column])
    return groups


def _predicts(lead: np.ndarray, other: np.ndarray, weights: np.ndarray) -> bool:
    """Goodman and Kruskal's lambda: knowing `lead` saves most errors in guessing `other`."""
    table = np.zeros((lead.max() + 2, other.max() + 2))
    np.add.at(table, (lead, other), weights)
    table = table[:RARE, :RARE]  # The last row and column hold the rare answers.
    blind, informed = table.sum() - table.sum(axis=0).max(), table.sum() - table.max(axis=1).sum()
    return bool(blind > 0 and blind - informed >= _TOGETHER * blind)


def main_groups(answers: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """The places of the members of each main reading, the weightiest first.

    `answers` has a column for each choice. A member with a rare answer is in no reading.
    """
    if not answers.shape[1]:
        return [np.arange(len(answers))]
    found = [
        np.flatnonzero((answers == answers[first]).all(axis=1))
        for first in metrics.distinct(answers)[0]
        if RARE not in answers[first]
    ]
    found.sort(key=lambda places: -weights[places].sum())
    least = LEAST_READING * weights.sum()
    return found[:1] + [p for p in found[1:MOST_READINGS] if weights[p].sum() >= least]


def whole_percentages(shares: Sequence[float]) -> list[int]:
    """Percentages that add up to 100, rounded so that they still do.

    >>> whole_percentages([100 / 3] * 3)
    [34, 33, 33]
    """
    exact = np.round(shares, 9)
    whole = np.floor(exact).astype(int)
    whole[np.argsort(whole - exact, kind="stable")[: 100 - whole.sum()]] += 1
    return whole.tolist()
