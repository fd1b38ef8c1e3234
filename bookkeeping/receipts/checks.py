"""The doubts about a receipt that only the app can have, because they rest on the shop and its books."""

from collections.abc import Collection, Iterator

from bookkeeping.ledger import dates, identity, periods, tax_figures
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import pieces, requested
from bookkeeping.receipts.models import Receipt
from bookkeeping.reconciliation import doubts, photos, typed_values
from bookkeeping.reconciliation.inquiry import Inquiry
from bookkeeping.shops.models import Shop
from extraction.findings import Finding, finding
from extraction.validation import TOLERANCE_KRW

OLD_AFTER = dates.OLD_AFTER
# code: (field, message). Each means "confirm".
CATALOGUE = {doubt.code: (doubt.field, doubt.message) for doubt in doubts.DOUBTS.values()}


def against_the_books(
    receipt: Receipt, values: EntryValues, inquiry: Inquiry | None = None, covers: Collection[int] | None = None
) -> list[Finding]:
    """A photo that certainly belongs to an entry raises no doubt of its own: a list has confirmed it.

    It is still asked about if it was sent for another purchase.
    """
    inquiry = inquiry or photos.inquire(receipt, values)
    if inquiry.joins:
        return requested.doubts_about(receipt, joins_id=inquiry.joins.entry_id)
    findings = inquiry.findings(covers)
    findings = findings or _voided_before_it_came(receipt, inquiry)
    named_ids = {each.values.get("entry_id") for each in findings}
    findings += [each for each in requested.doubts_about(receipt) if each.values["entry_id"] not in named_ids]
    if periods.closed_on(receipt.shop, values.purchased_on):
        findings.append(doubts.CLOSED_PERIOD.about(date=values.purchased_on.isoformat()))
    if _is_own_sale(receipt.shop, values):
        findings.append(doubts.OWN_SHOP.about())
    if not values.is_split and any(entry.values.is_split for entry in pieces.replaced_entries(receipt)):
        findings.append(doubts.WAS_DIVIDED.about())
    if not receipt.is_sample:  # the samples' dates age with the release
        findings += typed_values.old_date(values.purchased_on)
    return findings


def _voided_before_it_came(receipt: Receipt, inquiry: Inquiry) -> list[Finding]:
    """A mail that is forwarded again, or a photo that an album saves anew, is nobody's wish to undo a void."""
    voided = inquiry.voided_photos()
    came_by_itself = Receipt.objects.filter(pk=receipt.pk, arrived_files__outcome="receipt")
    return voided if voided and came_by_itself.exists() else []


def against_the_rules(values: EntryValues) -> Iterator[Finding]:
    """What the ledger would refuse must wait for a person, and not fail."""
    if ledger.problem_with(values):
        yield doubts.BROKEN_RULE.about(total_krw=values.total_krw)


def of_typed_values(values: EntryValues) -> Iterator[Finding]:
    """People mistype too."""
    items_krw = values.itemised_krw
    total_krw = values.total_krw
    if items_krw is not None and (difference_krw := abs(items_krw - total_krw)) > TOLERANCE_KRW:
        yield finding("items_mismatch", items_krw=items_krw, total_krw=total_krw, difference_krw=difference_krw)
    if not tax_figures.is_vat_plausible(values):
        yield finding("vat_implausible", vat_krw=values.vat_krw or 0, total_krw=total_krw)


def _is_own_sale(shop: Shop, values: EntryValues) -> bool:
    if shop.business_number and values.business_number:
        return shop.business_number == values.business_number
    return bool(values.merchant) and identity.name_key(shop.name) == identity.name_key(values.merchant)
