"""A month's checklist, and what is done from it."""

from dateutil.relativedelta import relativedelta
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.receipts import questions
from bookkeeping.receipts.questions import Answers
from bookkeeping.reconciliation import doubts
from bookkeeping.routine import checklist, costs, services
from bookkeeping.routine.checklist import Checklist
from bookkeeping.routine.forms import MonthsCostForm
from bookkeeping.routine.overlaps import overlaps
from bookkeeping.routine.views.months import asked_month, page_of
from bookkeeping.shops.access import ShopRequest, shop_view


@shop_view("read_books")
def month_page(request: ShopRequest) -> HttpResponse:
    months = checklist.months()
    month = min(max(asked_month(request), months[0]), months[-1])
    earlier = month - relativedelta(months=1) if month > months[0] else None
    context = {
        "month": month,
        "checklist": Checklist(request.shop, month),
        "earlier": earlier,
        "later": month + relativedelta(months=1) if month < months[-1] else None,
        "left_from_earlier": len(Checklist(request.shop, earlier).to_do) if earlier and month == months[-1] else 0,
    }
    return render(request, "routine/checklist.html", context)


@shop_view("read_books")
def glance(request: ShopRequest) -> HttpResponse:
    """For the card on Home. It reads four months of entries, so Home is shown first and does not wait for it."""
    shop = request.shop
    context = {"shop": shop, "checklist": Checklist(shop, checklist.month_in_hand()), "overlaps": overlaps(shop)}
    return render(request, "routine/glance.html", context)


@shop_view("edit_books")
def enter(request: ShopRequest) -> HttpResponse:
    """A fixed cost's button on the checklist sends this form, filled in."""
    month = asked_month(request)
    key = request.GET.get("item", "")
    back = page_of(request, "checklist", month)
    try:
        item = services.item_to_enter(request.shop, month, key)
    except RefusedError as refusal:
        messages.warning(request, str(refusal))
        return redirect(back)
    form = MonthsCostForm(request.POST or None, initial={"total_krw": item.cost.total_krw, "purchased_on": item.day})
    answers = Answers.sent_in(request.POST)
    findings = []
    if form.is_valid():
        try:
            entry = services.enter(
                request.shop, month, key, user=request.user, answered=answers.keys, **form.cleaned_data
            )
        except doubts.UnansweredError as unanswered:
            findings = unanswered.findings
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Posted: %(summary)s") % {"summary": f"{entry.title} {won(entry.total_krw)}"})
            return redirect(back)
    asked = questions.context(request.shop, findings, answers)
    return render(request, "routine/enter.html", {"form": form, "item": item, "back": back, **asked})


@shop_view("edit_books")
@require_POST
def mark(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    month = asked_month(request)
    key = request.GET.get("item", "")
    action = request.POST.get("action")
    if action in ("skip", "unskip"):
        services.set_skipped(shop, month, key, skipped=action == "skip")
    elif action in ("same", "separate"):
        about = request.POST.get("about", "")
        services.answer_twice(shop, month, key, about=about, is_same=action == "same", user=request.user)
    elif action == "stop":
        costs.stop(shop, key, month)
    return redirect(page_of(request, "checklist", month))


@shop_view("edit_books")
@require_POST
def confirm_bill(request: ShopRequest, entry_id: int) -> HttpResponse:
    bill = get_object_or_404(request.shop.entries, pk=entry_id)
    services.confirm_bill(bill)
    return redirect(bill)
