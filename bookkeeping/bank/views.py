"""The bank's pages: payouts beside sales, every counterparty, and one counterparty's rows."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.bank import choices, selectors
from bookkeeping.bank.payouts import payouts
from bookkeeping.common import typed
from bookkeeping.reconciliation.bank import answers, meanings
from bookkeeping.reconciliation.bank.scope import bank_rows
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements.models import StatementRow

_PAGE_SIZE = 50


@shop_view("read_books")
def overview(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    search = typed.clean_text(request.GET.get("q", ""))
    tab = "payouts" if request.GET.get("tab") == "payouts" else "counterparties"
    listed = payouts(shop) if tab == "payouts" else selectors.by_counterparty(shop, search)
    page = Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"tab": tab, "search": search, "page": page, "awaited": selectors.awaited(shop)}
    return render(request, "bank/overview.html", context)


@shop_view("read_books")
def counterparty(request: ShopRequest, bank_row_id: int) -> HttpResponse:
    """Named by one of its rows, so that no person's name is in an address."""
    shop = request.shop
    row = _row(request, bank_row_id)
    rows = selectors.rows_of(shop, row.counterparty)
    is_deposit = row.amount_krw < 0
    said = selectors.said_of(shop, row.counterparty)
    context = {
        "row": row,
        "page": Paginator(rows.filter(selectors.direction(is_deposit)), _PAGE_SIZE).get_page(request.GET.get("page")),
        "other_direction": rows.filter(selectors.direction(not is_deposit)).first(),
        "is_deposit": is_deposit,
        "said": said,
        "current": said.meaning_of(row),
        "all_choices": choices.grouped(is_deposit=is_deposit),
        "partners": selectors.partners(shop, row),
    }
    return render(request, "bank/counterparty.html", context)


@shop_view("edit_books")
@require_POST
def answer(request: ShopRequest, bank_row_id: int) -> HttpResponse:
    shop = request.shop
    row = _row(request, bank_row_id)
    action = request.POST.get("action", "")
    meaning = request.POST.get("likely") or request.POST.get("meaning", "")
    if action == "ticked":
        answers.say_of_rows(shop, typed.ids(request.POST.getlist("entries")), meaning, user=request.user)
    elif action == "partner":
        partner = get_object_or_404(shop.entries, pk=max(typed.ids(request.POST.getlist("partner")), default=0))
        answers.say_who_it_is(shop, row.counterparty, partner.merchant, partner.business_number)
    elif action == "no_partner":
        answers.forget_who_it_is(shop, row.counterparty)
    else:
        if "was_unanswered" in request.POST:
            answers.answer_question(row, meaning, user=request.user)
        else:
            is_deposit = row.amount_krw < 0
            answers.say_of_counterparty(shop, row.counterparty, meaning, is_deposit=is_deposit, user=request.user)
        remembered = _("%(name)s: %(meaning)s. Later rows follow this too.")
        messages.success(request, remembered % {"name": row.merchant or row.method, "meaning": meanings.label(meaning)})
    return redirect("counterparty", shop.pk, row.pk) if action else redirect("statements", shop.pk)


@shop_view("edit_books")
@require_POST
def separate(request: ShopRequest, bank_row_id: int) -> HttpResponse:
    row = _row(request, bank_row_id)
    answers.separate(request.shop, row.pk)
    return redirect("counterparty", request.shop.pk, row.pk)


def _row(request: ShopRequest, bank_row_id: int) -> StatementRow:
    return get_object_or_404(bank_rows(request.shop), pk=bank_row_id)
