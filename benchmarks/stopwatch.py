"""Timing the Explore page from inside the browser."""

from playwright.sync_api import Page

_START = """() => {
    const arcs = [...document.querySelectorAll(".st-key-arcs *")]
        .find((part) => part.shadowRoot).shadowRoot.querySelector(".scroller");
    const before = arcs.firstElementChild;
    const app = document.querySelector("[data-test-script-state]");
    const idle = () => app.dataset.testScriptState === "notRunning";
    const link = location.href;  // A small move may leave the arcs as they were, but not this.
    const moment = () => new Promise((done) => setTimeout(done, 10));
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    window.timed = new Promise((done, fail) => addEventListener("keydown", async (key) => {
        setTimeout(() => fail(new Error(`No answer in a minute: ${link}`)), 60000);
        while (arcs.firstElementChild === before && location.href === link) await moment();
        await frame();
        const drawn = performance.now() - key.timeStamp;
        while (!idle()) await moment();
        done([drawn, performance.now() - key.timeStamp]);
    }, { once: true, capture: true }));
}"""


def start(page: Page) -> None:
    page.evaluate(_START)


def read(page: Page) -> list[float]:
    """Milliseconds from the next key press until the arcs, and then the whole page, are redrawn."""
    return page.evaluate("window.timed")
