"""The statements page: questions, spending with no receipt, and the files."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from bookkeeping.bank import selectors as bank
from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.receipts import posting
from bookkeeping.receipts.views.lookup import get_receipt
from bookkeeping.reconciliation import rows, withdrawing
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements import selectors
from bookkeeping.statements.forms import BookingForm
from bookkeeping.statements.models import State, StatementRow

_TABS = {"questions": State.ASKED, "unbooked": State.OPEN, "aside": State.ASIDE}


@shop_view("read_books")
def overview(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    waiting = selectors.waiting(shop)
    search = clean_text(request.GET.get("q", ""))
    tab = request.GET.get("tab", "")
    if tab not in (*_TABS, "files"):
        tab = "questions" if waiting.questions else "unbooked" if waiting.unbooked else "files"
    listed: QuerySet[Any]
    if tab == "files":
        listed = shop.statements.order_by("-pk").defer("problems", "outline")
    elif tab == "questions":
        listed = selectors.questions(shop, search).select_related("asked_entry", "twin")
    else:
        listed = selectors.rows_in(shop, _TABS[tab], search)
    context = {
        "tab": tab,
        "counterparties": bank.questions(shop) if tab == "questions" else [],
        "awaited": bank.awaited(shop),
        "has_bank": bank.has_rows(shop),
        "waiting": waiting,
        "search": search,
        "page": Paginator(listed, 20 if tab == "questions" else 100).get_page(request.GET.get("page")),
        "form": BookingForm(),
        "newest_id": shop.statement_rows.order_by("-pk").values_list("pk", flat=True).first(),
    }
    return render(request, "statements/overview.html", context)


@shop_view("edit_books")
@require_POST
def act(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    action = request.POST.get("action")
    search = clean_text(request.POST.get("q", ""))
    row_ids = _ids(request, "entries")
    if action == "book_all":  # all that the page counted, and not rows imported since
        listed = selectors.rows_in(shop, State.OPEN, search).filter(pk__lte=max(_ids(request, "newest"), default=0))
        row_ids = list(listed.values_list("pk", flat=True))
    form = BookingForm(request.POST)
    if not row_ids or not form.is_valid():
        raise RefusedError(_("Tick the rows first."))
    if action in ("aside", "back"):
        rows.set_aside(shop, row_ids, aside=action == "aside")
    else:
        booked = rows.book(shop, row_ids, user=request.user, **form.cleaned_data)
        messages.success(request, _("Rows booked: %(count)s") % {"count": len(booked)})
        unsure_ids = set(selectors.rows_without_account(shop).values_list("pk", flat=True)) & set(row_ids)
        if left := len(row_ids) - len(booked) - len(unsure_ids):
            message = _(
                "Rows left because they now match an entry, raise a question, are in a closed period, "
                "or cancel more than is booked: %(count)s"
            )
            messages.warning(request, message % {"count": left})
        if unsure_ids or (action == "book_all" and not selectors.waiting(shop).questions):
            return redirect("seller_review", shop.pk)
    return redirect(f"{reverse('statements', args=[shop.pk])}?tab=unbooked")


@shop_view("edit_books")
@require_POST
def answer(request: ShopRequest, row_id: int) -> HttpResponse:
    row = get_object_or_404(StatementRow, shop=request.shop, pk=row_id)
    rows.answer(request.shop, row.pk, about=request.POST.get("about", ""), yes=request.POST.get("answer") == "yes")
    return redirect("statements", request.shop.pk)


@shop_view("edit_books")
@require_POST
def separate(request: ShopRequest, row_id: int) -> HttpResponse:
    row = get_object_or_404(StatementRow, shop=request.shop, pk=row_id)
    withdrawing.separate(request.shop, row.pk, user=request.user)
    return redirect("statements", request.shop.pk)


@shop_view("edit_books")
@require_POST
def attach_receipt(request: ShopRequest, receipt_id: int) -> HttpResponse:
    """Sent by htmx: a submit button would become the confirmation form's default, and Enter would press it."""
    receipt = get_receipt(request, receipt_id)
    try:
        entry = posting.attach(receipt, max(_ids(request, "attach_to"), default=0), user=request.user)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return HttpResponseClientRedirect(receipt.get_absolute_url())
    messages.success(request, _("The photo is kept with this entry."))
    return HttpResponseClientRedirect(entry.get_absolute_url())


def _ids(request: ShopRequest, name: str) -> list[int]:
    return typed.ids(request.POST.getlist(name))
