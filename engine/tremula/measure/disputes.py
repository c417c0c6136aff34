"""Where two systems give a word different heads."""

from typing import NamedTuple

import numpy as np

from tremula.measure.evaluation import Evaluation, Outcome


class Dispute(NamedTuple):
    """Each pair has the first system's arc, and then the second's."""

    word: int  # From 1.
    heads: tuple[int, int]
    relations: tuple[str, str]
    shares: tuple[float, float]  # Of each system's own list.


def disputes(first: Outcome, second: Outcome) -> list[Dispute]:
    """Between two MOM trees. The greatest, which come first, are those where both are surest."""
    found = [
        Dispute(
            place + 1,
            (int(first.mom[place]), int(second.mom[place])),
            (first.relations[place], second.relations[place]),
            (float(first.support[place]), float(second.support[place])),
        )
        for place in np.flatnonzero(first.mom != second.mom).tolist()
    ]
    return sorted(found, key=lambda dispute: -sum(dispute.shares))


def disputed_sentences(first: Evaluation, second: Evaluation) -> dict[int, int]:
    """By each sentence's place, the words on which the two differ, if any. The most come first."""
    pairs = zip(first.outcomes, second.outcomes, strict=True)
    counts = np.array([np.count_nonzero(one.mom != other.mom) for one, other in pairs])
    places = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    return {place: int(counts[place]) for place in places}
