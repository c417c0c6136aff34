import pytest

from pages.parts import turns


@pytest.fixture
def clock(monkeypatch):
    """The time, which the test sets, and how long each new turn had to wait."""
    state = {"now": 100.0, "waits": []}
    monkeypatch.setattr(turns, "_booked_until", 0.0)
    monkeypatch.setattr(turns, "monotonic", lambda: state["now"])
    monkeypatch.setattr(
        turns, "sleep", lambda s: state["waits"].append(round(s / turns.SECONDS, 6))
    )
    return state


def test_a_job_on_its_own_never_waits(clock):
    turn = turns.Turn()
    for _ in range(20):
        turn.wait()
        clock["now"] += 0.3 * turns.SECONDS
    assert clock["waits"] == [0] * 5


def test_jobs_go_round_and_one_that_stalls_loses_only_its_own_turn(clock):
    first, second, stalled = turns.Turn(), turns.Turn(), turns.Turn()
    for turn in (first, second, stalled):
        turn.wait()
    for turn in (first, second, first):
        clock["now"] = turn.ends
        turn.wait()
    assert clock["waits"] == [0, 1, 2, 2, 2, 1]
