"""Choosing what an invoice covers."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger import periods
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import INVOICES
from bookkeeping.receipts import questions
from bookkeeping.receipts.questions import Answers
from bookkeeping.reconciliation import invoices
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.reconciliation.doubts import UnansweredError
from bookkeeping.reconciliation.invoices import Choice, Item
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements.models import Source, StatementRow


@shop_view("edit_books")
def of_row(request: ShopRequest, row_id: int) -> HttpResponse:
    row = get_object_or_404(StatementRow, shop=request.shop, source=Source.INVOICE, pk=row_id)
    if row.entry_id:
        return redirect("entry", request.shop.pk, row.entry_id)

    def save(tokens: list[str], choice: Choice) -> Entry:
        return invoices.book_invoice(request.shop, row.pk, tokens, user=request.user, choice=choice)

    return _choose(request, row.facts, [], invoices.suggestion_for(request.shop, row), save)


@shop_view("edit_books")
def of_entry(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(request.shop.entries.live().spending(), evidence__in=INVOICES, pk=entry_id)

    def save(tokens: list[str], choice: Choice) -> Entry:
        invoices.cover(entry, tokens, user=request.user, choice=choice)
        return entry

    covered = invoices.covered(entry)
    return _choose(request, MatchKey.of(entry.values), covered, {item.token for item in covered}, save)


def _choose(
    request: ShopRequest,
    invoice: MatchKey,
    covered: list[Item],
    ticked: set[str],
    save: Callable[[list[str], Choice], Entry],
) -> HttpResponse:
    """The search is sent with the form, so that it keeps the ticks."""
    shop = request.shop
    answers = Answers.sent_in(request.POST)
    search = clean_text(request.POST.get("q") or request.GET.get("q", ""))[:200]
    findings = []
    if request.method == "POST":
        tokens = request.POST.getlist("entries")
        ticked = {*tokens, *(item.token for item in covered if item.row)}
        shown = request.POST["shown"].split() if "shown" in request.POST else None
        try:
            if "search" not in request.POST:
                return redirect(save(tokens, Choice(shown, answers.keys)))
        except UnansweredError as unanswered:
            findings = unanswered.findings
        except RefusedError as refusal:
            messages.error(request, str(refusal))

    offered = [*covered, *invoices.candidates(shop, invoice), *invoices.items_of(shop, ticked)]
    found = invoices.search(shop, search) if search else []
    items = sorted({item.token: item for item in [*offered, *found]}.values(), key=lambda item: item.facts.purchased_on)
    closed = periods.closed_ranges(shop)
    context = {
        "invoice": invoice,
        "sides": [(side, [item for item in items if item.is_payment == side]) for side in (False, True)],
        "shown": " ".join(item.token for item in items),
        "ticked": ticked,
        "closed": {item.token for item in items if item.entry and periods.is_among(item.entry.purchased_on, closed)},
        "search": search,
        "found": {item.token for item in found},
        **questions.context(shop, findings, answers),
    }
    return render(request, "statements/invoice.html", context)
