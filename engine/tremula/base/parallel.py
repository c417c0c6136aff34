"""Running a function over a stream in a thread pool."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from tremula.base import notes
from tremula.base.limits import check_whole

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Called with the work done and the total (0 if unknown). Raising from it stops the work."""


def stage(progress: Progress | None, place: int, stages: int) -> Progress | None:
    """The progress of one of several equal stages, reported as that of them all."""
    if progress is None:
        return None
    return lambda done, total: progress(place * total + done, stages * total)


def default_threads() -> int:
    return min(os.cpu_count() or 1, 16)


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int | None = None,
    progress: Progress | None = None,
    batch: int = 8,
) -> Iterator[Result]:
    """`map`, in order, reading only a few batches ahead so that memory does not grow."""
    threads = default_threads() if threads is None else threads
    check_whole("The number of threads", threads, 1, 256)
    total = len(items) if isinstance(items, Sized) else 0
    results = (
        map(function, items)
        if threads == 1
        else chain.from_iterable(_batches(function, iter(items), threads, batch))
    )
    for done, result in enumerate(results, 1):
        if progress:
            progress(done, total)
        yield result


def _batches(
    function: Callable[[Item], Result], items: Iterator[Item], threads: int, size: int
) -> Iterator[list[Result]]:
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[list[Result]]] = deque()
    try:
        while batch := list(islice(items, size)):
            pending.append(pool.submit(notes.carried(list), map(function, batch)))
            if len(pending) > 4 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
