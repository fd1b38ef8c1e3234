"""When a date is old enough to be a slip of the eye or the hand."""

from datetime import date

from dateutil.relativedelta import relativedelta
from django.utils import timezone

OLD_AFTER = relativedelta(months=18)


def is_old(day: date) -> bool:
    """For a date that was read from a photo, where a 6 is easily taken for a 0."""
    return day < timezone.localdate() - OLD_AFTER


def is_surprisingly_old(day: date) -> bool:
    """For one that was typed. All of last year is no surprise, since its books are still being done."""
    return is_old(day) and day.year < timezone.localdate().year - 1
