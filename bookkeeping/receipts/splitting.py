"""One file that holds several receipts becomes one child receipt for each."""

import io
from collections.abc import Sequence
from pathlib import PurePath
from statistics import fmean

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import intake, lifecycle, wording
from bookkeeping.receipts.models import Closed, Reading, Receipt, Status
from bookkeeping.reconciliation import entries, photos
from bookkeeping.shops.models import User
from extraction import imaging
from extraction.errors import BadFileError
from extraction.findings import Finding
from extraction.geometry import Box, Region
from extraction.ocr.types import OcrPage
from extraction.schema import foreign_of
from extraction.validation import amount_to_book

Parts = Sequence[Sequence[Region]]

_UNREAD = ("page_unread", "paper_unread")
_ABOUT_THE_WHOLE = ("several_purchases", *_UNREAD)
_NAME_A_PURCHASE = ("total_krw", "purchased_on", "merchant", "business_number")


def proposed_parts(receipt: Receipt) -> Parts:
    return receipt.reading.result.parts if receipt.reading else []


def left_and_right(at: float) -> Parts:
    return [[Region(page=0, right=at)], [Region(page=0, left=at)]]


def top_and_bottom(at: float) -> Parts:
    return [[Region(page=0, bottom=at)], [Region(page=0, top=at)]]


def by_page(pages: int, starts: Sequence[int]) -> Parts:
    """``starts`` holds the index of each page on which another receipt begins."""
    parts: list[list[Region]] = []
    for page in range(pages):
        if page == 0 or page in starts:
            parts.append([])
        parts[-1].append(Region(page=page))
    return parts


def can_split(receipt: Receipt) -> bool:
    """A posted receipt that was joined from several photos is taken apart instead."""
    return receipt.is_waiting or (receipt.status == Status.POSTED and not (receipt.closed_as or receipt.is_joined))


def split(receipt: Receipt, parts: Parts, *, user: User) -> list[Receipt]:
    """Each part waits to be read, except one that takes over the entry of a file that was already posted."""
    if len(parts) < 2:
        raise RefusedError(_("A split needs at least two parts."))
    data = receipt.read_bytes()
    stem = PurePath(receipt.name).stem
    try:  # slow, so before the transaction
        cut = [imaging.cut_part(data, part, receipt.rotations) for part in parts]
    except BadFileError as error:
        raise RefusedError(wording.failure(error.code, error.message)) from error
    pieces = [intake.inspect(f"{stem} ({n})", io.BytesIO(piece)) for n, piece in enumerate(cut, 1)]
    with transaction.atomic():
        receipt = lock_shop(receipt.shop_id).receipts.get(pk=receipt.pk)
        if not can_split(receipt):
            raise RefusedError(_("This receipt has already been dealt with."))
        received = [
            intake.receive(receipt.upload, piece, user=user, parent=receipt, is_sample=receipt.is_sample)
            for piece in pieces
        ]
        if receipt.status == Status.POSTED:
            _take_from_entry(receipt, parts, received, user)
        lifecycle.close(receipt, Closed.SPLIT)
        return [each.receipt for each in received]


@transaction.atomic
def keep_whole(receipt: Receipt) -> None:
    """It goes on waiting: a file that looked like two is never posted unseen."""
    receipt = lifecycle.lock_waiting(receipt)
    receipt.findings = [each for each in receipt.findings if each.code not in _ABOUT_THE_WHOLE]
    receipt.save()


def unread_findings(receipt: Receipt) -> list[Finding]:
    return [each for each in receipt.findings if each.code in _UNREAD]


def _take_from_entry(receipt: Receipt, parts: Parts, received: list[intake.Received], user: User) -> None:
    """Leaves the file waiting and with no entry, so that each purchase in it comes to be counted once.

    Say that a photo of two receipts, for 4,400 and 15,400, was posted as 4,400. The entry is right as far as it goes,
    so it stays, with its corrections, card rows and refunds, and the part that shows the 4,400 becomes its photo. Had
    the owner typed 19,800, or had the date been read from the other receipt, the entry would be of neither. Then it is
    voided, and both parts are booked afresh. An entry that stands without the file, as on a card row, only loses it.
    """
    entry = receipt.posting.entry
    owners = [each for part, each in zip(parts, received, strict=True) if _is_source_of_entry(part, receipt)]
    if len(owners) == 1 and owners[0].is_new:
        _inherit(owners[0].receipt, receipt)
    elif photos.can_separate(receipt) and not _may_have_typed_the_sum(receipt):
        photos.separate(receipt, user)
    else:
        entries.void(entry, user=user, reason=_("Its file was split into several receipts"))
        receipt.posting.delete()
    status = Status.CONFIRM if receipt.outcome == Status.POSTED else receipt.outcome or Status.FAILED
    Receipt.objects.filter(pk=receipt.pk).update(status=status, closed_as="")


def _may_have_typed_the_sum(receipt: Receipt) -> bool:
    """Not if the file was only kept with an entry that was there before it."""
    if receipt.posting.values is None:
        return False
    return "total_krw" in receipt.posting.entry.typed and not _has_total_as_read(receipt)


def _has_total_as_read(receipt: Receipt) -> bool:
    read_krw = amount_to_book(receipt.reading.result.receipt) if receipt.reading else None
    return abs(receipt.posting.entry.total_krw) == read_krw


def _is_source_of_entry(part: Sequence[Region], receipt: Receipt) -> bool:
    """Whether the entry has the total that was read, and the total, date and seller were all read in this part."""
    if receipt.reading is None:
        return False
    result = receipt.reading.result
    if not (result.boxes.get("total_krw") and (_has_total_as_read(receipt) or foreign_of(result.receipt))):
        return False
    boxes = [box for field in _NAME_A_PURCHASE for box in result.boxes.get(field, ())]
    return all(any(_holds(region, box) for region in part) for box in boxes)


def _holds(region: Region, box: Box) -> bool:
    x, y = map(fmean, zip(*box.corners, strict=True))
    return box.page == region.page and region.left <= x <= region.right and region.top <= y <= region.bottom


def _inherit(part: Receipt, whole: Receipt) -> None:
    """The part is posted with the whole's reading, less the places, which are those of another picture."""
    photos.hand_over(whole, part)
    reading = Reading.objects.get(pk=whole.reading_id or 0)
    reading.pk = None
    reading.receipt = part
    reading.details |= {"boxes": {}, "parts": []}
    reading.rotations = [0] * part.pages
    reading.ocr_pages = [OcrPage(width=1, height=1, lines=()).model_dump(mode="json")] * part.pages
    reading.save()
    part.reading = reading
    part.findings = [each for each in whole.findings if each.code not in _ABOUT_THE_WHOLE]
    part.status = Status.POSTED
    part.outcome = whole.outcome
    part.save()
