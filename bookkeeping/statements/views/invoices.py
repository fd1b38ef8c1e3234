"""Choosing what a monthly invoice covers."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from bookkeeping.ledger.matching import INVOICES, Facts
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements import invoices, reconciling
from bookkeeping.statements.invoices import Item
from bookkeeping.statements.models import Source, StatementRow


@shop_view("edit_books")
def of_row(request: ShopRequest, row_id: int) -> HttpResponse:
    row = get_object_or_404(StatementRow, shop=request.shop, source=Source.INVOICE, pk=row_id)
    if row.entry_id:
        return redirect("entry", request.shop.pk, row.entry_id)
    if request.method == "POST":
        return redirect(invoices.book_invoice(request.shop, row.pk, request.POST.getlist("entries"), user=request.user))
    items = invoices.candidates(request.shop, row.facts)
    return _render(request, row.facts, items, invoices.suggested(row.facts, items))


@shop_view("edit_books")
def of_entry(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(reconciling.purchases(request.shop), evidence__in=INVOICES, pk=entry_id)
    if request.method == "POST":
        invoices.cover(entry, request.POST.getlist("entries"), user=request.user)
        return redirect(entry)
    facts, covered = Facts.of(entry.values), invoices.covered(entry)
    items = [*covered, *invoices.candidates(request.shop, facts)]
    return _render(request, facts, items, {item.token for item in covered})


def _render(request: ShopRequest, invoice: Facts, items: list[Item], ticked: set[str]) -> HttpResponse:
    sides = [(is_payment, [item for item in items if item.is_payment == is_payment]) for is_payment in (False, True)]
    return render(request, "statements/invoice.html", {"invoice": invoice, "sides": sides, "ticked": ticked})
