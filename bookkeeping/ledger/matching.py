"""Whether two pieces of evidence are one purchase. Photos and statement rows are judged by the same rules."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from enum import IntEnum
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rapidfuzz import fuzz

from bookkeeping.common.typed import plain
from bookkeeping.ledger.values import EntryValues

NEARBY = timedelta(days=3)  # a card company may date a charge by the day that it was settled
PAID_WITHIN = timedelta(days=45)  # of an invoice
INVOICES = ("tax_invoice", "exempt_invoice")
_SAME_VISIT_MINUTES = 3  # a till and its card terminal print different times
_SAME_NAME = 85
_MOST_CHARGES, _MOST_CANDIDATES = 4, 12
_NOT_THE_NAME = re.compile(r"주식회사|유한회사|\([주유]\)|[\W_]")


class Facts(NamedTuple):
    """Named as an entry's columns, so that a query can supply them. A refund's total is negative."""

    purchased_on: date
    total_krw: int
    merchant: str
    business_number: str
    approval_number: str
    purchased_time: time | None
    card_last4: str
    payment_method: str
    evidence: str

    @classmethod
    def of(cls, values: EntryValues) -> "Facts":
        return cls(*(getattr(values, name) for name in cls._fields))._replace(total_krw=values.total_krw * values.sign)

    @property
    def approval(self) -> str:
        """Spreadsheets drop leading zeros, and invoices are numbered with or without hyphens."""
        return self.approval_number.replace("-", "").lstrip("0").casefold()


class Match(IntEnum):
    NO = 0
    ASK = 1
    BY_SELLER = 2
    BY_NUMBER = 3


def compare(first: Facts, second: Facts) -> Match:
    days = abs(first.purchased_on - second.purchased_on)
    if days > NEARBY or (first.total_krw < 0) != (second.total_krw < 0):
        return Match.NO
    if first.approval and first.approval == second.approval:
        return Match.BY_NUMBER if first.total_krw == second.total_krw else Match.ASK
    if first.total_krw != second.total_krw:
        return Match.NO
    are_numbered, is_other_time = bool(first.approval and second.approval), _is_other_time(first, second)
    if days:
        return Match.ASK if not are_numbered and same_seller(first, second) else Match.NO
    if are_numbered:  # one of the numbers may have been misread
        return Match.ASK if not is_other_time and same_seller(first, second) else Match.NO
    if is_other_time or _is_paid_otherwise(first, second) or not same_seller(first, second):
        return Match.ASK
    return Match.BY_SELLER


def same_seller(first: Facts, second: Facts) -> bool:
    if first.business_number and second.business_number:
        return first.business_number == second.business_number
    shorter, longer = sorted((name_key(first.merchant), name_key(second.merchant)), key=len)
    if len(shorter) < 3:
        return bool(shorter) and shorter == longer
    return shorter in longer or fuzz.ratio(shorter, longer) >= _SAME_NAME


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    return _NOT_THE_NAME.sub("", plain(name).casefold())


def adding_up(whole: Facts, charges: Sequence[Facts]) -> tuple[int, ...]:
    """The indexes of the fewest charges that pay for one purchase between them, or nothing."""
    if whole.payment_method == "cash":
        return ()
    possible = [
        index
        for index, charge in enumerate(charges)
        if 0 < charge.total_krw < whole.total_krw
        and charge.purchased_on == whole.purchased_on
        and same_seller(whole, charge)
        and not _is_other_time(whole, charge, minutes=30)
    ][:_MOST_CANDIDATES]
    for size in range(2, _MOST_CHARGES + 1):
        for chosen in combinations(possible, size):
            if sum(charges[index].total_krw for index in chosen) == whole.total_krw:
                numbers = {charges[index].approval for index in chosen}
                if not whole.approval or whole.approval in numbers or "" in numbers:
                    return chosen
    return ()


def days_covered(invoice_day: date) -> tuple[date, date]:
    """From the first delivery that a monthly invoice can list to the last payment for it."""
    return invoice_day.replace(day=1), invoice_day + PAID_WITHIN


def may_cover(invoice: Facts, other: Facts) -> bool:
    first, last = days_covered(invoice.purchased_on)
    if other.evidence == "delivery_note":
        last = invoice.purchased_on
    is_purchase = other.evidence not in INVOICES and other.total_krw > 0 and invoice.total_krw > 0
    return is_purchase and first <= other.purchased_on <= last and same_seller(invoice, other)


def _is_other_time(first: Facts, second: Facts, minutes: int = _SAME_VISIT_MINUTES) -> bool:
    one, other = first.purchased_time, second.purchased_time
    return bool(one and other and abs((one.hour - other.hour) * 60 + one.minute - other.minute) > minutes)


def _is_paid_otherwise(first: Facts, second: Facts) -> bool:
    cards = {first.card_last4, second.card_last4} - {""}
    return len(cards) > 1 or {first.payment_method, second.payment_method} == {"card", "cash"}
