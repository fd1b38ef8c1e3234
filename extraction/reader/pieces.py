"""A run of rows that was read as if it were one receipt, and whether two such runs are two purchases."""

from dataclasses import dataclass
from functools import cached_property

from extraction.ocr.types import Area
from extraction.reader.rows import Row
from extraction.reading import Reading, Support
from extraction.schema import ReceiptV3, foreign_of

_SAME_VISIT_MINUTES = 10


@dataclass(frozen=True)
class Piece:
    rows: list[Row]
    reading: Reading

    @property
    def receipt(self) -> ReceiptV3:
        return self.reading.receipt

    @property
    def total(self) -> int | str | None:
        """In won, or as text in another currency."""
        foreign = foreign_of(self.receipt)
        return foreign.total if foreign else self.receipt.total_krw

    @property
    def stands_alone(self) -> bool:
        """Has a total, and either something that identifies a purchase or items that add up to it."""
        receipt, support = self.receipt, self.reading.support
        itemised = Support.ITEMS in support and len(support) > 1
        return self.total is not None and bool(receipt.purchased_on or receipt.business_number or itemised)

    @property
    def is_receipt(self) -> bool:
        """Perhaps with its total out of view."""
        signs = (self.receipt.purchased_on, self.receipt.business_number, self.receipt.items)
        return self.stands_alone or sum(map(bool, signs)) >= 2

    @property
    def is_proven(self) -> bool:
        return self.stands_alone and bool(self.reading.support or foreign_of(self.receipt))

    @property
    def length(self) -> int:
        return sum(len(row.packed) for row in self.rows)

    @cached_property
    def area(self) -> Area:
        """Of a piece that lies on one page."""
        return area_of(self.rows)


def area_of(rows: list[Row]) -> Area:
    return Area.around(list({id(mark.line): mark.line for row in rows for mark in row.marks}.values()))


def clash(first: Piece, second: Piece, field: str) -> bool:
    one = getattr(first.receipt, field)
    other = getattr(second.receipt, field)
    return None not in (one, other) and one != other


def are_two_visits(first: Piece, second: Piece) -> bool:
    times = [piece.receipt.purchased_time for piece in (first, second)]
    minutes = [int(time[:2]) * 60 + int(time[3:]) for time in times if time]
    return len(minutes) == 2 and abs(minutes[0] - minutes[1]) > _SAME_VISIT_MINUTES


def differ(first: Piece, second: Piece) -> bool:
    """A card slip repeats its receipt's total, date and seller; anything else is another purchase."""
    if not (first.is_receipt and second.is_receipt):
        return False
    are_apart = first.rows[0].page_index != second.rows[0].page_index
    if are_apart and foreign_of(first.receipt) and foreign_of(second.receipt):
        return False  # their reader tells invoices apart by their numbers
    is_other_day = clash(first, second, "purchased_on")
    is_other_seller = clash(first, second, "business_number")
    is_other_time = clash(first, second, "purchased_time")
    both_itemised = bool(first.receipt.items and second.receipt.items)
    if not (first.stands_alone and second.stands_alone):
        return is_other_day or (is_other_seller and (is_other_time or both_itemised))
    if first.total != second.total:
        if _pays_part_of(first, second) or _pays_part_of(second, first):
            return False
        # One doubtful figure is more likely a misreading than a second purchase.
        are_proven = first.is_proven and second.is_proven
        return is_other_seller or is_other_day or are_proven or (is_other_time and are_apart)
    return (
        clash(first, second, "kind")
        or (clash(first, second, "approval_number") and first.receipt.evidence == second.receipt.evidence)
        or (is_other_seller and (both_itemised or are_two_visits(first, second)))
        or (both_itemised and (is_other_day or is_other_time))
        or (is_other_day and bool(first.receipt.business_number and second.receipt.business_number))
    )


def _pays_part_of(slip: Piece, receipt: Piece) -> bool:
    """The slip of one of the receipt's several payments, such as the card's share when points paid the rest."""
    payments = [tender.amount_krw for tender in receipt.receipt.tenders]
    is_same_visit = not (clash(slip, receipt, "purchased_on") or are_two_visits(slip, receipt))
    is_same_kind = not clash(slip, receipt, "kind")
    return len(payments) > 1 and slip.total in payments and is_same_visit and is_same_kind and not slip.receipt.items
