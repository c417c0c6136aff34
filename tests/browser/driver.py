"""Starting the app, and working its widgets as a visitor does."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
from playwright.sync_api import Browser, Page, Playwright, expect

COMPILING_MS = 240_000  # the first page on a cold numba cache


# A page looks idle from when it asks for a run until the server, which may be busy, begins one.
_WATCH_REQUESTS = """() => {
    window.rest = { ms: 0, at: performance.now() };
    if (window.requests !== undefined) return;
    window.requests = 0;
    const send = WebSocket.prototype.send;
    const RERUN = 11;  // its field in Streamlit's BackMsg
    const answered = () => {
        window.unanswered = false;
        rest.at = performance.now();
    };
    WebSocket.prototype.send = function (message) {
        if (message[0] >> 3 === RERUN) {
            Object.assign(window, { unanswered: true, requests: window.requests + 1 });
            if (!document.querySelector('[data-testid="stProgress"]')) rest.ms = 0;
            this.addEventListener("message", answered, { once: true });
        }
        send.call(this, message);
    };
}"""


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def serve(folder: Path, *options: str | Path, **environment: str) -> Iterator[Server]:
    """`tremula app` on a free loopback port, with its log and its downloads in `folder`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with serve_on(port, folder, *options, **environment) as server:
        yield server


@contextmanager
def serve_on(port: int, folder: Path, *options: str | Path, **environment: str) -> Iterator[Server]:
    """As `serve`, on the port of a server that has stopped. To a browser it is the same site."""
    url = f"http://127.0.0.1:{port}"
    isolated = {
        "STREAMLIT_SERVER_HEADLESS": "true",
        "TREMULA_TREEBANKS": "",
        "TREMULA_CACHE": str(folder),
        "TREMULA_DOWNLOAD_URL": f"{url}/_stcore/nothing",  # no download can leave the machine
    }
    command = [Path(sys.executable).with_name("tremula"), "app", "--port", str(port), *options]
    log = folder / "server.log"
    with log.open("w") as stream:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | isolated | environment,
            stdout=stream,
            stderr=stream,
        )
    try:
        deadline = time.monotonic() + 60
        while not _listening(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield Server(url, process.pid)
    finally:
        process.kill()
        process.wait()


def launch(playwright: Playwright) -> Browser:
    flags = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        # With no graphics card, emulating one takes a quarter of the time.
        "--disable-gpu",
        "--disable-software-rasterizer",
    ]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def settle(page: Page) -> None:
    """Wait until the page has been at rest for a moment. Background work may still be going on."""
    page.evaluate(_WATCH_REQUESTS)
    page.wait_for_function(
        """() => {
            const dialog = document.querySelector('[role="dialog"]')?.textContent;
            if (dialog?.includes("Failed to process")) throw new Error(dialog);
            const idle = !window.unanswered
                && document.querySelector('[data-test-script-state="notRunning"]')
                && document.querySelector('.stMain .stElementContainer')
                && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
            // A job's progress bar asks for a run so often that rest comes only in snatches.
            const polling = document.querySelector('[data-testid="stProgress"]');
            const now = performance.now();
            rest.ms = idle ? rest.ms + now - rest.at : polling ? rest.ms : 0;
            rest.at = now;
            return idle && rest.ms > 250;
        }""",
        polling=25,
        timeout=COMPILING_MS,
    )


def hold_requests(page: Page, count: int) -> None:
    """As on a slow line, the next requests wait in the page's `held`. Calling one sends it."""
    page.evaluate(
        """count => {
            const send = WebSocket.prototype.send;
            window.held = [];
            WebSocket.prototype.send = function (message) {
                held.push(send.bind(this, message.slice()));
                if (!--count) WebSocket.prototype.send = send;
            };
        }""",
        count,
    )


def choose(page: Page, label: str, option: str) -> None:
    """Pick an option of the select box with this label, by typing some of it."""
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def press(page: Page, role: str, name: str) -> None:
    """Click the button, tab, radio or link with this name."""
    page.get_by_role(role, name=name).first.click()  # type: ignore[arg-type]
    settle(page)


def slide(page: Page, label: str, steps: int) -> None:
    """Move a slider by some steps, to the left if negative."""
    for _ in range(abs(steps)):
        page.get_by_role("slider", name=label).press("ArrowRight" if steps > 0 else "ArrowLeft")
        settle(page)


def click_grid(page: Page, key: str, x: int, y: int) -> None:
    """Point at a place in the table with this key, click once, and wait for the answer."""
    table = page.locator(f".st-key-{key}")
    expect(table.locator("canvas td").first).to_be_attached()  # It is drawn on a canvas.
    settle(page)
    table.locator(".dvn-scroller").hover(position={"x": x, "y": y})
    click_here(page)


def click_here(page: Page) -> None:
    """Click without moving the pointer, and wait for the answer."""
    settle(page)
    before = page.evaluate("window.requests")
    page.mouse.down()
    page.mouse.up()
    page.wait_for_function("before => window.requests > before", arg=before, timeout=60_000)
    settle(page)


def upload(page: Page, label: str, name: str, content: bytes) -> None:
    """Put a file in the box with this label."""
    box = page.get_by_test_id("stFileUploader").filter(has_text=label)
    settle(page)
    before = page.evaluate("window.requests")
    box.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )
    expect(box.get_by_title(name, exact=True)).to_be_visible()
    page.wait_for_function("before => window.requests > before", arg=before)
    settle(page)


def save(page: Page, name: str) -> Path:
    """Press the download button with this name."""
    with page.expect_download() as event:
        page.get_by_role("button", name=name).first.click()
    return event.value.path()


def card_data(page: Page, key: str) -> pd.DataFrame:
    """Download the CSV of the card or button with this key."""
    with page.expect_download() as event:
        page.locator(f".st-key-{key}").get_by_role("button", name="CSV").first.click()
    return pd.read_csv(event.value.path())


def parameters(page: Page) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(page.url).query))
