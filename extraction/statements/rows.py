"""One line of a table as a row."""

import datetime
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from extraction.statements import amounts, cells, dating
from extraction.statements.amounts import Fields, Money
from extraction.statements.dating import Calendar
from extraction.statements.layouts import Layout, Source
from extraction.statements.problems import PROBLEMS, Problem, UnreadableError, parsed

__all__ = ["PROBLEMS", "Cancelled", "Fields", "Problem", "Row", "UnreadableError", "read_row"]

# 취소승인발생 is part of a status that KB gives to a purchase.
CANCELLED = re.compile(
    r"(?<!미)(취소|환불|반품)(?! ?(안|없|불가|가능|승인발생))|cancel|refund|void|revers", re.IGNORECASE
)
YES = re.compile(r"y|yes|o|예|유|true", re.IGNORECASE)
_NO = re.compile(r"n|no|x|아니[오요]|false|미승인", re.IGNORECASE)
_MARK_IN_NAME = re.compile(r"[(\[](승인|매출|결제|부분)?(취소|환불)[)\]]|^(취소|환불)[-_:) ]|[-_ ](취소|환불)$")
_DECLINED = re.compile(r"[^\t]*(거절|거부|실패|한도초과|잔액부족|declined|failed)[^\t]*", re.IGNORECASE)
_NOT_POSTED = re.compile("미매입|미접수|매입전|매입대기|미확정")
_LAST_FOUR = re.compile(r"(?<![\d*])(\d{4})\)?$")


class Cancelled(IntEnum):
    """How a line says so, the weakest first. A refund that its layout leaves no doubt about counts as signed."""

    NO = 0
    DATED = 1
    MARKED = 2
    SIGNED = 3


@dataclass(frozen=True, slots=True)
class Row:
    """A cancellation's ``amount_krw`` is negative; its parts are not."""

    number: int
    date: datetime.date
    merchant: str
    amount_krw: int
    business_number: str | None = None
    approval_number: str | None = None
    time: datetime.time | None = None
    card_last4: str | None = None
    supply_krw: int | None = None
    vat_krw: int | None = None
    tax_free_krw: int | None = None
    cancelled: Cancelled = Cancelled.NO
    deductible: str = ""
    note: str = ""
    seller_type: str = ""
    trade: str = ""
    invoice_kind: str = ""
    item: str = ""
    currency: str = ""
    foreign_total: str = ""
    is_pending: bool = False  # a card charge that has not been posted, and may yet settle at another amount
    # An invoice's other side: the buyer where ``merchant`` is the supplier, and the supplier in a list of sales.
    holder: str = ""
    holder_number: str | None = None
    # Of a bank row.
    method: str = ""  # how the money moved, in the bank's words: 체크카드, 타행이체
    balance_krw: int | None = None
    # Of a sale. A fee is positive when it is charged, and includes its VAT.
    fee_krw: int | None = None
    fee_vat_krw: int | None = None
    first_date: datetime.date | None = None  # where the row sums several days, of which ``date`` is the last
    is_month_total: bool = False
    business_type: str = ""  # the seller's 업태, where ``trade`` is its 업종


class _Status(NamedTuple):
    declined: str
    is_cancelled: bool
    is_pending: bool


def read_row(number: int, fields: Fields, date_orders: tuple[str, ...]) -> Row:
    return row_of(number, fields, Calendar(date_orders), None)


def row_of(number: int, fields: Fields, calendar: Calendar, layout: Layout | None) -> Row:
    """The line as it stands. One that is marked as cancelled is negative until ``cancellations`` has seen it."""
    dated = date_text(fields)
    day, clock = parsed("date", dated, lambda text: calendar.moment(text, dating.instalments_paid(fields)))
    remarks = fields.get("remark", "") + "\t" + fields.get("approved", "")
    status = _status(fields.get("status", ""), fields.get("settlement", ""), remarks)
    if status.declined:
        raise UnreadableError("declined", status.declined)
    if _NO.fullmatch(fields.get("approved", "")):
        raise UnreadableError("declined", fields["approved"])
    if layout and fields.get("status") in layout.unclear_statuses:
        raise UnreadableError("unclear_cancellation", fields["status"])
    is_bank = "withdrawal" in fields or "deposit" in fields or bool(layout and layout.source == Source.BANK)
    merchant, money = _bank_row(fields, layout) if is_bank else _purchase_or_sale(fields, layout)
    cancelled = Cancelled.NO if is_bank else _cancelled(fields, status, money.won)
    if not (is_bank or cancelled):
        _refuse_stray_mark(merchant, fields, layout)
    sign = -1 if cancelled and money.won > 0 else 1
    approval_number = cells.approval_number(fields.get("approval_number", ""))
    return Row(
        number=number,
        date=day,
        time=cells.parse_time(fields.get("time", "")) or clock,
        merchant=merchant,
        amount_krw=sign * money.won,
        cancelled=cancelled,
        business_number=cells.business_number(fields.get("business_number", "")),
        approval_number=approval_number,
        card_last4=_card(fields.get("card", ""), is_numbered=bool(approval_number)),
        supply_krw=_part(fields.get("supply", "")),
        vat_krw=_part(fields.get("vat", "")) if money.fee_vat is None else None,
        tax_free_krw=_part(fields.get("tax_free", "")),
        deductible=fields.get("deductible", ""),
        note=fields.get("note", ""),
        seller_type=fields.get("seller_type", ""),
        trade=fields.get("trade", ""),
        business_type=fields.get("business_type", ""),
        invoice_kind=fields.get("invoice_kind", ""),
        item=fields.get("item") or " ".join(fields.get("items", "").split()),
        currency=money.currency,
        foreign_total=money.foreign_total,
        is_pending=status.is_pending and not cancelled,
        holder=fields.get("holder", ""),
        holder_number=cells.business_number(fields.get("holder_number", "")),
        method=fields.get("method") or " ".join(fields.get("methods", "").split()),
        balance_krw=amounts.optional(fields.get("balance", "")),
        fee_krw=money.fee and sign * money.fee,
        fee_vat_krw=money.fee_vat and sign * money.fee_vat,
        first_date=parsed("date", dated, lambda text: calendar.first_day(text, day)) if "~" in dated else None,
        is_month_total=calendar.is_monthly,
    )


def date_text(fields: Fields) -> str:
    """Some lists spread the date and time over a cell for each part."""
    if "day" not in fields or not fields["date"].isdecimal():
        return fields["date"]
    day = "-".join(fields.get(role, "") for role in ("date", "month", "day"))
    return f"{day} {fields.get('hour', '')}:{fields.get('minute', '')}"


def status_of(fields: Fields) -> str:
    """Every cell that may say what became of the payment."""
    return "\t".join(fields[role] for role in ("status", "settlement", "remark", "approved") if fields.get(role))


def _bank_row(fields: Fields, layout: Layout | None) -> tuple[str, Money]:
    return fields.get("merchant") or fields.get("other_name", ""), amounts.of_bank_row(fields, layout)


def _purchase_or_sale(fields: Fields, layout: Layout | None) -> tuple[str, Money]:
    merchant = fields.get("merchant", "")
    if "fee" in fields:
        return merchant, amounts.of_payout(fields)
    if layout and layout.source == Source.SALES:
        return merchant, amounts.of_sale(fields, layout)
    if "principal" in fields and cells.is_blank(fields["amount"]):
        merchant, amount = amounts.unstuck(merchant, fields)
        return merchant, Money(amount)
    money = amounts.of_purchase(fields, layout)
    if "principal" in fields and abs(money.won) >= 1000:
        merchant = merchant.removesuffix(f"{money.won:,}").rstrip()
    return merchant.removeprefix(layout.refund_prefix if layout else ""), money


@lru_cache(maxsize=1024)  # a list has few statuses and many rows
def _status(status: str, settlement: str, remarks: str) -> _Status:
    said = "\t".join((status, settlement, remarks))
    declined = _DECLINED.search(said)
    return _Status(
        declined=declined[0] if declined else "",
        is_cancelled=bool(YES.fullmatch(status) or CANCELLED.search(said)),
        is_pending=settlement.upper() in ("승인", "N") or bool(_NOT_POSTED.search(said)),
    )


def _refuse_stray_mark(merchant: str, fields: Fields, layout: Layout | None) -> None:
    """The seller "[취소]해든상회", or the note "일부 환불받음", does not say what was paid in the end."""
    if _MARK_IN_NAME.search(merchant):
        raise UnreadableError("unclear_cancellation", merchant)
    if layout and layout.is_guessed and CANCELLED.search(fields.get("note", "")):
        raise UnreadableError("unclear_cancellation", fields["note"])


def _cancelled(fields: Fields, status: _Status, amount: int) -> Cancelled:
    if amount < 0:
        return Cancelled.SIGNED
    if status.is_cancelled:
        return Cancelled.MARKED
    is_dated = amounts.has_value(fields.get("cancelled_on", "") + fields.get("cancelled_amount", ""))
    return Cancelled.DATED if is_dated else Cancelled.NO


@lru_cache(maxsize=1024)
def _card(text: str, *, is_numbered: bool) -> str | None:
    """With no approval number the card is part of the row's key, so "본인1234" stays unread as it always was."""
    named = _LAST_FOUR.search(text) if is_numbered else None
    return named[1] if named else cells.card_last4(text)


def _part(text: str) -> int | None:
    figure = amounts.optional(text)
    return figure and abs(figure)
