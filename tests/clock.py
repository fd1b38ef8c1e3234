"""The day on which the tests run, whatever the calendar says.

Their books have fixed dates, and the app treats a date by its age: it asks about one over 18 months old, and offers
only recent years. Tests that start real servers keep the real clock, since those servers have it.
"""

import time
from datetime import date, datetime

import time_machine

from extraction.pipeline import KOREA

TODAY = date(2026, 12, 26)

_NOON = datetime(TODAY.year, TODAY.month, TODAY.day, 12, tzinfo=KOREA)
_STARTED = time.monotonic()


def on_today():
    """The clock runs on from one test to the next, so that a shared fixture never lies in the future."""
    return time_machine.travel(_NOON.timestamp() + time.monotonic() - _STARTED)
