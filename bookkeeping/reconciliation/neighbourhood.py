"""Reads from the database every purchase that some evidence could be related to."""

from collections.abc import Collection, Iterable
from datetime import date, time
from typing import Any

from django.db.models import Q, QuerySet

from bookkeeping.common.batches import batches
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.models import ENOUGH_TO_STAND, Entry
from bookkeeping.ledger.refunds import refunded_by_purchase
from bookkeeping.ledger.values import INVOICES
from bookkeeping.receipts.models import Posting
from bookkeeping.reconciliation import covering, focus, own_list
from bookkeeping.reconciliation.comparison import PAID_AROUND, MatchKey, Origin
from bookkeeping.reconciliation.purchases import Purchase, Standing
from bookkeeping.reconciliation.reach import Reach, ranges_of, within
from bookkeeping.reconciliation.relatives import Relatives
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Source, State, StatementRow

_ENTRY_COLUMNS = (*MatchKey._fields, "pk", "is_void", "covered_by", "original_approval_number", "refund_of")
_KEY_LENGTH = len(MatchKey._fields)
_ROW_STANDINGS: dict[str, Standing] = {State.ASIDE: Standing.LEFT_OUT, State.LINKED: Standing.PAYMENT}


def spending_rows(shop: Shop) -> QuerySet[StatementRow]:
    """Those that show purchases. A bank's rows only pay for them."""
    return shop.statement_rows.filter(channel="").exclude(source=Source.BANK)


def with_taught_name(key: MatchKey, defaults: Defaults) -> list[MatchKey]:
    """The owner may have taught another name for this seller, which the ledger then uses."""
    rule = defaults.find(key.business_number, key.merchant)
    return [key, key._replace(merchant=rule.name)] if rule and rule.name else [key]


def purchases_of_rows(shop: Shop, leads: Iterable[StatementRow], defaults: Defaults) -> list[Purchase]:
    """One for each row that has no entry of its own, together with its duplicates in other lists."""
    by_lead = {
        row.pk: Purchase([], row.entry_id, standing=_ROW_STANDINGS.get(row.state, Standing.WAITING), rows=[row])
        for row in sorted(leads, key=lambda row: row.pk)
    }
    duplicates = spending_rows(shop).exclude(state=State.ASKED).order_by("pk")
    for lead_ids in batches(by_lead):
        for row in duplicates.filter(twin__in=lead_ids):
            by_lead[row.twin_id or 0].rows.append(row)
    for purchase in by_lead.values():
        for row in purchase.rows:
            _add_row(purchase, row, defaults)
    return list(by_lead.values())


def _add_row(purchase: Purchase, row: StatementRow, defaults: Defaults) -> None:
    purchase.keys += with_taught_name(row.facts, defaults)
    purchase.layouts.add(row.layout)
    purchase.row_ids.append(row.pk)
    if row.refused:
        purchase.refused |= frozenset(row.refused)


def relatives_of(
    shop: Shop,
    keys: Collection[MatchKey],
    *,
    is_sample: bool = False,
    in_hand: Collection[Purchase] = (),
    layout: str = "",
) -> Relatives:
    """Entries, void ones too, and rows that have none. ``in_hand`` are waiting purchases that were read already."""
    return Relatives(_Reader(shop, keys, is_sample).read(in_hand, layout))


class _Reader:
    def __init__(self, shop: Shop, keys: Collection[MatchKey], is_sample: bool) -> None:
        self._shop = shop
        self._keys = keys
        self._is_sample = is_sample
        self._has_refunds = any(key.is_refund for key in keys)
        self._defaults = Defaults(shop)
        self._reach = Reach(keys)
        # Fees, and entries from the bank, give way to other records by their own rules: ``sales.fees`` and ``bank``.
        self._books = shop.entries.spending().filter(is_sample=is_sample, fees=None, is_from_bank=False)
        self._entries: dict[int, Purchase] = {}

    def read(self, in_hand: Collection[Purchase], layout: str) -> list[Purchase]:
        rows = [] if self._is_sample else self._rows(in_hand, layout)
        own_rows = [row for row in rows if row.entry_id and not row.is_payment]
        photos = Posting.objects.filter(self._reach.nearby("day"), entry__shop=self._shop)
        evidenced_ids = {*photos.values_list("entry", flat=True), *(row.entry_id or 0 for row in own_rows)}
        months_cost_ids = self._months_cost_ids()
        self._read_entries(evidenced_ids | months_cost_ids)
        for entry_id in months_cost_ids & self._entries.keys():
            self._entries[entry_id].is_months_cost = True
        self._add_rows(own_rows)
        self._add_photos()
        self._forget_undone()
        self._add_what_invoices_cover()
        if self._has_refunds:
            self._add_refunds()
        without_entry = purchases_of_rows(self._shop, [row for row in rows if row.is_lead], self._defaults)
        self._note_charges(without_entry)
        waiting = sorted([*without_entry, *in_hand], key=lambda purchase: purchase.row_ids[0])
        return [*self._entries.values(), *waiting]

    def _rows(self, in_hand: Collection[Purchase], layout: str) -> list[StatementRow]:
        rows = spending_rows(self._shop).exclude(state=State.TWIN)
        wanted = own_list.related_to(spending_rows(self._shop), layout, in_hand)
        read_ids = {purchase.row_ids[0] for purchase in in_hand}
        row_ids = focus.related_ids(spending_rows(self._shop), self._keys, self._defaults, wanted) - read_ids
        return [row for _pk, row in sorted(rows.in_bulk(row_ids).items())]

    def _months_cost_ids(self) -> set[int]:
        days = within("entry__purchased_on", ranges_of({(key.purchased_on, PAID_AROUND) for key in self._keys}))
        return set(self._shop.checklist_marks.filter(days).values_list("entry", flat=True))

    def _read_entries(self, wanted_ids: set[int]) -> None:
        """Those within reach, and those of rows and photos within reach: an entry's date may have been edited."""
        columns = self._books.values_list(*_ENTRY_COLUMNS)
        found = {row[_KEY_LENGTH]: row for row in self._reach.rows(columns, "purchased_on", "total_krw")}
        for entry_ids in batches(wanted_ids - found.keys()):
            found |= {row[_KEY_LENGTH]: row for row in columns.filter(pk__in=entry_ids)}
        refund_of = {}
        for pk in sorted(found):
            key = MatchKey(*found[pk][:_KEY_LENGTH])
            _pk, is_void, covered_by, original_number, purchase_id = found[pk][_KEY_LENGTH:]
            standing = Standing.COVERED if covered_by else Standing.VOID if is_void else Standing.LIVE
            purchase = Purchase([key], pk, origin=Origin.TYPED, standing=standing, may_be_several_charges=True)
            self._entries[pk] = purchase
            if original_number:
                purchase.keys.append(key._replace(approval_number=original_number))
            if purchase_id:
                refund_of[pk] = purchase_id
        self._add_purchase_numbers(refund_of)

    def _add_purchase_numbers(self, refund_of: dict[int, int]) -> None:
        """A list shows a cancellation under its purchase's approval number, which a typed refund lacks."""
        numbers: dict[int, str] = {}
        for purchase_ids in batches(set(refund_of.values())):
            numbers |= dict(self._books.filter(pk__in=purchase_ids).values_list("pk", "approval_number"))
        for refund_id, purchase_id in refund_of.items():
            refund = self._entries[refund_id]
            if number := numbers.get(purchase_id):
                refund.keys.append(refund.key._replace(approval_number=number))

    def _add_rows(self, read: list[StatementRow]) -> None:
        """An entry's rows may lie just outside the days that were read."""
        rows = spending_rows(self._shop).filter(is_payment=False, state=State.LINKED)
        elsewhere = rows.filter(self._reach.beyond("day"))
        by_id = {row.pk: row for row in read}
        if elsewhere.exists():
            for entry_ids in batches(self._entries):
                by_id |= {row.pk: row for row in elsewhere.filter(entry__in=entry_ids)}
        for _pk, row in sorted(by_id.items()):
            if purchase := self._entries.get(row.entry_id or 0):
                _add_row(purchase, row, self._defaults)
                purchase.origin = Origin.LIST
                purchase.may_be_several_charges = False

    def _add_photos(self) -> None:
        """An entry says what its photo says, unless it was edited: then the photo's own key counts too."""
        postings = Posting.objects.filter(receipt__shop=self._shop)
        if not postings.exists():
            return
        for entry_ids in batches(self._entries):
            for entry_id, values in postings.filter(entry__in=entry_ids).values_list("entry", "values"):
                purchase = self._entries[entry_id]
                purchase.origin = Origin.PHOTO
                if values:
                    purchase.has_photo_of |= {values["evidence"] in INVOICES}
                if values and (key := _key_of_photo(values, purchase.key)) not in purchase.keys:
                    purchase.keys.append(key)

    def _forget_undone(self) -> None:
        """An entry that went with its import has no evidence left, and nobody decided anything about it."""
        void = [pk for pk, each in self._entries.items() if each.standing == Standing.VOID]
        bare = [pk for pk in void if self._entries[pk].origin == Origin.TYPED]
        for entry_ids in batches(bare):
            undone = self._books.filter(~Q(typed__has_keys=ENOUGH_TO_STAND), pk__in=entry_ids)
            for pk in undone.values_list("pk", flat=True):
                del self._entries[pk]

    def _note_charges(self, without_entry: list[Purchase]) -> None:
        """Once some charges are known to add up to an entry, no others do, and its payments' lists lack it."""
        for payment in without_entry:
            if (entry := self._entries.get(payment.entry_id or 0)) and not entry.is_invoice:
                entry.may_be_several_charges = False
                entry.layouts |= payment.layouts
                entry.paid_krw += payment.key.total_krw

    def _add_refunds(self) -> None:
        for entry_id, refunded_krw in refunded_by_purchase(self._shop).items():
            if entry_id in self._entries:
                self._entries[entry_id].refunded_krw = refunded_krw

    def _add_what_invoices_cover(self) -> None:
        invoices = {pk: each for pk, each in self._entries.items() if each.is_invoice}
        payments = spending_rows(self._shop).filter(is_payment=True, twin=None)
        for invoice_ids in batches(invoices):
            covered = self._books.filter(covered_by__in=invoice_ids).values_list("covered_by", "evidence", "total_krw")
            paying = payments.filter(entry__in=invoice_ids).values_list("entry", "evidence", "amount_krw")
            for invoice_id, evidence, total_krw in [*covered, *paying]:
                if evidence in covering.PAYMENTS:
                    invoices[invoice_id].paid_krw += total_krw
                else:
                    invoices[invoice_id].delivered_krw += total_krw
        for invoice in invoices.values():
            if any(covering.is_payment(key) for key in invoice.keys):  # its own slip or card row
                invoice.paid_krw += invoice.key.total_krw


def _key_of_photo(values: dict[str, Any], entry: MatchKey) -> MatchKey:
    return entry._replace(
        purchased_on=date.fromisoformat(values["purchased_on"]),
        purchased_time=time.fromisoformat(clock) if (clock := values["purchased_time"]) else entry.purchased_time,
        total_krw=-values["total_krw"] if entry.is_refund else values["total_krw"],
        merchant=values["merchant"],
        approval_number=values["approval_number"],
        evidence=values["evidence"] if values["evidence"] in INVOICES or entry.is_invoice else entry.evidence,
    )


def keys_of(entries: Iterable[Entry]) -> list[MatchKey]:
    """Of those that are spending and no samples: no row can be related to any other."""
    spending = [entry for entry in entries if not (entry.is_sale or entry.is_sample)]
    keys = [MatchKey(*(getattr(entry, name) for name in MatchKey._fields)) for entry in spending]
    originals = [
        key._replace(approval_number=entry.original_approval_number)
        for key, entry in zip(keys, spending, strict=True)
        if entry.original_approval_number
    ]
    return [*keys, *originals]
