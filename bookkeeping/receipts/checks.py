"""The doubts that only the app can have, because they rest on the shop and its books."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta
from django.db.models import Q, Sum
from django.utils import timezone
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from bookkeeping.ledger import periods
from bookkeeping.ledger.matching import Match
from bookkeeping.ledger.models import Basis, Entry, EntryQuerySet, Kind
from bookkeeping.ledger.refunds import REFUNDABLE
from bookkeeping.ledger.values import SALE_KINDS, EntryValues
from bookkeeping.receipts.joining import Known
from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import Shop
from extraction.findings import Decision, Finding, finding
from extraction.validation import TOLERANCE_KRW

OLD_AFTER = relativedelta(months=18)
_SAME_VISIT = timedelta(minutes=3)  # a till and its card terminal print different times
_SAME_NAME = 60

# code: (field, message). Each means "confirm".
CATALOGUE = {
    "date_old": ("purchased_on", "The date {date} is over 18 months ago."),
    "own_shop": ("merchant", "The seller seems to be this shop itself."),
    "likely_duplicate": ("total_krw", "An entry of {total_krw:,} won on {date} looks like the same purchase."),
    "refund_above_purchase": ("total_krw", "The refund of {total_krw:,} won is more than the {left_krw:,} won left."),
    "closed_period": ("purchased_on", "The books for {date} are closed."),
    "invoice_covers": ("total_krw", "This seller's invoice of {total_krw:,} won on {date} may already count it."),
    "covers_notes": ("total_krw", "This invoice of {total_krw:,} won replaces {count} notes of {notes_krw:,} won."),
}


def against_the_books(receipt: Receipt, values: EntryValues) -> list[Finding]:
    books = Entry.objects.filter(shop=receipt.shop, is_sample=receipt.is_sample).exclude(kind__in=SALE_KINDS)
    known = Known(receipt.shop, values, is_sample=receipt.is_sample)
    return [
        *(list(_duplicate(books, values)) or _from_a_statement(books, known)),
        *_invoiced(known, values),
        *_closed(receipt.shop, values.purchased_on),
        *_own_shop(receipt.shop, values),
        *_refund(books.live(), values),
        *(() if receipt.is_sample else _old_date(values.purchased_on)),  # the samples' dates age with the release
    ]


def of_typed_values(values: EntryValues) -> Iterator[Finding]:
    """People mistype too."""
    items, total = values.itemised_krw, values.total_krw
    if items is not None and abs(items - total) > TOLERANCE_KRW:
        yield finding("items_mismatch", items_krw=items, total_krw=total, difference_krw=abs(items - total))
    if values.vat_krw and values.vat_krw > total // 11 + TOLERANCE_KRW + len(values.lines):
        yield finding("vat_implausible", vat_krw=values.vat_krw, total_krw=total)


def _finding(code: str, **values: int | str) -> Finding:
    field, message = CATALOGUE[code]
    return Finding(code=code, field=field, message=message.format(**values), decision=Decision.CONFIRM, values=values)


def _old_date(day: date) -> Iterator[Finding]:
    if day < timezone.localdate() - OLD_AFTER:
        yield _finding("date_old", date=day.isoformat())


def _closed(shop: Shop, day: date) -> Iterator[Finding]:
    if periods.closed_on(shop, day):
        yield _finding("closed_period", date=day.isoformat())


def _about(code: str, entry: Entry) -> Finding:
    return _finding(code, entry_id=entry.pk, date=entry.purchased_on.isoformat(), total_krw=abs(entry.total_krw))


def _from_a_statement(books: EntryQuerySet, known: Known) -> Iterator[Finding]:
    """A certain match raises no doubt: the photo joins that entry."""
    match, entry_id = known.best()
    if match == Match.ASK and not known.charges():
        yield _about("likely_duplicate", books.get(pk=entry_id))


def _invoiced(known: Known, values: EntryValues) -> Iterator[Finding]:
    if known.best()[0] > Match.ASK:
        return
    if invoice := known.invoice():
        yield _about("invoice_covers", invoice)
    if notes := known.notes():
        notes_krw = sum(note.total_krw for note in notes)
        yield _finding("covers_notes", count=len(notes), notes_krw=notes_krw, total_krw=values.total_krw)


def _own_shop(shop: Shop, values: EntryValues) -> Iterator[Finding]:
    if shop.business_number and values.business_number:
        is_own = shop.business_number == values.business_number
    else:
        is_own = _squeezed(shop.name) == _squeezed(values.merchant)
    if is_own:
        yield _finding("own_shop")


def _refund(books: EntryQuerySet, values: EntryValues) -> Iterator[Finding]:
    # A card's cancellation slip often repeats the purchase's number as its own.
    number = values.original_approval_number or values.approval_number
    if values.kind != "refund" or not number:
        return
    purchase = books.filter(kind__in=REFUNDABLE, approval_number=number).order_by("-purchased_on").first()
    if purchase is None:
        return
    earlier = Q(original_approval_number=number) | Q(original_approval_number="", approval_number=number)
    left = (
        purchase.total_krw + books.filter(earlier, kind=Kind.REFUND).aggregate(sum=Sum("total_krw", default=0))["sum"]
    )
    if values.total_krw > left:
        yield _finding("refund_above_purchase", total_krw=values.total_krw, left_krw=left, entry_id=purchase.pk)


def _duplicate(books: EntryQuerySet, values: EntryValues) -> Iterator[Finding]:
    day, total = Q(purchased_on=values.purchased_on), Q(total_krw=values.total_krw * values.sign)
    alike = day & total
    if values.approval_number:  # then one of the two may have been misread
        alike |= Q(approval_number=values.approval_number) & (day | total)
    counted = books.filter(Q(is_void=False) | Q(covered_by__isnull=False)).exclude(basis=Basis.STATEMENT, postings=None)
    for entry in counted.filter(alike, kind__in=[Kind.REFUND] if values.sign < 0 else REFUNDABLE).order_by("pk"):
        if _is_same_purchase(entry, values):
            yield _about("likely_duplicate", entry)
            return


def _is_same_purchase(entry: Entry, values: EntryValues) -> bool:
    gap = _gap(entry.purchased_time, values.purchased_time)
    if entry.approval_number and values.approval_number:
        # Different numbers are different purchases, unless one digit in the same minute: that is a misreading.
        distance = Levenshtein.distance(entry.approval_number, values.approval_number)
        return distance == 0 or (distance == 1 and gap == timedelta(0))
    if entry.business_number and values.business_number and entry.business_number != values.business_number:
        return False
    if gap is not None:
        return gap <= _SAME_VISIT
    if (entry.business_number and values.business_number) or not (entry.merchant and values.merchant):
        return True
    return fuzz.partial_ratio(_squeezed(entry.merchant), _squeezed(values.merchant)) >= _SAME_NAME


def _gap(first: time | None, second: time | None) -> timedelta | None:
    if first is None or second is None:
        return None
    return abs(datetime.combine(date.min, first) - datetime.combine(date.min, second))


def _squeezed(name: str) -> str:
    return name.replace(" ", "").casefold()
