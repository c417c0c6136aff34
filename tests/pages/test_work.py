"""Work that visitors share, and give up. Events order the threads, so nothing depends on speed."""

import gc
import threading
from concurrent.futures import wait

import pytest

from pages.parts.runtime import background, work
from pages.parts.runtime.work import Claim
from tests.pages import test_app_input
from tests.pages.test_app_input import upload
from tests.pages.test_typed_text import shown
from tests.pages.test_uploads import CLEAN, result
from tremula.base import notes, stopping

open_page = test_app_input.open_page
HOUR = 3600


class Endless:
    """It passes checkpoints until it is released."""

    def __init__(self):
        self.calls, self.began, self.released = 0, threading.Event(), threading.Event()

    def __call__(self, progress):
        self.calls += 1
        self.began.set()
        while not self.released.wait(0.002):
            stopping.checkpoint()
        notes.note("A guess")
        return object()


def ends(claim):
    return bool(wait([claim.future], 60).done)


@pytest.mark.parametrize("long", [False, True])
def test_work_in_flight_is_done_once_and_goes_on_while_anyone_wants_it(long):
    make = Endless()
    first = Claim("key", make, make, HOUR, long)
    assert make.began.wait(60)
    second = Claim("key", make, make, HOUR, long)
    first.stop()
    assert not wait([second.future], 0.05).done
    make.released.set()
    noted = second.future.result(60)
    assert Claim("key", make, make, HOUR, long).future.result(60) is noted
    assert (make.calls, noted.texts) == (1, ["A guess"])


def test_other_keys_and_private_work_are_not_shared():
    make = Endless()
    make.released.set()
    asked = [("a", make), ("b", make), ("a", None), ("a", None)]
    claims = [Claim(key, make, shared, HOUR) for key, shared in asked]
    assert len({claim.future.result(60).result for claim in claims}) == 4


@pytest.mark.parametrize("patience", [HOUR, 0.05])
def test_work_ends_when_it_is_stopped_or_no_longer_asked_for_and_can_begin_again(patience):
    make = Endless()
    claim = Claim("key", make, make, patience)
    if patience == HOUR:
        claim.stop()
    assert ends(claim) and claim.future.cancelled()
    make.released.set()
    assert Claim("key", make, make, HOUR).future.result(60).result


def test_a_failure_is_not_kept():
    failed = Claim("key", lambda _: 1 / 0, "failures", HOUR)
    assert isinstance(failed.future.exception(60), ZeroDivisionError)
    assert Claim("key", lambda _: 7, "failures", HOUR).future.result(60).result == 7


def test_quick_work_gets_past_any_amount_of_slow_work(monkeypatch):
    monkeypatch.setattr(work, "SLOW", 0)
    slow = [Claim("key", Endless(), None, HOUR) for _ in range(6)]
    quick = Claim("key", lambda _: 7, None, HOUR)
    for _ in range(6000):
        if wait([quick.future], 0.01).done:
            break
        work.make_way()
    assert quick.future.result(0).result == 7
    for claim in slow:
        claim.stop()
    assert all(map(ends, slow))


@pytest.mark.parametrize("link", [{"sentence": 2}, {"text": "I saw her duck."}])
def test_visitors_on_one_link_get_the_very_same_lists(open_page, link, monkeypatch):
    monkeypatch.setattr(background, "_QUICK", HOUR)  # So that no progress bar holds the work.
    first = open_page("explore", k=3, tab="Corpus", **link)
    gc.collect()
    second = open_page("explore", k=3, tab="Corpus", **link)
    assert shown(first) is shown(second)
    assert result(first, "corpus Perturbed") is result(second, "corpus Perturbed")
    assert shown(open_page("explore", k=3, seed=1, **link)).method.seed == 1


def test_not_even_equal_uploads_share_anything(open_page):
    before = set(work._shared.values())
    first, second = (
        upload(open_page("explore", corpus="upload", k=3), "File to parse", "mine", CLEAN)
        for _ in range(2)
    )
    assert shown(first) is not shown(second)
    assert set(work._shared.values()) <= before
