"""The labelled amounts that sum up an invoice, and which of them was charged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from extraction.reader.foreign.cells import WORD, label_before
from extraction.reader.foreign.money import Money, money_in
from extraction.reader.rows import GAP, Row


class Role(Enum):
    OTHER = auto()
    TOTAL = auto()
    PAID = auto()
    DUE = auto()
    REFUNDED = auto()
    TAX = auto()
    CHANGE = auto()


_TAXES = r"(?:tax(?:es)?|vat|gst|hst|mwst)"
# The first that fits a label gives its role.
_LABELS = (
    (Role.OTHER, rf"sub.?total|(?:excl\w*|ex|before|without|pre)\W*{_TAXES}|net (?:total|amount)|total net|taxable"),
    (
        Role.OTHER,
        r"previous|savings?|saved|discount|points|quantity|qty|total (?:items?|number|weight|hours)|item.? total",
    ),
    (Role.OTHER, rf"{_TAXES} (?:id|no|number|reg\w*|invoice|rate)\b|\bnumber\b|\bno\.|#|tendered"),
    (Role.CHANGE, r"\bchange\b"),
    (Role.TOTAL, rf"(?:total|amount).*(?:\bincl?\w*|with|after)\W*{_TAXES}|total.*{_TAXES} incl"),
    (Role.TAX, rf"\b{_TAXES}\b"),
    (Role.REFUNDED, r"refund(?:ed)? (?:amount|total)|(?:amount|total) (?:refund|credited)|total credit\b|환불 ?금액"),
    (Role.DUE, r"\bdue\b|payable|to pay|outstanding|^\W*balance\W*$"),
    (Role.PAID, r"\bpaid\b|\bcharged\b|payment (?:amount|received|made)|결제(?:된)? ?금액"),
    (Role.TOTAL, r"\bt[o0]ta[l1i]\b|(?:invoice|order|transaction) amount|^\W*amount\W*$|합 ?계|총 ?액"),
)
_PATTERNS = [(role, re.compile(pattern, re.IGNORECASE)) for role, pattern in _LABELS]

_OF_THE_WHOLE = re.compile(r"^\W*total\W*$|grand|invoice|order|\bincl|total (?:in|amount)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    role: Role
    label: str
    money: Money


def summary_of(rows: Sequence[Row]) -> list[Line]:
    """From the top down. Further amounts after a label, as in "Total  20.00  2.00  22.00", share it."""
    lines = []
    for row in rows:
        since = 0
        label = ""
        for money in money_in(row):
            if not WORD.search(row.text[:since]) or _has_own_label(row.text[since : money.start]):
                label = label_before(row, money.start, rows, since)
            since = money.stop
            role = next((role for role, pattern in _PATTERNS if pattern.search(label)), Role.OTHER)
            if role is not Role.OTHER:
                lines.append(Line(role, label, money))
    return lines


def _has_own_label(since_last_amount: str) -> bool:
    has_new_cell = bool(WORD.search(since_last_amount.partition(GAP)[2]))
    return has_new_cell or any(pattern.search(since_last_amount) for _role, pattern in _PATTERNS)


def last(lines: Sequence[Line], role: Role) -> Line | None:
    """The lowest line in that role. A sign or cents beat a bare number, and "Invoice total" beats "Hosting total"."""
    found = [line for line in lines if line.role is role]
    surely_money = [line for line in found if line.money.currencies or line.money.has_cents] or found
    if not surely_money:
        return None
    of_the_whole = [line for line in surely_money if role is Role.TOTAL and _OF_THE_WHOLE.search(line.label)]
    lowest = (of_the_whole or surely_money)[-1]
    # Of a row's amounts the last is the sum, but one in another currency is only a conversion: "$22.00 (₩31,240)".
    beside = [line for line in surely_money if (line.money.row, line.label) == (lowest.money.row, lowest.label)]
    return [line for line in beside if line.money.currencies in (beside[0].money.currencies, ())][-1]


def charged(lines: Sequence[Line]) -> Line | None:
    """The amount that the card company turns into won.

    An invoice of 22.00 that a credit balance brings down to 17.00 charges 17.00, whether it says "paid" or still
    "due". One that says "due 0.00" was paid in full. With 40.00 paid and 60.00 due, the purchase still costs its total.
    Cash that was handed over, with change given, is never the price.
    """
    total, paid, due = (last(lines, role) for role in (Role.TOTAL, Role.PAID, Role.DUE))
    if refunded := last(lines, Role.REFUNDED):
        return refunded
    paid = paid if paid and paid.money.value and not last(lines, Role.CHANGE) else None
    owed = due if due and due.money.value else None
    if paid and not owed:
        return paid
    if owed and not paid and (total is None or owed.money.value < total.money.value):
        return owed
    return total or owed or due
