"""Find out whether a file holds one purchase or several, and where each lies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from extraction.geometry import Region
from extraction.ocr.types import OcrPage, TextLine
from extraction.reader.amounts import find_amounts, with_role
from extraction.reader.dates import has_date
from extraction.reader.labels import Role
from extraction.reader.rows import Row, build_rows, level
from extraction.reader.seller import has_business_number
from extraction.reading import Reading, Support
from extraction.schema import ReceiptV3

Read = Callable[[Sequence[Row]], Reading]
_MIN_LINES = 5
_MAX_CUTS = 12
_SAME_VISIT_MINUTES = 10


@dataclass(frozen=True)
class Piece:
    rows: list[Row]
    reading: Reading

    @property
    def receipt(self) -> ReceiptV3:
        return self.reading.receipt

    @property
    def stands_alone(self) -> bool:
        """Has a total, and either something that identifies a purchase or items that add up to it."""
        receipt, support = self.receipt, self.reading.support
        itemised = Support.ITEMS in support and len(support) > 1
        return receipt.total_krw is not None and bool(receipt.purchased_on or receipt.business_number or itemised)

    @property
    def is_receipt(self) -> bool:
        """Perhaps with its total out of view."""
        return self.stands_alone or bool(
            self.receipt.purchased_on and (self.receipt.business_number or self.receipt.items)
        )


def separate(pages: Sequence[OcrPage], read: Read) -> list[Piece]:
    """One piece for each purchase, in reading order; never none."""

    def piece(rows: Sequence[Row]) -> Piece:
        numbered = [replace(row, index=index) for index, row in enumerate(rows)]
        return Piece(numbered, read(numbered))

    sheets = [sheet for index, page in enumerate(pages) for sheet in _columns(page, index, page.lines, piece)]
    purchases: list[Piece] = []
    for part in (part for sheet in sheets for part in _stacked(sheet, piece)):
        if purchases and not _differ(purchases[-1], part):
            purchases[-1] = piece(purchases[-1].rows + part.rows)
        else:
            purchases.append(part)
    return purchases


def _columns(
    page: OcrPage, index: int, lines: Sequence[TextLine], piece: Callable[[Sequence[Row]], Piece]
) -> list[Piece]:
    """Split at a clear vertical lane if there is a receipt on each side of it."""
    whole = piece(build_rows(page, index, lines))
    for lane in _lanes(lines):
        left, right = (
            [line for line, side in zip(lines, lane, strict=True) if side == wanted] for wanted in (False, True)
        )
        sides = [piece(build_rows(page, index, side)) for side in (left, right)]
        # A lane between a receipt's labels and its figures leaves neither side with a labelled total.
        totalled = [side.stands_alone and bool(_total_rows(side.rows, Role.SUBTOTAL, Role.SUPPLY)) for side in sides]
        if all(totalled) or (any(totalled) and not all(side.stands_alone for side in sides) and _differ(*sides)):
            return [part for side in (left, right) for part in _columns(page, index, side, piece)]
    return [whole]


def _lanes(lines: Sequence[TextLine]) -> list[list[bool]]:
    """For each of the widest empty lanes, which lines lie to its right."""
    if len(lines) < 2 * _MIN_LINES:
        return []
    cells = level(lines)
    margin = 0.3 * cells.height
    xs = np.linspace(cells.left.min(), cells.right.max(), 200)
    crossing = ((cells.left + margin)[:, None] < xs) & (xs < (cells.right - margin)[:, None])
    free = np.flatnonzero(crossing.sum(0) <= len(lines) // 40)
    runs = sorted(np.split(free, np.flatnonzero(np.diff(free) > 1) + 1), key=len, reverse=True)
    sides = [(cells.x > xs[run].mean()).tolist() for run in runs if len(run)]
    return [side for side in sides if _MIN_LINES <= sum(side) <= len(lines) - _MIN_LINES][:4]


def _total_rows(rows: Sequence[Row], *also: Role) -> list[int]:
    totals = with_role(find_amounts(rows), Role.DUE, Role.TOTAL, Role.APPROVED, *also)
    return [amount.row.index for amount in totals if amount.sure]


def _stacked(sheet: Piece, piece: Callable[[Sequence[Row]], Piece]) -> list[Piece]:
    """Try a cut at the widest gap between each total, date or business number and the next."""
    rows, totals = sheet.rows, _total_rows(sheet.rows)
    marked = [row.index for row in rows if has_date(row) or has_business_number(row)]
    if not totals or len(marked) < 2:
        return [sheet]
    anchors = sorted({*totals, *marked})
    gaps = {at: rows[at].y - rows[at - 1].y for at in range(1, len(rows))}
    cuts = [max(range(upper + 1, lower + 1), key=gaps.__getitem__) for upper, lower in pairwise(anchors)]
    for cut in sorted(cuts, key=gaps.__getitem__, reverse=True)[:_MAX_CUTS]:
        if marked[0] < cut <= marked[-1]:
            upper, lower = piece(rows[:cut]), piece(rows[cut:])
            if _differ(upper, lower) and not _is_part_payment(sheet, upper, lower):
                return _stacked(upper, piece) + _stacked(lower, piece)
    return [sheet]


def _is_part_payment(whole: Piece, upper: Piece, lower: Piece) -> bool:
    tenders = [tender.amount_krw for tender in whole.receipt.tenders]
    return len(tenders) > 1 and sum(tenders) == upper.receipt.total_krw and lower.receipt.total_krw in tenders


def _differ(first: Piece, second: Piece) -> bool:
    """A card slip repeats its receipt's total, date and seller; anything else is another purchase."""
    if not (first.is_receipt and second.is_receipt):
        return False
    one, other = first.receipt, second.receipt

    def clash(name: str) -> bool:
        return None not in (values := (getattr(one, name), getattr(other, name))) and values[0] != values[1]

    if not (first.stands_alone and second.stands_alone):
        return clash("purchased_on") or (clash("business_number") and clash("purchased_time"))
    if clash("total_krw"):
        # One doubtful figure is more likely a misreading than a second purchase.
        return (
            clash("business_number")
            or clash("purchased_on")
            or bool(first.reading.support and second.reading.support)
            or (clash("purchased_time") and first.rows[0].page_index != second.rows[0].page_index)
        )
    minutes = [int(time[:2]) * 60 + int(time[3:]) for time in (one.purchased_time, other.purchased_time) if time]
    later = len(minutes) == 2 and abs(minutes[0] - minutes[1]) > _SAME_VISIT_MINUTES
    both_itemised = bool(one.items and other.items)
    return (
        clash("kind")
        or (clash("approval_number") and one.evidence == other.evidence)
        or (clash("business_number") and (both_itemised or later))
        or (both_itemised and (clash("purchased_on") or clash("purchased_time")))
        or (clash("purchased_on") and bool(one.business_number and other.business_number))
    )


def regions_of(purchase: Piece, alone_on_page: set[int]) -> list[Region]:
    regions = []
    for index in sorted({row.page_index for row in purchase.rows}):
        rows = [row for row in purchase.rows if row.page_index == index]
        if index in alone_on_page:
            regions.append(Region(page=index))
            continue
        size = np.array([rows[0].page.width, rows[0].page.height])
        corners = np.array([corner for row in rows for mark in row.marks for corner in mark.line.corners])
        margin = float(np.median([row.height for row in rows]))
        left, top = ((corners.min(0) - margin) / size).clip(0, 1).round(4).tolist()
        right, bottom = ((corners.max(0) + margin) / size).clip(0, 1).round(4).tolist()
        regions.append(Region(page=index, left=left, top=top, right=right, bottom=bottom))
    return regions
