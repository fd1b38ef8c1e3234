"""One monthly invoice in place of the delivery notes and payments that it covers."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import matching
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.matching import INVOICES, Facts
from bookkeeping.ledger.models import Entry, Evidence
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements import booking, reconciling
from bookkeeping.statements.models import Source, State, StatementRow

_PAYMENTS = (Evidence.CARD_SLIP, Evidence.CASH_RECEIPT, Evidence.PERSONAL_CASH_RECEIPT)


@dataclass(frozen=True)
class Item:
    """An entry or a waiting row that an invoice covers, or may."""

    token: str
    facts: Facts
    entry: Entry | None = None
    row: StatementRow | None = None

    @property
    def is_payment(self) -> bool:
        return self.facts.evidence in _PAYMENTS

    @property
    def label(self) -> str:
        return str(Evidence(self.facts.evidence).label)


@dataclass(frozen=True)
class Balance:
    """Deliveries and the payments for them each add up to the invoice, so they are never summed together."""

    is_payment: bool
    count: int
    total_krw: int
    difference_krw: int


def candidates(shop: Shop, invoice: Facts) -> list[Item]:
    days = matching.days_covered(invoice.purchased_on)
    booked = reconciling.purchases(shop).filter(purchased_on__range=days)
    waiting = shop.statement_rows.filter(state__in=(State.OPEN, State.ASKED), day__range=days)
    entry_ids = [
        pk for pk, *facts in booked.values_list("pk", *Facts._fields) if matching.may_cover(invoice, Facts(*facts))
    ]
    items = [*map(_of_entry, booked.in_bulk(entry_ids).values())]
    items += [_of_row(row) for row in waiting if matching.may_cover(invoice, row.facts)]
    return sorted(items, key=lambda item: item.facts.purchased_on)


def suggested(invoice: Facts, items: list[Item]) -> set[str]:
    """The month's deliveries; of the payments, one for the whole amount, or else those of the month."""
    of_month = [item for item in items if item.facts.purchased_on <= invoice.purchased_on]
    payments = [item for item in of_month if item.is_payment]
    whole = [item for item in items if item.is_payment and item.facts.total_krw == invoice.total_krw]
    if sum(item.facts.total_krw for item in payments) != invoice.total_krw:
        payments = whole[-1:] or payments
    return {item.token for item in [*payments, *(item for item in of_month if not item.is_payment)]}


def covered(invoice: Entry) -> list[Item]:
    """A payment that several lists have is taken from the one that has the most."""
    by_layout: dict[str, list[Item]] = {}
    for row in invoice.statement_rows.exclude(source=Source.INVOICE):
        by_layout.setdefault(row.layout, []).append(_of_row(row))
    items = [*map(_of_entry, invoice.covers.all()), *max(by_layout.values(), key=len, default=[])]
    return sorted(items, key=lambda item: item.facts.purchased_on)


def balances(invoice_krw: int, items: list[Item]) -> list[Balance]:
    sides = {side: [item.facts.total_krw for item in items if item.is_payment == side] for side in (False, True)}
    return [Balance(side, len(each), sum(each), invoice_krw - sum(each)) for side, each in sides.items() if each]


@transaction.atomic
def book_invoice(shop: Shop, row_id: int, tokens: Collection[str], *, user: User) -> Entry:
    """Books the invoice at its own amount, in place of the chosen items."""
    reconciling.reconcile(shop)
    row = shop.statement_rows.filter(pk=row_id, source=Source.INVOICE, state__in=(State.OPEN, State.ASKED)).first()
    if row is None:
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    accounts = {item.entry.account for item in candidates(shop, row.facts) if item.entry and item.token in tokens}
    (invoice,) = booking.post(shop, [row], user, accounts.pop() if len(accounts) == 1 else "")
    cover(invoice, tokens, user=user)
    return invoice


@transaction.atomic
def cover(invoice: Entry, tokens: Collection[str], *, user: User) -> None:
    """Makes the chosen items exactly the entries that it covers, and adds the chosen rows to its payments."""
    shop = invoice.shop
    if invoice.is_void or invoice.evidence not in INVOICES:
        raise RefusedError(_("Only a live invoice can cover other purchases."))
    items = candidates(shop, Facts.of(invoice.values))
    chosen = [item for item in items if item.token in tokens]
    dropped = [entry.pk for entry in invoice.covers.all() if f"e{entry.pk}" not in tokens]
    ledger.uncover_entries(shop, dropped, user=user)
    entries = [item.entry for item in chosen if item.entry]
    ledger.cover_entries(entries, by=invoice, user=user, reason=_("Counted in the invoice"))
    booking.link(shop, [item.row for item in chosen if item.row], invoice.pk)
    for item in items:
        # Later payments may be for the next invoice, but the owner has said that they are not for this one.
        if item.row and item.token not in tokens:
            item.row.refused = [*item.row.refused, f"e{invoice.pk}"]
            item.row.save(update_fields=["refused"])
    reconciling.reconcile(shop)


def _of_entry(entry: Entry) -> Item:
    return Item(f"e{entry.pk}", Facts.of(entry.values), entry=entry)


def _of_row(row: StatementRow) -> Item:
    return Item(f"r{row.pk}", row.facts, row=row)
