"""One line of a table as a row, or the reason that it cannot be read."""

import datetime
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import TypeVar

from extraction.currencies import MAX_AMOUNT, written
from extraction.statements import cells

_T = TypeVar("_T")
Fields = Mapping[str, str]  # role: cell; a role that the table lacks is absent

PROBLEMS = {
    "date": "the date {value!r} cannot be read",
    "date_ambiguous": "the date {value!r} could be day-first or month-first; write the year first",
    "amount": "the amount {value!r} cannot be read as whole won",
    "amount_ambiguous": "the dot in the amount {value!r} could mark thousands or decimals; write it without one",
    "foreign": "the amount is not in won ({value}); enter what the card company billed",
    "declined": "the payment was declined ({value})",
    "shifted": "it has more cells than the header; a separator inside a value needs quotes",
    "unclosed_quote": "a quotation mark is not closed, so the rows after it ran into this one",
}
_FOREIGN_AMOUNT = re.compile(r"-?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)", re.ASCII)
_CANCELLED = re.compile(r"(?<!미)(취소|환불|반품)(?! ?(안|없|불가|가능))|^(y|yes|o|예|true)$|cancel", re.IGNORECASE)


class Cancelled(IntEnum):
    """How a line says so, the weakest first."""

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


@dataclass(frozen=True)
class Problem:
    number: int
    code: str
    value: str = ""

    @property
    def message(self) -> str:
        return PROBLEMS[self.code].format(value=self.value)


class UnreadableError(Exception):
    def __init__(self, code: str, value: str = "") -> None:
        super().__init__(code, value)
        self.code, self.value = code, value[:80]


def read_row(number: int, fields: Fields, date_orders: tuple[str, ...]) -> Row:
    day, clock = _parsed("date", fields["date"], lambda text: cells.parse_moment(text, date_orders))
    _refuse_what_was_not_paid_in_won(fields)
    merchant, amount = _merchant_and_amount(fields)
    if not cells.is_blank(fee := fields.get("fee", "")):
        amount += abs(_parsed("amount", fee, cells.parse_won)) * (-1 if amount < 0 else 1)
    currency, foreign_total = _foreign_amount(fields)
    if foreign_total and abs(Decimal(foreign_total) - abs(amount)) < 1:
        raise UnreadableError("foreign", f"{currency} {foreign_total}")
    cancelled = _cancelled(fields, amount)
    return Row(
        number=number,
        date=day,
        time=cells.parse_time(fields.get("time", "")) or clock,
        merchant=merchant,
        amount_krw=-abs(amount) if cancelled else amount,
        cancelled=cancelled,
        business_number=cells.business_number(fields.get("business_number", "")),
        approval_number=cells.approval_number(fields.get("approval_number", "")),
        card_last4=cells.card_last4(fields.get("card", "")),
        supply_krw=_part(fields.get("supply", "")),
        vat_krw=_part(fields.get("vat", "")),
        tax_free_krw=_part(fields.get("tax_free", "")),
        deductible=fields.get("deductible", ""),
        note=fields.get("note", ""),
        seller_type=fields.get("seller_type", ""),
        trade=fields.get("trade", ""),
        invoice_kind=fields.get("invoice_kind", ""),
        item=fields.get("item", ""),
        currency=currency,
        foreign_total=foreign_total,
    )


def _parsed(role: str, text: str, parse: Callable[[str], _T]) -> _T:
    try:
        return parse(text)
    except cells.AmbiguousError:
        raise UnreadableError(f"{role}_ambiguous", text) from None
    except ValueError:
        raise UnreadableError(role, text) from None


def _part(text: str) -> int | None:
    with suppress(ValueError):
        return abs(cells.parse_won(text)) if text else None
    return None


def _refuse_what_was_not_paid_in_won(fields: Fields) -> None:
    if re.search("거절|실패", status := fields.get("status", "")):
        raise UnreadableError("declined", status)
    currency, foreign = fields.get("currency", "").upper(), fields.get("foreign_amount", "")
    if re.search("[1-9]", foreign):
        if not re.search("[1-9]", fields["amount"]) or fields["amount"] == foreign:
            raise UnreadableError("foreign", f"{currency} {foreign}".strip())
    elif re.fullmatch("[A-Z]{3}", currency) and currency not in ("KRW", "WON") and not cells.is_blank(currency):
        raise UnreadableError("foreign", f"{currency} {fields['amount']}")


def _foreign_amount(fields: Fields) -> tuple[str, str]:
    """The currency and amount of a charge abroad, where the list shows both beside the won."""
    currency = fields.get("currency", "").upper()
    number = _FOREIGN_AMOUNT.fullmatch(fields.get("foreign_amount", ""))
    if not (number and re.fullmatch("[A-Z]{3}", currency)) or currency in ("KRW", "WON") or cells.is_blank(currency):
        return "", ""
    amount = Decimal(number[1].replace(",", ""))
    return (currency, written(amount, currency)) if 0 < amount <= MAX_AMOUNT else ("", "")


def _cancelled(fields: Fields, amount: int) -> Cancelled:
    if amount < 0:
        return Cancelled.SIGNED
    if _CANCELLED.search(fields.get("status", "")) or "취소" in fields.get("settlement", ""):
        return Cancelled.MARKED
    return Cancelled.DATED if re.search("[1-9]", fields.get("cancelled_on", "")) else Cancelled.NO


def _merchant_and_amount(fields: Fields) -> tuple[str, int]:
    merchant = fields.get("merchant", "")
    if "principal" in fields and cells.is_blank(fields["amount"]):
        return _unstick(merchant, fields)
    amount = _parsed("amount", fields["amount"], cells.parse_won)
    if "principal" in fields and abs(amount) >= 1000:
        merchant = merchant.removesuffix(f"{amount:,}").rstrip()
    return merchant, amount


def _unstick(text: str, fields: Fields) -> tuple[str, int]:
    """A bill can run the amount into the name. What it charges tells "마트24" + "5,000" from "마트" + "245,000"."""
    text = text.removesuffix("원").rstrip()
    splits = [
        (text[:start].rstrip(), cells.parse_won(text[start:]))
        for start in range(max(len(text) - 16, 1), len(text))
        if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})*", text[start:], re.ASCII) and text[start - 1] not in ",-"
    ]
    months = max(map(int, re.findall(r"\d{1,2}", fields.get("instalments", ""))), default=1) or 1
    if billed := (_part(fields["principal"]) or 0) * months:
        splits = [(name, amount) for name, amount in splits if billed / 1.5 < abs(amount) < billed * 1.5]
    if len(splits) != 1:
        raise UnreadableError("amount", text)
    return splits[0]
