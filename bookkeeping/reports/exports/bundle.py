"""One zip for the accountant: the books and every photo, streamed."""

from collections.abc import Iterator
from zipfile import ZIP_DEFLATED

from django.db.models import Q
from django.db.models.functions import Coalesce

from bookkeeping.common.checked_zip import CheckedZip
from bookkeeping.receipts import pieces
from bookkeeping.receipts.models import Posting
from bookkeeping.reports.exports import invoice_totals
from bookkeeping.reports.exports.book import ledger_csv, simple_book
from bookkeeping.reports.exports.rows import Books
from extraction.imaging import extension_of

_FILE = ("file", "sha256", "media_type")


def bundle(books: Books) -> Iterator[bytes]:
    """A delivery note's photo goes under the invoice that covers it. Photos are the untouched originals."""
    days = (books.start, books.end)
    own = Q(entry__is_void=False, entry__purchased_on__range=days)
    postings = Posting.objects.filter(own | Q(entry__covered_by__purchased_on__range=days), receipt__shop=books.shop)
    files = postings.filter(entry__is_sample=False).order_by("receipt")
    columns = ("entry__purchased_on", "receipt", "receipt__is_joined", *(f"receipt__{name}" for name in _FILE))
    download = CheckedZip(list_of_losses="찾지 못한 사진.txt")
    photos = dict[int, list[str]]()
    for entry_id, day, receipt_id, is_joined, *file in files.values_list(
        Coalesce("entry__covered_by", "entry"), *columns
    ).iterator():
        originals = _pieces_of(books, receipt_id) if is_joined else [(receipt_id, *file)]
        for photo_id, stored, sha256, media_type in originals:
            name = f"photos/{day}_{entry_id}_{photo_id}.{extension_of(media_type)}"
            if download.add_stored(stored, sha256, name):
                photos.setdefault(entry_id, []).append(name)
    download.archive.add(simple_book(books, photos), "간편장부.xlsx")
    download.archive.add(ledger_csv(books, photos), "전체 거래.csv", compress_type=ZIP_DEFLATED)
    download.archive.add(invoice_totals.workbook(books), "세금계산서 합계표.xlsx")
    yield from download


def _pieces_of(books: Books, joined_id: int) -> list[tuple[int, str, str, str]]:
    originals = pieces.photos_of(books.shop.receipts.get(pk=joined_id))
    return [(each.pk, str(each.file.name), each.sha256, each.media_type) for each in originals]
