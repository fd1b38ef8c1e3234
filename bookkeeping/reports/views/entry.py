"""One entry: its photo, its history, correcting and voiding it."""

from datetime import date, time
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import business_number, won
from bookkeeping.ledger import selectors, services
from bookkeeping.ledger.forms import CorrectionForm, VoidForm
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import lifecycle
from bookkeeping.receipts.selectors import for_display
from bookkeeping.receipts.views.lookup import photo_pages, visible
from bookkeeping.shops.access import ShopRequest, shop_view

_FACTS = (
    *("category", "supply_krw", "vat_krw", "tax_free_krw", "payment_method", "card_last4", "evidence"),
    *("approval_number", "original_approval_number", "business_number", "memo"),
)


@shop_view("read_books")
def entry_page(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = _entry(request, entry_id)
    facts = [_described(name, getattr(entry, name)) for name in _FACTS if getattr(entry, name) not in (None, "")]
    history = [
        (revision, [_described(name, *change) for name, change in changes.items()])
        for revision, changes in selectors.history(entry)
    ]
    return _render(request, "reports/entry.html", entry, facts=facts, history=history, void_form=VoidForm())


@shop_view("edit_books")
def edit(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = _entry(request, entry_id)
    form = CorrectionForm(request.POST or None, entry)
    if form.is_valid():
        try:
            services.correct_entry(entry, form.values(), user=request.user, **form.change())
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Saved."))
            return redirect(entry)
    return _render(request, "reports/edit_entry.html", entry, form=form)


@shop_view("edit_books")
@require_POST
def void(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry, form = _entry(request, entry_id), VoidForm(request.POST)
    if not form.is_valid():
        raise RefusedError(str(form.errors["reason"][0]))
    lifecycle.void_entry(entry, user=request.user, **form.cleaned_data)
    return redirect(entry)


@shop_view("edit_books")
@require_POST
def restore(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = _entry(request, entry_id)
    lifecycle.restore_entry(entry, user=request.user)
    return redirect(entry)


def _entry(request: ShopRequest, entry_id: int) -> Entry:
    return get_object_or_404(Entry.objects, shop=request.shop, pk=entry_id)


def _render(request: ShopRequest, template: str, entry: Entry, **context: object) -> HttpResponse:
    receipt = for_display(visible(request)).filter(posting__entry=entry).first()
    pages = photo_pages(receipt) if receipt else []
    return render(request, template, {"entry": entry, "receipt": receipt, "pages": pages, **context})


def _described(name: str, *values: Any) -> tuple[str, ...]:
    """A field's label, then each value as a person reads it."""
    field: Any = Entry._meta.get_field(name)
    return (field.verbose_name, *(dict(field.choices or ()).get(str(each)) or _spelled(name, each) for each in values))


def _spelled(name: str, value: Any) -> str:
    if name == "lines":
        return ", ".join(f"{line.name} {won(line.amount_krw)}" for line in value) or "–"
    if name.endswith("_krw"):
        return won(value)
    if isinstance(value, date):
        return date_format(value)
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return (business_number(value) if name == "business_number" else value) or "–"
