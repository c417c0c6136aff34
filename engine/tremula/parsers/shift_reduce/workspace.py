"""Memory that the kernels reuse. Fresh pages for each sentence would cost more than the search."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tremula.base.limits import MAX_WORDS
from tremula.parsers.shift_reduce.chart import Chart, new_chart
from tremula.parsers.shift_reduce.features import Layout, new_layout
from tremula.parsers.shift_reduce.lanes import rows

Room = TypeVar("Room")

_local = threading.local()


class Workspace(NamedTuple):
    chart: Chart
    layout: Layout
    stack: np.ndarray
    actions: np.ndarray
    sums: np.ndarray  # One row of a state's three action scores.


def new_workspace(beam: int) -> Workspace:
    words = MAX_WORDS + 2
    return Workspace(
        new_chart(beam),
        new_layout(),
        np.empty(words + 1, np.int64),
        np.empty(2 * words, np.int8),
        rows(1, 4),
    )


def for_thread(make: Callable[..., Room], *args: Hashable) -> Room:
    """This thread's own `make(*args)`, which is freed when the thread ends."""
    rooms: dict[Any, Room] = vars(_local)
    if (make, args) not in rooms:
        rooms[make, args] = make(*args)
    return rooms[make, args]
