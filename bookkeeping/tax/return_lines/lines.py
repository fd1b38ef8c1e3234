"""What the two kinds of return share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from bookkeeping.tax.figures import EVERY_FIGURE
from bookkeeping.tax.worksheet import Worksheet


@dataclass(frozen=True)
class Line:
    number: int | None  # None where the form has none, or it could not be verified
    name: str  # in the form's own words, which stay Korean
    amount_krw: int | None = None  # None: the form has no such column here
    tax_krw: int | None = None
    help: Any = ""
    is_sum: bool = False  # Hometax works it out, so there is nothing to copy
    amount_figure: str = ""  # the key that opens its entries
    tax_figure: str = ""

    @property
    def is_empty(self) -> bool:
        return not self.amount_krw and not self.tax_krw

    @property
    def amount(self) -> int:
        return self.amount_krw or 0

    @property
    def tax(self) -> int:
        return self.tax_krw or 0


@dataclass(frozen=True)
class Section:
    title: str
    lines: list[Line]


@dataclass(frozen=True)
class ReturnForm:
    edition: str
    sections: list[Section]


def total(sheet: Worksheet, key: str) -> int:
    return EVERY_FIGURE[key].total(sheet.groups)


def booked_amount(sheet: Worksheet, key: str, number: int | None, name: str, help: Any = "") -> Line:
    return Line(number, name, total(sheet, key), help=help, amount_figure=key)


def booked(sheet: Worksheet, key: str, number: int | None, name: str, help: Any = "") -> Line:
    """A line whose amount and tax both come straight from the books."""
    vat_key = f"{key}_vat"
    return replace(booked_amount(sheet, key, number, name, help), tax_krw=total(sheet, vat_key), tax_figure=vat_key)


def sum_of(number: int | None, name: str, lines: Sequence[Line]) -> Line:
    return Line(number, name, sum(line.amount for line in lines), sum(line.tax for line in lines), is_sum=True)


def filled(*lines: Line) -> list[Line]:
    return [line for line in lines if not line.is_empty]


def sales_by_evidence(sheet: Worksheet) -> tuple[Line, Line, Line]:
    """Taxable sales on tax invoices, on cards and cash receipts, and the rest, under a 일반과세자's line numbers.

    What customers paid in an app goes with the cards, since the card-sales credit is claimed on it. Of 11,000,000 sold
    in apps, with 8,800,000 paid there, 8,000,000 and its VAT of 800,000 join the cards. The rest counts as other sales.
    """
    invoices = booked(sheet, "sold_on_invoices", 1, "세금계산서 발급분")
    slips = booked(sheet, "sold_on_slips", 3, "신용카드·현금영수증 발행분")
    if paid_krw := sheet.paid_in_apps_krw:
        supply_krw = paid_krw * total(sheet, "sold_in_apps") // sheet.totals["app_sales"]
        help = _("With what customers paid in delivery apps and 스마트스토어.")
        slips = Line(slips.number, slips.name, slips.amount + supply_krw, slips.tax + paid_krw - supply_krw, help)
    rest = Line(
        4,
        "기타(정규영수증 외 매출분)",
        sheet.totals["supply"] - invoices.amount - slips.amount,
        sheet.totals["output"] - invoices.tax - slips.tax,
        _("Cash, transfers, and app sales that you have not given as paid in the app."),
    )
    return invoices, slips, rest


def card_credit(sheet: Worksheet, number: int, name: str) -> Line:
    card = sheet.result.card
    return Line(number, name, card.sales_krw, card.credit_krw, _("The amount is the sales with their VAT."))


def prepayment(sheet: Worksheet, number: int, name: str) -> Line:
    if sheet.is_prepayment_unknown:
        return Line(number, name, help=_("Not answered"))
    return Line(number, name, tax_krw=sheet.result.prepaid_krw)


def outcome(number: int, name: str, tax_krw: int) -> Line:
    if tax_krw < 0:
        help = _("The form shows a refund with a minus sign. Its last digit is dropped.")
    else:
        help = _("Its last digit is dropped when you pay.")
    return Line(number, name, tax_krw=tax_krw, help=help, is_sum=True)
