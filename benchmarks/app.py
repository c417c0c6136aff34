"""The app in a real browser: how soon it starts, how fast it follows sigma, and its memory."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import stopwatch
from benchmarks.timing import Figure
from tests.browser.driver import COMPILING_MS, Server, choose, launch, parameters, serve, settle
from tremula.models import corpora

WORDS, MOVES = 25, 15


def measure(treebanks: Path) -> Iterator[Figure]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = launch(playwright)
        folder, cache = Path(scratch), {"NUMBA_CACHE_DIR": f"{scratch}/numba"}
        for state in ("cold", "warm"):
            start = time.perf_counter()
            with serve(folder, **cache) as server, visit(browser, server) as page:
                yield f"Start to first tree, {state} cache", time.perf_counter() - start, "s"
                yield f"Start to first tree, {state} cache: server CPU", _cpu(server), "s"
                settle(page)
        with serve(folder, "--treebanks", treebanks, **cache) as server:
            yield from _latency(browser, server, treebanks)
            yield "Server memory after every language", _memory(browser, server, treebanks), "MB"


@contextmanager
def visit(browser: Browser, server: Server, query: str = "") -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(COMPILING_MS)
        page.goto(f"{server.url}/?{query}")
        page.wait_for_selector(".st-key-arcs .word")
        yield page


def _cpu(server: Server) -> float:
    return sum(psutil.Process(server.pid).cpu_times()[:2])


def _latency(browser: Browser, server: Server, treebanks: Path) -> Iterator[Figure]:
    sentences = corpora.available(treebanks)["English-EWT"].read()
    link = f"corpus=English-EWT&k=100&sigma=0.5&sentence={[*map(len, sentences)].index(WORDS) + 1}"
    with visit(browser, server, link) as page:
        settle(page)
        before = _cpu(server)
        times = [move_sigma(page, move) for move in range(MOVES)]
        yield "Sigma to redrawn page", statistics.median(whole for _, whole in times), "ms"
        yield "Sigma to redrawn page: server CPU", 1000 * (_cpu(server) - before) / MOVES, "ms"
    # Each move starts the corpus afresh, so the server is never idle.
    with visit(browser, server, f"{link}&tab=Corpus") as page:
        times = [move_sigma(page, move) for move in range(MOVES)]
        drawn = statistics.median(drawn for drawn, _ in times)
        yield "Sigma to redrawn arcs, during corpus statistics", drawn, "ms"


def move_sigma(page: Page, move: int) -> list[float]:
    slider = page.get_by_role("slider", name="Sigma")
    slider.focus()
    stopwatch.start(page)
    page.keyboard.press("PageDown" if move % 2 else "PageUp")
    times = stopwatch.read(page)
    page.wait_for_timeout(300)
    return times


def _memory(browser: Browser, server: Server, treebanks: Path) -> float:
    """One visitor picks each corpus in turn."""
    with visit(browser, server) as page:
        for corpus in [*corpora.demos(), *corpora.in_folder(treebanks)]:
            choose(page, "Language", corpus.label)
            assert parameters(page)["corpus"] == corpus.id and page.locator(".word").count()
        return psutil.Process(server.pid).memory_info().rss / 1e6
