"""The one search for what an invoice covers, from either side, and what to propose to the owner."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cache

from bookkeeping.ledger.identity import are_other_businesses, same_seller
from bookkeeping.ledger.models import Evidence
from bookkeeping.ledger.selectors import month_end
from bookkeeping.reconciliation.comparison import NEARBY, Match, MatchKey, compare
from bookkeeping.reconciliation.purchases import Purchase

PAID_WITHIN = timedelta(days=45)  # before or after the invoice's date
PAYMENTS = (Evidence.CARD_SLIP, Evidence.CASH_RECEIPT, Evidence.PERSONAL_CASH_RECEIPT)
_PAID_EARLY_COSTS = 2  # a day, against one for a day late: most invoices are paid after they come
_MOST_PAIRED = 60


def is_payment(key: MatchKey) -> bool:
    """All else is a delivery. An invoice's deliveries and its payments each add up to it."""
    return key.evidence in PAYMENTS


def days_covered(invoice_day: date) -> tuple[date, date]:
    """From the first delivery that a monthly invoice can list to the last payment for it."""
    return invoice_day - PAID_WITHIN, invoice_day + PAID_WITHIN


def may_cover(invoice: MatchKey, other: MatchKey) -> bool:
    """The seller's purchases around its date, and whatever has its very total under another name.

    A card list calls 한국전력공사 "전기요금 자동납부", so an equal total counts unless business numbers say otherwise.
    """
    if other.is_invoice or not invoice.is_invoice:
        return False
    if invoice.is_refund:
        return compare(invoice, other) >= Match.ASK
    first, last = days_covered(invoice.purchased_on)
    if other.is_refund or other.evidence == Evidence.DELIVERY_NOTE:
        last = min(invoice.purchased_on + NEARBY, month_end(invoice.purchased_on))  # either date may be a little off
    if not first <= other.purchased_on <= last:
        return False
    if other.total_krw == invoice.total_krw:
        return not are_other_businesses(invoice, other) or other.purchased_on == invoice.purchased_on
    return same_seller(invoice, other)


def could_cover(invoice: Purchase, other: Purchase) -> bool:
    """As ``may_cover``, by any of their evidence, and unless the owner has said no."""
    if other.is_invoice or invoice.was_told_apart_from(other):
        return False
    numbers = {key.business_number for key in other.keys} - {""}
    keys = [key for key in other.keys if key.business_number or not numbers or same_seller(invoice.key, key)]
    return any(may_cover(own, key) for own in invoice.keys for key in keys)


def room_krw(invoice: Purchase, other: MatchKey) -> int:
    """How much of the invoice is not yet explained by things like this one."""
    return invoice.key.total_krw - (invoice.paid_krw if is_payment(other) else invoice.delivered_krw)


def largest_side_krw(covered: Iterable[MatchKey]) -> int:
    """The sum of the payments or that of the deliveries, whichever is larger."""
    sums = {True: 0, False: 0}
    for key in covered:
        sums[is_payment(key)] += key.total_krw
    return max(map(abs, sums.values()))


def invoices_for(purchase: Purchase, invoices: Iterable[Purchase]) -> list[Purchase]:
    """The invoices that may count it and are not explained in full, the likeliest first."""
    key = purchase.key

    def is_open(invoice: Purchase) -> bool:
        is_its_month = invoice.key.purchased_on.replace(day=1) <= key.purchased_on
        return room_krw(invoice, key) != 0 or (key.evidence == Evidence.DELIVERY_NOTE and is_its_month)

    def likelihood(invoice: Purchase) -> tuple[bool, bool, int]:
        is_exact = room_krw(invoice, key) == key.total_krw
        return not invoice.has_seller_of(purchase), not is_exact, _distance(invoice.key, key)

    return sorted((each for each in invoices if could_cover(each, purchase) and is_open(each)), key=likelihood)


def pair_up(invoices: Sequence[MatchKey], payments: Sequence[MatchKey]) -> dict[int, int]:
    """Which payment is whose, where one seller's invoices are all of one amount. Both are given by date.

    Rent is invoiced on 25 October and 25 November, and paid on 10 November and 10 December. The first payment is
    nearer to the second invoice, but giving it to that one would leave October's unpaid. So pairs keep their order,
    as many are made as can be, and only then are the nearest preferred. Returns indexes: invoice to payment.
    """

    @cache
    def best(invoice: int, payment: int) -> tuple[int, int, tuple[tuple[int, int], ...]]:
        """From these two onwards: minus the number of pairs, their distance, and the pairs."""
        if invoice == min(len(invoices), _MOST_PAIRED) or payment == min(len(payments), _MOST_PAIRED):
            return 0, 0, ()
        options = [best(invoice + 1, payment), best(invoice, payment + 1)]
        if abs(invoices[invoice].purchased_on - payments[payment].purchased_on) <= PAID_WITHIN:
            count, distance, pairs = best(invoice + 1, payment + 1)
            distance += _distance(invoices[invoice], payments[payment])
            options.append((count - 1, distance, ((invoice, payment), *pairs)))
        return min(options)

    return dict(best(0, 0)[2])


def suggested(invoice: MatchKey, others: Sequence[MatchKey], other_invoices: Sequence[MatchKey] = ()) -> set[int]:
    """The indexes of what to tick for the owner. A wrong tick takes money out of the books, so few are made.

    Of the seller's payments: the one for the whole amount that is this month's, or else consecutive ones that add up
    to the invoice. Of its deliveries: consecutive ones that add up, or else the month's notes, if they do not exceed
    it. ``other_invoices`` are the seller's unpaid ones, which may have the better claim to a payment.
    """
    own = [index for index, key in enumerate(others) if may_cover(invoice, key) and same_seller(invoice, key)]
    own.sort(key=lambda index: others[index].purchased_on)
    payments = [index for index in own if is_payment(others[index])]
    deliveries = [index for index in own if index not in payments]

    whole = [index for index in _by_date(others) if _pays_whole(invoice, others[index])]
    alike = sorted([invoice, *(each for each in other_invoices if each.total_krw == invoice.total_krw)], key=_day)
    paired = pair_up(alike, [others[index] for index in whole]).get(alike.index(invoice))
    if paired is not None:
        paid = [whole[paired]]
    else:
        paid = _run_adding_up(invoice, [index for index in payments if index not in whole], others)

    delivered = _run_adding_up(invoice, deliveries, others)
    if not delivered:
        month = invoice.purchased_on.replace(day=1)
        notes = [index for index in deliveries if others[index].evidence == Evidence.DELIVERY_NOTE]
        delivered = [index for index in notes if month <= others[index].purchased_on <= invoice.purchased_on]
        if sum(others[index].total_krw for index in delivered) > invoice.total_krw:
            delivered = []
    return {*paid, *delivered}


def _pays_whole(invoice: MatchKey, other: MatchKey) -> bool:
    return is_payment(other) and other.total_krw == invoice.total_krw and same_seller(invoice, other)


def _run_adding_up(invoice: MatchKey, indexes: list[int], others: Sequence[MatchKey]) -> list[int]:
    """A billing period is a run of days. Of several runs, the one that ends nearest to the invoice."""
    runs = []
    for start in range(len(indexes)):
        sum_krw = 0
        for end in range(start, len(indexes)):
            sum_krw += others[indexes[end]].total_krw
            if sum_krw == invoice.total_krw:
                runs.append(indexes[start : end + 1])
    return min(runs, key=lambda run: abs(others[run[-1]].purchased_on - invoice.purchased_on), default=[])


def _distance(invoice: MatchKey, other: MatchKey) -> int:
    days_after = (other.purchased_on - invoice.purchased_on).days
    if not is_payment(other):  # deliveries come first
        days_after = -days_after
    return days_after if days_after >= 0 else -days_after * _PAID_EARLY_COSTS


def _day(key: MatchKey) -> date:
    return key.purchased_on


def _by_date(keys: Sequence[MatchKey]) -> list[int]:
    return sorted(range(len(keys)), key=lambda index: keys[index].purchased_on)
