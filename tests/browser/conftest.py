"""A real server and a real browser, for the tests of every page.

    def test_something(visit):
        page = visit("compare", corpus="Danish-DDT", sigma=0.5)

`visit` uses one server that all tests share; `start_server` gives a fresh one. A test fails if a
page shows an exception, throws in JavaScript or asks any other host for anything.
"""

import shutil
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import COMPILING_MS, launch, serve, settle
from tests.conftest import need

expect.set_options(timeout=COMPILING_MS)


@pytest.fixture(scope="session")
def browser():
    need(shutil.which("chromium"), "needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def context(browser):
    """Tabs share its cache of Streamlit's scripts. To the server, each is another visitor."""
    tabs = browser.new_context(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
    tabs.set_default_timeout(COMPILING_MS)
    return tabs


@pytest.fixture(scope="session")
def server(treebanks, tmp_path_factory):
    """The shared server, with the real treebanks."""
    with serve(tmp_path_factory.mktemp("server"), "--treebanks", treebanks / "ud") as running:
        yield running


@pytest.fixture
def start_server(tmp_path_factory):
    """Start a server, with options for `tremula app` and with environment variables."""
    with ExitStack() as stack:
        yield lambda *options, **environment: stack.enter_context(
            serve(tmp_path_factory.mktemp("server"), *options, **environment)
        )


def _foreign(url, address):
    return [url] if url.startswith("http") and not url.startswith(address) else []


@pytest.fixture
def visit(context, request):
    """Open a page as a new visitor, and wait until it is drawn."""
    pages, faults = [], []

    def visit(path="", *, on=None, scheme="light", **parameters):
        address = (on or request.getfixturevalue("server")).url
        page = context.new_page()
        page.emulate_media(color_scheme=scheme)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda sent: faults.extend(_foreign(sent.url, address)))
        page.goto(f"{address}/{path}" + (f"?{urlencode(parameters)}" if parameters else ""))
        settle(page)
        return page

    yield visit
    for page in pages:
        if not page.is_closed():
            faults += page.get_by_test_id("stException").all_inner_texts()
        page.close()
    assert not faults


@pytest.fixture
def open_file(browser):
    """A test fails if the file throws, shows a dialog or asks for anything."""
    faults = []
    with ExitStack() as stack:

        def open_file(path, link="", **options):
            options = {"reduced_motion": "reduce", "offline": True} | options
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", lambda error: faults.append(error.message))
            page.on("dialog", lambda dialog: faults.append(dialog.message))
            page.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent.url))
            page.goto(path.as_uri() + link)
            return page

        yield open_file
    assert not faults
