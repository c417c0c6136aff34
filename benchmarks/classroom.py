"""Twenty visitors in real browsers, moving sigma on one server. Every drawing is checked."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import stopwatch
from benchmarks.timing import Figure
from tests.browser import classroom
from tests.browser.driver import launch, serve

VISITORS, ROUNDS = 20, 2
PACE = 15  # Seconds from one visitor's move to their next, when they do not move together.


def measure(treebanks: Path) -> Iterator[Figure]:
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as scratch,
        serve(Path(scratch), "--treebanks", treebanks) as server,
    ):
        tabs = launch(playwright).new_context(reduced_motion="reduce")
        visitors, process = classroom.gather(tabs, server, VISITORS), psutil.Process(server.pid)
        yield "Server memory, all arrived", process.memory_info().rss / 1e6, "MB"
        yield _response(f"Each moves every {PACE} s", visitors, PACE)
        yield _response("All move at once", visitors, 0)
        busy = [classroom.arrive(tabs, server, classroom.LONG_JOB) for _ in range(3)]
        for page in busy:
            page.get_by_role("button", name="Stop").first.wait_for()
        yield _response(f"Each moves every {PACE} s, during three long jobs", visitors, PACE)
        yield "Server memory at the end", process.memory_info().rss / 1e6, "MB"


def _response(what: str, visitors: Sequence[classroom.Visitor], pace: float) -> Figure:
    times = []
    for _ in range(ROUNDS):
        for visitor in visitors:
            stopwatch.start(visitor.page)
        for visitor in visitors:
            visitor.move_sigma()
            time.sleep(pace / len(visitors))
        times += [stopwatch.read(visitor.page)[1] for visitor in visitors]
    for visitor in visitors:
        visitor.check()
    median, slow = np.percentile(times, [50, 95])
    return what, median, f"ms at the median, {slow:,.0f} at the 95th percentile"
