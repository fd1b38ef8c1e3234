"""Finding the purchase that a refund undoes, and booking the refund as that purchase was booked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Q, Sum
from django.utils.translation import gettext as _

from bookkeeping.common.batches import batches
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.ledger import identity, returned_items, tax_figures
from bookkeeping.ledger.identity import Seller
from bookkeeping.ledger.invariants import REFUNDABLE
from bookkeeping.ledger.models import Entry, EntryQuerySet
from bookkeeping.ledger.shares import shares
from bookkeeping.ledger.values import EntryValues, Line
from bookkeeping.shops.models import Shop
from extraction.validation import TOLERANCE_KRW

SELLER_WINDOW = timedelta(days=90)
NUMBER_WINDOW = timedelta(days=366)  # approval numbers come round again
_INHERITED = (
    "vehicle_id",
    "exempt_is_food",
    "vat_override",
    "hometax_vat",
    "seller_type",
    "business_number",
    "card_last4",
    "currency",
)


class _Bought(NamedTuple):
    pk: int
    purchased_on: date
    total_krw: int
    approval_number: str
    merchant: str
    business_number: str


class PurchaseFinder:
    """Finds the one purchase that each of some refunds can belong to.

    A purchase with the refund's approval number comes first, whatever is left of it. Failing that it is the seller's
    only unrefunded purchase of the same total in the 90 days before or, for a part, the only one with enough left.
    """

    def __init__(self, shop: Shop, refunds: Sequence[EntryValues], *, is_sample: bool) -> None:
        self._purchases = shop.entries.counted().filter(kind__in=REFUNDABLE, is_sample=is_sample)
        self._by_number = defaultdict[str, list[_Bought]](list)
        self._by_seller = defaultdict[Seller, list[_Bought]](list)
        self._refunded_krw = Counter[int]()
        if loose := [refund for refund in refunds if not refund.refund_of_id]:
            self._load(shop, loose)

    def _load(self, shop: Shop, refunds: list[EntryValues]) -> None:
        purchases = self._purchases.filter(is_from_bank=False)  # only a person links a refund to one of those
        spellings = {each for refund in refunds for each in identity.approval_spellings(original_number(refund))}
        for batch in batches(spellings):
            for row in purchases.filter(approval_number__in=batch).values_list(*_Bought._fields):
                bought = _Bought(*row)
                self._by_number[identity.approval_key(bought.approval_number)].append(bought)
        days = [refund.purchased_on for refund in refunds]
        recent = purchases.filter(purchased_on__range=(min(days) - SELLER_WINDOW, max(days)))
        for row in recent.values_list(*_Bought._fields):
            bought = _Bought(*row)
            self._by_seller[Seller(bought.merchant, bought.business_number)].append(bought)
        self._refunded_krw = refunded_by_purchase(shop)

    def find(self, refund: EntryValues, *, only_surely: bool = False) -> Entry | None:
        """Counts the refund against the purchase that it returns. ``only_surely`` leaves out the guess for a part."""
        purchase_id = refund.refund_of_id
        if not purchase_id:
            found = self._numbered(refund) or self._of_the_seller(refund, only_surely)
            if len(found) != 1:
                return None
            purchase_id = found[0].pk
        self._refunded_krw[purchase_id] += refund.total_krw
        return self._purchases.filter(pk=purchase_id).first()

    def _numbered(self, refund: EntryValues) -> list[_Bought]:
        return [
            bought
            for bought in self._by_number.get(identity.approval_key(original_number(refund)), ())
            if _is_within(NUMBER_WINDOW, bought, refund) and not identity.are_other_businesses(bought, refund)
        ]

    def _of_the_seller(self, refund: EntryValues, only_surely: bool) -> list[_Bought]:
        possible = [
            bought
            for seller, purchases in self._by_seller.items()
            if identity.same_seller(seller, refund)
            for bought in purchases
            if _is_within(SELLER_WINDOW, bought, refund)
            and bought.total_krw - self._refunded_krw[bought.pk] >= refund.total_krw
            and not _names_another_purchase(refund, bought)
        ]
        whole = [bought for bought in possible if bought.total_krw == refund.total_krw]
        if whole or only_surely:
            return whole
        return [bought for bought in possible if not (refund.approval_number and bought.approval_number)]


def _names_another_purchase(refund: EntryValues, bought: _Bought) -> bool:
    numbers = refund.original_approval_number, bought.approval_number
    return all(numbers) and not identity.is_one_digit_off(*numbers)


def _is_within(window: timedelta, bought: _Bought, refund: EntryValues) -> bool:
    return timedelta(0) <= refund.purchased_on - bought.purchased_on <= window


def original_number(refund: EntryValues) -> str:
    """A card's cancellation slip often repeats the purchase's number as its own."""
    return refund.original_approval_number or refund.approval_number


def linked(shop: Shop, refunds: list[EntryValues], *, is_sample: bool) -> list[EntryValues]:
    """Each refund with its purchase, where only one can be meant, and booked as that purchase was."""
    finder = PurchaseFinder(shop, refunds, is_sample=is_sample)
    return [booked_like(purchase, refund) if (purchase := finder.find(refund)) else refund for refund in refunds]


def booked_like(purchase: Entry, refund: EntryValues, *, refund_id: int | None = None) -> EntryValues:
    """Fills the refund's blanks from its purchase. ``refund_id`` is its entry, if it is stored already."""
    original = purchase.values
    changes: dict[str, Any] = {"refund_of_id": purchase.pk}
    changes |= {name: getattr(original, name) for name in _INHERITED if getattr(refund, name) in (None, "")}
    changes["merchant"] = refund.merchant or original.merchant
    if refund.evidence == "plain":
        changes["evidence"] = original.evidence
    if not refund.account:
        changes["account"] = original.account
        changes["category"] = original.category
        changes["merchant"] = original.merchant or refund.merchant
    changes["lines"] = _lines(original, refund, _other_refunds(purchase, refund_id) if original.is_split else [])
    booked = refund.but(**changes)
    if (refund.vat_krw is None and refund.tax_free_krw is None) or _has_more_vat(refund, original):
        booked = booked.but(**_tax_share(original, booked))
    return booked


def following(refund: EntryValues, before: EntryValues, after: EntryValues) -> EntryValues:
    """The refund once its purchase has changed: whatever the two had in common, they still have."""
    names = ["account", "category", "evidence", *_INHERITED]
    changes = {name: getattr(after, name) for name in names if getattr(refund, name) == getattr(before, name)}
    if after.lines != before.lines:
        had_the_purchases = refund.lines == before.lines
        changes["lines"] = _lines(after, refund.but(lines=[]) if had_the_purchases else refund, [])
    followed = refund.but(**changes)
    if has_purchases_share(refund, before) or _has_more_vat(refund, after):
        followed = followed.but(**_tax_share(after, followed))
    return followed


def _has_more_vat(refund: EntryValues, purchase: EntryValues) -> bool:
    """A list assumes a tenth, also for the cancellation of a purchase whose slip shows less."""
    return purchase.vat_krw is not None and (refund.vat_krw or 0) > purchase.vat_krw + TOLERANCE_KRW


def require_vat_within(purchase: EntryValues, refund: EntryValues) -> None:
    """For a figure that a person gave, which must not be replaced without a word."""
    if _has_more_vat(refund, purchase):
        message = _("The purchase had VAT of %(vat)s, so its refund cannot have more. Leave the VAT empty.")
        raise RefusedError(message % {"vat": won(purchase.vat_krw)})


def has_purchases_share(refund: EntryValues, purchase: EntryValues) -> bool:
    """Whether its tax figures are those that its purchase gives it, and not its own."""
    return tax_figures.of(refund) == _tax_share(purchase, refund)


def _lines(purchase: EntryValues, refund: EntryValues, other_refunds: list[EntryValues]) -> list[Line]:
    is_whole = refund.total_krw == purchase.total_krw
    items_fit = (purchase.itemised_krw or 0) <= purchase.total_krw + TOLERANCE_KRW
    if is_whole and items_fit and (purchase.is_split or not refund.lines):
        return purchase.lines
    named = refund.but(lines=returned_items.in_their_accounts(refund.lines, purchase), account=purchase.account)
    if not returned_items.are_unknown(named, purchase):
        return named.lines
    left = returned_items.returnable(purchase, other_refunds)
    return returned_items.inferred(left, refund.total_krw, purchase.account) or refund.lines


def _tax_share(purchase: EntryValues, refund: EntryValues) -> dict[str, int | None]:
    """A refund that shows no VAT must still give back its share of what was deducted.

    Of 33,000 with VAT of 3,000, a refund of 11,000 gives back 1,000. Where the purchase's items are marked taxed or
    exempt and the refund names its items, exempt ones give back no VAT.
    """
    if refund.total_krw >= purchase.total_krw:
        return tax_figures.of(purchase)
    exempt_krw = sum(share.exempt_krw for share in shares(purchase))
    if refund.itemised_krw == refund.total_krw and any(line.tax_free for line in purchase.lines):
        marked_krw = sum(line.amount_krw for line in refund.lines if line.tax_free)
        exempt_back_krw = min(max(marked_krw, 0), exempt_krw, refund.total_krw)
    else:
        exempt_back_krw = exempt_krw * refund.total_krw // purchase.total_krw
    taxed_krw = max(purchase.total_krw - exempt_krw, 1)
    taxed_back_krw = min(refund.total_krw - exempt_back_krw, taxed_krw)
    return {
        "supply_krw": None,
        "vat_krw": purchase.vat_krw and purchase.vat_krw * taxed_back_krw // taxed_krw,
        "tax_free_krw": purchase.tax_free_krw and exempt_back_krw,
    }


def _other_refunds(purchase: Entry, refund_id: int | None) -> list[EntryValues]:
    return [each.values for each in refunds_of(purchase) if each.pk != refund_id]


def items_left(purchase: Entry, *, refund_id: int | None = None) -> list[Line]:
    """What can still come back, as if the refund with that id were not there."""
    return returned_items.returnable(purchase.values, _other_refunds(purchase, refund_id))


def refunds_of(purchase: Entry) -> EntryQuerySet:
    return Entry.objects.counted().filter(shop=purchase.shop_id, refund_of=purchase)


def left_to_refund(purchase: Entry) -> int:
    refunds_krw: int = refunds_of(purchase).aggregate(sum=Sum("total_krw", default=0))["sum"]
    return purchase.total_krw + refunds_krw


def can_be_refunded(entry: Entry) -> bool:
    return entry.is_counted and entry.kind in REFUNDABLE and left_to_refund(entry) > 0


def refunded_by_purchase(shop: Shop) -> Counter[int]:
    """How much has come back of each purchase, by its id."""
    refunds = shop.entries.counted().filter(total_krw__lt=0, refund_of__isnull=False)
    sums = refunds.order_by().values_list("refund_of").annotate(Sum("total_krw"))
    return Counter({purchase_id: -total_krw for purchase_id, total_krw in sums})


def candidates(refund: Entry) -> EntryQuerySet:
    """Purchases that an owner might link it to, newest first."""
    seller = Q(merchant=refund.merchant) | Q(total_krw=-refund.total_krw)
    if refund.business_number:
        seller |= Q(business_number=refund.business_number)
    purchases = Entry.objects.counted().filter(
        seller,
        shop=refund.shop_id,
        kind__in=REFUNDABLE,
        is_sample=refund.is_sample,
        purchased_on__range=(refund.purchased_on - NUMBER_WINDOW, refund.purchased_on),
        total_krw__gte=-refund.total_krw,
    )
    return purchases.exclude(pk=refund.refund_of_id or 0).order_by("-purchased_on")
