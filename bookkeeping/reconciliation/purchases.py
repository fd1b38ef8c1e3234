"""A purchase in memory, with all the evidence that is known to belong to it, and ways to find its relatives."""

import heapq
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import Enum, auto
from functools import cache
from itertools import chain

from bookkeeping.ledger.identity import Seller, same_seller
from bookkeeping.reconciliation.comparison import CHARGED_WITHIN, Match, MatchKey, Origin, compare
from bookkeeping.statements.models import StatementRow

_LATIN = re.compile("[A-Za-z]")
_OF_ANY_ISSUER = {"hometax", "messages"}
_SHARED_DETAILS = ("approval_number", "purchased_time", "card_last4")


class Standing(Enum):
    WAITING = auto()  # rows that are in no total yet
    LIVE = auto()
    COVERED = auto()  # an entry that another entry counts
    PAYMENT = auto()  # rows that pay an entry: an invoice, or a receipt that several cards paid
    VOID = auto()
    LEFT_OUT = auto()
    JOINED = auto()  # just found to be another purchase, which now has its rows


COUNTED = (Standing.LIVE, Standing.COVERED, Standing.PAYMENT)
DISMISSED = (Standing.VOID, Standing.LEFT_OUT)


def entry_token(entry_id: int) -> str:
    """A token names an entry or a row in a form, and in what the owner has said that a row is not."""
    return f"e{entry_id}"


def row_token(row_id: int) -> str:
    return f"r{row_id}"


@dataclass(eq=False, slots=True)
class Purchase:
    """An entry, or a row with its duplicates in other lists."""

    keys: list[MatchKey]  # the entry's or the first row's, then one for each other piece of evidence
    entry_id: int | None = None  # for a payment, the entry that it pays
    rows: list[StatementRow] = field(default_factory=list)  # only while they are being matched
    layouts: set[str] = field(default_factory=set)  # of the lists that have it
    origin: Origin = Origin.LIST  # a photo if there is one, or else a list if there is one
    has_photo_of: frozenset[bool] = frozenset()  # of a stored entry: True for an invoice's, False for any other
    standing: Standing = Standing.WAITING
    row_ids: list[int] = field(default_factory=list)  # the first stands for the others
    refused: frozenset[str] = frozenset()  # tokens of what the owner said that it is not
    may_be_several_charges: bool = False
    is_months_cost: bool = False  # made from a month's checklist, and so dated by habit
    paid_krw: int = 0  # the payments that an invoice covers, or the charges that paid a bill
    delivered_krw: int = 0  # likewise the deliveries
    refunded_krw: int = 0

    @property
    def key(self) -> MatchKey:
        return self.keys[0]

    @property
    def is_entry(self) -> bool:
        return self.entry_id is not None and self.standing != Standing.PAYMENT

    @property
    def token(self) -> str:
        return entry_token(self.entry_id or 0) if self.is_entry else row_token(self.row_ids[0])

    @property
    def is_invoice(self) -> bool:
        return any(key.is_invoice for key in self.keys)

    @property
    def approvals(self) -> set[str]:
        return {key.approval for key in self.keys} - {""}

    @property
    def left_to_refund_krw(self) -> int:
        return self.key.total_krw - self.refunded_krw

    @property
    def uncharged_krw(self) -> int:
        """What no row explains of a purchase that several cards may have paid."""
        own_row_krw = min(key.total_krw for key in self.keys) if self.row_ids else 0
        return self.key.total_krw - own_row_krw - self.paid_krw

    def origin_of(self, key: MatchKey) -> Origin:
        """A photo of an invoice is no photo of the slip that was merged with it."""
        is_only_listed = self.has_photo_of and self.row_ids and key.is_invoice not in self.has_photo_of
        return Origin.LIST if is_only_listed else self.origin

    def refuses(self, token: str) -> bool:
        return token in self.refused

    def was_told_apart_from(self, other: "Purchase") -> bool:
        return self._refuses_any_of(other) or other._refuses_any_of(self)

    def _refuses_any_of(self, other: "Purchase") -> bool:
        """An answer about a row still holds once that row is an entry."""
        if not self.refused:
            return False
        tokens = [*map(row_token, other.row_ids), *([other.token] if other.is_entry else [])]
        return not self.refused.isdisjoint(tokens)

    def is_apart_from(self, other: "Purchase") -> bool:
        """A list has each purchase once, so two of its rows are two purchases."""
        return not self.layouts.isdisjoint(other.layouts) or self.was_told_apart_from(other)

    def has_seller_of(self, other: "Purchase") -> bool:
        return any(same_seller(one, another) for one in self.keys for another in other.keys)

    def absorb(self, other: "Purchase") -> None:
        self.keys += other.keys
        self.rows += other.rows
        self.row_ids += other.row_ids
        self.layouts |= other.layouts
        self.refused |= other.refused
        self.origin = max(self.origin, other.origin)


def verdict(first: Purchase, second: Purchase) -> Match:
    """The best that any two of their pieces give."""
    if first.is_apart_from(second):
        return Match.NO
    pairs = [(one, other) for one in _completed(first.keys) for other in _completed(second.keys)]
    of_one_kind = [(one, other) for one, other in pairs if one.is_invoice == other.is_invoice]
    best = max(
        compare(one, other, (first.origin_of(one), second.origin_of(other))) for one, other in of_one_kind or pairs
    )
    if best in (Match.BY_CARD, Match.BY_SELLER) and _are_other_issuers(first, second):
        return Match.ASK
    return best


def are_of_one_kind(first: Purchase, second: Purchase) -> bool:
    """False of an invoice and something that is none. Between those the question is what the invoice covers."""
    return any(one.is_invoice == other.is_invoice for one in first.keys for other in second.keys)


def _completed(keys: list[MatchKey]) -> list[MatchKey]:
    """What one piece knows holds for all: Hometax's row has no approval number, but the card's row of it has."""
    if len(keys) == 1:
        return keys
    completed = []
    for key in keys:
        for name in _SHARED_DETAILS:
            if not getattr(key, name):
                known = [getattr(each, name) for each in keys if each.is_invoice == key.is_invoice]
                if detail := next(filter(None, known), None):
                    key = key._replace(**{name: detail})
        completed.append(key)
    return completed


def _are_other_issuers(first: Purchase, second: Purchase) -> bool:
    """Two cards can each have paid for the same thing on one day."""
    if first.is_invoice or second.is_invoice:
        return False
    ones, others = _issuers(first), _issuers(second)
    return bool(ones and others) and ones.isdisjoint(others)


def _issuers(purchase: Purchase) -> set[str]:
    """A layout is named after its issuer, as in ``kb`` and ``kb_tax``."""
    return {layout.partition("_")[0] for layout in purchase.layouts} - _OF_ANY_ISSUER


class _Alike:
    """Purchases of one total and day, kept apart by the lists that have them.

    A car park's list has 4,000 rows of 3,300 won on one day. None of them can be another, so a search for one passes
    over its whole list at once.
    """

    def __init__(self) -> None:
        self._by_lists = defaultdict[frozenset[str], dict[Purchase, None]](dict)
        self._lists_of: dict[Purchase, frozenset[str]] = {}
        self._place: dict[Purchase, int] = {}

    def add(self, purchase: Purchase) -> None:
        lists = frozenset(purchase.layouts)
        if self._lists_of.get(purchase) != lists:
            self.remove(purchase)
            self._lists_of[purchase] = lists
            self._by_lists[lists][purchase] = None
            self._place.setdefault(purchase, len(self._place))

    def remove(self, purchase: Purchase) -> None:
        if (lists := self._lists_of.pop(purchase, None)) is not None:
            del self._by_lists[lists][purchase]

    def outside(self, layouts: set[str]) -> Iterable[Purchase]:
        """Those in none of the lists, the earliest first."""
        groups = [list(group) for lists, group in self._by_lists.items() if lists.isdisjoint(layouts)]
        return groups[0] if len(groups) == 1 else heapq.merge(*groups, key=self._place.__getitem__)


class Index:
    """Finds the purchases that one could be, without comparing every pair."""

    def __init__(self, purchases: Iterable[Purchase]) -> None:
        self._by_total = defaultdict[int, dict[date, _Alike]](dict)
        self.by_number = defaultdict[str, list[Purchase]](list)
        self._with_currency = defaultdict[date, list[Purchase]](list)
        self._totals_with_currency = set[int]()
        self._by_day = defaultdict[date, list[Purchase]](list)
        for purchase in purchases:
            self.add(purchase)

    def add(self, purchase: Purchase) -> None:
        """Again whenever it has absorbed another."""
        for key in purchase.keys:
            by_day = self._by_total[key.total_krw]
            if key.purchased_on not in by_day:
                by_day[key.purchased_on] = _Alike()
            by_day[key.purchased_on].add(purchase)
            _append_once(self._by_day[key.purchased_on], purchase)
            if key.currency:
                _append_once(self._with_currency[key.purchased_on], purchase)
                self._totals_with_currency.add(key.total_krw)
            if key.approval_number:
                _append_once(self.by_number[key.approval], purchase)

    def retire(self, purchase: Purchase) -> None:
        """For one that another has absorbed."""
        for key in purchase.keys:
            if alike := self._by_total[key.total_krw].get(key.purchased_on):
                alike.remove(purchase)

    def like(self, purchase: Purchase, at_least: Match = Match.ASK) -> Iterator[Purchase]:
        """Those that are worth comparing: by approval number, then by total, the nearest day first."""
        seen = {purchase}
        found: list[Iterable[Purchase]] = [list(self.by_number.get(number, ())) for number in purchase.approvals]
        if at_least < Match.BY_NUMBER:
            for total_krw, day, reach in {(key.total_krw, key.purchased_on, key.reach) for key in purchase.keys}:
                if by_day := self._by_total.get(total_krw):
                    days = [day + offset for offset in _offsets(reach)] if at_least == Match.ASK else [day]
                    found += [by_day[each].outside(purchase.layouts) for each in days if each in by_day]
            found.append(list(self._across_currencies(purchase)))
        for other in chain.from_iterable(found):
            if other not in seen:
                seen.add(other)
                yield other

    def _across_currencies(self, purchase: Purchase) -> Iterator[Purchase]:
        """A foreign paper and its charge may differ in won, and in date by more than usual."""
        for key in purchase.keys if self._with_currency or purchase.origin != Origin.LIST else ():
            if key.currency and purchase.origin != Origin.LIST:
                by_day = self._by_day
            elif key.currency or key.total_krw in self._totals_with_currency or _LATIN.search(key.merchant):
                by_day = self._with_currency
            else:
                continue
            for offset in _offsets(CHARGED_WITHIN):
                yield from by_day.get(key.purchased_on + offset, ())

    def matches(
        self, purchase: Purchase, at_least: Match, standings: Collection[Standing] = tuple(Standing)
    ) -> Iterator[Purchase]:
        for other in self.like(purchase, at_least):
            if other.standing in standings and verdict(purchase, other) >= at_least:
                yield other

    def find(self, purchase: Purchase, at_least: Match) -> Purchase | None:
        return next(self.matches(purchase, at_least), None)


def _append_once(purchases: list[Purchase], purchase: Purchase) -> None:
    if not purchases or purchases[-1] is not purchase:
        purchases.append(purchase)


@cache
def _offsets(reach: timedelta) -> list[timedelta]:
    return sorted((timedelta(days) for days in range(-reach.days, reach.days + 1)), key=abs)


class Sellers:
    """Finds one seller's purchases. Names are compared once for each spelling, not for each purchase."""

    def __init__(self, purchases: Iterable[Purchase]) -> None:
        self._by_spelling = defaultdict[Seller, dict[date, list[Purchase]]](dict)
        self._spellings_of: dict[Seller, list[Seller]] = {}
        for purchase in purchases:
            day = purchase.key.purchased_on
            for key in purchase.keys:
                by_day = self._by_spelling[Seller(key.merchant, key.business_number)]
                _append_once(by_day.setdefault(day, []), purchase)

    def between(self, facts: MatchKey, first: date, last: date) -> Iterator[Purchase]:
        seller = Seller(facts.merchant, facts.business_number)
        if seller not in self._spellings_of:
            self._spellings_of[seller] = [other for other in self._by_spelling if same_seller(seller, other)]
        for spelling in self._spellings_of[seller]:
            by_day = self._by_spelling[spelling]
            days = [first] if first == last else [day for day in by_day if first <= day <= last]
            for day in days:
                yield from by_day.get(day, ())

    def of(self, purchase: Purchase, first: date, last: date) -> list[Purchase]:
        """The others from its seller, under any name that it is known by."""
        found = dict.fromkeys(other for key in purchase.keys for other in self.between(key, first, last))
        return [other for other in found if other is not purchase]
