"""A small class. `benchmarks/hall.py` has such tabs among a hundred visitors."""

from urllib.parse import urlencode

import psutil
from playwright.sync_api import expect

from tests.browser import classroom


def test_visitors_each_get_their_own_result_during_a_long_job(context, start_server, treebanks):
    server = start_server("--treebanks", treebanks / "ud")
    others = context.pages
    try:
        visitors = classroom.gather(context, server, 5)
        stop = classroom.arrive(context, server, urlencode(classroom.LONG_JOB)).get_by_role(
            "button", name="Stop"
        )
        stop.first.wait_for()
        for visitor in 2 * visitors:
            visitor.move_sigma()
        for visitor in visitors:
            visitor.check()
        expect(stop.first).to_be_visible()
        assert psutil.Process(server.pid).memory_info().rss < 1e9
    finally:
        for page in set(context.pages) - set(others):
            page.close()
