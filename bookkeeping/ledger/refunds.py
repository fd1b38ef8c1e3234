"""Finding the purchase that a refund undoes."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import Q, Sum

from bookkeeping.common.typed import squeezed
from bookkeeping.ledger.models import Entry, EntryQuerySet, Kind
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Shop

REFUNDABLE = (Kind.PURCHASE, Kind.ASSET)
_WINDOW = timedelta(days=90)
_NUMBER_WINDOW = timedelta(days=366)  # approval numbers come round again
_INHERITED = (
    *("vehicle_id", "exempt_is_food", "vat_override", "hometax_vat", "seller_type", "business_number", "card_last4"),
)
_TAX_FIGURES = ("supply_krw", "vat_krw", "tax_free_krw")


def linked(shop: Shop, refunds: list[EntryValues], *, is_sample: bool) -> list[EntryValues]:
    """Each refund with its purchase, where only one can be meant, and booked as that purchase was."""
    if not refunds:
        return []
    days = [refund.purchased_on for refund in refunds]
    purchases = Entry.objects.live().filter(shop=shop, kind__in=REFUNDABLE, is_sample=is_sample)
    wanted = Q(total_krw__in={refund.total_krw for refund in refunds}, refunds=None)
    wanted |= Q(approval_number__in={_number(refund) for refund in refunds} - {""})
    recent = purchases.filter(wanted, purchased_on__range=(min(days) - _NUMBER_WINDOW, max(days)))
    by_id = purchases.in_bulk({refund.refund_of_id for refund in refunds if refund.refund_of_id})
    by_number, by_total = defaultdict[str, list[Entry]](list), defaultdict[int, list[Entry]](list)
    for purchase in recent.distinct():
        by_number[purchase.approval_number].append(purchase)
        by_total[purchase.total_krw].append(purchase)
    results = []
    for refund in refunds:
        if refund.refund_of_id:
            found = [by_id[refund.refund_of_id]] if refund.refund_of_id in by_id else []
        else:
            numbered = by_number[_number(refund)] if _number(refund) else []
            found = [each for each in numbered if _could_be(each, refund)]
            found = found or [each for each in by_total[refund.total_krw] if _looks_like(each, refund)]
        if len(found) == 1:
            by_total[refund.total_krw] = [each for each in by_total[refund.total_krw] if each != found[0]]
        results.append(booked_like(found[0], refund) if len(found) == 1 else refund)
    return results


def booked_like(purchase: Entry, refund: EntryValues) -> EntryValues:
    original = purchase.values
    changes = {name: getattr(original, name) for name in _INHERITED if getattr(refund, name) in (None, "")}
    if refund.evidence == "plain":
        changes["evidence"] = original.evidence
    if not refund.account:
        changes |= {"account": original.account, "category": original.category}
        changes["merchant"] = original.merchant or refund.merchant
    if refund.vat_krw is None and refund.tax_free_krw is None:
        changes |= _tax_share(original, refund.total_krw)
    is_whole = refund.total_krw == original.total_krw
    if is_whole and not any(line.account for line in refund.lines) and (purchase.is_split or not refund.lines):
        changes["lines"] = original.lines
    elif purchase.is_split:
        accounts = {squeezed(line.name): line.account for line in original.lines}
        changes["lines"] = [
            line.model_copy(update={"account": line.account or accounts.get(squeezed(line.name), "")})
            for line in refund.lines
        ]
    return refund.but(**changes, refund_of_id=purchase.pk)


def following(refund: EntryValues, before: EntryValues, after: EntryValues) -> EntryValues:
    """The refund once its purchase has changed: whatever the two had in common, they still have."""
    names = ["account", "category", "evidence", *_INHERITED]
    if refund.total_krw == before.total_krw == after.total_krw:
        names.append("lines")
    changes = {name: getattr(after, name) for name in names if getattr(refund, name) == getattr(before, name)}
    if all(getattr(refund, name) == share for name, share in _tax_share(before, refund.total_krw).items()):
        changes |= _tax_share(after, refund.total_krw)
    return refund.but(**changes)


def _tax_share(purchase: EntryValues, refunded_krw: int) -> dict[str, int | None]:
    """A refund that shows no VAT must still give back its share of what was deducted."""
    total = purchase.total_krw
    figures = {name: getattr(purchase, name) for name in _TAX_FIGURES}
    if refunded_krw >= total:
        return figures
    share = {name: figure and figure * refunded_krw // total for name, figure in figures.items()}
    return share | {"supply_krw": None}


def left_to_refund(purchase: Entry) -> int:
    refunded: int = purchase.refunds.filter(is_void=False).aggregate(sum=Sum("total_krw", default=0))["sum"]
    return purchase.total_krw + refunded


def candidates(refund: Entry) -> EntryQuerySet:
    """Purchases that an owner might link it to, newest first."""
    seller = Q(merchant=refund.merchant) | Q(total_krw=-refund.total_krw)
    if refund.business_number:
        seller |= Q(business_number=refund.business_number)
    days = (refund.purchased_on - _NUMBER_WINDOW, refund.purchased_on)
    purchases = Entry.objects.live().filter(seller, shop=refund.shop_id, kind__in=REFUNDABLE, purchased_on__range=days)
    return purchases.filter(total_krw__gte=-refund.total_krw, is_sample=refund.is_sample).order_by("-purchased_on")


def _number(refund: EntryValues) -> str:
    # A card's cancellation slip often repeats the purchase's number as its own.
    return refund.original_approval_number or refund.approval_number


def _could_be(purchase: Entry, refund: EntryValues) -> bool:
    numbers = {purchase.business_number, refund.business_number} - {""}
    return purchase.purchased_on <= refund.purchased_on and len(numbers) < 2


def _looks_like(purchase: Entry, refund: EntryValues) -> bool:
    if not _could_be(purchase, refund) or refund.purchased_on - purchase.purchased_on > _WINDOW:
        return False
    if refund.original_approval_number and purchase.approval_number:
        return False
    same_name = bool(refund.merchant) and squeezed(purchase.merchant) == squeezed(refund.merchant)
    return same_name or bool(purchase.business_number and refund.business_number)
