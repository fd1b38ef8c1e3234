"""The taxes that the books so far have run up, and whose deadline has not passed.

On 10 January a 일반과세자 has up to four: the VAT of last year's second half and of the ten days since, and the
income tax of last year and of those ten days. A refund lowers nothing, since it may come after another tax is due.
"""

from dataclasses import dataclass
from datetime import date

from django.urls import reverse
from django.utils.translation import gettext as _

from bookkeeping.income_tax.estimate import Estimate, to_set_aside
from bookkeeping.shops.models import Shop
from bookkeeping.tax.periods import period_on
from bookkeeping.tax.selectors import Glance
from bookkeeping.tax.worksheet import Worksheet, worksheet

_SOON_DAYS = 31


@dataclass(frozen=True)
class TaxAhead:
    name: str
    period: str
    payable_krw: int  # negative for a refund
    due_on: date
    days_left: int
    url: str
    has_unchecked_rates: bool
    is_prepayment_unknown: bool
    is_waived: bool = False

    @property
    def is_due_soon(self) -> bool:
        return self.days_left <= _SOON_DAYS


@dataclass(frozen=True)
class SetAside:
    taxes: list[TaxAhead]

    @property
    def total_krw(self) -> int:
        return sum(max(tax.payable_krw, 0) for tax in self.taxes)

    @property
    def has_unchecked_rates(self) -> bool:
        return any(tax.has_unchecked_rates for tax in self.taxes)


def set_aside(shop: Shop, glance: Glance, today: date) -> SetAside:
    """``glance`` is today's."""
    sheets = [glance.sheet]
    if glance.period.end < today:
        sheets.append(worksheet(shop, period_on(shop, today)))
    vat = [_vat(shop, sheet, today) for sheet in sheets if sheet]
    income_tax = [_income_tax(shop, estimate, today) for estimate in to_set_aside(shop, today)]
    taxes = [*_worth_a_line(vat), *_worth_a_line(income_tax)]
    return SetAside(sorted(taxes, key=lambda tax: tax.due_on))


def _worth_a_line(taxes: list[TaxAhead]) -> list[TaxAhead]:
    """The next return, and the one after it once it has an amount."""
    return taxes[:1] + [tax for tax in taxes[1:] if tax.payable_krw]


def _vat(shop: Shop, sheet: Worksheet, today: date) -> TaxAhead:
    period = sheet.period
    months = {"year": period.start.year, "first": period.start.month, "last": period.end.month}
    return TaxAhead(
        name=_("VAT"),
        period=_("Months %(first)s to %(last)s of %(year)s") % months,
        payable_krw=sheet.result.payable_krw,
        due_on=period.due_on,
        days_left=(period.due_on - today).days,
        url=reverse("vat", args=[shop.pk], query={"period": period.start.isoformat()}),
        has_unchecked_rates=sheet.has_unchecked_rates,
        is_prepayment_unknown=sheet.is_prepayment_unknown,
        is_waived=sheet.result.is_waived,
    )


def _income_tax(shop: Shop, estimate: Estimate, today: date) -> TaxAhead:
    period = _("For %(year)s") if estimate.is_over else _("For %(year)s so far")
    refund_krw = estimate.tax.total_payable_krw if estimate.is_over else 0
    return TaxAhead(
        name=_("Income tax"),
        period=period % {"year": estimate.year},
        payable_krw=estimate.set_aside_krw or refund_krw,
        due_on=estimate.due_on,
        days_left=(estimate.due_on - today).days,
        url=reverse("income_tax", args=[shop.pk], query={"year": estimate.year}),
        has_unchecked_rates=estimate.has_unchecked_rates,
        is_prepayment_unknown=estimate.is_interim_unknown,
    )
