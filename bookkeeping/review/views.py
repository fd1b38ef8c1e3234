from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common import typed
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.defaults import stock_account
from bookkeeping.ledger.identity import Seller
from bookkeeping.review import answers, earlier, questions, undecided
from bookkeeping.review.questions import Question
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements import selectors as statements

_PAGE_SIZE = 15
_MOST_FOOD_QUESTIONS = 10


@shop_view("edit_books")
def sellers(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    page = Paginator(list(undecided.by_seller(shop).values()), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "questions": questions.about_sellers(shop, list(page), stock_account(shop)),
        "food_questions": questions.about_food(shop)[:_MOST_FOOD_QUESTIONS],
        "untried_count": statements.untried_rows(shop).count(),
        "newest_id": shop.statement_rows.order_by("-pk").values_list("pk", flat=True).first(),
    }
    return render(request, "review/sellers.html", context)


@shop_view("edit_books")
def purchases(request: ShopRequest) -> HttpResponse:
    """One seller's, each with its own question. The query names the seller by its key, or by one purchase."""
    shop = request.shop
    groups = undecided.by_seller(shop)
    token = request.GET.get("of")
    with_token = (key for key, own in groups.items() if any(brief.token == token for brief in own))
    key = next(with_token, None) if token else request.GET.get("seller")
    if key is None or key not in groups:
        return redirect("seller_review", shop.pk)
    page = Paginator(undecided.in_full(shop, groups[key]), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "seller_key": key, "questions": [Question([each], stock_account(shop)) for each in page]}
    return render(request, "review/purchases.html", context)


@shop_view("edit_books")
@require_POST
def answer(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    account = request.POST.get("account", "")
    give = answers.answer_seller if "for_seller" in request.POST else answers.answer_purchases
    if count := give(shop, request.POST.get("purchases", "").split(), account, user=request.user):
        message = _("Purchases put under %(account)s: %(count)s")
        messages.success(request, message % {"account": Account(account).label, "count": count})
    else:
        messages.info(request, _("Nothing is booked yet, because there is another question about it."))
    if "seller" in request.POST:
        return redirect(f"{reverse('purchase_review', args=[shop.pk])}?{urlencode({'seller': request.POST['seller']})}")
    return redirect("seller_review", shop.pk)


@shop_view("edit_books")
@require_POST
def answer_food(request: ShopRequest) -> HttpResponse:
    seller = Seller(request.POST.get("name", ""), request.POST.get("business_number", ""))
    answers.answer_food(request.shop, seller, sells_food=request.POST.get("food") == "yes", user=request.user)
    messages.success(request, _("Saved."))
    return redirect("seller_review", request.shop.pk)


@shop_view("edit_books")
@require_POST
def confirm_guess(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(request.shop.entries, pk=entry_id)
    answers.confirm_guess(entry, user=request.user, seen_revision=_seen_revision(request))
    return redirect(entry)


@shop_view("edit_books")
@require_POST
def change_earlier(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(request.shop.entries, pk=entry_id)
    tokens = " ".join(request.POST.getlist("entries")).split()
    count = earlier.change(entry, tokens, user=request.user, seen_revision=_seen_revision(request))
    message = _("Purchases put under %(account)s: %(count)s")
    messages.success(request, message % {"account": entry.get_account_display(), "count": count})
    if left := len(tokens) - count:
        message = _("Entries left as they are, because they were changed or closed meanwhile: %(count)s")
        messages.warning(request, message % {"count": left})
    return redirect(entry)


def _seen_revision(request: ShopRequest) -> int:
    return next(iter(typed.ids(request.POST.getlist("revision"))), 0)
