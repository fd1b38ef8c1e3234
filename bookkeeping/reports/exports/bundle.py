"""One zip for the accountant: the books and every photo, streamed."""

from collections.abc import Iterator
from zipfile import ZIP_DEFLATED

from django.core.files.storage import default_storage
from django.db.models import Q
from django.db.models.functions import Coalesce
from zipstream import ZipStream

from bookkeeping.common.storage import chunks_of
from bookkeeping.receipts.models import Posting
from bookkeeping.reports.exports.book import ledger_csv, simple_book
from bookkeeping.reports.exports.rows import Books


def bundle(books: Books) -> Iterator[bytes]:
    """A delivery note's photo goes under the invoice that covers it. Photos are the untouched originals."""
    days = (books.start, books.end)
    own = Q(entry__is_void=False, entry__purchased_on__range=days)
    postings = Posting.objects.filter(own | Q(entry__covered_by__purchased_on__range=days), receipt__shop=books.shop)
    files = postings.filter(entry__is_sample=False).order_by("receipt")
    columns = ("entry__purchased_on", "receipt", "receipt__file", "receipt__media_type")
    archive, photos, missing = ZipStream(), dict[int, list[str]](), []
    for entry_id, day, receipt_id, stored, media_type in files.values_list(
        Coalesce("entry__covered_by", "entry"), *columns
    ).iterator():
        name = f"photos/{day}_{entry_id}_{receipt_id}.{media_type.rpartition('/')[2]}"
        if default_storage.exists(stored):
            archive.add(chunks_of(stored), name)
            photos.setdefault(entry_id, []).append(name)
        else:
            missing.append(name)
    archive.add(simple_book(books, photos), "간편장부.xlsx")
    archive.add(ledger_csv(books, photos), "전체 거래.csv", compress_type=ZIP_DEFLATED)
    if missing:
        archive.add("\r\n".join(missing), "찾지 못한 사진.txt")
    yield from archive
