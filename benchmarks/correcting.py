"""From a decision on Review to the next picture, beside a move of sigma on Explore."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks import stopwatch
from benchmarks.app import MOVES, WORDS, move_sigma, visit
from benchmarks.timing import Figure
from tests.browser.driver import COMPILING_MS, launch, serve, settle
from tremula.models import corpora

_REVIEW = "review?corpus=English-EWT&judge=own"


def measure(treebanks: Path) -> Iterator[Figure]:
    lengths = list(map(len, corpora.available(treebanks)["English-EWT"].read()))
    link = f"corpus=English-EWT&k=100&sigma=0.5&sentence={lengths.index(WORDS) + 1}"
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as scratch,
        serve(Path(scratch), "--treebanks", treebanks) as server,
        visit(launch(playwright), server, link) as page,
    ):
        settle(page)
        sigma = statistics.median(move_sigma(page, move)[0] for move in range(MOVES))
        yield "Sigma to redrawn arcs", sigma, "ms"
        page.goto(f"{server.url}/{_REVIEW}")
        page.wait_for_selector(".sheet .word")
        expect(page.get_by_test_id("stProgress")).to_have_count(0, timeout=10 * COMPILING_MS)
        settle(page)
        yield "Words in the list", page.locator(".rows .entry").count(), ""
        for name, key in (("Accepting", "a"), ("Taking the alternative", "s")):
            time = statistics.median(_decide(page, key) for _ in range(MOVES))
            yield f"{name} to the next picture", time, "ms"
            yield f"{name} to the next picture, in moves of sigma", time / sigma, "×"


def _decide(page: Page, key: str) -> float:
    while not page.locator(".suggestion").is_visible():
        page.keyboard.press("j")
    page.wait_for_timeout(600)
    stopwatch.start(page, within="editor")
    page.keyboard.press(key)
    return stopwatch.read(page)[0]
