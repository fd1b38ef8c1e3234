"""VAT periods and their due dates."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from dateutil.relativedelta import relativedelta
from holidays import country_holidays

from bookkeeping.shops.models import Shop, Taxpayer
from bookkeeping.shops.taxpayer import history_of, vat_periods

_LAST_FILING_MONTH = 6  # last year's income tax is filed in May, or in June by the largest shops


@dataclass(frozen=True)
class Period:
    start: date
    end: date
    taxpayer: str  # empty if the owner has not said

    @property
    def months(self) -> int:
        return self.end.month - self.start.month + 1

    @property
    def files(self) -> bool:
        return self.taxpayer in (Taxpayer.GENERAL, Taxpayer.SIMPLIFIED)

    @property
    def label(self) -> str:
        return str(Taxpayer(self.taxpayer).label) if self.taxpayer else ""

    @property
    def prepayment_month(self) -> date | None:
        """The month in which a 예정고지 (예정부과) for this period is sent, if the period reaches across it."""
        billing_months = {Taxpayer.GENERAL.value: (4, 10), Taxpayer.SIMPLIFIED.value: (7,)}.get(self.taxpayer, ())
        first_days = (date(self.start.year, month, 1) for month in billing_months)
        return next((day for day in first_days if self.start < day <= self.end), None)

    @property
    def due_on(self) -> date:
        return working_day_from(self.end + relativedelta(months=1, day=25))


def periods_of(shop: Shop, year: int) -> list[Period]:
    """Half-years, or the whole year for a 간이과세자, cut where the taxpayer type changes."""
    return [Period(span.start, span.end, span.value) for span in vat_periods(history_of(shop), year)]


def period_on(shop: Shop, day: date) -> Period:
    return next(period for period in periods_of(shop, day.year) if day <= period.end)


def next_to_file(shop: Shop, today: date) -> Period:
    """The period that has just ended until its return is due, and then the running one."""
    running = period_on(shop, today)
    ended = period_on(shop, running.start - timedelta(days=1))
    return ended if ended.files and today <= ended.due_on else running


def first_unfiled_year(today: date) -> int:
    """Of the years whose income tax has yet to be filed."""
    return today.year - 1 if today.month <= _LAST_FILING_MONTH else today.year


@cache
def working_day_from(day: date) -> date:
    return country_holidays("KR").get_nth_working_day(day - timedelta(days=1), 1)
