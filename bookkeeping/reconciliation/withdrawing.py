"""Taking rows back: one that was matched to the wrong entry, or all of an import that is undone."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.batches import batches
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import INVOICES
from bookkeeping.receipts.models import Posting
from bookkeeping.reconciliation import deriving, foreign, links, rematching
from bookkeeping.reconciliation.bank import answers as bank
from bookkeeping.reconciliation.neighbourhood import keys_of, spending_rows
from bookkeeping.reconciliation.purchases import entry_token
from bookkeeping.reconciliation.rows import can_separate
from bookkeeping.sales import fees
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import Source, State, StatementRow


@transaction.atomic
def separate(shop: Shop, row_id: int, *, user: User) -> None:
    """The owner says that a row was matched to the wrong entry. It waits again, and is never offered that entry."""
    lock_shop(shop.pk)
    row = spending_rows(shop).filter(pk=row_id, state=State.LINKED).first()
    if row is None or row.entry is None or not can_separate(row):
        raise RefusedError(_("This entry was made from this row. Void the entry instead."))
    entry = row.entry
    lead = row.twin or row  # a payment leaves with its duplicates
    duplicates = list(lead.twins.filter(state=State.LINKED))
    lead.refused = [*lead.refused, entry_token(entry.pk)]
    changed = derive_without(shop, [lead], user, _("Separated from a statement row"))
    lead.settle(State.OPEN)
    for duplicate in duplicates:
        duplicate.settle(State.TWIN, twin_id=lead.pk)
    rematching.write([lead, *duplicates])
    rematching.after_entries(shop, [entry, *changed], [lead.facts])


def delete_rows(shop: Shop, rows: list[StatementRow], *, user: User, reason: str) -> None:
    """The caller holds the shop's lock.

    An entry that has a photo, a person's word or another list's row stays, and is derived again from those. Any other
    is voided. So where a card list and an invoice list made one entry, undoing the invoices leaves the card's purchase.
    """
    bank.delete_rows(shop, [row for row in rows if row.source == Source.BANK], user=user, reason=reason)
    rows = [row for row in rows if row.source != Source.BANK]
    row_ids = {row.pk for row in rows}
    entries = shop.entries.in_bulk({row.entry_id for row in rows if row.entry_id})
    backed_ids = _still_backed(shop, entries, row_ids)
    unbacked = [entry for entry in entries.values() if entry.pk not in backed_ids]
    keys = [*(row.facts for row in rows), *keys_of(entries.values())]

    derive_without(shop, [row for row in rows if row.entry_id in backed_ids], user, reason)
    _promote_duplicates(shop, rows)
    for batch in batches(row_ids):
        spending_rows(shop).filter(pk__in=batch).delete()
    unbacked += _unbook_their_refunds(shop, unbacked)
    foreign.ask_again(unbacked)
    _void_for_good(shop, unbacked, user, reason)
    fees.after_spending(shop, keys)
    rematching.around(shop, [*keys, *keys_of(unbacked)])


def derive_without(shop: Shop, rows: Collection[StatementRow], user: User, reason: str) -> list[Entry]:
    own = [row for row in rows if row.entry_id and not row.is_payment]
    entry_ids = {row.entry_id or 0 for row in own}
    changed = deriving.derive(shop, entry_ids, user=user, reason=reason, without_rows={row.pk for row in own})
    invoiced_ids = {row.entry_id for row in own if row.evidence in INVOICES}
    for entry in changed:
        if entry.pk in invoiced_ids and entry.evidence not in INVOICES:
            links.release_all(entry, user, reason)
    return changed


def _still_backed(shop: Shop, entries: dict[int, Entry], leaving_ids: set[int]) -> set[int]:
    backed = {pk for pk, entry in entries.items() if entry.rests_on_typing}
    for batch in batches(entries):
        photographed = Posting.objects.filter(entry__in=batch).values_list("entry", flat=True)
        backed.update(pk for pk in photographed if not foreign.has_won_only_from_rows(entries[pk]))
        own_rows = spending_rows(shop).filter(entry__in=batch, is_payment=False).values_list("pk", "entry")
        backed.update(entry_id for pk, entry_id in own_rows if pk not in leaving_ids)
    return backed


def _promote_duplicates(shop: Shop, leaving: list[StatementRow]) -> None:
    """Where a leading row goes, another list's duplicate takes its place, with all that the owner said of it."""
    leaving_ids = {row.pk for row in leaving}
    duplicates = defaultdict[int, list[StatementRow]](list)
    for batch in batches(row.pk for row in leaving if row.is_lead):
        for row in spending_rows(shop).filter(twin__in=batch).exclude(state=State.ASKED).order_by("pk"):
            if row.pk not in leaving_ids:
                duplicates[row.twin_id or 0].append(row)
    leads = spending_rows(shop).in_bulk(duplicates)
    for lead_id, (heir, *others) in duplicates.items():
        lead = leads[lead_id]
        state = State.OPEN if lead.state == State.ASKED else State(lead.state)
        heir.settle(state, entry_id=lead.entry_id, is_payment=lead.is_payment)
        heir.refused = [*heir.refused, *lead.refused]
        for other in others:
            other.twin_id = heir.pk
    rematching.write([row for rows in duplicates.values() for row in rows])


def _unbook_their_refunds(shop: Shop, purchases: list[Entry]) -> list[Entry]:
    """A refund from another list waits again. One that was photographed or typed makes the ledger refuse the undo."""
    going_ids = {entry.pk for entry in purchases}
    refunds = [
        refund
        for batch in batches(purchases)
        for refund in shop.entries.counted().filter(refund_of__in=batch, postings=None)
        if refund.pk not in going_ids and not refund.rests_on_typing
    ]
    for refund in refunds:
        rows = list(refund.statement_rows.order_by("pk"))
        for row in rows:
            if row is rows[0]:
                row.settle(State.OPEN)
            else:
                row.settle(State.TWIN, twin_id=rows[0].pk)
        rematching.write(rows)
    return refunds


def _void_for_good(shop: Shop, entries: list[Entry], user: User, reason: str) -> None:
    entry_ids = [entry.pk for entry in entries]
    covered = shop.entries.values_list("pk", flat=True)
    released_ids = [pk for batch in batches(entry_ids) for pk in covered.filter(covered_by__in=batch)]
    ledger.uncover_entries(shop, entry_ids, user=user, reason=reason)
    ledger.void_entries(shop, entry_ids, user=user, reason=reason)
    links.after_release(shop, entries, released_ids)
