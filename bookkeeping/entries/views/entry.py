"""One entry: its photo, its history, correcting and voiding it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.entries.describing import described, described_changes
from bookkeeping.ledger import periods, refunds, selectors
from bookkeeping.ledger.accounts import Account, is_account
from bookkeeping.ledger.forms import VoidForm
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.receipts import questions
from bookkeeping.receipts.editing import Editing
from bookkeeping.receipts.questions import Answers
from bookkeeping.receipts.selectors import for_display
from bookkeeping.receipts.views.lookup import photo_pages, visible
from bookkeeping.reconciliation import entries, sellers, unsettled
from bookkeeping.reconciliation.doubts import UnansweredError
from bookkeeping.reconciliation.photos import can_separate
from bookkeeping.review import earlier
from bookkeeping.shops.access import ShopRequest, shop_view

_FACTS = (
    "account",
    "channel",
    "supply_krw",
    "vat_krw",
    "tax_free_krw",
    "exempt_is_food",
    "payment_method",
    "card_last4",
    "evidence",
    "approval_number",
    "original_approval_number",
    "business_number",
    "vehicle",
    "memo",
)
_MOST_CANDIDATES = 10


@shop_view("read_books")
def entry_page(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    facts = [described(name, getattr(entry, name)) for name in _FACTS if getattr(entry, name) not in (None, "")]
    history = [(revision, described_changes(changes)) for revision, changes in selectors.history(entry)]
    closed = periods.closed_on(request.shop, entry.purchased_on)
    keeps_books = "edit_books" in request.rights
    may_edit = keeps_books and not entry.is_void and not closed
    to_settle = unsettled.of_entry(entry)
    asks_items = may_edit and any(each.code == unsettled.RETURNED_ITEMS for each in to_settle)
    was = request.GET.get("was", "")  # the account that a correction has just replaced
    context = {
        "facts": facts,
        "history": history,
        "void_form": VoidForm(),
        "closed": closed,
        "to_settle": to_settle,
        "has_doubtful_name": sellers.has_doubtful_name(entry),
        "earlier": earlier.offer(entry, was) if may_edit and is_account(was) else None,
        "may_edit": may_edit,
        "may_copy": keeps_books and not entry.is_sample and entry.total_krw >= 0,
        "may_change": keeps_books and not closed,
        "may_refund": keeps_books and refunds.can_be_refunded(entry),
        "shares": entry.parts.order_by("pk") if entry.is_split else (),
        "lines": [(line, Account(line.account).label if line.account else "") for line in entry.values.lines],
        "refunds": entry.refunds.order_by("purchased_on"),
        "candidates": refunds.candidates(entry)[:_MOST_CANDIDATES] if may_edit and entry.kind == Kind.REFUND else (),
        "returnable": refunds.items_left(entry.refund_of, refund_id=entry.pk) if asks_items and entry.refund_of else (),
    }
    return _render(request, "entries/entry.html", entry, **context)


@shop_view("edit_books")
def edit(request: ShopRequest, entry_id: int) -> HttpResponse:
    editing = Editing(get_entry(request, entry_id), request.POST or None)
    was = editing.entry.account
    if editing.save(request.user, may_teach=True):
        learnt = _("Saved. The next purchase from this seller will be booked the same way: see Seller rules.")
        messages.success(request, learnt if editing.rule else _("Saved."))
        entry = get_entry(request, entry_id)
        has_offer = entry.account != was and earlier.offer(entry, was)
        return redirect(f"{entry.get_absolute_url()}?was={was}" if has_offer else entry)
    return _render(request, "entries/edit_entry.html", editing.entry, **editing.context())


@shop_view("edit_books")
@require_POST
def confirm_name(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    seen_revision = next(iter(typed.ids(request.POST.getlist("revision"))), 0)
    sellers.confirm_name(entry, user=request.user, seen_revision=seen_revision)
    return redirect(entry)


@shop_view("edit_books")
@require_POST
def link_refund(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    purchase = refunds.candidates(entry).filter(pk__in=typed.ids(request.POST.getlist("purchase"))).first()
    if purchase is None:
        raise RefusedError(_("Choose the purchase that was refunded."))
    entries.link_refund(entry, purchase, user=request.user)
    return redirect(entry)


@shop_view("edit_books")
@require_POST
def name_returned_items(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    answers = Answers.sent_in(request.POST)
    if not answers.returned:
        raise RefusedError(_("Tick the items that came back."))
    values = answers.with_returned_items(request.shop, entry.values, refund_id=entry.pk)
    entries.edit(entry, values, user=request.user, seen_revision=entry.revision)
    return redirect(entry)


@shop_view("edit_books")
@require_POST
def void(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    form = VoidForm(request.POST)
    if not form.is_valid():
        raise RefusedError(str(form.errors["reason"][0]))
    entries.void(entry, user=request.user, **form.cleaned_data)
    return redirect(entry)


@shop_view("edit_books")
def restore(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_entry(request, entry_id)
    if request.method != "POST":
        return redirect(entry)
    answers = Answers.sent_in(request.POST)
    try:
        entries.restore(entry, user=request.user, answered=answers.keys, covers=answers.covers)
    except UnansweredError as unanswered:
        asked = questions.context(request.shop, unanswered.findings, answers)
        return _render(request, "entries/restore.html", entry, **asked)
    return redirect(entry)


def get_entry(request: ShopRequest, entry_id: int) -> Entry:
    return get_object_or_404(Entry.objects, shop=request.shop, pk=entry_id)


def _render(request: ShopRequest, template: str, entry: Entry, **context: object) -> HttpResponse:
    photos = list(for_display(visible(request)).filter(posting__entry=entry).order_by("pk"))
    receipt = next((each for each in photos if str(each.pk) == request.GET.get("photo")), photos[0] if photos else None)
    pages = photo_pages(receipt) if receipt else []
    about_photos = {
        "receipt": receipt,
        "photos": photos,
        "pages": pages,
        "can_separate_photo": receipt is not None and can_separate(receipt),
    }
    return render(request, template, {"entry": entry, **about_photos, **context})
