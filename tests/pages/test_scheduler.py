"""Waits that must not end by themselves are made an hour long, so no test depends on speed."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait

import pytest

from pages.parts.runtime import scheduler

HOUR = 3600


@pytest.fixture(autouse=True)
def quiet(monkeypatch):
    for name, value in {"_last": None, "SECONDS": 0, "PATIENCE": HOUR, "COURTESY": HOUR}.items():
        monkeypatch.setattr(scheduler, name, value)


def asks(turn):
    """The job's next turn, once it has queued for it."""
    granted, before = Future(), scheduler._last
    threading.Thread(target=lambda: granted.set_result(turn.wait()), daemon=True).start()
    while scheduler._last is before and not granted.done():
        wait([granted], 0.001)
    return granted


def comes(granted):
    return bool(wait([granted], 60).done)


def is_held(granted):
    return not wait([granted], 0.05).done


def test_jobs_go_round_one_at_a_time():
    first, second, third = scheduler.Turn(), scheduler.Turn(), scheduler.Turn()
    assert comes(asks(first))
    seconds, thirds = asks(second), asks(third)
    assert is_held(seconds)
    firsts = asks(first)
    assert comes(seconds) and is_held(thirds)
    second.end()
    assert comes(thirds) and is_held(firsts)
    third.end()
    assert comes(firsts)


def test_a_turn_lasts_for_several_short_steps(monkeypatch):
    monkeypatch.setattr(scheduler, "SECONDS", HOUR)
    first = scheduler.Turn()
    first.wait()
    seconds = asks(scheduler.Turn())
    assert comes(asks(first)) and is_held(seconds)


def test_a_job_that_stalls_is_passed_over(monkeypatch):
    monkeypatch.setattr(scheduler, "PATIENCE", 0.01)
    scheduler.Turn().wait()
    assert comes(asks(scheduler.Turn()))


def test_after_its_first_turn_a_job_gives_way_to_pages_even_ones_that_fail():
    job = scheduler.Turn()
    with pytest.raises(KeyError), scheduler.drawing():
        assert comes(asks(job))
        again = asks(job)
        assert is_held(again)
        raise KeyError
    assert comes(again)


def test_a_job_goes_on_though_pages_never_stop(monkeypatch):
    monkeypatch.setattr(scheduler, "COURTESY", 0.01)
    job = scheduler.Turn()
    with scheduler.drawing():
        assert comes(asks(job)) and comes(asks(job))


def test_a_job_may_report_from_several_threads():
    job, crowd = scheduler.Turn(), ThreadPoolExecutor(4)
    waits = [crowd.submit(job.wait) for _ in range(2000)]
    assert all(each.result(60) is None for each in waits)
    job.end()
    assert comes(asks(scheduler.Turn()))
