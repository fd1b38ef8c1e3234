"""What the receipt views share."""

from collections.abc import Iterable

from django.shortcuts import get_object_or_404
from django.urls import reverse

from bookkeeping.receipts import questions, selectors
from bookkeeping.receipts.models import Receipt, ReceiptQuerySet
from bookkeeping.shops.access import ShopRequest


def visible(request: ShopRequest) -> ReceiptQuerySet:
    return selectors.visible_receipts(request.shop, request.user, request.rights)


def get_receipt(request: ShopRequest, receipt_id: int) -> Receipt:
    return get_object_or_404(selectors.for_display(visible(request)), pk=receipt_id)


def photo_pages(receipt: Receipt, in_doubt: Iterable[str] = ()) -> list[questions.PhotoPage]:
    return questions.photo_pages(
        receipt, lambda page: reverse("receipt_image", args=[receipt.shop_id, receipt.pk, page]), in_doubt
    )
