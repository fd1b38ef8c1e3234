"""The forms that go with a return: the 신용카드매출전표등 수령명세서 and the (세금)계산서 합계표."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import BigIntegerField, Case, Count, F, Max, Q, QuerySet, Sum, When

from bookkeeping.ledger.accounts import Flow
from bookkeeping.ledger.models import Channel, Evidence, Part
from bookkeeping.shops import history
from bookkeeping.shops.models import Shop
from bookkeeping.tax.input_vat import Verdict, during, judged
from bookkeeping.tax.periods import Period

TITLES = {
    "cash_receipts": "수령명세서 ⑤ 현금영수증",
    "business_cards": "수령명세서 ⑦ 사업용 신용카드",
    "other_cards": "수령명세서 ⑧ 그 밖의 신용카드 등",
    "tax_invoices": "매입처별 세금계산서 합계표",
    "exempt_invoices": "매입처별 계산서 합계표",
    "issued_invoices": "매출처별 세금계산서 합계표",
    "issued_exempt_invoices": "매출처별 계산서 합계표",
}
OF_INVOICES = ("issued_invoices", "issued_exempt_invoices", "tax_invoices", "exempt_invoices")
_SUMMARY_ONLY = ("cash_receipts", "business_cards")


@dataclass(frozen=True)
class Schedule:
    key: str
    title: str
    total: dict[str, int]
    rows: list[Any]


def schedules(shop: Shop, period: Period) -> list[Schedule]:
    return between(shop, period.start, period.end, TITLES)


def between(shop: Shop, start: date, end: date, keys: Iterable[str]) -> list[Schedule]:
    found = []
    parts_by_key = _parts_by_schedule(shop, start, end)
    sums = {
        "count": Count("entry", distinct=True),
        "base": Sum("base_krw", default=0),
        "vat": Sum("vat_krw", default=0),
    }
    for key in keys:
        parts = parts_by_key[key]
        rows = []
        if key not in _SUMMARY_ONLY:
            columns = ["card_last4", "business_number"] if key == "other_cards" else ["business_number"]
            rows = list(parts.values(*columns).annotate(name=Max("entry__merchant"), **sums).order_by(*columns))
        found.append(Schedule(key, TITLES[key], parts.aggregate(**sums), rows))
    return found


def parts_of(shop: Shop, period: Period, key: str) -> QuerySet[Part]:
    """Each with its ``base_krw``, the form's 공급가액."""
    return _parts_by_schedule(shop, period.start, period.end)[key]


def _parts_by_schedule(shop: Shop, start: date, end: date) -> dict[str, QuerySet[Part]]:
    """The 수령명세서 lists only what is deducted. A 합계표 lists every invoice, deductible or not."""
    registered = _on_registered_card(shop)
    deductible = Q(verdict=Verdict.DEDUCTIBLE)
    bought = ~Q(flow=Flow.INCOME)
    where = {
        "cash_receipts": deductible & Q(evidence=Evidence.CASH_RECEIPT),
        "business_cards": deductible & Q(evidence=Evidence.CARD_SLIP) & registered,
        "other_cards": deductible & Q(evidence=Evidence.CARD_SLIP) & ~registered,
        "tax_invoices": bought & Q(evidence=Evidence.TAX_INVOICE),
        "exempt_invoices": bought & Q(evidence=Evidence.EXEMPT_INVOICE),
        "issued_invoices": ~bought & Q(channel=Channel.TAX_INVOICE) & ~Q(evidence=Evidence.EXEMPT_INVOICE),
        "issued_exempt_invoices": ~bought & Q(evidence=Evidence.EXEMPT_INVOICE),
    }
    invoiced = Q(evidence__in=(Evidence.TAX_INVOICE, Evidence.EXEMPT_INVOICE))
    base = Case(
        When(invoiced, then=F("total_krw") - F("vat_krw")), default=F("supply_krw"), output_field=BigIntegerField()
    )
    parts = judged(shop, start, end).annotate(base_krw=base)
    return {key: parts.filter(condition) for key, condition in where.items()}


def _on_registered_card(shop: Shop) -> Q:
    """Hometax lists only registered cards, so a purchase that it lists needs no word from the profile."""
    condition = ~Q(hometax_vat="")
    for card, registrations in history.of_cards(shop).items():
        condition |= Q(card_last4=card.last4) & during(span for span in registrations.spans if span.value)
    return condition
