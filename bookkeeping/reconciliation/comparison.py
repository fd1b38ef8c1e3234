"""The one comparison: whether two pieces of evidence are the same purchase, different ones, or a question."""

from collections.abc import Sequence
from datetime import date, time, timedelta
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from bookkeeping.ledger import identity
from bookkeeping.ledger.identity import approval_key, are_other_businesses, may_be_same_seller, same_seller
from bookkeeping.ledger.values import INVOICES, EntryValues

NEARBY = timedelta(days=3)  # a card company may date a charge by the day that it was settled
ISSUED_WITHIN = timedelta(days=14)  # an invoice prints the day that it is for, and the day that it was issued
PAID_AROUND = timedelta(days=14)  # the day of a wage or a month's cost; under half a month, so one month has one
REFUNDED_WITHIN = timedelta(days=120)
CHARGED_WITHIN = timedelta(days=14)  # of a foreign paper's date; under half a month, so one subscription has one
_RATES_DIFFER = 0.1  # between the won that a person gave for a foreign paper and the won that was billed
_ROUND_KRW = 100  # a converted amount is seldom a multiple of this
_SAME_VISIT_MINUTES = 3  # a till and its card terminal print different times
_SAME_BILL_MINUTES = 30  # several cards that pay one bill
_MOST_CHARGES = 4
_MOST_CHARGES_TRIED = 12


class MatchKey(NamedTuple):
    """All that the comparison looks at. Named as an entry's columns, so that a query can supply them."""

    purchased_on: date
    total_krw: int  # a refund's is negative
    merchant: str
    business_number: str
    approval_number: str
    purchased_time: time | None
    card_last4: str
    payment_method: str
    evidence: str
    currency: str = ""
    foreign_total: str = ""

    @classmethod
    def of(cls, values: EntryValues) -> "MatchKey":
        key = cls(*(getattr(values, name) for name in cls._fields))
        return key._replace(total_krw=values.total_krw * values.sign)

    @property
    def approval(self) -> str:
        return approval_key(self.approval_number)

    @property
    def is_invoice(self) -> bool:
        return self.evidence in INVOICES

    @property
    def is_refund(self) -> bool:
        return self.total_krw < 0

    @property
    def may_be_abroad(self) -> bool:
        """Most lists tell a charge abroad only by a seller with no Korean name or number."""
        return bool(self.currency) or (bool(self.merchant) and self.merchant.isascii() and not self.business_number)

    @property
    def reach(self) -> timedelta:
        """How far away another piece of evidence of the same total can be dated, and still be this purchase."""
        if self.is_refund:
            return REFUNDED_WITHIN
        return ISSUED_WITHIN if self.is_invoice else NEARBY


class Origin(IntEnum):
    """Each has its own blemishes: a list names gateways, a photo is misread, a person types today's date."""

    TYPED = 0
    LIST = 1
    PHOTO = 2


class Match(IntEnum):
    NO = 0
    ASK = 1
    BY_CARD = 2  # two lists name the seller differently, but show one card or one minute
    BY_SELLER = 3
    BY_NUMBER = 4


def compare(first: MatchKey, second: MatchKey, origins: tuple[Origin, Origin] = (Origin.LIST, Origin.LIST)) -> Match:
    """The order of the two does not matter.

    A slip of 8,700 from 달토끼 분식 and a card row of 8,700 from (주)달토끼분식 on the same day are one purchase. If
    the row names a payment gateway instead, the owner is asked. If both have approval numbers and these differ, they
    are two purchases, unless one of the numbers could have been misread.
    """
    if first.is_refund != second.is_refund:
        return Match.NO
    match = _by_won(first, second, origins)
    if first.currency and origins[0] != Origin.LIST:
        match = max(match, _with_foreign_paper(first, second, origins[1]))
    if second.currency and origins[1] != Origin.LIST:
        match = max(match, _with_foreign_paper(second, first, origins[0]))
    return match


def _by_won(first: MatchKey, second: MatchKey, origins: tuple[Origin, Origin]) -> Match:
    # An invoice's number is the tax office's, and says nothing about a card's.
    are_numbered = bool(first.approval_number and second.approval_number) and first.is_invoice == second.is_invoice
    are_numbered = are_numbered and bool(first.approval and second.approval)
    if are_numbered and first.approval == second.approval:
        return _under_one_number(first, second)
    if first.total_krw != second.total_krw:
        return Match.NO
    if first.purchased_on != second.purchased_on:
        return _on_other_days(first, second, origins, are_numbered)
    if are_numbered:
        return _under_two_numbers(first, second, origins)
    return _on_one_day(first, second, origins)


def _under_one_number(first: MatchKey, second: MatchKey) -> Match:
    apart = abs(first.purchased_on - second.purchased_on)
    if first.total_krw != second.total_krw:
        # Each of a purchase's partial cancellations repeats its number.
        return Match.ASK if apart <= NEARBY and not first.is_refund else Match.NO
    is_close = not apart if first.is_refund else apart <= NEARBY
    return Match.BY_NUMBER if is_close else Match.ASK


def _on_other_days(first: MatchKey, second: MatchKey, origins: tuple[Origin, Origin], are_numbered: bool) -> Match:
    """Two photos, or two typed entries, of different days are a habit and not a slip."""
    if origins[0] == origins[1] != Origin.LIST:
        return Match.NO
    is_within_reach = abs(first.purchased_on - second.purchased_on) <= min(first.reach, second.reach)
    if are_numbered and not first.is_refund:  # a cancellation has a number of its own, or else its purchase's
        may_be_misread = Origin.PHOTO in origins and _is_one_digit_off(first, second)
        return Match.ASK if is_within_reach and may_be_misread else Match.NO
    return Match.ASK if is_within_reach and same_seller(first, second) else Match.NO


def _under_two_numbers(first: MatchKey, second: MatchKey, origins: tuple[Origin, Origin]) -> Match:
    minutes = _minutes_apart(first, second)
    is_one_digit_off = _is_one_digit_off(first, second)
    if origins == (Origin.PHOTO, Origin.PHOTO):
        return Match.ASK if is_one_digit_off and minutes == 0 else Match.NO
    if minutes is not None:
        return Match.ASK if minutes <= _SAME_VISIT_MINUTES else Match.NO
    return Match.ASK if is_one_digit_off or same_seller(first, second) else Match.NO


def _on_one_day(first: MatchKey, second: MatchKey, origins: tuple[Origin, Origin]) -> Match:
    minutes = _minutes_apart(first, second)
    is_other_time = minutes is not None and minutes > _SAME_VISIT_MINUTES
    if Origin.LIST not in origins and (is_other_time or are_other_businesses(first, second)):
        return Match.NO
    if origins == (Origin.PHOTO, Origin.PHOTO) and minutes is None and not may_be_same_seller(first, second):
        return Match.NO
    if is_other_time or _is_paid_otherwise(first, second):
        return Match.ASK
    if same_seller(first, second):
        return Match.BY_SELLER
    # A card company lists the name on the shop's sign, and Hometax the company that runs it.
    are_listed = origins == (Origin.LIST, Origin.LIST) and not are_other_businesses(first, second)
    return Match.BY_CARD if are_listed and _share_card_or_minute(first, second) else Match.ASK


def _share_card_or_minute(first: MatchKey, second: MatchKey) -> bool:
    is_same_card = bool(first.card_last4) and first.card_last4 == second.card_last4
    is_timed = first.purchased_time != time.min  # a spreadsheet gives midnight to a date with no time
    return is_same_card or (is_timed and _minutes_apart(first, second) == 0)


def _with_foreign_paper(paper: MatchKey, other: MatchKey, origin: Origin) -> Match:
    """The won of a foreign paper is a person's word, and its card row comes days later under another name.

    An invoice of USD 22.00 was given as 31,000 won. A row of 31,240 from the seller four days later is asked about.
    Had 31,240 been given, they would be one purchase.
    """
    is_nearby = abs(paper.purchased_on - other.purchased_on) <= NEARBY
    has_other_number = bool(paper.approval and other.approval) and paper.approval != other.approval
    if other.is_invoice or has_other_number or not (is_nearby or origin == Origin.LIST):
        return Match.NO
    is_same_won = paper.total_krw == other.total_krw
    if not may_be_charged_as(paper, other):
        return Match.ASK if is_same_won and is_nearby else Match.NO

    is_alike = identity.resemble_abroad(paper, other)
    is_same_amount = has_same_foreign_amount(paper, other)
    if is_same_won:
        is_telling = is_same_amount or (is_same_amount is None and (is_alike or paper.total_krw % _ROUND_KRW != 0))
        is_certain = is_telling and origin == Origin.LIST and not _is_paid_otherwise(paper, other)
        return Match.BY_SELLER if is_certain else Match.ASK
    is_near_won = abs(paper.total_krw - other.total_krw) <= _RATES_DIFFER * abs(other.total_krw)
    return Match.ASK if is_same_amount or (is_near_won and (is_alike or is_same_amount is None)) else Match.NO


def may_be_charged_as(paper: MatchKey, other: MatchKey) -> bool:
    """By seller and date alone. A gateway's name tells nothing, so it must be close in time."""
    apart = abs(paper.purchased_on - other.purchased_on)
    if apart <= NEARBY and other.may_be_abroad:
        return True
    return apart <= CHARGED_WITHIN and identity.resemble_abroad(paper, other)


def has_same_foreign_amount(first: MatchKey, second: MatchKey) -> bool | None:
    """None unless both have one in the same currency: a card company turns yen into dollars first."""
    if first.foreign_total and second.foreign_total and first.currency == second.currency:
        return first.foreign_total == second.foreign_total
    return None


def adding_up(whole: MatchKey, charges: Sequence[MatchKey]) -> tuple[int, ...]:
    """The indexes of the fewest charges that pay for one purchase between them, or nothing.

    A receipt of 8,700 may have been paid with two cards, and so be two rows of 5,000 and 3,700.
    """
    possible = [index for index, charge in enumerate(charges) if may_be_part(whole, charge)][:_MOST_CHARGES_TRIED]
    for size in range(2, _MOST_CHARGES + 1):
        for chosen in combinations(possible, size):
            if sum(charges[index].total_krw for index in chosen) == whole.total_krw:
                numbers = {charges[index].approval for index in chosen}
                if not whole.approval or whole.approval in numbers or "" in numbers:
                    return chosen
    return ()


def may_be_part(whole: MatchKey, charge: MatchKey) -> bool:
    return (
        0 < charge.total_krw < whole.total_krw
        and charge.purchased_on == whole.purchased_on
        and not (whole.is_invoice or charge.is_invoice or whole.payment_method == "cash" or whole.currency)
        and same_seller(whole, charge)
        and (_minutes_apart(whole, charge) or 0) <= _SAME_BILL_MINUTES
    )


def _is_one_digit_off(first: MatchKey, second: MatchKey) -> bool:
    return identity.is_one_digit_off(first.approval_number, second.approval_number)


def _minutes_apart(first: MatchKey, second: MatchKey) -> int | None:
    return minutes_between(first.purchased_time, second.purchased_time)


def minutes_between(one: time | None, other: time | None) -> int | None:
    if one is None or other is None:
        return None
    return abs((one.hour - other.hour) * 60 + one.minute - other.minute)


def _is_paid_otherwise(first: MatchKey, second: MatchKey) -> bool:
    cards = {first.card_last4, second.card_last4} - {""}
    return len(cards) > 1 or {first.payment_method, second.payment_method} == {"card", "cash"}
