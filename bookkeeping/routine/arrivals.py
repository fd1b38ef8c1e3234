"""Decides, in memory, which record is which recurring cost of a month.

A record stands for one cost at most, and the surest pairs go first. The landlord's 1,650,000 and 220,000 are the rent
and the service charge by their amounts. A card's "전기요금 자동납부" of 205,000 is then the electricity, since it has
that cost's account and about its amount, and no other cost has claimed it.
"""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from enum import IntEnum
from operator import itemgetter

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.identity import are_other_businesses, same_seller
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import INVOICES
from bookkeeping.routine.models import RecurringCost
from bookkeeping.routine.records import Record

SLIPS_BY = timedelta(days=5)  # a payment that is due at a month's end may wait for the holidays to pass
_VARIES_BY = 2  # times


class Likeness(IntEnum):
    NONE = 0
    BY_ACCOUNT = 1
    BY_AMOUNT = 2
    BY_SELLER = 3
    BY_SELLER_AND_AMOUNT = 4


def days_of(month: date) -> tuple[date, date]:
    """Those on which a cost of the month can be dated."""
    return month - SLIPS_BY, month_end(month) + SLIPS_BY


def pair(
    costs: Sequence[RecurringCost], records: Sequence[Record], month: date, nets: Mapping[str, int]
) -> dict[str, Record]:
    """By the costs' keys. ``nets`` has, by key, what was last left of a wage after withholding."""
    candidates = []
    for cost in costs:
        key = cost.key
        for record in records:
            found = likeness(cost, record, nets.get(key))
            if found and month_of(cost, record, month) == month:
                is_waiting = record.entry_id is None
                rank = (-found, is_waiting, abs(cost.total_krw - record.total_krw))
                candidates.append((rank, key, record))
    paired: dict[str, Record] = {}
    for _rank, key, record in sorted(candidates, key=itemgetter(0)):
        if key not in paired and record not in paired.values():
            paired[key] = record
    return paired


def month_of(cost: RecurringCost, record: Record, near: date) -> date:
    """That of its date, unless it slipped over the month's edge. An invoice is dated in the month that it is for."""
    if record.evidence not in INVOICES:
        first, last = days_of(near)
        for month in (first.replace(day=1), near, last.replace(day=1)):
            if abs(record.day - cost.due_in(month)) <= SLIPS_BY:
                return month
    return record.day.replace(day=1)


def likeness(cost: RecurringCost, record: Record, net_krw: int | None = None) -> Likeness:
    if are_other_businesses(cost, record):
        return Likeness.NONE
    is_same_total = record.total_krw in (cost.total_krw, net_krw)
    is_near_total = cost.total_krw <= record.total_krw * _VARIES_BY and record.total_krw <= cost.total_krw * _VARIES_BY
    is_same_account = record.account == cost.account
    if not (is_same_total or is_near_total or is_same_account):
        return Likeness.NONE
    if same_seller(cost, record):
        return Likeness.BY_SELLER_AND_AMOUNT if is_same_total else Likeness.BY_SELLER
    if cost.account == Account.WAGES:  # another name is another person, except on a bank's row
        return Likeness.BY_AMOUNT if is_same_total and record.is_from_bank else Likeness.NONE
    if is_same_total and record.account in (cost.account, Account.OTHER, ""):
        return Likeness.BY_AMOUNT
    return Likeness.BY_ACCOUNT if is_same_account and is_near_total else Likeness.NONE
