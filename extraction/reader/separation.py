"""Find out whether a file holds one purchase or several, and where each lies.

Each page is cut along its empty lanes, and then across its gaps, wherever that leaves a different purchase on either
side. Neighbouring pieces that turn out to be one purchase, as a receipt and its card slip are, are joined again. What
the frame shows of a neighbouring receipt's edge is left out: it is neither part of this purchase nor worth a question.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from extraction.geometry import Region
from extraction.ocr.types import Area, Inset, OcrPage, TextLine
from extraction.reader.amounts import find_amounts, with_role
from extraction.reader.dates import has_date
from extraction.reader.labels import Role
from extraction.reader.pieces import Piece, are_two_visits, area_of, clash, differ
from extraction.reader.rows import Row, build_rows, level
from extraction.reader.seller import has_business_number
from extraction.reader.sheets import Sheet, sheets_of
from extraction.reading import Reading, Support
from extraction.schema import foreign_of

__all__ = ["Piece", "Read", "regions_of", "separate"]

Read = Callable[[Sequence[Row]], Reading]
_MIN_LINES = 5
_MAX_LANES = 4
_MAX_CUTS = 12
_PAPERS_APART = 2.8  # usual steps from row to row: the margins of two papers leave at least this
_MARGIN = 1  # row heights
_WELL_PROVEN = 2  # supports
_EDGE_SHARE = 0.6  # of the print of the receipt beside it
_IN_STEP = 0.8  # the share of one column's lines that stand level with the other's, on one paper


def separate(pages: Sequence[OcrPage], read: Read) -> list[Piece]:
    """One piece for each purchase, in reading order; never none. A row's ``page_index`` is its sheet's number."""
    return purchases_on(sheets_of(pages), read)


def purchases_on(sheets: Sequence[Sheet], read: Read) -> list[Piece]:
    purchases: list[Piece] = []
    for sheet in sheets:
        for column in _columns(sheet, sheet.page.lines, read):
            for piece in _stacked(column, read):
                if sheet.cut_from:
                    _add_from_inset(purchases, piece, sheet.cut_from, read)
                else:
                    _add(purchases, piece, read)
    return purchases


def read_piece(rows: Sequence[Row], read: Read) -> Piece:
    numbered = [replace(row, index=index) for index, row in enumerate(rows)]
    return Piece(numbered, read(numbered))


def _add(purchases: list[Piece], piece: Piece, read: Read) -> None:
    if purchases and not differ(purchases[-1], piece):
        purchases[-1] = _joined(purchases[-1], piece, read)
    else:
        purchases.append(piece)


def _add_from_inset(purchases: list[Piece], piece: Piece, cut_from: tuple[Sheet, Inset], read: Read) -> None:
    """Print that lies another way up than a receipt is never more of it: it is a receipt, a slip or background."""
    parent, inset = cut_from
    last = purchases[-1]
    is_cut = _reaches_frame(inset.area, parent.page, 0) and _is_cut_off(piece)
    if is_cut and _is_fragment(piece, beside=last):
        return
    if piece.stands_alone and last.total is None and not last.is_receipt:
        purchases[-1] = piece
    elif not piece.stands_alone and piece.reading.support and _has_labelled_total(piece) and piece.total != last.total:
        purchases.append(piece)
    elif piece.is_receipt or not last.is_receipt:
        _add(purchases, piece, read)


def _joined(first: Piece, second: Piece, read: Read) -> Piece:
    """Two copies of one receipt, such as an e-mail's text and its attachment, would count every item twice."""
    joined = read_piece(first.rows + second.rows, read)
    are_copies = first.total == second.total and all(Support.ITEMS in each.reading.support for each in (first, second))
    if are_copies:
        fuller = max(first, second, key=lambda piece: sum(value is not None for _name, value in piece.receipt))
        return Piece(joined.rows, fuller.reading)
    return joined


def _is_edge(piece: Piece, beside: Piece) -> bool:
    return _is_cut_off(piece) and _is_fragment(piece, beside)


def _is_cut_off(piece: Piece) -> bool:
    page = piece.rows[0].page
    return not page.exact and _reaches_frame(piece.area, page, _usual_height(piece.rows))


def _reaches_frame(area: Area, page: OcrPage, reach: float) -> bool:
    return min(area.left, area.top, page.width - area.right, page.height - area.bottom) <= reach


def _is_fragment(piece: Piece, beside: Piece) -> bool:
    """It has no amounts, or it is much shorter than the receipt beside it and no whole receipt itself."""
    has_heading = bool(piece.receipt.business_number or piece.receipt.items)
    is_whole = piece.is_proven and has_heading and piece.receipt.purchased_on is not None
    is_short = piece.length < _EDGE_SHARE * beside.length
    has_amounts = piece.total is not None or bool(piece.receipt.items)
    return beside.stands_alone and (is_short or not has_amounts) and not is_whole


def _columns(sheet: Sheet, lines: Sequence[TextLine], read: Read) -> list[Piece]:
    """Split at a clear vertical lane if there is a receipt on each side of it."""
    whole = read_piece(build_rows(sheet.page, sheet.number, lines), read)
    for lane in _lanes(lines):
        left = [line for line, is_right in zip(lines, lane, strict=True) if not is_right]
        right = [line for line, is_right in zip(lines, lane, strict=True) if is_right]
        rows = [build_rows(sheet.page, sheet.number, side) for side in (left, right)]
        are_in_step = _are_in_step(lines, lane)
        if are_in_step and not all(any(map(_is_marked, side)) for side in rows):
            continue
        sides = [read_piece(side, read) for side in rows]
        if are_in_step and _is_one_form(whole, sides):
            continue
        if not are_in_step:
            if _is_aside(sides[1], beside=sides[0], whole=whole):
                return _columns(sheet, left, read)
            if _is_aside(sides[0], beside=sides[1], whole=whole):
                return _columns(sheet, right, read)
        # A lane between a receipt's labels and its figures leaves neither side with a labelled total.
        totalled = [side.stands_alone and _has_labelled_total(side) for side in sides]
        if all(totalled) or (any(totalled) and not all(side.stands_alone for side in sides) and differ(*sides)):
            return _columns(sheet, left, read) + _columns(sheet, right, read)
    return [whole]


def _is_one_form(whole: Piece, sides: Sequence[Piece]) -> bool:
    """An invoice has a business number and amounts on each side, but only the whole of it adds up."""
    adds_up = {Support.ITEMS, Support.TAX} <= set(whole.reading.support)
    return adds_up and not any(Support.ITEMS in side.reading.support for side in sides)


def _is_aside(piece: Piece, beside: Piece, whole: Piece) -> bool:
    """A keyboard, a menu or an edge, beside a receipt that is proven as well without it."""
    is_complete = beside.is_proven and (_has_labelled_total(beside) or Support.ITEMS in beside.reading.support)
    loses_nothing = len(beside.reading.support) >= min(len(whole.reading.support), _WELL_PROVEN)
    is_no_receipt = not piece.is_receipt and not (piece.reading.support and _has_labelled_total(piece))
    return is_complete and loses_nothing and (is_no_receipt or _is_edge(piece, beside))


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
    return [side for side in sides if _MIN_LINES <= sum(side) <= len(lines) - _MIN_LINES][:_MAX_LANES]


def _are_in_step(lines: Sequence[TextLine], lane: list[bool]) -> bool:
    """Whether the lines on the two sides of a lane make common rows, as the columns of one paper do."""
    cells = level(lines)
    is_right = np.array(lane)
    offsets = np.abs(np.subtract.outer(cells.y[is_right], cells.y[~is_right])) / np.median(cells.height)
    is_level = offsets < 0.3
    return bool(max(is_level.any(0).mean(), is_level.any(1).mean()) >= _IN_STEP)


def _has_labelled_total(piece: Piece) -> bool:
    return bool(foreign_of(piece.receipt) or _totals(piece.rows, Role.SUBTOTAL, Role.SUPPLY))


def _is_marked(row: Row) -> bool:
    return has_date(row) or has_business_number(row)


def _totals(rows: Sequence[Row], *also: Role) -> dict[int, int]:
    """The labelled totals, by the index of their rows."""
    totals = with_role(find_amounts(rows), Role.DUE, Role.TOTAL, Role.APPROVED, *also)
    return {amount.row.index: amount.value for amount in totals if amount.sure}


def _stacked(column: Piece, read: Read) -> list[Piece]:
    """Try a cut at the widest gap between each total, date or business number and the next."""
    rows = column.rows
    marked = [row.index for row in rows if _is_marked(row)]
    if len(marked) < 2 or not (totals := _totals(rows)):
        return [column]
    gaps = {at: rows[at].y - rows[at - 1].y for at in range(1, len(rows))}
    usual_gap = median(gaps.values())
    anchors = sorted({*totals, *marked})
    cuts = [max(range(upper + 1, lower + 1), key=gaps.__getitem__) for upper, lower in pairwise(anchors)]
    for cut in sorted(cuts, key=gaps.__getitem__, reverse=True)[:_MAX_CUTS]:
        is_wide = gaps[cut] >= _PAPERS_APART * usual_gap
        if not (marked[0] < cut <= marked[-1] and (is_wide or _may_part_two(rows, cut, totals))):
            continue
        upper = read_piece(rows[:cut], read)
        lower = read_piece(rows[cut:], read)
        if is_wide and _is_stray(upper, beside=lower):
            return _stacked(lower, read)
        if is_wide and _is_stray(lower, beside=upper):
            return _stacked(upper, read)
        are_papers = is_wide or _are_plainly_two(upper, lower)
        if are_papers and differ(upper, lower) and not _is_part_payment(column, upper, lower):
            return _stacked(upper, read) + _stacked(lower, read)
    return [column]


def _may_part_two(rows: Sequence[Row], cut: int, totals: dict[int, int]) -> bool:
    """A cheap test before both sides are read: each has a total, and either another amount or a seller of its own."""
    above = {value for index, value in totals.items() if index < cut}
    below = {value for index, value in totals.items() if index >= cut}
    both_named = any(map(has_business_number, rows[:cut])) and any(map(has_business_number, rows[cut:]))
    return bool(above and below) and (above.isdisjoint(below) or both_named)


def _is_stray(piece: Piece, beside: Piece) -> bool:
    """The edge of another receipt, above or below a complete one. It names another day, seller or payment."""
    clashes = any(clash(piece, beside, field) for field in ("purchased_on", "business_number", "approval_number"))
    signs = (beside.receipt.purchased_on, beside.receipt.business_number, Support.ITEMS in beside.reading.support)
    is_complete = beside.is_proven and sum(map(bool, signs)) >= 2
    return is_complete and _is_edge(piece, beside) and (clashes or differ(piece, beside))


def _are_plainly_two(upper: Piece, lower: Piece) -> bool:
    """With no gap between them, a second total and date are more often one receipt's discount and its coupon."""
    both_itemised = all(Support.ITEMS in piece.reading.support for piece in (upper, lower))
    both_named = bool(upper.receipt.business_number and lower.receipt.business_number)
    is_other_payment = clash(upper, lower, "approval_number") and (
        clash(upper, lower, "purchased_on") or are_two_visits(upper, lower)
    )
    is_exact = upper.rows[0].page.exact  # an e-mail's text has no gaps
    return upper.stands_alone and lower.stands_alone and (both_itemised or both_named or is_other_payment or is_exact)


def _is_part_payment(whole: Piece, upper: Piece, lower: Piece) -> bool:
    tenders = [tender.amount_krw for tender in whole.receipt.tenders]
    return len(tenders) > 1 and sum(tenders) == upper.receipt.total_krw and lower.receipt.total_krw in tenders


def _usual_height(rows: Sequence[Row]) -> float:
    return median(row.height for row in rows)


def areas_of(purchase: Piece) -> dict[int, Area]:
    """Its print with a margin, by the number of each sheet that it lies on."""
    areas = {}
    for number in dict.fromkeys(row.page_index for row in purchase.rows):
        rows = [row for row in purchase.rows if row.page_index == number]
        left, top, right, bottom = area_of(rows)
        margin = round(_MARGIN * _usual_height(rows))
        areas[number] = Area(left - margin, top - margin, right + margin, bottom + margin)
    return areas


def regions_of(purchase: Piece, alone_on_page: set[int]) -> list[Region]:
    """For a purchase that lies on no inset."""
    pages = {row.page_index: row.page for row in purchase.rows}
    return [
        Region(page=index) if index in alone_on_page else Sheet(index, pages[index]).region_in_file(area)
        for index, area in areas_of(purchase).items()
    ]
