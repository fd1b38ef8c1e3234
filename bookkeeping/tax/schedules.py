"""The forms that go with a return: the 신용카드매출전표등 수령명세서 and the (세금)계산서 합계표."""

from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField, Case, Count, F, Max, Q, QuerySet, Sum, When

from bookkeeping.ledger.accounts import Flow
from bookkeeping.ledger.models import Channel, Evidence, Part
from bookkeeping.shops.models import Shop
from bookkeeping.tax.input_vat import Verdict, judged
from bookkeeping.tax.periods import Period

TITLES = {
    "cash_receipts": "수령명세서 ⑤ 현금영수증",
    "business_cards": "수령명세서 ⑦ 사업용 신용카드",
    "other_cards": "수령명세서 ⑧ 그 밖의 신용카드 등",
    "tax_invoices": "매입처별 세금계산서 합계표",
    "exempt_invoices": "매입처별 계산서 합계표",
    "issued_invoices": "매출처별 세금계산서 합계표",
}
_SUMMARY_ONLY = ("cash_receipts", "business_cards")


@dataclass(frozen=True)
class Schedule:
    key: str
    title: str
    total: dict[str, int]
    rows: list[Any]


def schedules(shop: Shop, period: Period) -> list[Schedule]:
    found = []
    sums = {
        "count": Count("entry", distinct=True),
        "base": Sum("base_krw", default=0),
        "vat": Sum("vat_krw", default=0),
    }
    for key, title in TITLES.items():
        parts = parts_of(shop, period, key)
        by = ("card_last4", "business_number") if key == "other_cards" else ("business_number",)
        rows = parts.values(*by).annotate(name=Max("entry__merchant"), **sums).order_by(*by)
        found.append(Schedule(key, title, parts.aggregate(**sums), [] if key in _SUMMARY_ONLY else list(rows)))
    return found


def parts_of(shop: Shop, period: Period, key: str) -> QuerySet[Part]:
    """A 합계표 lists every invoice received, deductible or not. A card that Hometax lists is a registered one."""
    registered = Q(card_last4__in=shop.cards.filter(is_registered=True).values("last4")) | ~Q(hometax_vat="")
    deductible, bought = Q(verdict=Verdict.DEDUCTIBLE), ~Q(flow=Flow.INCOME)
    where = {
        "cash_receipts": deductible & Q(evidence=Evidence.CASH_RECEIPT),
        "business_cards": deductible & Q(evidence=Evidence.CARD_SLIP) & registered,
        "other_cards": deductible & Q(evidence=Evidence.CARD_SLIP) & ~registered,
        "tax_invoices": bought & Q(evidence=Evidence.TAX_INVOICE),
        "exempt_invoices": bought & Q(evidence=Evidence.EXEMPT_INVOICE),
        "issued_invoices": Q(flow=Flow.INCOME, channel=Channel.TAX_INVOICE),
    }[key]
    invoiced = Q(evidence__in=(Evidence.TAX_INVOICE, Evidence.EXEMPT_INVOICE))
    base = Case(
        When(invoiced, then=F("total_krw") - F("vat_krw")), default=F("supply_krw"), output_field=BigIntegerField()
    )
    return judged(shop, period.start, period.end).filter(where).annotate(base_krw=base)
