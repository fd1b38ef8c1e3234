"""Read photos of one long receipt, given in any order, as one purchase.

Three photos hold the heading and items 1 to 15, items 11 to 34, and items 29 to 38 with the total. The likeliest
orders are tried, and within each the likeliest seams, until the joined items add up to the printed total.

The danger is the date of one receipt above the total of another, so a join posts only if every seam is proved:

- by the arithmetic, if the items add up to the total and the seam lies between the first item and that total;
- by the total, if the photos overlap and each by itself shows that total; or
- by its overlap, if the photos share so much print that it cannot be chance, and agree on its digits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from heapq import nlargest
from itertools import islice, pairwise
from typing import Protocol

from extraction.findings import Decision, decide, finding
from extraction.long_receipt.seams import Photo, Seam, find_seams, joined_rows, lies_within
from extraction.ocr.types import OcrPage
from extraction.reader import BuiltinReader
from extraction.reader.cautions import with_cautions
from extraction.reader.purchase import read_purchase
from extraction.reading import Reading, Support
from extraction.validation import validate

_ORDERS_KEPT = 200  # while they are built up, photo by photo
_ORDERS_TRIED = 4
_JOINS_AN_ORDER = 40
# An order scores for its overlaps, about 1 a shared row, and for how its ends look.
_MOST_FOR_A_SEAM = 4.0
_FOR_A_HEADING = 0.5
_FOR_A_TOTAL = 1.0
_NAMES_A_PURCHASE = ("purchased_on", "approval_number")
_NAMES_A_VISIT = ("purchased_on", "business_number")

Order = tuple[Photo, ...]


class SeamFinder(Protocol):
    def __call__(self, upper: Photo, lower: Photo, /) -> list[Seam]: ...


@dataclass(frozen=True)
class Join:
    order: Order
    seams: tuple[Seam, ...]
    reading: Reading  # its boxes count the photos from the top

    @property
    def adds_up(self) -> bool:
        return Support.ITEMS in self.reading.support

    @property
    def is_proved(self) -> bool:
        """With no printed total, nothing shows how long a run of like rows is, or that no photo is missing."""
        has_total = self.reading.receipt.total_status == "read"
        seams_hold = bool(self.seams) and all(map(self._holds, range(len(self.seams))))
        return has_total and seams_hold and self._agrees_with_foot

    @property
    def _agrees_with_foot(self) -> bool:
        """A photo higher up may end at a subtotal, but the lowest that has a total of its own must have this one."""
        totals = [photo.alone.receipt.total_krw for photo in self.order if photo.alone.support]
        return not totals or totals[-1] == self.reading.receipt.total_krw

    def _holds(self, place: int) -> bool:
        seam = self.seams[place]
        above, below = self.order[: place + 1], self.order[place + 1 :]
        ends_above = any(photo.alone.support for photo in above)
        ends_below = any(photo.alone.support for photo in below)
        if seam.disputes_the_date or (ends_above and ends_below and _clash(above, below, _NAMES_A_PURCHASE)):
            return False
        if seam.overlap and (seam.overlap.is_telling or (seam.overlap.is_close and self._both_show_total(seam))):
            return not seam.disputed or self._sum_crosses(place)
        # The same coffee on two days adds up as well as one, so nothing else may hint at two receipts.
        return self._sum_crosses(place) and not ends_above and not _clash(above, below, _NAMES_A_VISIT)

    def _both_show_total(self, seam: Seam) -> bool:
        return (
            seam.upper.alone.receipt.total_krw == seam.lower.alone.receipt.total_krw == self.reading.receipt.total_krw
        )

    def _sum_crosses(self, place: int) -> bool:
        first_item = self.reading.boxes.get("items.0", [])
        total = self.reading.boxes.get("total_krw", [])
        has_item_above = any(box.page <= place for box in first_item)
        return self.adds_up and has_item_above and any(box.page > place for box in total)


class LongReceiptReader:
    name = "builtin"

    def read(self, pages: Sequence[OcrPage], today: date) -> Reading:
        """Each page is one photo. Boxes name the pages as given, and ``page_order`` lists them from the top."""
        photos = [Photo(index, page, BuiltinReader().read([page], today)) for index, page in enumerate(pages)]
        if len(photos) == 1 or not any(photo.rows for photo in photos):
            return photos[0].alone
        join = _best_join(_without_repeats([photo for photo in photos if photo.rows]), today)
        order = [photo.index for photo in join.order]
        boxes = {
            field: [box.model_copy(update={"page": order[box.page]}) for box in its_boxes]
            for field, its_boxes in join.reading.boxes.items()
        }
        doubts = join.reading.doubts
        if not (join.is_proved and all(map(_shows_one_paper, photos))):
            doubts = [finding("join_unproved"), *doubts]
        order += [photo.index for photo in photos if photo.index not in order]
        return join.reading.model_copy(update={"boxes": boxes, "doubts": doubts, "page_order": order})


def _shows_one_paper(photo: Photo) -> bool:
    """Only its rows are joined, so a receipt that lies beside them, or a photo too blurred for any, would be lost."""
    return bool(photo.rows) and len(photo.alone.parts) < 2 and not (photo.page.insets or photo.page.unread)


def _without_repeats(photos: Sequence[Photo]) -> list[Photo]:
    kept: list[Photo] = []
    for photo in sorted(photos, key=lambda each: -len(each.rows)):
        if not any(lies_within(photo, larger) for larger in kept):
            kept.append(photo)
    return sorted(kept, key=lambda each: each.index)


def _best_join(photos: Sequence[Photo], today: date) -> Join:
    """The first that is proved and adds up. Failing that, the likeliest of those that come nearest."""
    if len(photos) == 1:
        return Join(tuple(photos), (), photos[0].alone)

    def rank(join: Join) -> tuple[bool, bool, bool]:
        posts = decide(validate(join.reading, today=today)) is Decision.POST
        return join.is_proved, join.is_proved and join.adds_up, join.is_proved and posts

    seams_between = cache(find_seams)
    tried: list[Join] = []
    for order in _likeliest_orders(photos, seams_between):
        ways = [seams_between(upper, lower) for upper, lower in pairwise(order)]
        for seams in islice(_combinations(ways), _JOINS_AN_ORDER):
            rows = joined_rows(seams)
            join = Join(order, seams, with_cautions(read_purchase(rows, today), rows))
            if join.is_proved and join.adds_up:
                return join
            tried.append(join)
        if any(join.is_proved for join in tried):
            break
    return max(tried, key=rank)


def _likeliest_orders(photos: Sequence[Photo], seams_between: SeamFinder) -> list[Order]:
    """Of orders that score the same, the one nearest to the order given comes first."""

    def score(order: Order) -> float:
        overlaps = sum(min(seams_between(*pair)[0].score, _MOST_FOR_A_SEAM) for pair in pairwise(order))
        first, last = order[0].alone.receipt, order[-1].alone.receipt
        has_heading = bool(first.business_number or first.purchased_on)
        ends_in_total = len(order) == len(photos) and last.total_krw is not None
        return overlaps + _FOR_A_HEADING * has_heading + _FOR_A_TOTAL * ends_in_total

    orders: list[Order] = [()]
    for _ in photos:
        longer = [(*order, photo) for order in orders for photo in photos if photo not in order]
        orders = nlargest(_ORDERS_KEPT, longer, key=score)
    return orders[:_ORDERS_TRIED]


def _combinations(ways: Sequence[Sequence[Seam]]) -> Iterator[tuple[Seam, ...]]:
    """One way for each seam: first all the likeliest, then those that go one step down a list, two steps, and so on."""
    for steps in range(sum(len(each) - 1 for each in ways) + 1):
        yield from _taking_steps(ways, steps)


def _taking_steps(ways: Sequence[Sequence[Seam]], steps: int) -> Iterator[tuple[Seam, ...]]:
    if not ways:
        yield from [()] if steps == 0 else []
        return
    for taken, seam in enumerate(ways[0][: steps + 1]):
        for rest in _taking_steps(ways[1:], steps - taken):
            yield (seam, *rest)


def _clash(above: Sequence[Photo], below: Sequence[Photo], fields: Sequence[str]) -> bool:
    """Whether the two sides of a seam, each photo read by itself, give one of these fields different values."""
    for field in fields:
        upper, lower = ({getattr(photo.alone.receipt, field) for photo in side} - {None} for side in (above, below))
        if upper and lower and upper.isdisjoint(lower):
            return True
    return False
