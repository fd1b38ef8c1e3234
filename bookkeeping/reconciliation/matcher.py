"""Decides, in memory, what each waiting row is: part of an entry, a duplicate, a question or new spending."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from bookkeeping.ledger.identity import name_key
from bookkeeping.reconciliation import covering, two_names
from bookkeeping.reconciliation.comparison import Match, adding_up
from bookkeeping.reconciliation.purchases import COUNTED, DISMISSED, Purchase, Standing, are_of_one_kind
from bookkeeping.reconciliation.relatives import Relatives
from bookkeeping.statements.models import Question, State

_CERTAIN = (Match.BY_NUMBER, Match.BY_SELLER, Match.BY_CARD)


def match(waiting: list[Purchase], relatives: Relatives) -> None:
    """Sets the state of each waiting purchase's rows. ``relatives`` holds those purchases too.

    The surest matches go first, so that a doubtful one cannot take their place. Of two coffees of 4,500 on one day, the
    card row with the photo's approval number joins the photo's entry, and the other row is left as new spending.
    """
    for level in _CERTAIN:
        _join_each(waiting, relatives, level, COUNTED)
        _join_each(waiting, relatives, level, DISMISSED)
    _join_charges(waiting, relatives)
    for level in _CERTAIN:
        _join_each(waiting, relatives, level, (Standing.WAITING,))
    _join_under_two_names(_unjoined(waiting), relatives)
    waiting = _unjoined(waiting)
    for purchase in waiting:
        _ask(purchase, relatives)
    _share_out_invoices(waiting, relatives)


def join(purchase: Purchase, target: Purchase) -> None:
    """Makes the purchase's rows evidence of the target."""
    for row in purchase.rows:
        if target.is_entry:
            row.settle(State.LINKED, entry_id=target.entry_id)
        elif target.standing == Standing.PAYMENT:
            row.settle(State.LINKED, entry_id=target.entry_id, twin_id=target.row_ids[0], is_payment=True)
        else:
            row.settle(State.TWIN, twin_id=target.row_ids[0])
    target.absorb(purchase)
    if target.is_invoice and any(map(covering.is_payment, target.keys)):
        target.paid_krw = max(target.paid_krw, target.key.total_krw)
    target.may_be_several_charges = False
    purchase.standing = Standing.JOINED


def pay(purchase: Purchase, entry_id: int) -> None:
    """Makes the purchase's rows a payment towards an entry that counts more than them, or other paper."""
    lead, *duplicates = purchase.rows
    lead.settle(State.LINKED, entry_id=entry_id, is_payment=True)
    for row in duplicates:
        row.settle(State.LINKED, entry_id=entry_id, twin_id=lead.pk, is_payment=True)
    purchase.standing = Standing.PAYMENT
    purchase.entry_id = entry_id


def may_join(purchase: Purchase, target: Purchase, relatives: Relatives) -> bool:
    """Whether a certain match needs no question."""
    if target.standing in DISMISSED and not target.row_ids:
        return False  # the owner may have voided it because a list was coming
    if are_of_one_kind(purchase, target):
        return True
    if target.standing != Standing.LIVE or _may_be(purchase, relatives, (*COUNTED, *DISMISSED)):
        return False  # what is of its own kind has the better claim
    if target.is_invoice:
        return not target.paid_krw
    # An invoice and the slip of its own day are one purchase, unless there are deliveries to ask about as well.
    return all(covering.is_payment(other.key) for other in relatives.coverable_by(purchase) if other is not target)


def _unjoined(waiting: Iterable[Purchase]) -> list[Purchase]:
    return [purchase for purchase in waiting if purchase.standing == Standing.WAITING]


def _join_each(waiting: list[Purchase], relatives: Relatives, level: Match, standings: tuple[Standing, ...]) -> None:
    if not relatives.has_any(standings):
        return
    for purchase in _unjoined(waiting):
        if purchase.standing != Standing.WAITING:
            continue
        for other in relatives.index.matches(purchase, level, standings):
            if may_join(purchase, other, relatives):
                absorbed = _join_the_later(purchase, other, relatives)
                if absorbed is purchase:
                    break


def _join_under_two_names(waiting: list[Purchase], relatives: Relatives) -> None:
    for purchase, other in two_names.same_purchases(waiting, relatives.index):
        are_free = Standing.JOINED not in (purchase.standing, other.standing)
        if are_free and not purchase.is_apart_from(other):
            _join_the_later(purchase, other, relatives)


def _join_the_later(purchase: Purchase, other: Purchase, relatives: Relatives) -> Purchase:
    """Of two waiting rows, the earlier leads. Returns the one that was absorbed."""
    is_later_row = other.standing == Standing.WAITING and other.row_ids[0] > purchase.row_ids[0]
    joining, target = (other, purchase) if is_later_row else (purchase, other)
    join(joining, target)
    relatives.index.retire(joining)
    relatives.index.add(target)
    if (whole := relatives.entry(target.entry_id or 0)) and not whole.is_invoice:
        whole.layouts |= target.layouts  # a list that has a bill's charges does not have the bill
    return joining


def _join_charges(waiting: list[Purchase], relatives: Relatives) -> None:
    """One seller's rows of one list that add up to a photographed or typed purchase of their day."""
    alike = defaultdict[tuple[date, str, str], list[Purchase]](list)
    for purchase in _unjoined(waiting):
        key = purchase.key
        alike[key.purchased_on, purchase.rows[0].layout, key.business_number or name_key(key.merchant)].append(purchase)
    for (day, _layout, _seller), charges in alike.items():
        if len(charges) < 2:
            continue
        for entry in relatives.sellers.of(charges[0], day, day):
            if entry.may_be_several_charges and entry.standing in COUNTED:
                free = [charge for charge in _unjoined(charges) if not charge.is_apart_from(entry)]
                chosen = adding_up(entry.key, [charge.key for charge in free])
                for index in chosen:
                    pay(free[index], entry.entry_id or 0)
                    entry.paid_krw += free[index].key.total_krw
                    entry.layouts |= free[index].layouts
                entry.may_be_several_charges = not chosen
        if any(charge.standing == Standing.PAYMENT for charge in charges):  # another list may have them too
            of_the_day = [each for each in waiting if each.key.purchased_on == day]
            _join_each(of_the_day, relatives, Match.BY_SELLER, (Standing.PAYMENT,))


def _ask(purchase: Purchase, relatives: Relatives) -> None:
    lead = purchase.rows[0]
    lead.settle(State.OPEN)
    if other := _may_be(purchase, relatives, (*COUNTED, Standing.WAITING)):
        _ask_about(purchase, Question.SAME, other)
    elif costs := relatives.months_costs_like(purchase):
        _ask_about(purchase, Question.SAME, costs[0])
    elif purchase.is_invoice and (other := _may_be(purchase, relatives, DISMISSED)):
        _ask_about(purchase, Question.DISMISSED, other)
    elif purchase.is_invoice and relatives.coverable_by(purchase):
        lead.ask(Question.INVOICE)
    elif invoices := relatives.invoices_for(purchase):
        _ask_about(purchase, Question.PAYMENT, invoices[0])
    elif other := next(relatives.index.matches(purchase, Match.ASK, DISMISSED), None):
        _ask_about(purchase, Question.DISMISSED, other)
    elif bill := _void_bill_of(purchase, relatives):
        _ask_about(purchase, Question.DISMISSED, bill)
    elif bills := [each for each in relatives.bills_for(purchase) if each.standing in COUNTED]:
        _ask_about(purchase, Question.SAME, bills[0])  # another issuer's card may have paid the rest
    elif purchase.key.is_refund and not purchase.refuses(Question.CANCELLATION):
        if refunded := refunded_by(purchase, relatives):
            refunded.refunded_krw -= purchase.key.total_krw
        else:
            lead.ask(Question.CANCELLATION)


def _ask_about(purchase: Purchase, question: Question, other: Purchase) -> None:
    if other.is_entry:
        purchase.rows[0].ask(question, entry_id=other.entry_id)
    else:
        purchase.rows[0].ask(question, row_id=other.row_ids[0])


def _may_be(purchase: Purchase, relatives: Relatives, standings: tuple[Standing, ...]) -> Purchase | None:
    """Of two waiting rows, only the later is asked about the earlier."""
    for other in relatives.index.matches(purchase, Match.ASK, standings):
        is_later_row = other.standing == Standing.WAITING and other.row_ids[0] > purchase.row_ids[0]
        if are_of_one_kind(purchase, other) and not is_later_row:
            return other
    return None


def _void_bill_of(charge: Purchase, relatives: Relatives) -> Purchase | None:
    """A voided purchase that this charge and others of its list paid between them, or whose rest it may have paid."""
    for bill in relatives.bills_for(charge):
        if bill.standing != Standing.VOID:
            continue
        if bill.paid_krw:
            return bill
        of_the_day = relatives.sellers.of(charge, bill.key.purchased_on, bill.key.purchased_on)
        others = [each for each in _unjoined(of_the_day) if each.layouts & charge.layouts]
        if 0 in adding_up(bill.key, [each.key for each in (charge, *others)]):
            return bill
    return None


def refunded_by(refund: Purchase, relatives: Relatives) -> Purchase | None:
    """A list may only mark a purchase as cancelled. Booking that as a refund would take off money never spent."""
    numbered, of_seller = relatives.refundable_by(refund)
    if all(row.is_only_marked for row in refund.rows):
        of_seller = []
    possible = [each for each in numbered or of_seller if each.standing in (*COUNTED, Standing.WAITING)]
    fitting = [each for each in possible if each.left_to_refund_krw >= -refund.key.total_krw]
    return min(fitting, key=lambda each: each.left_to_refund_krw, default=None)


def _share_out_invoices(waiting: list[Purchase], relatives: Relatives) -> None:
    """Equal payments to one seller are each asked against their own month's invoice."""
    alike = defaultdict[tuple[int, str], list[Purchase]](list)
    for purchase in waiting:
        invoice = relatives.entry(purchase.rows[0].asked_entry_id or 0)
        if (
            invoice
            and purchase.rows[0].question == Question.PAYMENT
            and invoice.key.total_krw == purchase.key.total_krw
        ):
            alike[invoice.key.total_krw, invoice.key.business_number or invoice.key.merchant].append(purchase)
    for (total_krw, _seller), payments in alike.items():
        payments.sort(key=lambda each: each.key.purchased_on)
        possible = {payment: relatives.invoices_for(payment) for payment in payments}
        first = possible[payments[0]][0]
        found = {each for invoices in possible.values() for each in invoices}
        equal = [
            each for each in found if each.key.total_krw == total_krw and (each is first or each.has_seller_of(first))
        ]
        equal.sort(key=lambda each: each.key.purchased_on)
        pairs = covering.pair_up([each.key for each in equal], [each.key for each in payments])
        for invoice_index, payment_index in pairs.items():
            if equal[invoice_index] in possible[payments[payment_index]]:
                _ask_about(payments[payment_index], Question.PAYMENT, equal[invoice_index])
