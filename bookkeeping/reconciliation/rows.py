"""What the owner does with waiting rows: book them, answer for them, or leave them out."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.invariants import BrokenRuleError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.reconciliation import links, matcher, rematching, trust, unsure
from bookkeeping.reconciliation.bank import answers as bank
from bookkeeping.reconciliation.bank.scope import bank_rows
from bookkeeping.reconciliation.comparison import MatchKey, adding_up, may_be_part
from bookkeeping.reconciliation.neighbourhood import purchases_of_rows, relatives_of, spending_rows
from bookkeeping.reconciliation.purchases import Purchase, Standing, entry_token, row_token
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import WAITING, Question, State, StatementRow


def matched_afresh(shop: Shop, row_ids: Collection[int]) -> list[Purchase]:
    """Those of the rows that still wait, each with its duplicates. Takes the shop's lock."""
    lock_shop(shop.pk)
    leads = spending_rows(shop).filter(state__in=WAITING).in_bulk(row_ids).values()
    waiting = purchases_of_rows(shop, leads, Defaults(shop))
    rematching.match_rows(shop, waiting)
    return [purchase for purchase in waiting if purchase.standing == Standing.WAITING]


@transaction.atomic
def book(
    shop: Shop, row_ids: Collection[int], *, user: User, account: str = "", may_guess: bool = False
) -> list[Entry]:
    """Leaves rows that raise a question or are in a closed period, and a cancellation whose purchase still waits.

    Without ``account``, a row whose account is not sure waits too, and its seller becomes a question. With
    ``may_guess`` it is booked all the same, with its account marked as a guess.
    """
    ready = [purchase for purchase in matched_afresh(shop, row_ids) if purchase.rows[0].state == State.OPEN]
    closed = periods.closed_ranges(shop)
    ready = [purchase for purchase in ready if not any(periods.is_among(row.day, closed) for row in purchase.rows)]
    ready.sort(key=lambda purchase: purchase.key.purchased_on)
    only_sure = not (account or may_guess)
    bought = [purchase for purchase in ready if not purchase.key.is_refund]
    refunds = [purchase for purchase in ready if purchase.key.is_refund]
    booked = post(shop, unsure.keep_back(shop, bought) if only_sure else bought, user, account)
    booked += _book_refunds(shop, refunds, user, account, only_sure=only_sure)
    rematching.after_entries(shop, booked)
    return booked + bank.book(shop, row_ids, user=user, account=account, may_guess=may_guess)


def post(shop: Shop, purchases: Sequence[Purchase], user: User, account: str = "") -> list[Entry]:
    """One entry for each, except where a row is beyond the ledger's limits."""
    valued = [(purchase, trust.of_rows(purchase.rows, account)) for purchase in purchases]
    valued = [(purchase, values) for purchase, values in valued if not ledger.problem_with(values)]
    typed = {"account": account} if account else {}
    listings = [trust.listing_of(purchase.rows) for purchase, _values in valued]
    many = [values for _purchase, values in valued]
    booked = ledger.post_entries(shop, many, user=user, typed=typed, listings=listings)
    for entry, (purchase, _values) in zip(booked, valued, strict=True):
        for row in purchase.rows:
            row.settle(State.LINKED, entry_id=entry.pk)
    rematching.write([row for purchase, _values in valued for row in purchase.rows])
    return booked


def _book_refunds(shop: Shop, refunds: list[Purchase], user: User, account: str, *, only_sure: bool) -> list[Entry]:
    """A refund goes to its purchase's account. ``account`` is for those that have no purchase."""
    if not refunds:
        return []
    relatives = relatives_of(shop, [key for refund in refunds for key in refund.keys], in_hand=refunds)
    purchases = {refund: matcher.refunded_by(refund, relatives) for refund in refunds}
    alone = [refund for refund in refunds if purchases[refund] is None]
    kept_back = set(alone) - set(unsure.keep_back(shop, alone)) if only_sure else set()
    ready = [refund for refund in refunds if not (_waits(purchases[refund]) or refund in kept_back)]
    try:
        with transaction.atomic():
            booked = post(shop, ready, user)
    except BrokenRuleError:  # one of them is more than its purchase has left, and stays
        booked = []
        for refund in ready:
            with suppress(BrokenRuleError), transaction.atomic():
                booked += post(shop, [refund], user)
    if account:
        loose = {entry.pk: {"account": account} for entry in booked if not entry.refund_of_id}
        ledger.amend_entries(shop, loose, user=user)
    return booked


def _waits(purchase: Purchase | None) -> bool:
    return purchase is not None and purchase.standing == Standing.WAITING


def asked_about(row: StatementRow) -> str:
    """An answer holds for the purchase that was shown."""
    if row.asked_entry_id:
        return entry_token(row.asked_entry_id)
    return row_token(row.twin_id) if row.twin_id else row.question


@transaction.atomic
def answer(shop: Shop, row_id: int, *, about: str, yes: bool) -> None:
    """Yes joins the row to what it was compared with; for a cancellation, it says that there was no purchase."""
    lock_shop(shop.pk)
    if paying := bank_rows(shop).filter(pk=row_id).first():
        bank.confirm(shop, paying, is_as_shown=asked_about(paying) == about, yes=yes)
        return
    shown = spending_rows(shop).filter(pk=row_id, question=Question.PAYMENT).first()
    purchase = next(iter(matched_afresh(shop, [row_id])), None)
    if purchase and shown:
        _keep_shown_invoice(shop, purchase, shown)
    row = purchase.rows[0] if purchase else None
    if not (purchase and row) or row.question in ("", Question.INVOICE) or asked_about(row) != about:
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    entries = list(shop.entries.filter(pk=row.asked_entry_id or 0))
    keys = [*purchase.keys, *([row.twin.facts] if row.twin else [])]
    if not yes:
        row.refused = [*row.refused, about]
        row.settle(State.OPEN)
    elif row.question == Question.CANCELLATION:
        row.settle(State.ASIDE)
    elif charges := _charges_of_void_bill(shop, row):
        links.pay(shop, charges, entries[0].pk)
        purchase = charges[0]
    elif row.question == Question.PAYMENT or _is_part_of_bill(row):
        matcher.pay(purchase, row.asked_entry_id or 0)
    elif row.twin:
        matcher.join(purchase, purchases_of_rows(shop, [row.twin], Defaults(shop))[0])
    else:
        for each in purchase.rows:
            each.settle(State.LINKED, entry_id=entries[0].pk)
    rematching.save(purchase.rows, shop)
    rematching.after_entries(shop, shop.entries.filter(pk__in=[entry.pk for entry in entries]), keys)


def _keep_shown_invoice(shop: Shop, payment: Purchase, shown: StatementRow) -> None:
    """Equal payments are shared out among invoices, so one that is matched alone may prefer another than was shown."""
    row = payment.rows[0]
    if row.question != Question.PAYMENT or row.asked_entry_id == shown.asked_entry_id:
        return
    possible = relatives_of(shop, payment.keys, in_hand=[payment]).invoices_for(payment)
    if shown.asked_entry_id in {invoice.entry_id for invoice in possible}:
        row.ask(Question.PAYMENT, entry_id=shown.asked_entry_id)


def _is_part_of_bill(row: StatementRow) -> bool:
    """Under the entry's own approval number, a smaller amount is another reading of the total and no part of it."""
    if row.asked_entry is None:
        return False
    bill = MatchKey.of(row.asked_entry.values)
    return may_be_part(bill, row.facts) and not (bill.approval and bill.approval == row.facts.approval)


def _charges_of_void_bill(shop: Shop, row: StatementRow) -> list[Purchase]:
    """If the row is one of several charges for the voided entry: all of them, since one answer settles them."""
    bill = row.asked_entry
    if row.question != Question.DISMISSED or bill is None:
        return []
    others = spending_rows(shop).filter(question=row.question, asked_entry=bill, layout=row.layout).exclude(pk=row.pk)
    asked = [row, *others.order_by("pk")]
    chosen = adding_up(MatchKey.of(bill.values), [each.facts for each in asked])
    return with_duplicates(shop, [asked[index] for index in chosen]) if 0 in chosen else []


@transaction.atomic
def set_aside(shop: Shop, row_ids: Collection[int], *, aside: bool = True) -> int:
    """Leaves rows out of the books, with their duplicates in other lists, now and later. Or brings them back."""
    lock_shop(shop.pk)
    rows = spending_rows(shop).filter(state__in=WAITING if aside else [State.ASIDE]).in_bulk(row_ids).values()
    for row in rows:
        row.settle(State.ASIDE if aside else State.OPEN)
    rematching.write(list(rows))
    rematching.around(shop, [key for each in purchases_of_rows(shop, rows, Defaults(shop)) for key in each.keys])
    return len(rows) + bank.set_aside(shop, row_ids, aside=aside)


def with_duplicates(shop: Shop, rows: Iterable[StatementRow]) -> list[Purchase]:
    """In the order given."""
    rows = list(rows)
    by_lead = {purchase.row_ids[0]: purchase for purchase in purchases_of_rows(shop, rows, Defaults(shop))}
    return [by_lead[row.pk] for row in rows]


def can_separate(row: StatementRow) -> bool:
    """Not if it is all that a counted entry rests on."""
    entry = row.entry
    if entry is None or row.channel or entry.is_from_bank:
        return False
    return row.is_payment or not entry.is_counted or links.has_evidence(entry, without_row=row)
