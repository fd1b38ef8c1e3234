"""Notice that one upload holds the top and the foot of a long receipt.

Photos whose rows overlap are taken together. A top that is then still without a total is given the nearest foot
that is without its items or its date, and the upload's loose middles. This is only an offer: the joined reading has
to prove itself like any other.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import permutations

from django.db.models import Count, Q
from django.utils import timezone

from bookkeeping.receipts import selectors
from bookkeeping.receipts.models import IN_PROGRESS, WAITING, Receipt, ReceiptQuerySet
from extraction.long_receipt import MAX_PHOTOS
from extraction.long_receipt.overlaps import find_overlaps
from extraction.reading import Reading, Support

_UPLOADS_LOOKED_AT = 3
_RECENT = timedelta(hours=12)  # for an upload in which everything posted
_ROWS_OF_A_MIDDLE = 8  # that end in a figure


@dataclass(frozen=True, eq=False)
class _Piece:
    receipt: Receipt
    reading: Reading
    texts: list[str]

    @property
    def has_total(self) -> bool:
        return self.reading.receipt.total_krw is not None

    @property
    def is_top(self) -> bool:
        read = self.reading.receipt
        return self.receipt.is_waiting and not self.has_total and bool(read.purchased_on or read.business_number)

    @property
    def is_foot(self) -> bool:
        read = self.reading.receipt
        lacks_items = read.items != [] and Support.ITEMS not in self.reading.support
        return self.has_total and (lacks_items or read.purchased_on is None)

    @property
    def is_middle(self) -> bool:
        priced_rows = sum(text[-1:].isdigit() for text in self.texts)
        return self.receipt.is_waiting and not (self.has_total or self.is_top) and priced_rows >= _ROWS_OF_A_MIDDLE

    @property
    def is_incomplete(self) -> bool:
        return self.is_top or self.is_middle or self.is_foot

    def contradicts(self, other: "_Piece") -> bool:
        for field in ("purchased_on", "business_number"):
            ours, theirs = getattr(self.reading.receipt, field), getattr(other.reading.receipt, field)
            if ours and theirs and ours != theirs:
                return True
        return False

    def goes_on_in(self, lower: "_Piece") -> bool:
        # Two whole receipts of one shop share its heading and its farewell, but their times differ.
        times = {self.reading.receipt.purchased_time, lower.reading.receipt.purchased_time} - {None}
        are_both_whole = self.has_total and lower.has_total and (len(times) > 1 or not lower.is_foot)
        if are_both_whole or self.contradicts(lower) or set(self.texts).isdisjoint(lower.texts):
            return False
        return any(each.is_telling for each in find_overlaps(self.texts, lower.texts))


def offers(receipts: ReceiptQuerySet) -> list[list[Receipt]]:
    """The photos of each long receipt in the latest uploads that have been read to the end."""
    candidates = receipts.filter(closed_as="", is_sample=False)
    of_interest = Q(status__in=WAITING) | Q(created_at__gte=timezone.now() - _RECENT)
    uploads = (
        candidates.filter(upload__in=candidates.filter(of_interest).values("upload"))
        .values("upload")
        .annotate(files=Count("pk"), unread=Count("pk", filter=Q(status__in=IN_PROGRESS)))
        .filter(files__gt=1, unread=0)
        .order_by("-upload")
        .values_list("upload", flat=True)
    )
    return [photos for upload_id in uploads[:_UPLOADS_LOOKED_AT] for photos in _in_upload(candidates, upload_id)]


def offer_for(receipt: Receipt, receipts: ReceiptQuerySet) -> list[Receipt]:
    """For a waiting photo's own page, which would otherwise ask for a total or a date that another photo shows."""
    if not (receipt.is_waiting and any(piece.is_incomplete for piece in _pieces([receipt]))):
        return []
    candidates = receipts.filter(closed_as="", is_sample=False)
    if candidates.filter(upload=receipt.upload_id).in_progress().exists():
        return []
    return next((photos for photos in _in_upload(candidates, receipt.upload_id) if receipt in photos), [])


def _in_upload(candidates: ReceiptQuerySet, upload_id: int) -> Iterator[list[Receipt]]:
    photos = selectors.for_display(candidates.filter(upload=upload_id, pages=1)).order_by("pk")
    for group in _groups(list(_pieces(photos))):
        yield sorted((piece.receipt for piece in group), key=lambda receipt: receipt.pk)


def _pieces(receipts: Iterable[Receipt]) -> Iterator[_Piece]:
    for receipt in receipts:
        if receipt.reading and not receipt.needs_splitting:
            reading = receipt.reading.result
            yield _Piece(receipt, reading, ["".join(row.split()) for row in reading.rows])


def _groups(pieces: Sequence[_Piece]) -> list[set[_Piece]]:
    group_of = {piece: {piece} for piece in pieces}

    def merge(one: _Piece, other: _Piece) -> None:
        merged = group_of[one] | group_of[other]
        group_of.update(dict.fromkeys(merged, merged))

    def lacks_top(piece: _Piece) -> bool:
        return not any(each.is_top for each in group_of[piece])

    def lacks_total(piece: _Piece) -> bool:
        return not any(each.has_total for each in group_of[piece])

    incomplete = {piece for piece in pieces if piece.is_incomplete}
    for upper, lower in permutations(pieces, 2):
        if (upper in incomplete or lower in incomplete) and upper.goes_on_in(lower):
            merge(upper, lower)
    for top in pieces:
        feet = [each for each in incomplete if each.is_foot and lacks_top(each) and not each.contradicts(top)]
        if top.is_top and lacks_total(top) and feet:
            merge(top, _nearest(feet, top))
            for middle in [each for each in incomplete if each.is_middle and lacks_top(each) and lacks_total(each)]:
                merge(top, middle)

    groups = {id(group): group for piece, group in group_of.items() if not lacks_total(piece)}
    return [group for group in groups.values() if 1 < len(group) <= MAX_PHOTOS]


def _nearest(pieces: Sequence[_Piece], to: _Piece) -> _Piece:
    """In the order of upload. Of two as near, the later: a foot is photographed after its top."""
    return min(pieces, key=lambda piece: (abs(piece.receipt.pk - to.receipt.pk), -piece.receipt.pk))
