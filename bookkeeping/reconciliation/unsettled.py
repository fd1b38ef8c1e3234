"""Entries that count, but about which the owner has something to settle."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.translation import gettext as _

from bookkeeping.ledger import invariants, periods, returned_items
from bookkeeping.ledger.models import Entry, EntryQuerySet, Part
from bookkeeping.ledger.values import INVOICES
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, Taxpayer

RETURNED_ITEMS = "returned_items"


@dataclass(frozen=True)
class Unsettled:
    code: str
    entry: Entry
    message: str
    url: str  # where to settle it


def unsettled(shop: Shop) -> list[Unsettled]:
    """The newest first."""
    return _among(shop, shop.entries.all())


def of_entry(entry: Entry) -> list[Unsettled]:
    return [each for each in _among(entry.shop, entry.shop.entries.filter(pk=entry.pk)) if each.entry == entry]


def _among(shop: Shop, entries: EntryQuerySet) -> list[Unsettled]:
    found = [
        *_old_violations(shop, entries),
        *_old_sales_without_vat(shop, entries),
        *_refunds_without_items(shop, entries),
        *_released_under_an_invoice(shop, entries),
    ]
    return sorted(found, key=lambda each: each.entry.purchased_on, reverse=True)


def _old_violations(shop: Shop, entries: EntryQuerySet) -> Iterator[Unsettled]:
    suspects = invariants.suspects(shop.pk) & entries
    if not suspects.exists():
        return
    violations = list(invariants.violations(shop.pk, suspects))
    by_id = shop.entries.in_bulk({each.entry_id for each in violations})
    for each in violations:
        entry = by_id[each.entry_id]
        yield Unsettled(each.rule, entry, each.message, entry.get_absolute_url())


def _old_sales_without_vat(shop: Shop, entries: EntryQuerySet) -> Iterator[Unsettled]:
    """Release 0.1 counted them as taxed. That is right only for a 간이과세자, and so it is no rule of the ledger's."""
    sales = (invariants.suspects(shop.pk) & entries).live().sales().filter(vat_krw=0, tax_free_krw=None)
    for sale in sales:
        if profile.taxpayer_on(shop, sale.purchased_on) != Taxpayer.SIMPLIFIED:
            message = _("This sale has VAT of 0 but counts as taxed. Give its exempt part, or clear the VAT.")
            yield Unsettled("sale_without_vat", sale, message, sale.get_absolute_url())


def _refunds_without_items(shop: Shop, entries: EntryQuerySet) -> Iterator[Unsettled]:
    """A list's row names no items, and a purchase may be split after its refund was booked."""
    split_off = Part.objects.filter(entry=OuterRef("refund_of")).exclude(account=OuterRef("refund_of__account"))
    refunds = periods.still_open(shop, entries.live().filter(Exists(split_off), total_krw__lt=0))
    for refund in refunds.select_related("refund_of"):
        if refund.refund_of and returned_items.are_unknown(refund.values, refund.refund_of.values):
            message = _("Its purchase is split across accounts. Say which items came back.")
            yield Unsettled(RETURNED_ITEMS, refund, message, refund.get_absolute_url())


def _released_under_an_invoice(shop: Shop, entries: EntryQuerySet) -> Iterator[Unsettled]:
    released = entries.live().filter(may_be_covered_by__isnull=False)
    for entry in released.filter(may_be_covered_by__is_void=False, may_be_covered_by__evidence__in=INVOICES):
        message = _("It counts again since its invoice was taken back, but another invoice may cover it.")
        if hasattr(entry, "fees"):
            message = _("The platform's invoice may count these fees too. Say whether it does.")
        url = reverse("invoice_covers", args=[shop.pk, entry.may_be_covered_by_id])
        yield Unsettled("invoice_covers", entry, message, url)
