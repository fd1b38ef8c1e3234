"""Moving evidence between entries, and what follows when an invoice takes up or lets go of what it counts."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from bookkeeping.common.batches import batches
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation import foreign, invoice_accounts, matcher, rematching
from bookkeeping.reconciliation.comparison import Match, MatchKey, Origin
from bookkeeping.reconciliation.inquiry import Inquiry
from bookkeeping.reconciliation.neighbourhood import keys_of, purchases_of_rows, relatives_of, spending_rows
from bookkeeping.reconciliation.purchases import COUNTED, Purchase, are_of_one_kind
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State, StatementRow


def finish(
    entry: Entry,
    inquiry: Inquiry,
    covers: Collection[int] | None,
    user: User | None,
    earlier_keys: Collection[MatchKey] = (),
) -> None:
    """All that follows from an entry that is new, edited or restored."""
    shop = entry.shop
    covered = shop.entries.filter(pk__in=[each.entry_id for each in inquiry.to_cover(covers)])
    reason = (
        _("Counted in the invoice") if inquiry.purchase.is_invoice else _("One of several charges for one purchase")
    )
    changed = ledger.cover_entries(covered, by=entry, user=user, reason=reason)
    if changed:
        invoice_accounts.inherit(entry, user)
    for dismissed in inquiry.dismissed(Match.BY_SELLER):
        if dismissed.row_ids and are_of_one_kind(inquiry.purchase, dismissed):
            move_rows(shop, dismissed, entry)
            break
    rematching.after_entries(shop, [entry, *changed], earlier_keys)
    entry.refresh_from_db()


def move_rows(shop: Shop, purchase: Purchase, entry: Entry) -> None:
    """Makes the purchase's rows the entry's own. An invoice's row stays behind unless the entry is an invoice too."""
    rows = list(spending_rows(shop).in_bulk(purchase.row_ids).values())
    rows = [row for row in rows if entry.evidence in INVOICES or row.evidence not in INVOICES]
    for row in rows:
        row.settle(State.LINKED, entry_id=entry.pk)
    rematching.save(rows, shop)


def claim_whole_payment(entry: Entry) -> None:
    """A charge that seemed a part of a mistyped total is the purchase's own row once the total is corrected."""
    payments = payments_of(entry)
    if entry.evidence not in INVOICES and [row.amount_krw for row in payments] == [entry.total_krw]:
        move_rows(entry.shop, purchases_of_rows(entry.shop, payments, Defaults(entry.shop))[0], entry)


def hand_over_rows(voided: Entry) -> None:
    """An entry that was voided as a second copy leaves its rows to the photographed or typed copy that stays."""
    if voided.is_sale or not voided.statement_rows.exists():
        return
    relatives = relatives_of(voided.shop, keys_of([voided]))
    purchase = relatives.entry(voided.pk)
    if purchase is None:
        return
    for other in relatives.index.matches(purchase, Match.BY_SELLER, COUNTED):
        if other.is_entry and other.origin != Origin.LIST and are_of_one_kind(purchase, other):
            move_rows(voided.shop, purchase, voided.shop.entries.get(pk=other.entry_id or 0))
            return


def has_evidence(entry: Entry, *, without_row: StatementRow | None = None) -> bool:
    """A photo that shows its won, a row of its own, a person's word for its total, or fees in a list of sales."""
    own_rows = entry.statement_rows.filter(is_payment=False).exclude(pk=without_row.pk if without_row else 0)
    has_photo = entry.postings.exists() and not foreign.has_won_only_from_rows(entry)
    return entry.rests_on_typing or has_photo or own_rows.exists() or hasattr(entry, "fees")


def payments_of(entry: Entry) -> list[StatementRow]:
    """One row for each, however many lists have it."""
    return list(entry.statement_rows.filter(is_payment=True, twin=None).order_by("day", "pk"))


def covered_keys(entry: Entry) -> list[MatchKey]:
    return [*(MatchKey.of(each.values) for each in entry.covers.all()), *(row.facts for row in payments_of(entry))]


def release_all(entry: Entry, user: User | None, reason: str) -> None:
    """For an entry that stays, but is an invoice no longer."""
    covered_ids = list(entry.covers.values_list("pk", flat=True))
    ledger.uncover_entries(entry.shop, covered_ids, user=user, reason=reason)
    after_release(entry.shop, [entry], covered_ids)


def after_release(shop: Shop, invoices: list[Entry], released_ids: Collection[int]) -> None:
    """The invoices' payments wait again. An entry that they released may belong to an invoice that replaces them."""
    payments = [
        row for batch in batches(invoices) for row in spending_rows(shop).filter(entry__in=batch, is_payment=True)
    ]
    for row in payments:
        row.settle(State.TWIN if row.twin_id else State.OPEN, twin_id=row.twin_id)
    rematching.write(payments)

    released = list(shop.entries.live().in_bulk(released_ids).values())
    keys = keys_of(released)
    relatives = relatives_of(shop, keys)
    for entry in released:
        purchase = relatives.entry(entry.pk)
        if others := purchase and relatives.invoices_for(purchase):
            shop.entries.filter(pk=entry.pk).update(may_be_covered_by=others[0].entry_id)
    rematching.around(shop, [*keys, *(row.facts for row in payments)])


def pay(shop: Shop, purchases: list[Purchase], entry_id: int) -> None:
    """Makes waiting purchases payments towards an entry."""
    for purchase in purchases:
        matcher.pay(purchase, entry_id)
    rematching.write([row for purchase in purchases for row in purchase.rows])
