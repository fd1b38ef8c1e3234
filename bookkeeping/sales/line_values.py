"""What the entries of a list of sales say."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from bookkeeping.ledger import services as ledger
from bookkeeping.ledger import tax_figures
from bookkeeping.ledger.values import EntryValues
from bookkeeping.sales.lines import Line
from bookkeeping.sales.selectors import Sold
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, Taxpayer
from extraction.validation import TOLERANCE_KRW

_Sold = TypeVar("_Sold", bound=Sold)


def sales_of(shop: Shop, lines: Sequence[Line]) -> list[tuple[EntryValues, list[Line]]]:
    """One for each invoice, each month's total and each day, with its lines."""
    invoices = [(_of_invoice(line), [line]) for line in lines if line.is_invoice]
    days = by_day(shop, [line for line in lines if not (line.is_invoice or line.is_month_total)])
    totals = by_day(shop, [line for line in lines if line.is_month_total])
    return [*invoices, *days, *((_as_months_total(values), its_lines) for values, its_lines in totals)]


def _of_invoice(line: Line) -> EntryValues:
    """A 세금계산서 with VAT of 0 is zero-rated: its amount is taxable, and none of it exempt."""
    values = sale(
        line.day,
        line.channel,
        line.amount_krw,
        merchant=line.merchant,
        business_number=line.business_number,
        approval_number=line.approval_number,
        evidence=line.evidence,
        memo=line.item,
    )
    if line.evidence == "exempt_invoice":
        return values.but(tax_free_krw=values.total_krw)
    if line.vat_krw == 0:
        return values.but(supply_krw=values.total_krw, vat_krw=0, tax_free_krw=0)
    stated = values.but(supply_krw=line.supply_krw, vat_krw=line.vat_krw)
    return values if ledger.problem_with(stated) else stated


def _as_months_total(values: EntryValues) -> EntryValues:
    """The ledger has no negative total, so a month of more cancellations than sales is an ordinary entry."""
    return values.but(memo=_("The month's total"), is_month_total=values.kind == "sale")


def by_day(shop: Shop, lines: Sequence[_Sold]) -> list[tuple[EntryValues, list[_Sold]]]:
    """One entry a day and channel, each with its lines.

    A day's 110,000 with VAT of 10,000 and 1,000,000 with VAT of 0 are 1,110,000, of which 1,000,000 is exempt. Where
    the day's taxed sales and its exempt ones have opposite signs, its cancellations get an entry of their own.
    """
    days = defaultdict[tuple[date, str], list[_Sold]](list)
    for line in lines:
        days[line.day, line.channel].append(line)
    if not days:
        return []
    spans = profile.taxpayer_spans(shop, min(days)[0], max(days)[0])
    sales = []
    for (day, _channel), of_the_day in days.items():
        # A 간이과세자's slips show no VAT, although the sales are taxed.
        shows_vat = not any(first <= day <= last and kind == Taxpayer.SIMPLIFIED for first, last, kind in spans)
        if netted := _summed(of_the_day, shows_vat):
            sales.append((netted, of_the_day))
            continue
        for is_cancellation in (False, True):
            side = [line for line in of_the_day if (line.amount_krw < 0) == is_cancellation]
            if side and (summed := _summed(side, shows_vat)):
                sales.append((summed, side))
    return sales


def _summed(lines: Sequence[Sold], shows_vat: bool) -> EntryValues | None:
    """None if the sums have different signs, which one entry cannot hold."""
    total_krw = sum(line.amount_krw for line in lines)
    exempt_krw = sum(_exempt_krw(line) for line in lines) if shows_vat else 0
    if exempt_krw * total_krw < 0 or abs(exempt_krw) > abs(total_krw):
        return None
    values = sale(lines[0].day, lines[0].channel, total_krw, tax_free_krw=abs(exempt_krw) or None)
    if not shows_vat or any(line.vat_krw is None for line in lines):
        return values
    vat_krw = sum((line.vat_krw or 0) * (-1 if line.amount_krw < 0 else 1) for line in lines)
    taxed_krw = abs(total_krw - exempt_krw)
    is_a_tenth = abs(abs(vat_krw) - taxed_krw // 11) <= tax_figures.rounding_slack(values)
    return values.but(vat_krw=abs(vat_krw)) if is_a_tenth and abs(vat_krw) <= taxed_krw else values


def _exempt_krw(line: Sold) -> int:
    """What the line's VAT does not explain, with the line's sign."""
    if line.vat_krw is None:
        return 0
    rest_krw = abs(line.amount_krw) - 11 * line.vat_krw
    if line.vat_krw and rest_krw <= 11 * TOLERANCE_KRW:
        return 0
    return -rest_krw if line.amount_krw < 0 else rest_krw


def sale(day: date, channel: str, total_krw: int, **fields: Any) -> EntryValues:
    kind = "sale_refund" if total_krw < 0 else "sale"
    return EntryValues.model_validate(
        {"kind": kind, "total_krw": abs(total_krw), "purchased_on": day, "channel": channel, **fields}
    )
