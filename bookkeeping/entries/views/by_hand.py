"""Typing in an expense, an asset or a refund."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.entries.views.entry import get_entry
from bookkeeping.ledger import by_hand, refunds
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.forms import EntryForm
from bookkeeping.ledger.models import Entry
from bookkeeping.shops.access import ShopRequest, shop_view

_LIKE_THE_PURCHASE = {"merchant", "business_number", "account", "category", "evidence", "payment_method", "card_last4"}


@shop_view("edit_books")
def new_entry(request: ShopRequest) -> HttpResponse:
    is_asset = "asset" in request.GET
    return _entry_form(request, {"account": Account.EQUIPMENT.value} if is_asset else {}, is_asset=is_asset)


@shop_view("edit_books")
def new_refund(request: ShopRequest, entry_id: int) -> HttpResponse:
    purchase = get_entry(request, entry_id)
    if purchase.is_void or purchase.kind not in refunds.REFUNDABLE:
        return redirect(purchase)
    refund = {"kind": "refund", "refund_of_id": purchase.pk, "total_krw": refunds.left_to_refund(purchase)}
    return _entry_form(request, purchase.values.model_dump(include=_LIKE_THE_PURCHASE) | refund, purchase=purchase)


def _entry_form(request: ShopRequest, initial: dict[str, Any], **context: object) -> HttpResponse:
    form = EntryForm(request.POST or None, initial=initial | {"purchased_on": timezone.localdate()}, shop=request.shop)
    del form.fields["remember"]
    if "refund_of_id" in initial:
        form.fields["kind"].disabled = True
    alike = []
    if form.is_valid():
        try:
            entry = by_hand.post_typed(
                request.shop, form.values(), user=request.user, insists="insists" in request.POST
            )
        except RefusedError as refusal:
            alike = _show(form, refusal)
        else:
            messages.success(request, _("Posted: %(summary)s") % {"summary": f"{entry.title} {won(entry.total_krw)}"})
            return redirect(entry)
    return render(request, "entries/new_entry.html", {"form": form, "alike": alike, **context})


def _show(form: forms.Form, refusal: RefusedError) -> list[Entry]:
    """Puts the refusal on the form, and returns the entries that it is about."""
    form.add_error(None, str(refusal))
    return refusal.entries if isinstance(refusal, by_hand.AlikeError) else []
