"""The viewer's speed in a real browser, beside the first release's Explore page in the same run."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks import stopwatch
from benchmarks.app import MOVES, WORDS, move_sigma, visit
from benchmarks.release import unpacked
from benchmarks.timing import Figure
from tests.browser.driver import launch, press, serve, settle
from tremula.models import corpora

_LONG = 60  # words


def measure(treebanks: Path) -> Iterator[Figure]:
    lengths = list(map(len, corpora.available(treebanks)["English-EWT"].read()))

    def link(words: int) -> str:
        """The cross-lingual model is the same file in both."""
        number = min(range(len(lengths)), key=lambda i: abs(lengths[i] - words)) + 1
        return f"corpus=English-EWT&model=cross&k=100&sigma=0.5&sentence={number}"

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser, folder = launch(playwright), Path(scratch)
        release = serve(folder, "--treebanks", treebanks, PYTHONPATH=unpacked(folder))
        with release as server, visit(browser, server, link(WORDS)) as page:
            old_word, old_sigma = _clicks(page, page.locator(".word")), _sigma(page)
        yield "Choosing a word, in the release", old_word, "ms"
        yield "Sigma to redrawn arcs, in the release", old_sigma, "ms"
        with serve(folder, "--treebanks", treebanks) as server:
            with visit(browser, server, link(WORDS)) as page:
                for name, time in _choices(page):
                    yield f"Choosing a {name}", time, "ms"
                    yield (
                        f"Choosing a {name}, in the release's time for a word",
                        time / old_word,
                        "×",
                    )
            with visit(browser, server, link(WORDS)) as page:
                sigma = _sigma(page)
                yield "Sigma to redrawn arcs, in the release's time", sigma / old_sigma, "×"
                fixing = _clicks(page, page.locator(".oneChoice button"))
                yield "Fixing an arc, in the time of a move of sigma", fixing / sigma, "×"
            for words in (WORDS, _LONG):
                with visit(browser, server, link(words) + "&shake=sigma") as page:
                    for axis in ("Sigma", "K"):
                        page.locator(".shake").get_by_role("button", name=axis).click()
                        settle(page)
                        rate = stopwatch.frames_a_second(page)
                        yield f"Scrubbing {axis} at {words} words", rate, "frames a second"


def _choices(page: Page) -> Iterator[tuple[str, float]]:
    yield "word", _clicks(page, page.locator(".word"))
    for tab, name, parts in (
        ("Samples", "sample", "tbody tr"),
        ("Readings", "reading", ".reading"),
    ):
        press(page, "tab", tab)
        yield name, _clicks(page, page.get_by_role("tabpanel").locator(parts))


def _clicks(page: Page, parts: Locator) -> float:
    settle(page)
    times = []
    for move in range(MOVES):
        part = parts.nth(move % min(parts.count(), 5))
        part.hover()
        page.wait_for_timeout(300)
        stopwatch.start(page, "click")
        part.click()
        times.append(stopwatch.read(page)[0])
        settle(page)
    return statistics.median(times)


def _sigma(page: Page) -> float:
    settle(page)
    return statistics.median(move_sigma(page, move)[0] for move in range(MOVES))
