"""Decides, in memory, what each waiting row is: part of an entry, another row's twin, a question or new spending."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import chain

from bookkeeping.ledger import matching
from bookkeeping.ledger.matching import INVOICES, Facts, Match
from bookkeeping.statements.models import Question, Source, State, StatementRow

REFUNDED_WITHIN = timedelta(days=120)
_OFFSETS = sorted((timedelta(days) for days in range(-matching.NEARBY.days, matching.NEARBY.days + 1)), key=abs)


@dataclass(eq=False)
class Purchase:
    """An entry, or a waiting row, with every row that is known to be the same purchase."""

    facts: list[Facts]
    entry_id: int | None = None
    rows: list[StatementRow] = field(default_factory=list)  # only those that were waiting
    layouts: set[str] = field(default_factory=set)
    may_be_several: bool = False  # charges: true of an entry that no single row made
    paid_krw: int = 0  # of an invoice

    @property
    def token(self) -> str:
        return f"e{self.entry_id}" if self.entry_id else f"r{self.rows[0].pk}"

    def refuses(self, token: str) -> bool:
        return any(token in row.refused for row in self.rows)

    def is_apart_from(self, other: "Purchase") -> bool:
        return not self.layouts.isdisjoint(other.layouts) or self.refuses(other.token) or other.refuses(self.token)


class Index:
    def __init__(self, purchases: Iterable[Purchase]) -> None:
        self.by_total = defaultdict[tuple[date, int], list[Purchase]](list)
        self.by_number = defaultdict[str, list[Purchase]](list)
        for purchase in purchases:
            self.add(purchase)

    def add(self, purchase: Purchase) -> None:
        for key in {(facts.purchased_on, facts.total_krw) for facts in purchase.facts}:
            self.by_total[key].append(purchase)
        for number in {facts.approval for facts in purchase.facts} - {""}:
            self.by_number[number].append(purchase)

    def find(self, purchase: Purchase, at_least: Match) -> Purchase | None:
        lead = purchase.facts[0]
        offsets = {Match.BY_NUMBER: [], Match.BY_SELLER: _OFFSETS[:1]}.get(at_least, _OFFSETS)
        candidates = chain(
            *(self.by_number.get(facts.approval, ()) for facts in purchase.facts),
            *(self.by_total.get((lead.purchased_on + offset, lead.total_krw), ()) for offset in offsets),
        )
        return next((other for other in candidates if _verdict(purchase, other) >= at_least), None)


class Sellers:
    """Finds a seller's purchases without comparing every pair."""

    def __init__(self, purchases: Iterable[Purchase]) -> None:
        self._by_key = defaultdict[tuple[str, int], list[Purchase]](list)
        for purchase in purchases:
            for key in self._keys(purchase.facts[0]):
                self._by_key[key, _month(purchase.facts[0].purchased_on)].append(purchase)

    def between(self, facts: Facts, first: date, last: date) -> Iterator[Purchase]:
        for key in self._keys(facts):
            for month in range(_month(first), _month(last) + 1):
                yield from self._by_key.get((key, month), ())

    @staticmethod
    def _keys(facts: Facts) -> list[str]:
        return [key for key in (facts.business_number, matching.name_key(facts.merchant)[:3]) if key]


def match(waiting: list[Purchase], entries: list[Purchase]) -> None:
    """Sets each waiting row's state. The surest matches go first, so that a doubtful one cannot take their place."""
    booked, everything = Index(entries), [*entries, *waiting]
    for level in (Match.BY_NUMBER, Match.BY_SELLER):
        waiting = [each for each in waiting if not _join(each, booked.find(each, level))]
    waiting = _without_sums(waiting, entries)
    for level in (Match.BY_NUMBER, Match.BY_SELLER):
        waiting = list(_without_twins(waiting, level))
    _ask(waiting, booked, entries, Sellers(everything))


def _verdict(first: Purchase, second: Purchase) -> Match:
    if first.is_apart_from(second):
        return Match.NO
    verdict = max(matching.compare(one, other) for one in first.facts for other in second.facts)
    numbers = [{facts.approval for facts in each.facts} - {""} for each in (first, second)]
    if verdict == Match.BY_SELLER and (all(numbers) or _are_other_issuers(first, second)):
        return Match.ASK
    return verdict


def _are_other_issuers(first: Purchase, second: Purchase) -> bool:
    """Two cards can each have paid for the same thing on one day."""
    issuers = [
        {layout.split("_")[0] for layout in each.layouts if not layout.startswith("hometax")}
        for each in (first, second)
    ]
    return all(issuers) and issuers[0].isdisjoint(issuers[1])


def _join(purchase: Purchase, target: Purchase | None) -> bool:
    if target is None:
        return False
    for row in purchase.rows:
        if target.entry_id:
            row.settle(State.LINKED, entry_id=target.entry_id)
        else:
            row.settle(State.TWIN, twin_id=target.rows[0].pk)
    target.facts += purchase.facts
    target.rows += purchase.rows
    target.layouts |= purchase.layouts
    return True


def _without_sums(waiting: list[Purchase], entries: list[Purchase]) -> list[Purchase]:
    by_day = defaultdict[date, dict[str, list[Purchase]]](lambda: defaultdict(list))
    for each in waiting:
        if each.rows[0].source != Source.INVOICE:
            by_day[each.rows[0].day][each.rows[0].layout].append(each)
    for entry in entries:
        whole = entry.facts[0]
        for layout, charges in by_day.get(whole.purchased_on, {}).items() if entry.may_be_several else ():
            if layout not in entry.layouts:
                free = [each for each in charges if not each.rows[0].entry_id and not each.is_apart_from(entry)]
                for index in matching.adding_up(whole, [each.facts[0] for each in free]):
                    _join(free[index], entry)
    return [each for each in waiting if not each.rows[0].entry_id]


def _without_twins(waiting: list[Purchase], level: Match) -> Iterator[Purchase]:
    """An invoice is never a twin: what it covers is asked."""
    earlier = Index(())
    for each in waiting:
        if each.rows[0].source == Source.INVOICE:
            yield each
        elif not _join(each, earlier.find(each, level)):
            earlier.add(each)
            yield each


def _ask(waiting: list[Purchase], booked: Index, entries: list[Purchase], sellers: Sellers) -> None:
    earlier, invoices = Index(()), Sellers(each for each in entries if each.facts[0].evidence in INVOICES)
    for each in waiting:
        row = each.rows[0]
        row.settle(State.OPEN)
        if row.source == Source.INVOICE and _may_cover_any(each, sellers):
            row.question = Question.INVOICE
        elif other := booked.find(each, Match.ASK) or earlier.find(each, Match.ASK) or _same_refund(each, sellers):
            row.question, row.asked_entry_id = Question.SAME, other.entry_id
            row.twin_id = None if other.entry_id else other.rows[0].pk
            other.layouts |= each.layouts  # so that a second row is not offered the same purchase
        elif invoice := _invoice_paid(each, invoices):
            row.question, row.asked_entry_id = Question.PAYMENT, invoice.entry_id
        elif (
            row.amount_krw < 0 and not each.refuses(Question.CANCELLATION) and not _has_purchase(each, booked, sellers)
        ):
            row.question = Question.CANCELLATION
        if row.question:
            row.state = State.ASKED
        if row.question != Question.SAME and row.source != Source.INVOICE:
            earlier.add(each)


def _may_cover_any(invoice: Purchase, sellers: Sellers) -> bool:
    facts = invoice.facts[0]
    nearby = sellers.between(facts, *matching.days_covered(facts.purchased_on))
    return any(matching.may_cover(facts, other.facts[0]) for other in nearby)


def _invoice_paid(payment: Purchase, invoices: Sellers) -> Purchase | None:
    facts = payment.facts[0]
    for each in invoices.between(facts, facts.purchased_on - matching.PAID_WITHIN, facts.purchased_on):
        is_unpaid = each.paid_krw < each.facts[0].total_krw
        if is_unpaid and not payment.refuses(each.token) and matching.may_cover(each.facts[0], facts):
            return each
    return None


def _same_refund(refund: Purchase, sellers: Sellers) -> Purchase | None:
    """One list dates a cancellation by its purchase, and another by the day that it was made."""
    facts, row = refund.facts[0], refund.rows[0]
    if facts.total_krw > 0:
        return None
    for other in sellers.between(facts, row.day - REFUNDED_WITHIN, row.day + REFUNDED_WITHIN):
        is_settled = other.entry_id or (other.rows[0].pk < row.pk and other.rows[0].state == State.OPEN)
        is_alike = other.facts[0].total_krw == facts.total_krw and matching.same_seller(facts, other.facts[0])
        if is_settled and is_alike and not refund.is_apart_from(other):
            return other
    return None


def _has_purchase(refund: Purchase, booked: Index, sellers: Sellers) -> bool:
    """A list may only mark a purchase as cancelled. Booking that as a refund would take off money never spent."""
    facts = refund.facts[0]
    numbers = {each.approval for each in refund.facts} - {""}
    numbered = chain(*(booked.by_number.get(number, ()) for number in numbers))
    first, is_only_marked = facts.purchased_on - REFUNDED_WITHIN, all(row.is_only_marked for row in refund.rows)
    for other in chain(numbered, sellers.between(facts, first, facts.purchased_on)):
        bought = other.facts[0]
        if bought.total_krw >= -facts.total_krw and first <= bought.purchased_on <= facts.purchased_on:
            if any(each.approval in numbers for each in other.facts):
                return True
            if not is_only_marked and matching.same_seller(facts, bought):
                return True
    return False


def _month(day: date) -> int:
    return day.year * 12 + day.month
