"""The tables of a text PDF as one grid, with the titles and totals around them. What is not clear is refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.statements.limits import refusal
from extraction.statements.opening.pdf_cells import Cell, cells_of, is_record, phrases_of
from extraction.statements.opening.pdf_columns import Columns, columns_of
from extraction.statements.opening.pdf_headers import WIDEST_IN_A_CELL, PrintedTable, tables_of
from extraction.statements.opening.pdf_lines import Line, Phrase

_Block = list[Line]  # the lines of one printed row

_GAP_STEP = 0.05  # in heights of the type
_TIGHT = 0.5  # lines closer than this have no padding between them
_SAME_WIDTH = 0.5  # points
_SUMMARY = re.compile(r"[합소총누] ?계(?![가-힣])|^총 ?\d|\d ?건(?![가-힣])|건수|이하 ?여백|^[※*]")
_BROKEN_NUMBER = re.compile(r"-?[\d,]*\d,\d{0,2}|,[\d,]+|\d*(,\d{3})+,")
_WHOLE_AMOUNT = re.compile(r"-?\d{1,3}(,\d{3})+ ?원?")


@dataclass
class _Row:
    stacks: list[list[Phrase]]  # one for each column
    is_record: bool

    @property
    def texts(self) -> list[str]:
        return [Cell(stack).text for stack in self.stacks]


def rows_of(lines: Sequence[Line]) -> list[list[str]]:
    if not lines:
        raise refusal("pdf_no_text")
    above, *tables = tables_of(lines)
    has_rows_with_no_header = sum(is_record([line]) for line in above.lines) > 1
    if not tables or has_rows_with_no_header:
        raise refusal("pdf_no_table")
    titles = [[phrase.text for phrase in line.phrases] for line in above.lines]
    return titles + [row for table in tables for row in _table(table)]


def _table(table: PrintedTable) -> Iterator[list[str]]:
    blocks = _blocks(table.lines)
    records = [block for block in blocks if is_record(block)]
    columns = columns_of(table.header, table.dividers, [phrase for block in records for phrase in phrases_of(block)])
    rows = _rows(blocks, columns)
    _refuse_a_doubtful_reading(rows)
    yield columns.labels
    yield from (row.texts for row in rows)


def _blocks(lines: Sequence[Line]) -> list[_Block]:
    """Groups lines into rows. A rule always divides two; elsewhere the lines of a cell lie closer than two rows do.

    How much closer is not known, so the widest gap is tried first, and narrowed until no cell holds two dates or two
    amounts. With gaps of 0.2 inside the cells and 0.7 between the rows, 0.7 runs the rows together and 0.65 is taken.
    """
    for step in range(round(WIDEST_IN_A_CELL / _GAP_STEP), -1, -1):
        blocks = _cut(lines, widest=step * _GAP_STEP)
        if not any(map(_is_crowded, blocks)):
            return blocks
    raise refusal("pdf_no_table")


def _cut(lines: Sequence[Line], widest: float) -> list[_Block]:
    blocks: list[_Block] = []
    for line in lines:
        is_near = line.gap < widest - _GAP_STEP / 2
        if blocks and is_near and not (line.gap > 0 and _SUMMARY.match(line.text)):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _is_crowded(block: _Block) -> bool:
    if len(block) == 1 or not (is_record(block) or any(is_record([line]) for line in block)):
        return False
    return not is_record(block) or any(cell.holds_two_values for cell in cells_of(phrases_of(block)))


def _rows(blocks: Sequence[_Block], columns: Columns) -> list[_Row]:
    """Gaps cannot tell a wrapped line from a row in a table with no padding, or where a page ends inside a row."""
    rows: list[_Row] = []
    for index, block in enumerate(blocks):
        row = _Row([[] for _label in columns.labels], is_record(block))
        for phrase in phrases_of(block):
            row.stacks[columns.index_of(phrase)].append(phrase)
        starts_a_page = index > 0 and blocks[index - 1][-1].page != block[0].page
        is_cut_off = starts_a_page or block[0].gap < _TIGHT
        if row.is_record or not is_cut_off or not _is_fragment(block, columns):
            rows.append(row)
        elif rows and rows[-1].is_record and _continues(rows[-1], row):
            for stack, more in zip(rows[-1].stacks, row.stacks, strict=True):
                stack += more
        elif block[0].gap < _TIGHT and (not rows or rows[-1].is_record):
            raise refusal("pdf_no_table")  # it may as well belong to the row below
        else:
            rows.append(row)
    return rows


def _is_fragment(block: _Block, columns: Columns) -> bool:
    phrases = phrases_of(block)
    says_something_whole = any(_SUMMARY.search(each.text) or _WHOLE_AMOUNT.fullmatch(each.text) for each in phrases)
    return not says_something_whole and all(map(columns.holds, phrases))


def _continues(row: _Row, fragment: _Row) -> bool:
    """Text wraps when a line is full, so what is left over is no wider than the line above it."""
    return all(
        above and below[0].width <= above[-1].width + _SAME_WIDTH
        for above, below in zip(row.stacks, fragment.stacks, strict=True)
        if below
    )


def _refuse_a_doubtful_reading(rows: Sequence[_Row]) -> None:
    """Some issuers give a purchase several lines, with its status or its VAT below its amount."""
    places = [index for index, row in enumerate(rows) if row.is_record]
    within = rows[places[0] : places[-1] + 2] if places else rows[1:]  # a summary has one line below its header
    others = [row.texts for row in within if not row.is_record]
    further_lines = [texts for texts in others if sum(map(bool, texts)) > 1 and not any(map(_SUMMARY.search, texts))]
    has_further_lines = len(further_lines) > len(places) / 2
    has_broken_number = any(_BROKEN_NUMBER.fullmatch(text) for texts in others for text in texts)
    is_crowded = any(Cell(stack).holds_two_values for row in rows if row.is_record for stack in row.stacks)
    if has_further_lines or has_broken_number or is_crowded:
        raise refusal("pdf_no_table")
