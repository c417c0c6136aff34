"""The app in a real browser, beside the first release: its start, a move of sigma, its memory."""

import re
import statistics
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import stopwatch
from benchmarks.release import unpacked
from benchmarks.timing import Figure
from tests.browser.driver import (
    COMPILING_MS,
    Server,
    choose,
    launch,
    parameters,
    serve,
    settle,
)
from tremula.models import corpora

WORDS, MOVES, STARTS = 25, 20, 3
_KEYS = ("PageUp", "ArrowRight", "PageDown", "ArrowRight")  # No sigma recurs, so none is cached.
_HAS_WORDS = """() => [...document.querySelectorAll(".st-key-arcs *")]
    .some((part) => part.shadowRoot?.querySelector(".word"))"""
_NOW, _RELEASE = "now", "in the release"

Versions = Mapping[str, Mapping[str, str]]  # The environment that starts each.


def measure(treebanks: Path) -> Iterator[Figure]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser, folder = launch(playwright), Path(scratch)
        versions = {
            _RELEASE: {"NUMBA_CACHE_DIR": f"{scratch}/old", "PYTHONPATH": unpacked(folder)},
            _NOW: {"NUMBA_CACHE_DIR": f"{scratch}/new"},
        }
        yield from _starts(browser, folder, versions, "cold", 1)
        yield from _starts(browser, folder, versions, "once compiled", STARTS)
        with ExitStack() as stack:
            servers = {
                name: stack.enter_context(serve(folder, "--treebanks", treebanks, **environment))
                for name, environment in versions.items()
            }
            link = urlencode(long_link(treebanks))
            yield from _sigma(browser, servers, link)
            memory = _memory(browser, servers[_NOW], treebanks)
            yield "Server memory after every language", memory, "MB"
            # Each move starts the corpus afresh, so the server is never idle.
            with visit(browser, servers[_NOW], f"{link}&seed=1&tab=Corpus") as page:
                drawn = statistics.median(move_sigma(page, move)[0] for move in range(MOVES))
            yield "Sigma to redrawn arcs, during corpus statistics", drawn, "ms"


@contextmanager
def visit(browser: Browser, server: Server, query: str = "") -> Iterator[Page]:
    with _tab(browser) as page:
        _open(page, server, query)
        yield page


@contextmanager
def _tab(browser: Browser) -> Iterator[Page]:
    """It has nothing in its cache."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(COMPILING_MS)
        yield context.new_page()


def _open(page: Page, server: Server, query: str = "") -> None:
    page.goto(f"{server.url}/?{query}")
    # `wait_for_selector` would look only twice a second.
    page.wait_for_function(_HAS_WORDS, polling=20)


def cpu(server: Server) -> float:
    return sum(psutil.Process(server.pid).cpu_times()[:2])


@cache
def long_link(treebanks: Path) -> dict[str, object]:
    """To a sentence of `WORDS` words."""
    lengths = list(map(len, corpora.available(treebanks)["English-EWT"].read()))
    return {"corpus": "English-EWT", "k": 100, "sigma": 0.5, "sentence": lengths.index(WORDS) + 1}


def _starts(
    browser: Browser, folder: Path, versions: Versions, state: str, rounds: int
) -> Iterator[Figure]:
    """The first tree may be a record, so what follows it is timed too."""
    stages = ("first tree", "the whole page", "the answer to a move of sigma")
    times: dict[str, dict[str, list[float]]] = {stage: {} for stage in stages}
    for name, environment in [*versions.items()] * rounds:
        with _tab(browser) as page, ExitStack() as stack:
            start = time.perf_counter()
            _open(page, stack.enter_context(serve(folder, **environment)))
            reached = [time.perf_counter()]
            page.wait_for_url(re.compile("sigma="))  # It is written last.
            reached.append(time.perf_counter())
            moved = round(float(parameters(page)["sigma"]) + 0.01, 2)
            page.get_by_role("slider", name="Sigma").press("ArrowRight")
            page.wait_for_url(re.compile(f"sigma={moved}&"))
            reached.append(time.perf_counter())
        for stage, moment in zip(stages, reached, strict=True):
            times[stage].setdefault(name, []).append(moment - start)
    for stage, found in times.items():
        medians = {name: statistics.median(seconds) for name, seconds in found.items()}
        yield _beside(f"Start to {stage}, {state}", medians, "s")


def _sigma(browser: Browser, servers: Mapping[str, Server], link: str) -> Iterator[Figure]:
    """Each version has its own default model, and they take turns."""
    with ExitStack() as stack:
        pages = {name: stack.enter_context(visit(browser, s, link)) for name, s in servers.items()}
        for page in pages.values():
            settle(page)
        before = {name: cpu(server) for name, server in servers.items()}
        moves = [{n: move_sigma(page, move) for n, page in pages.items()} for move in range(MOVES)]
        used = {name: 1000 * (cpu(s) - before[name]) / MOVES for name, s in servers.items()}
    whole = {name: statistics.median(move[name][1] for move in moves) for name in servers}
    yield _beside("Sigma to redrawn page", whole, "ms")
    yield _beside("Sigma to redrawn page: server CPU", used, "ms")


def _beside(what: str, figures: Mapping[str, float], unit: str) -> Figure:
    now, old = figures[_NOW], figures[_RELEASE]
    return what, now, f"{unit}, which is {now / old:.2f} of the release's {old:.3g} {unit}"


def move_sigma(page: Page, move: int) -> list[float]:
    slider = page.get_by_role("slider", name="Sigma")
    slider.focus()
    stopwatch.start(page)
    page.keyboard.press(_KEYS[move % len(_KEYS)])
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
