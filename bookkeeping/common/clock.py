"""A computer's clock can be wrong and then be put right, which leaves stored times in the future.

A receipt uploaded while the clock is a year fast is due in a year. But each wait that the app sets has a longest
length, so a time further ahead than that was written by a wrong clock, and is not waited for.
"""

import time
from datetime import datetime, timedelta

from django.utils import timezone

_SKEW = timedelta(seconds=30)  # between machines, and between reading the clock and running the query
_RATE_LIMIT_KEYS = "allauth:rl:"
_HOUR_SECONDS = 60 * 60


def horizon(longest_wait: timedelta = timedelta()) -> datetime:
    """The latest time that a right clock can have written."""
    return timezone.now() + longest_wait + _SKEW


def cache_key(key: str, prefix: str, version: int) -> str:
    """Sign-in tries are counted under the clock's hour. Tries dated next year would lock someone out until then."""
    if key.startswith(_RATE_LIMIT_KEYS):
        key = f"{int(time.time()) // _HOUR_SECONDS}:{key}"
    return f"{prefix}:{version}:{key}"
