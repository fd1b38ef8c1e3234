"""Typing in an expense, an asset or a refund."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.entries import known_sellers
from bookkeeping.entries.views.entry import get_entry
from bookkeeping.ledger import refunds
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.forms import EntryForm
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.ledger.values import FOREIGN_FIELDS, EntryValues
from bookkeeping.receipts import questions
from bookkeeping.receipts.questions import Answers
from bookkeeping.reconciliation import doubts, entries
from bookkeeping.shops.access import ShopRequest, shop_view

_LIKE_THE_PURCHASE = {"merchant", "business_number", "category", "evidence", "payment_method", "card_last4"}
# What was bought and from whom. All that tells one purchase from the next, such as its approval number, stays behind.
_COPIED = {
    "total_krw",
    "vat_krw",
    "tax_free_krw",
    "merchant",
    "business_number",
    "account",
    "category",
    "evidence",
    "payment_method",
    "lines",
    "memo",
    "vehicle_id",
    "exempt_is_food",
    *FOREIGN_FIELDS,
}


@shop_view("edit_books")
def new_entry(request: ShopRequest) -> HttpResponse:
    if entry_ids := typed.ids(request.GET.getlist("copy")):
        return _copy(request, get_entry(request, entry_ids[0]))
    is_asset = "asset" in request.GET
    return _entry_form(request, {"account": Account.EQUIPMENT.value} if is_asset else {}, is_asset=is_asset)


def _copy(request: ShopRequest, original: Entry) -> HttpResponse:
    """Sales and wages are copied on their own forms."""
    if original.is_sale or hasattr(original, "wage"):
        route = "day_sales" if original.is_sale else "new_wage"
        return redirect(reverse(route, args=[request.shop.pk], query={"copy": original.pk}))
    initial = original.values.model_dump(include=_COPIED)
    initial["kind"] = Kind.REFUND.value if original.values.is_refund else Kind.PURCHASE.value
    return _entry_form(request, initial, original=original)


@shop_view("edit_books")
def sellers(request: ShopRequest) -> HttpResponse:
    """For a seller's name that is being typed."""
    found = known_sellers.named_like(request.shop, request.GET.get("q", ""))
    return JsonResponse({"sellers": [seller._asdict() for seller in found]})


@shop_view("edit_books")
def new_refund(request: ShopRequest, entry_id: int) -> HttpResponse:
    purchase = get_entry(request, entry_id)
    if not refunds.can_be_refunded(purchase):
        messages.warning(request, _("Nothing of this entry is left to refund."))
        return redirect(purchase)
    refund = {"kind": "refund", "refund_of_id": purchase.pk, "total_krw": refunds.left_to_refund(purchase)}
    initial = purchase.values.model_dump(include=_LIKE_THE_PURCHASE) | refund
    returnable = refunds.items_left(purchase) if purchase.lines else []
    return _entry_form(request, initial, purchase=purchase, returnable=returnable)


def _entry_form(request: ShopRequest, initial: dict[str, Any], **context: object) -> HttpResponse:
    form = EntryForm(request.POST or None, initial=initial | {"purchased_on": timezone.localdate()}, shop=request.shop)
    del form.fields["remember"], form.fields["always_private"]
    if "refund_of_id" in initial:
        form.fields["kind"].disabled = True
    answers = Answers.sent_in(request.POST)
    findings = []
    if form.is_valid():
        try:
            entry = _record(request, answers.with_returned_items(request.shop, form.values()), answers)
        except doubts.UnansweredError as unanswered:
            findings = unanswered.findings
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Posted: %(summary)s") % {"summary": f"{entry.title} {won(entry.total_krw)}"})
            return redirect(entry)
    asked = questions.context(request.shop, findings, answers)
    return render(request, "entries/new_entry.html", {"form": form, **asked, **context})


def _record(request: ShopRequest, values: EntryValues, answers: Answers) -> Entry:
    try:
        return entries.record(request.shop, values, user=request.user, answered=answers.keys, covers=answers.covers)
    except doubts.UnansweredError as unanswered:
        if "insists" not in request.POST:  # the released form's one tick for "this is a separate purchase"
            raise
        separate = [
            doubts.answer_key(each) for each in unanswered.findings if each.code == doubts.LIKELY_DUPLICATE.code
        ]
        answered = [*answers.keys, *separate]
        return entries.record(request.shop, values, user=request.user, answered=answered, covers=answers.covers)
