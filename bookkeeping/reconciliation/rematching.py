"""After any change, matches again the waiting rows that it can affect, and no others."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Channel, Entry
from bookkeeping.reconciliation import covering, deriving, focus, matcher, own_list, redownloads
from bookkeeping.reconciliation.bank import explaining
from bookkeeping.reconciliation.bank.debts import OWED_FOR
from bookkeeping.reconciliation.bank.scope import bank_rows
from bookkeeping.reconciliation.comparison import REFUNDED_WITHIN, MatchKey
from bookkeeping.reconciliation.neighbourhood import keys_of, purchases_of_rows, relatives_of, spending_rows
from bookkeeping.reconciliation.purchases import Index, Purchase, Sellers, Standing
from bookkeeping.sales import fees
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import WAITING, Source, State, StatementRow

_STANDING = ("state", "question", "entry", "asked_entry", "twin", "is_payment", "refused")


def after_entries(shop: Shop, entries: Iterable[Entry], earlier: Collection[MatchKey] = ()) -> None:
    """``earlier`` are the keys that edited entries had before."""
    entries = list(entries)
    related_ids = {pk for entry in entries for pk in (entry.covered_by_id, entry.refund_of_id) if pk}
    entry_ids = [entry.pk for entry in entries]
    keys = [*keys_of([*entries, *shop.entries.in_bulk(related_ids).values()]), *earlier]
    fees.after_spending(shop, keys)
    if keys and (_waiting_rows(shop).exists() or bank_rows(shop).exists()):
        for batch in batches(entry_ids):
            keys += [row.facts for row in spending_rows(shop).filter(entry__in=batch)]
        around(shop, keys)
    if sales := [entry for entry in entries if entry.channel == Channel.TAX_INVOICE]:
        after_sales(shop, [entry.purchased_on for entry in sales])


@transaction.atomic
def after_sales(shop: Shop, days: Collection[date]) -> None:
    """``days`` are those on which issued invoices came, went or were edited. Deposits may pay them."""
    lock_shop(shop.pk)
    if days:
        follow_bank(shop, explaining.between(shop, min(days) - OWED_FOR, max(days) + OWED_FOR, only_deposits=True))


def after_import(shop: Shop, new_rows: list[StatementRow]) -> None:
    """The caller holds the shop's lock."""
    if of_the_bank := [row for row in new_rows if row.source == Source.BANK]:
        follow_bank(shop, explaining.take_in(shop, of_the_bank))
    new_rows = [row for row in new_rows if row.source != Source.BANK]
    if not new_rows:
        return
    save(redownloads.join_earlier_versions(shop, new_rows), shop)
    earlier = _waiting_rows(shop).filter(pk__lt=min(row.pk for row in new_rows))
    layout = own_list.layout_of(new_rows)
    affected = _affected(shop, earlier, [row.facts for row in new_rows], layout) if earlier.exists() else []
    waiting = [row for row in new_rows if row.state in WAITING]
    match_rows(shop, [*affected, *purchases_of_rows(shop, waiting, Defaults(shop))], layout)
    _then_bank(shop, [row.facts for row in new_rows], affected)


@transaction.atomic
def around(shop: Shop, changed: Collection[MatchKey]) -> None:
    """``changed`` are the keys of evidence that came, went, or was decided about."""
    lock_shop(shop.pk)
    if changed:
        affected = _affected(shop, _waiting_rows(shop), changed)
        match_rows(shop, affected)
        _then_bank(shop, changed, affected)


def _then_bank(shop: Shop, changed: Collection[MatchKey], matched: list[Purchase]) -> None:
    """Bank rows come last, since they pay for whatever the other evidence has turned out to be."""
    joined = [key for purchase in matched if purchase.standing != Standing.WAITING for key in purchase.keys]
    follow_bank(shop, explaining.after_records(shop, [*changed, *joined]))


def follow_bank(shop: Shop, left_out: list[StatementRow]) -> None:
    """Leaves out the rows of purchases whose bank rows the owner left out."""
    for row in left_out:
        row.settle(State.ASIDE)
    write(left_out)
    if left_out:
        around(shop, [row.facts for row in left_out])


@transaction.atomic
def everything(shop: Shop) -> None:
    """For a change whose effect has no place, such as a seller's rule."""
    lock_shop(shop.pk)
    match_rows(shop, purchases_of_rows(shop, _waiting_rows(shop), Defaults(shop)))


def match_rows(shop: Shop, waiting: list[Purchase], layout: str = "") -> None:
    """The caller holds the shop's lock. ``layout`` is that of the list that is being imported: see ``own_list``."""
    if not waiting:
        return
    relatives = relatives_of(
        shop, [key for purchase in waiting for key in purchase.keys], in_hand=waiting, layout=layout
    )
    rows = [row for purchase in relatives.purchases for row in purchase.rows]
    before = [_standing(row) for row in rows]
    matcher.match(waiting, relatives)
    changed = [row for row, was in zip(rows, before, strict=True) if _standing(row) != was]
    save(changed, shop)
    # A row that has joined an entry can pay its invoice, or give it a number that a refund names.
    if joined := [row for row in changed if row.entry_id or row.is_duplicate]:
        _follow_up(shop, joined, waiting)
        # It also tells more about its entry, which may settle a question that this same pass asked.
        still_waiting = [each for each in waiting if each.standing == Standing.WAITING]
        match_rows(shop, [each for each in still_waiting if each.rows[0].asked_entry_id or each.is_invoice])


def _follow_up(shop: Shop, joined: list[StatementRow], matched: list[Purchase]) -> None:
    if _waiting_rows(shop).count() > sum(purchase.rows[0].state in WAITING for purchase in matched):
        entries = shop.entries.in_bulk({row.entry_id for row in joined if row.entry_id}).values()
        done = {purchase.row_ids[0] for purchase in matched}
        affected = _affected(shop, _waiting_rows(shop), [*keys_of(entries), *(row.facts for row in joined)])
        match_rows(shop, [purchase for purchase in affected if purchase.row_ids[0] not in done])


def save(rows: Sequence[StatementRow], shop: Shop) -> None:
    """Stores how the rows now stand, and gives their entries what they know."""
    write(rows)
    entry_ids = {row.entry_id for row in rows if row.entry_id and not (row.channel or row.is_payment)}
    if entry_ids:
        deriving.derive(shop, entry_ids, user=None, reason=_("Filled in from a statement"))


def write(rows: Sequence[StatementRow]) -> None:
    bulk.update(rows, _STANDING)


def _standing(row: StatementRow) -> tuple[str | int | None, ...]:
    return row.state, row.question, row.entry_id, row.asked_entry_id, row.twin_id, row.is_payment


def _waiting_rows(shop: Shop) -> QuerySet[StatementRow]:
    return spending_rows(shop).filter(state__in=WAITING)


def _affected(
    shop: Shop, waiting: QuerySet[StatementRow], changed: Collection[MatchKey], layout: str = ""
) -> list[Purchase]:
    """A waiting row can be affected by what has its approval number or its total, or is from its seller."""
    defaults = Defaults(shop)
    without_entry = spending_rows(shop).exclude(state__in=(State.LINKED, State.ASIDE))
    lead_ids = focus.related_ids(without_entry, changed, defaults, own_list.open_to_change(layout, changed))
    nearby = purchases_of_rows(shop, waiting.in_bulk(lead_ids).values(), defaults)
    changes = [Purchase([key]) for key in set(changed)]
    index = Index(changes)
    totals = {key.total_krw for key in changed}
    invoice_totals = {key.total_krw for key in changed if key.is_invoice}
    sellers = Sellers(changes)
    with_known_purchase = _refunds_of_numbered_rows(shop, nearby)

    def is_affected(purchase: Purchase) -> bool:
        key = purchase.key
        if any(index.like(purchase)) or key.total_krw in (totals if purchase.is_invoice else invoice_totals):
            return True
        reach = REFUNDED_WITHIN if key.is_refund else covering.PAID_WITHIN
        for other in sellers.of(purchase, key.purchased_on - reach, key.purchased_on + reach):
            if purchase.is_invoice or other.is_invoice or other.key.purchased_on == key.purchased_on:
                return True
            if key.is_refund and (other.key.is_refund or purchase not in with_known_purchase):
                return True
        return False

    return [purchase for purchase in nearby if is_affected(purchase)]


def _refunds_of_numbered_rows(shop: Shop, purchases: list[Purchase]) -> set[Purchase]:
    """The refunds whose approval number names their purchase. The seller's other purchases are nothing to those."""
    refunds = [each for each in purchases if each.key.is_refund and each.key.approval]
    bought_on: dict[str, date] = {}
    for numbers in batches({refund.key.approval_number for refund in refunds}):
        named = spending_rows(shop).filter(approval_number__in=numbers, amount_krw__gt=0)
        bought_on |= dict(named.values_list("approval_number", "day"))
    return {each for each in refunds if bought_on.get(each.key.approval_number, date.max) <= each.key.purchased_on}
