"""Reads of a shop's receipts."""

from collections import Counter
from datetime import date, timedelta

from django.db.models import Count, Q
from django.utils import timezone

from bookkeeping.common import clock
from bookkeeping.common.typed import clean_text
from bookkeeping.receipts import posting
from bookkeeping.receipts.models import WAITING, Posting, Receipt, ReceiptQuerySet, Status, Upload
from bookkeeping.shops.models import Shop, User

_JUST_NOW = timedelta(hours=12)


def visible_receipts(shop: Shop, user: User, rights: frozenset[str]) -> ReceiptQuerySet:
    """A member who cannot read the books sees only their own uploads."""
    receipts = Receipt.objects.filter(shop=shop)
    return receipts if "read_books" in rights else receipts.filter(uploaded_by=user)


def for_display(receipts: ReceiptQuerySet) -> ReceiptQuerySet:
    return receipts.select_related("reading", "posting__entry").defer("reading__ocr_pages")


def search(receipts: ReceiptQuerySet, text: str) -> ReceiptQuerySet:
    text = clean_text(text)
    return receipts.filter(Q(name__icontains=text) | Q(posting__entry__merchant__icontains=text)) if text else receipts


def next_waiting(shop: Shop, *, after: Receipt | None = None) -> Receipt | None:
    """In the order of upload, going round, so that a skipped receipt comes up again at the end."""
    waiting = Receipt.objects.filter(shop=shop).waiting().order_by("pk")
    if after is None:
        return waiting.first()
    return waiting.filter(pk__gt=after.pk).first() or waiting.exclude(pk=after.pk).first()


def latest_progress(receipts: ReceiptQuerySet) -> dict[str, int] | None:
    """How far the newest upload has come, while it is recent."""
    newest = receipts.filter(created_at__range=(timezone.now() - _JUST_NOW, clock.horizon())).order_by("-pk").first()
    if newest is None:
        return None
    statuses = Counter(receipts.filter(upload=newest.upload_id, closed_as="").values_list("status", flat=True))
    waiting = sum(statuses[status] for status in WAITING)
    posted = statuses[Status.POSTED]
    return {"total": statuses.total(), "done": waiting + posted, "posted": posted, "waiting": waiting}


def old_dates_by_upload(shop: Shop) -> dict[int, list[Receipt]]:
    """The receipts that wait only because of an old date."""
    groups: dict[int, list[Receipt]] = {}
    for receipt in for_display(Receipt.objects.filter(shop=shop).waiting().with_finding("date_old")).order_by("pk"):
        if posting.has_only_an_old_date(receipt):
            groups.setdefault(receipt.upload_id, []).append(receipt)
    return groups


def just_posted_upload(shop: Shop) -> Upload | None:
    newest = shop.entries.live().order_by("-pk").first()
    if newest is None or not timezone.now() - _JUST_NOW <= newest.created_at <= clock.horizon():
        return None
    return shop.uploads.filter(receipts__posting__entry=newest).first()


def posted_dates(upload: Upload) -> dict[int, date]:
    """The upload's live entries, by id."""
    postings = Posting.objects.filter(receipt__upload=upload, entry__is_void=False)
    return dict(postings.values_list("entry_id", "entry__purchased_on"))


def outcome_counts(receipts: ReceiptQuerySet) -> dict[Status, int]:
    """What reading decided, before any person acted."""
    counted = dict(receipts.filter(is_sample=False).order_by().values_list("outcome").annotate(count=Count("pk")))
    return {status: counted.get(status, 0) for status in (Status.POSTED, *WAITING)}
