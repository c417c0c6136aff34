"""Waits that must not end by themselves are made an hour long, so no test depends on speed."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait

import pytest

from pages.parts.runtime import scheduler

HOUR = 3600


@pytest.fixture(autouse=True)
def quiet(monkeypatch):
    for name, value in {
        "_last_queued": None,
        "TIME_SLICE": 0,
        "STALL_TIMEOUT": HOUR,
        "MAX_DELAY": HOUR,
    }.items():
        monkeypatch.setattr(scheduler, name, value)


def asks(task):
    """The job's next time slice, once it has queued for it."""
    granted, before = Future(), scheduler._last_queued
    threading.Thread(target=lambda: granted.set_result(task.checkpoint()), daemon=True).start()
    while scheduler._last_queued is before and not granted.done():
        wait([granted], 0.001)
    return granted


def comes(granted):
    return bool(wait([granted], 60).done)


def is_held(granted):
    return not wait([granted], 0.05).done


def test_jobs_go_round_one_at_a_time():
    first, second, third = scheduler.Task(), scheduler.Task(), scheduler.Task()
    assert comes(asks(first))
    seconds, thirds = asks(second), asks(third)
    assert is_held(seconds)
    firsts = asks(first)
    assert comes(seconds) and is_held(thirds)
    second.end()
    assert comes(thirds) and is_held(firsts)
    third.end()
    assert comes(firsts)


def test_a_time_slice_lasts_for_several_short_steps(monkeypatch):
    monkeypatch.setattr(scheduler, "TIME_SLICE", HOUR)
    first = scheduler.Task()
    first.checkpoint()
    seconds = asks(scheduler.Task())
    assert comes(asks(first)) and is_held(seconds)


def test_a_job_that_stalls_is_passed_over(monkeypatch):
    monkeypatch.setattr(scheduler, "STALL_TIMEOUT", 0.01)
    scheduler.Task().checkpoint()
    assert comes(asks(scheduler.Task()))


def test_after_its_first_slice_a_job_gives_way_to_pages_even_ones_that_fail():
    job = scheduler.Task()
    with pytest.raises(KeyError), scheduler.drawing():
        assert comes(asks(job))
        again = asks(job)
        assert is_held(again)
        raise KeyError
    assert comes(again)


def test_a_job_gives_way_in_mid_slice_but_not_to_a_page_that_only_waits(monkeypatch):
    job = scheduler.Task()
    assert comes(asks(job)) and comes(asks(job))
    monkeypatch.setattr(scheduler, "TIME_SLICE", HOUR)
    with scheduler.drawing():
        again = asks(job)
        assert is_held(again)
        with scheduler.waiting():
            assert comes(again)


def test_a_job_goes_on_though_pages_never_stop(monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_DELAY", 0.01)
    job = scheduler.Task()
    with scheduler.drawing():
        assert comes(asks(job)) and comes(asks(job))


def test_a_job_may_report_from_several_threads():
    job, crowd = scheduler.Task(), ThreadPoolExecutor(4)
    waits = [crowd.submit(job.checkpoint) for _ in range(2000)]
    assert all(each.result(60) is None for each in waits)
    job.end()
    assert comes(asks(scheduler.Task()))
