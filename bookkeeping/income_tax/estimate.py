"""A year's income tax, from the books and the owner's answers."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cached_property

from django.utils import timezone

from bookkeeping.income_tax.book_limit import BookLimit, book_limit
from bookkeeping.income_tax.calculator import Tax, tax_on
from bookkeeping.income_tax.family import Family, family_in
from bookkeeping.income_tax.statement import Statement, statement
from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Flow
from bookkeeping.shops.models import Shop
from bookkeeping.tax.periods import working_day_from
from bookkeeping.tax.rates import is_checked

_SET_ASIDE_UNIT_KRW = 1_000


@dataclass(frozen=True)
class Estimate:
    statement: Statement
    family: Family
    tax: Tax
    today: date

    @property
    def year(self) -> int:
        return self.statement.year

    @property
    def due_on(self) -> date:
        return due_on(self.year)

    @property
    def next_interim_due_on(self) -> date:
        return working_day_from(date(self.year + 1, 11, 30))

    @property
    def is_over(self) -> bool:
        return self.statement.last_day < self.today

    @property
    def has_unchecked_rates(self) -> bool:
        return not is_checked(self.statement.last_day)

    @property
    def is_interim_unknown(self) -> bool:
        """November's bill has come by now, if there was one."""
        return self.statement.facts.interim_paid_krw is None and self.today >= date(self.year, 11, 1)

    @cached_property
    def book_limit(self) -> BookLimit:
        return book_limit(self.statement)

    @property
    def set_aside_krw(self) -> int:
        """Income tax and local tax that the days so far have earned, less what was prepaid.

        The tax on a part of a year is misleadingly low, since it gets the whole year's deductions and lowest rates. So
        the year is taken to go on at its pace. 10,000,000 of income by the end of March makes 40,000,000 in the year,
        and a quarter of the tax on that is to be set aside. Assets and stock are the whole year's figures already.
        """
        if self.is_over:
            return self.tax.to_pay_krw
        books = self.statement
        share = Fraction(self.today.timetuple().tm_yday, books.last_day.timetuple().tm_yday)
        yearly_costs_krw = books.register.charges_krw + books.stock.opening_krw - books.stock.closing_krw
        income_at_pace_krw = int((books.income_krw + yearly_costs_krw) / share) - yearly_costs_krw
        at_pace = tax_on(income_at_pace_krw, family=self.family, facts=books.facts)

        earned_krw = int((at_pace.income_tax_krw + at_pace.local_tax_krw) * share) + self.tax.penalty_krw
        left_krw = max(earned_krw - self.tax.interim_paid_krw - self.tax.withheld_krw, self.tax.to_pay_krw)
        return -(-left_krw // _SET_ASIDE_UNIT_KRW) * _SET_ASIDE_UNIT_KRW


def estimate(shop: Shop, year: int, today: date | None = None) -> Estimate:
    """For a year that is still running, as if nothing more were booked in it."""
    books = statement(shop, year)
    family = family_in(shop, year)
    tax = tax_on(books.income_krw, family=family, facts=books.facts, penalty_krw=books.unevidenced.penalty_krw)
    return Estimate(books, family, tax, today or timezone.localdate())


def due_on(year: int) -> date:
    return working_day_from(date(year + 1, 5, 31))


def years_to_pay(shop: Shop, today: date) -> list[int]:
    """Last year until its return is due, if the books have its sales, and then the running one."""
    last_year = today.year - 1
    income = selectors.day_sums(shop, date(last_year, 1, 1), date(last_year, 12, 31)).filter(flow=Flow.INCOME)
    is_still_to_file = today <= due_on(last_year) and income.exists()
    return [last_year, today.year] if is_still_to_file else [today.year]


def to_set_aside(shop: Shop, today: date) -> list[Estimate]:
    """Each has its ``set_aside_krw``."""
    return [estimate(shop, year, today) for year in years_to_pay(shop, today)]
