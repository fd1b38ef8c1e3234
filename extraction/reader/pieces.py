"""A run of rows that was read as if it were one receipt, and whether two such runs are two purchases."""

from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Levenshtein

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
    if _are_on_two_pages(first, second) and foreign_of(first.receipt) and foreign_of(second.receipt):
        return False  # their reader tells invoices apart by their numbers
    if not (first.stands_alone and second.stands_alone):
        return _differ_without_totals(first, second)
    if first.total == second.total:
        return _differ_despite_one_total(first, second)
    return _differ_in_their_totals(first, second)


def _differ_without_totals(first: Piece, second: Piece) -> bool:
    if clash(first, second, "purchased_on"):
        return True
    is_other_seller = clash(first, second, "business_number")
    return is_other_seller and (clash(first, second, "purchased_time") or _both_have(first, second, "items"))


def _differ_despite_one_total(first: Piece, second: Piece) -> bool:
    """The same coffee twice is two purchases. But a slip may name a gateway as the seller, and a later minute."""
    if clash(first, second, "kind"):
        return True
    if clash(first, second, "approval_number") and first.receipt.evidence == second.receipt.evidence:
        return True
    if _both_have(first, second, "items"):
        return any(clash(first, second, field) for field in ("business_number", "purchased_on", "purchased_time"))
    if clash(first, second, "business_number") and are_two_visits(first, second):
        return True
    return clash(first, second, "purchased_on") and _both_have(first, second, "business_number")


def _differ_in_their_totals(first: Piece, second: Piece) -> bool:
    """One doubtful figure is more likely a misreading than a second purchase, so it needs another sign."""
    if _pays_part_of(first, second) or _pays_part_of(second, first):
        return False
    if first.is_proven and second.is_proven:
        return True
    if clash(first, second, "business_number") or clash(first, second, "purchased_on"):
        return True
    if not _are_on_two_pages(first, second):
        return False
    is_other_payment = _is_other_payment(first, beside=second) or _is_other_payment(second, beside=first)
    return is_other_payment or clash(first, second, "purchased_time")


def _is_other_payment(slip: Piece, beside: Piece) -> bool:
    """A bare card slip with an approval number of its own, for an amount that is no misreading of the proven one."""
    approval = slip.receipt.approval_number
    is_own_slip = approval not in (None, beside.receipt.approval_number) and slip.receipt.items == []
    return is_own_slip and beside.is_proven and Levenshtein.distance(str(slip.total), str(beside.total)) > 1


def _are_on_two_pages(first: Piece, second: Piece) -> bool:
    return first.rows[0].page_index != second.rows[0].page_index


def _both_have(first: Piece, second: Piece, field: str) -> bool:
    return bool(getattr(first.receipt, field) and getattr(second.receipt, field))


def _pays_part_of(slip: Piece, receipt: Piece) -> bool:
    """The slip of one of the receipt's several payments, such as the card's share when points paid the rest."""
    payments = [tender.amount_krw for tender in receipt.receipt.tenders]
    is_same_visit = not (clash(slip, receipt, "purchased_on") or are_two_visits(slip, receipt))
    is_same_kind = not clash(slip, receipt, "kind")
    return len(payments) > 1 and slip.total in payments and is_same_visit and is_same_kind and not slip.receipt.items
