"""One entry: its photo, its history, correcting and voiding it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common.errors import RefusedError
from bookkeeping.entries.describing import described
from bookkeeping.ledger import periods, refunds, rules, selectors, services
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.forms import VoidForm, correction_form
from bookkeeping.ledger.models import Entry, Kind, SellerRule
from bookkeeping.receipts import lifecycle
from bookkeeping.receipts.selectors import for_display
from bookkeeping.receipts.views.lookup import photo_pages, visible
from bookkeeping.shops.access import ShopRequest, shop_view

_FACTS = (
    *("account", "channel", "supply_krw", "vat_krw", "tax_free_krw", "exempt_is_food", "payment_method", "card_last4"),
    *("evidence", "approval_number", "original_approval_number", "business_number", "vehicle", "memo"),
)
_MOST_CANDIDATES = 10


@shop_view("read_books")
def entry_page(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    facts = [described(name, getattr(entry, name)) for name in _FACTS if getattr(entry, name) not in (None, "")]
    history = [
        (revision, [described(name, *change) for name, change in changes.items()])
        for revision, changes in selectors.history(entry)
    ]
    closed = periods.closed_on(request.shop, entry.purchased_on)
    may_edit = "edit_books" in request.rights and not entry.is_void and not closed
    is_unlinked = may_edit and entry.kind == Kind.REFUND and not entry.refund_of_id
    context = {
        "facts": facts,
        "history": history,
        "void_form": VoidForm(),
        "closed": closed,
        "may_edit": may_edit,
        "may_refund": "edit_books" in request.rights and not entry.is_void and entry.kind in refunds.REFUNDABLE,
        "shares": entry.parts.order_by("pk") if entry.is_split else (),
        "lines": [(line, Account(line.account).label if line.account else "") for line in entry.values.lines],
        "refunds": entry.refunds.order_by("purchased_on"),
        "candidates": refunds.candidates(entry)[:_MOST_CANDIDATES] if is_unlinked else (),
    }
    return _render(request, "entries/entry.html", entry, **context)


@shop_view("edit_books")
def edit(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    form = correction_form(request.POST or None, entry)
    if form.is_valid():
        save = rules.correct_and_learn if form.cleaned_data.get("remember") else services.correct_entry
        try:
            result = save(entry, form.values(), user=request.user, **form.change())
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            learnt = _("Saved. The next purchase from this seller will be booked the same way: see Seller rules.")
            messages.success(request, learnt if isinstance(result, SellerRule) else _("Saved."))
            return redirect(entry)
    return _render(request, "entries/edit_entry.html", entry, form=form)


@shop_view("edit_books")
@require_POST
def link_refund(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry, chosen = get_entry(request, entry_id), request.POST.get("purchase", "")
    purchase = refunds.candidates(entry).filter(pk=chosen).first() if chosen.isdecimal() else None
    if purchase is None:
        raise RefusedError(_("Choose the purchase that was refunded."))
    services.link_refund(entry, purchase, user=request.user)
    return redirect(entry)


@shop_view("edit_books")
@require_POST
def void(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry, form = get_entry(request, entry_id), VoidForm(request.POST)
    if not form.is_valid():
        raise RefusedError(str(form.errors["reason"][0]))
    lifecycle.void_entry(entry, user=request.user, **form.cleaned_data)
    return redirect(entry)


@shop_view("edit_books")
@require_POST
def restore(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    lifecycle.restore_entry(entry, user=request.user)
    return redirect(entry)


def get_entry(request: ShopRequest, entry_id: int) -> Entry:
    return get_object_or_404(Entry.objects, shop=request.shop, pk=entry_id)


def _render(request: ShopRequest, template: str, entry: Entry, **context: object) -> HttpResponse:
    photos = list(for_display(visible(request)).filter(posting__entry=entry).order_by("pk"))
    receipt = next((each for each in photos if str(each.pk) == request.GET.get("photo")), photos[0] if photos else None)
    pages = photo_pages(receipt) if receipt else []
    return render(request, template, {"entry": entry, "receipt": receipt, "photos": photos, "pages": pages, **context})
