"""What a shop keeps back from someone's pay, and hands to the tax office and the insurers for them."""

from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta
from django.db import models
from django.utils.translation import gettext_lazy as _

from bookkeeping.tax.periods import working_day_from
from bookkeeping.tax.rates import rate

_DUE_DAY = 10
_SMALLEST_UNIT_KRW = 10  # the treasury drops what is less


class Worker(models.TextChoices):
    EMPLOYEE = "employee", _("Employee")
    DAY_LABOURER = "day_labourer", _("Day labourer")
    FREELANCER = "freelancer", _("Freelancer (3.3 percent)")


class Withheld(NamedTuple):
    income_tax_krw: int
    local_tax_krw: int
    insurance_krw: int

    @property
    def total_krw(self) -> int:
        return sum(self)


def income_tax_krw(worker: str, gross_krw: int, days: int, paid_on: date) -> int:
    """An employee's comes from the tax office's table for her household, so the owner has to give it.

    A freelancer's 1,000,000 bears 30,000. A day's 200,000 bears 2.7% of what is above 150,000, which is 1,350. A day's
    180,000 would bear 810, which is too little to be collected.
    """
    if worker == Worker.FREELANCER:
        return _rounded_down(rate("withholding.freelance", paid_on).of(gross_krw))
    if worker == Worker.DAY_LABOURER:
        taxed_krw = max(gross_krw - days * rate("withholding.day_allowance", paid_on).won, 0)
        tax_krw = _rounded_down(rate("withholding.day_rate", paid_on).of(taxed_krw))
        return tax_krw if tax_krw >= rate("withholding.minimum", paid_on).won else 0
    return 0


def local_tax_krw(income_tax_krw: int, paid_on: date) -> int:
    return _rounded_down(rate("local.share", paid_on).of(income_tax_krw))


def due_on(paid_on: date) -> date:
    return working_day_from(paid_on + relativedelta(months=1, day=_DUE_DAY))


def _rounded_down(amount_krw: int) -> int:
    return amount_krw - amount_krw % _SMALLEST_UNIT_KRW
