"""Timing a page's picture from inside the browser."""

from playwright.sync_api import Page

_START = """([event, key]) => {
    const arcs = [...document.querySelectorAll(`.st-key-${key} *`)]
        .find((part) => part.shadowRoot).shadowRoot.querySelector(".scroller");
    const app = document.querySelector("[data-test-script-state]");
    const idle = () => app.dataset.testScriptState === "notRunning";
    const look = () => [...arcs.querySelectorAll(".arcs > *, .arc path, .word.chosen")]
        .map((part) => part.getAttribute("stroke-width") ?? part.dataset.word).join();
    const before = look();
    const link = location.href;  // A small move may leave the arcs as they were, but not this.
    const moment = () => new Promise((done) => setTimeout((wake = done), 4));
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    let [touched, wake] = [false, () => {}];
    const watcher = new MutationObserver(() => wake((touched = true)));
    watcher.observe(arcs, { subtree: true, childList: true, attributes: true });
    const changed = () => {
        const differs = touched && look() !== before;
        touched = false;
        return differs || (location.href !== link && idle());
    };
    window.timed = new Promise((done, fail) => addEventListener(event, async (act) => {
        setTimeout(() => fail(new Error(`No answer in a minute: ${link}`)), 60000);
        do await moment(); while (!changed());
        watcher.disconnect();
        await frame();
        const drawn = performance.now() - act.timeStamp;
        while (!idle()) await moment();
        done([drawn, performance.now() - act.timeStamp]);
    }, { once: true, capture: true }));
}"""

_SCRUB = """async (slider, frames) => {
    const last = Number(slider.max);
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    const start = performance.now();
    for (let i = 0; i < frames; i++) {
        slider.value = Math.abs((i % (2 * last)) - last);
        slider.dispatchEvent(new Event("input"));
        await frame();
    }
    return (1000 * frames) / (performance.now() - start);
}"""


def start(page: Page, event: str = "keydown", within: str = "arcs") -> None:
    """`within` is the key of the component that holds the picture."""
    page.evaluate(_START, [event, within])


def read(page: Page) -> list[float]:
    """Milliseconds from the next event until the arcs, and then the whole page, are redrawn."""
    return page.evaluate("window.timed")


def frames_a_second(page: Page) -> float:
    """While the viewer's slider goes to and fro, by a step in every frame."""
    return page.locator(".shake input").evaluate(_SCRUB, 160)
