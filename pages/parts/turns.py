"""Long jobs take turns, so that however many visitors have one, there is time to draw pages.

Turns are booked on the clock, not handed over. So a job that stalls, or never comes back, holds
nobody up for longer than its turn.
"""

import threading
from time import monotonic, sleep

SECONDS = 0.1

_lock = threading.Lock()
_booked_until = 0.0


class Turn:
    """One job's place in the round. The job calls `wait` between its steps."""

    ends = 0.0

    def wait(self) -> None:
        """Return at once while this turn lasts, and otherwise when the job's next one begins."""
        global _booked_until
        now = monotonic()
        if now < self.ends:
            return
        with _lock:
            begins = max(now, _booked_until)
            self.ends = _booked_until = begins + SECONDS
        sleep(begins - now)
