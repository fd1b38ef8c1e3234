"""The form for wages, and a month's wages with what was withheld."""

from collections.abc import Callable
from typing import Any

from dateutil.relativedelta import relativedelta
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import questions
from bookkeeping.receipts.questions import Answers
from bookkeeping.reconciliation import doubts
from bookkeeping.routine import services, wages, withholding
from bookkeeping.routine.forms import WageChangeForm, WageForm
from bookkeeping.routine.views.months import asked_month, page_of
from bookkeeping.routine.wages import Pay
from bookkeeping.shops.access import ShopRequest, shop_view


@shop_view("read_books")
def month_page(request: ShopRequest) -> HttpResponse:
    month = asked_month(request)
    later = month + relativedelta(months=1)
    context = {
        "month": month,
        "payroll": wages.payroll(request.shop, month),
        "earlier": month - relativedelta(months=1),
        "later": later if later <= timezone.localdate() else None,
    }
    return render(request, "routine/wages.html", context)


@shop_view("edit_books")
def new_wage(request: ShopRequest) -> HttpResponse:
    """Blank, as a ``copy`` of an earlier wage's entry, or ``for`` the entry of a bank row that paid the net."""
    shop = request.shop
    initial: dict[str, Any] = {"purchased_on": timezone.localdate()}
    if entry_ids := typed.ids(request.GET.getlist("copy")):
        initial = vars(Pay.of(get_object_or_404(shop.wages, entry=entry_ids[0]))) | initial
    elif entry_ids := typed.ids(request.GET.getlist("for")):
        initial = get_object_or_404(shop.entries, pk=entry_ids[0]).values.model_dump(
            include={"merchant", "purchased_on"}
        )
    form = WageForm(request.POST or None, initial=initial)
    return _wage_form(
        request, form, lambda answered: wages.record(shop, form.pay(), user=request.user, answered=answered).entry
    )


@shop_view("edit_books")
def enter_wage(request: ShopRequest) -> HttpResponse:
    """For an item of the checklist. A fixed wage's button there sends this form, filled in."""
    shop = request.shop
    month = asked_month(request)
    key = request.GET.get("item", "")
    back = page_of(request, "checklist", month)
    try:
        item = services.item_to_enter(shop, month, key)
    except RefusedError as refusal:
        messages.warning(request, str(refusal))
        return redirect(back)
    form = WageForm(request.POST or None, initial=vars(item.pay))

    def save(answered: list[str]) -> Entry:
        return services.enter_wage(shop, month, key, user=request.user, pay=form.pay(), answered=answered)

    return _wage_form(request, form, save, back=back)


@shop_view("edit_books")
def edit_wage(request: ShopRequest, wage_id: int) -> HttpResponse:
    wage = get_object_or_404(request.shop.wages, pk=wage_id)
    form = WageChangeForm(request.POST or None, initial=vars(Pay.of(wage)) | {"seen_revision": wage.entry.revision})

    def save(answered: list[str]) -> Entry:
        seen_revision = form.cleaned_data["seen_revision"]
        return wages.change(wage, form.pay(), user=request.user, seen_revision=seen_revision, answered=answered).entry

    return _wage_form(request, form, save, wage=wage)


@shop_view("edit_books")
def preview(request: ShopRequest) -> HttpResponse:
    """What would be withheld, shown as the form is filled in. The name is no part of it, and is not sent."""
    form = WageForm(request.GET)
    form.fields["merchant"].required = False
    context = {}
    if form.is_valid() and form.pay().total_krw > 0 and form.pay().purchased_on <= timezone.localdate():
        pay = form.pay()
        context = {"wage": pay.as_wage(), "due_on": withholding.due_on(pay.purchased_on)}
    return render(request, "routine/wage_preview.html", context)


def _wage_form(
    request: ShopRequest, form: WageForm, save: Callable[[list[str]], Entry], back: str = "", **context: object
) -> HttpResponse:
    answers = Answers.sent_in(request.POST)
    findings = []
    if form.is_valid():
        try:
            entry = save(answers.keys)
        except doubts.UnansweredError as unanswered:
            findings = unanswered.findings
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Posted: %(summary)s") % {"summary": f"{entry.title} {won(entry.total_krw)}"})
            return redirect(back or page_of(request, "wages", entry.purchased_on))
    asked = questions.context(request.shop, findings, answers)
    return render(request, "routine/wage.html", {"form": form, "back": back, **asked, **context})
