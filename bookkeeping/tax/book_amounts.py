"""What entries count for in the 간편장부, and so in profit and in income tax.

A 일반과세자 only passes VAT on, so the VAT on its sales and the VAT that it deducts are neither revenue nor cost. All
other VAT stays in the amount. For a 일반과세자, 110,000 of goods on a card slip counts as 100,000, and the same goods
on a plain receipt as 110,000. For a 간이과세자 or a 면세사업자, both count as 110,000.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import BigIntegerField, Case, F, Q, QuerySet, Sum, When

from bookkeeping.common.made_once import made_once
from bookkeeping.ledger import selectors
from bookkeeping.ledger.models import Part
from bookkeeping.shops import taxpayer
from bookkeeping.shops.models import Shop, Taxpayer
from bookkeeping.tax.input_vat import Judge, Verdict, during, judged

_PASSED_ON = (Verdict.SALE, Verdict.DEDUCTIBLE)


@dataclass(frozen=True)
class BookSum:
    month: date  # its first day
    account: str
    total_krw: int  # with all VAT
    amount_krw: int  # the 간편장부's 금액


@made_once
def book_sums(shop: Shop, start: date, end: date) -> list[BookSum]:
    """One for each month and account with entries, the oldest first. Private spending and assets are among them."""
    day_sums: Any = selectors.day_sums(shop, start, end).alias(verdict=Judge(shop).of_day_sums())
    days = day_sums.values_list("day", "account").annotate(total=Sum("total_krw"), amount=Sum(_book_amount(shop)))
    totals = Counter[tuple[date, str]]()
    amounts = Counter[tuple[date, str]]()
    for day, account, total_krw, amount_krw in days.order_by():
        month = day.replace(day=1)
        totals[month, account] += total_krw
        amounts[month, account] += amount_krw
    return [
        BookSum(month, account, totals[month, account], amounts[month, account]) for month, account in sorted(totals)
    ]


def with_book_amounts(shop: Shop, start: date, end: date) -> QuerySet[Part]:
    """The parts of those days, each with its ``verdict`` and its ``book_amount_krw``."""
    return judged(shop, start, end).annotate(book_amount_krw=_book_amount(shop))


def _book_amount(shop: Shop) -> Case:
    as_general = during(span for span in taxpayer.history_of(shop).spans if span.value == Taxpayer.GENERAL)
    passes_vat_on = as_general & Q(verdict__in=_PASSED_ON)
    without_vat = F("total_krw") - F("vat_krw")
    return Case(When(passes_vat_on, then=without_vat), default=F("total_krw"), output_field=BigIntegerField())
