"""Find the table of items and read its lines, before any sum is checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from extraction.reader.amounts import Amount, names_columns
from extraction.reader.dates import has_date
from extraction.reader.figures import Figure, figures_in
from extraction.reader.labels import SURE, Role, meaning_of
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import Words, hangul, letters

_NAME_COLUMN = re.compile(r"[상삼싱]품|품명|품목|메뉴|제품|내역|적요|item|menu|description")
_FIGURE_COLUMNS = (
    re.compile(r"단가|price"),
    re.compile(r"수[량랑림]|qty"),
    re.compile(r"[금큼][액맥]|가액|가격|합계|amount|charge"),
)
_WHOLE_HEADERS = Words("상품명단가수량금액 품명단가수량금액 상품명수량금액 메뉴명단가수량금액 상품명수량단가금액")
_AFTER_AMOUNT = re.compile(r"([금큼]액|가액).*(세액|부가세|비고|잔액|입금)")
_HEADER_FIELD = re.compile(
    r"사업자|대표|tel|전화|주소|테이블|주문번호|영수증|[0-9]{3}-[0-9]{2}-[0-9]{5}", re.IGNORECASE
)
_ENDS_TABLE = frozenset(Role) - {Role.DISCOUNT, Role.FEE, Role.DEPOSIT, Role.ROUNDING, Role.IGNORED, Role.UNKNOWN}
_OPTION = re.compile(r"\s*(?:[-+>└ㄴ▶►→]|L(?=[가-힣 -])|\(.{0,4}(?:옵션|선택))")
# In a delivery app, the priced choices under a dish, which its own amount includes.
_DETAIL = re.compile(r"[.·•*]\s?[^:\t]{1,14}:[^\t]*[0-9]\s?원\)?$")
_COUNT_IN_NAME = re.compile(r"\s([0-9]{1,3})\s?개$")
_EXEMPT_MARK = re.compile(r"^[\s0-9$]*[*#]|\t[*#]\s*$|[0-9] ?[*#]$|\(면(?:세)?\)")
_NUMBERING = re.compile(
    r"^[\s*#$@<>+\-:;_|\[]*(?:[0-9]{1,3}[.)]\s*(?![0-9])|(?:[0-9]{5,}|0[0-9]{1,2})[*#\s]*|[0-9]{1,2}[*#]?\t)?[\s*#$@]*"
)


@dataclass(frozen=True, eq=False)
class Line:
    """One priced line: an item, an option or a discount."""

    name: str
    rows: tuple[Row, ...]
    amount: Figure
    price: Figure | None = None
    quantity: float | None = None
    product: int | None = None  # price × quantity, where both were printed
    option: bool = False
    exempt_mark: bool = False

    @property
    def proven(self) -> bool:
        return self.product is not None and abs(self.product - self.amount.value) <= (0 if self.whole_units else 10)

    @property
    def whole_units(self) -> bool:
        return self.quantity is None or self.quantity.is_integer()

    @property
    def clear(self) -> bool:
        return self.proven or self.amount.clear


@dataclass
class Table:
    lines: list[Line] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    header: Row | None = None
    # Rows that seem to be items whose amounts were not read.
    gaps: list[Row] = field(default_factory=list)


def is_header(row: Row) -> bool:
    if any(figure.looks_like_money for figure in figures_in(row)) or len(text := letters(row.text)) > 45:
        return False
    columns = sum(bool(pattern.search(text)) for pattern in (_NAME_COLUMN, *_FIGURE_COLUMNS))
    return (columns >= 2 and "표시" not in text) or _WHOLE_HEADERS.has(hangul(text), 0.68)


def find_table(rows: Sequence[Row], amounts: Sequence[Amount]) -> Table:
    summary = {amount.row for amount in amounts if _ends_table(amount)}
    summary |= {row for row in rows if _is_bare_summary_label(row) or names_columns(row)}
    header = next((row for row in rows if is_header(row) and row not in summary), None)
    if header is None:
        rows = [row for row in rows if row in summary or not _DETAIL.match(row.text)]
    if header:
        start = rows.index(header) + 1
    else:
        end = next((at for at, row in enumerate(rows) if row in summary), len(rows))
        start = _first_row_without_header(rows[:end])
    table = Table(header=header)
    name_row: Row | None = None
    for row in rows[start:]:
        if row in summary:
            break
        line = _read_line(row, name_row, header)
        if line is None:
            name_row = _note_unpriced(table, row, name_row)
        elif _repeats_price(line, table.lines):
            table.lines[-1] = replace(table.lines[-1], price=line.amount, rows=(*table.lines[-1].rows, row))
        elif _is_running_total(line, table.lines):
            break
        else:
            table.lines.append(line)
            name_row = None
    if header is None and all(is_misread_label(line) for line in table.lines):
        return Table()
    if table.lines:
        table.rows = list(rows[start : rows.index(table.lines[-1].rows[-1]) + 1])
        if header and name_row and _follows(table.rows[-1], name_row) and _has_product_code(name_row):
            table.gaps.append(name_row)
    return table


def is_misread_label(line: Line) -> bool:
    label_like = len(letters(line.name)) < 2 or meaning_of(line.name).role in _ENDS_TABLE
    return label_like and line.price is None and line.quantity is None


def _ends_table(amount: Amount) -> bool:
    has_columns = len(_trailing_figures(amount.row)) > 1
    known = amount.meaning.likeness >= (0.88 if has_columns else SURE)
    return known and amount.role in _ENDS_TABLE and not _is_sale(amount.row)


def _is_sale(row: Row) -> bool:
    """Price, quantity and amount: an item, even one called 교통카드."""
    figures = _trailing_figures(row)
    return len(figures) >= 3 and figures[-1].value > 0 and _factors(figures[:-1], figures[-1]) is not None


def _is_bare_summary_label(row: Row) -> bool:
    meaning = meaning_of(row.text)
    roles = (Role.TOTAL, Role.DUE, Role.SUPPLY, Role.VAT, Role.EXEMPT, Role.COUNT)
    return meaning.role in roles and meaning.likeness >= 0.85 and not _is_sale(row)


def _first_row_without_header(rows: Sequence[Row]) -> int:
    """Walk up from the totals until the shop's details or a run of rows with no price."""
    start, unpriced = len(rows), 0
    for at in reversed(range(len(rows))):
        row = rows[at]
        figures = _trailing_figures(row)
        priced = bool(figures) and (figures[-1].looks_like_money or figures[-1].value == 0)
        if has_date(row) or (_HEADER_FIELD.search(row.packed) and not (priced and figures[-1].grouped)):
            if start < len(rows) or has_date(row):
                break
        elif priced:
            start, unpriced = at - (not _name_of(row, figures[0].start) and at > 0), 0
        elif (unpriced := unpriced + 1) > 4:
            break
    return start


def _trailing_figures(row: Row) -> list[Figure]:
    """The numbers at the end of a row; a stray mark between columns does not part them."""
    found: list[Figure] = []
    end = len(row.text)
    for figure in reversed(figures_in(row)):
        between = row.text[figure.stop : end]
        touches_name = figure.start > 0 and row.text[figure.start - 1] not in f" {GAP}*@xX:"
        stray = len(letters(between)) <= 1 and (between.startswith(GAP) or figure.grouped or letters(between) == "x")
        if (letters(between) and not stray) or figure.attached or (touches_name and not figure.grouped):
            break
        found.insert(0, figure)
        end = figure.start
    return found


def _read_line(row: Row, name_row: Row | None, header: Row | None) -> Line | None:
    figures = [figure for figure in _trailing_figures(row) if not figure.is_code]
    if header and len(figures) > 1 and _AFTER_AMOUNT.search(header.packed):
        figures = figures[: figures.index(_under_amount_heading(figures, header)) + 1]
    if not figures or not figures[-1].is_money or (has_date(row) and not header):
        return None
    *others, amount = figures
    if not (amount.looks_like_money or amount.value == 0 or amount.negative or _factors(others, amount)):
        return None
    if not others and not _stands_apart(amount, header):
        return None
    # A number that is only a space away from the name, and explains nothing, belongs to the name.
    factors = _factors(others, amount)
    columns = [figure for figure in others if (factors and figure in factors) or _is_column(figure)]
    name = _name_of(row, (columns or [amount])[0].start)
    line = Line(
        name, (row,), amount, option=bool(_OPTION.match(row.text)), exempt_mark=bool(_EXEMPT_MARK.search(row.text))
    )
    if name_row and (len(letters(name)) < 2 or (_has_product_code(row) and not hangul(name))):
        count = _COUNT_IN_NAME.search(name_row.text)
        if not (header or columns or count or _has_product_code(row)):
            return None
        if count and not columns:
            return replace(line, name=_name_of(name_row, count.start()), rows=(name_row, row), quantity=float(count[1]))
        marked = line.exempt_mark or bool(_EXEMPT_MARK.search(name_row.text))
        line = replace(line, name=_name_of(name_row, len(name_row.text)), rows=(name_row, row), exempt_mark=marked)
    elif not letters(name) and not (header or columns):
        return None
    return _with_columns(line, columns, factors)


def _under_amount_heading(figures: list[Figure], header: Row) -> Figure:
    heading = re.search(r"[금큼]\s*액|가\s*액", header.text)
    x = header.marks[heading.start()].x if heading else header.marks[-1].x
    return min((figure for figure in figures), key=lambda figure: abs(figure.x - x))


def _stands_apart(amount: Figure, header: Row | None) -> bool:
    """A lone number is an amount if it is in the amount column, not the tail of a name such as 우유 900."""
    row = amount.row
    if header and amount.right < header.marks[0].x + 0.72 * (header.marks[-1].x - header.marks[0].x):
        return amount.negative or (amount.grouped and bool(_AFTER_AMOUNT.search(header.packed)))
    return amount.grouped or amount.unit == "원" or _is_column(amount) or (amount.negative and bool(hangul(row.text)))


def _is_column(figure: Figure) -> bool:
    return figure.grouped or figure.start == 0 or figure.row.text[figure.start - 1] == GAP or figure.unit == "개"


def _factors(others: Sequence[Figure], amount: Figure) -> tuple[Figure, Figure] | None:
    """The price and quantity that multiply to the amount, in whichever order they are printed."""
    for price, quantity in permutations(others[-3:], 2):
        count = quantity.as_quantity
        slack = 0 if count.is_integer() else max(10, price.value / 200)
        if price.is_money and price.value > count and abs(price.value * count - amount.value) <= slack:
            return price, quantity
    return None


def _with_columns(line: Line, columns: list[Figure], factors: tuple[Figure, Figure] | None) -> Line:
    price, count = factors or (
        next((figure for figure in columns if figure.looks_like_money), None),
        next((figure for figure in columns if not figure.looks_like_money and 0 < figure.as_quantity < 1000), None),
    )
    if count:
        product = round(price.value * count.as_quantity) if price else None
        return replace(line, price=price, quantity=count.as_quantity, product=product)
    # A lone 1 is the character that the detector misses most.
    return replace(line, price=price, product=price.value if price and price.value == line.amount.value else None)


def _name_of(row: Row, stop: int) -> str:
    name = re.sub(r"[*$]*\[? ?[0-9]{8,} ?\]?|^(20[0-9]{2}[-./])?[01][0-9][-./\s][0-3][0-9]\t", "", row.text[:stop])
    name = _NUMBERING.sub("", name)
    # A code or a count in a column of its own is no part of the name.
    name = re.sub(r"(?<=[가-힣)])(\t[^가-힣\t]{1,9})+\t?$", "", name)
    name = re.sub(r"^[0-9]{2}[*#]? (?=[^0-9])|\s[xX×]\s?[0-9]{0,3}\s*$", "", name)
    return " ".join(name.split()).strip(" :;_|*#-,.") if letters(name) else ""


def _has_product_code(row: Row) -> bool:
    return bool(re.match(r"[\W]*[0-9]{5,}|0[0-9]{1,2}[*\s]", row.text))


def _follows(row: Row, other: Row) -> bool:
    return other.index == row.index + 1


def _note_unpriced(table: Table, row: Row, name_row: Row | None) -> Row | None:
    """Return the row that would name the next line of figures."""
    figures = [figure for figure in _trailing_figures(row) if not figure.is_code]
    last = table.lines[-1] if table.lines else None
    if last and _follows(last.rows[-1], row) and last.price is None and _has_product_code(row) and not hangul(row.text):
        # The amount stood beside the name, and the price and quantity follow with the barcode.
        table.lines[-1] = _with_columns(replace(last, rows=(*last.rows, row)), figures, _factors(figures, last.amount))
        return None
    if any(figure.grouped or (figure.start and _is_column(figure) and len(figure.digits) > 2) for figure in figures):
        table.gaps.append(row)
    return row if len(letters(row.text)) >= 2 or (hangul(row.text) and row.confidence() > 0.9) else name_row


def _repeats_price(line: Line, before: list[Line]) -> bool:
    """A nameless figure left of the amount column, under an item with no price: that item's price."""
    if not before or line.name or before[-1].price or not _follows(before[-1].rows[-1], line.rows[0]):
        return False
    return line.amount.right < before[-1].amount.x - 2 * line.rows[0].height


def _is_running_total(line: Line, before: list[Line]) -> bool:
    """A total whose label was misread beyond recognition."""
    if line.price or line.quantity or line.amount.negative or not before or not line.amount.value:
        return False
    sums = (
        sum(each.amount.signed for each in before),
        sum(each.amount.value for each in before if not each.amount.negative),
    )
    like_the_rest = not any(each.price or each.quantity for each in before)
    role = meaning_of(line.name).role
    label_like = role in _ENDS_TABLE or line.rows[-1].confidence(0, line.amount.start) < 0.85
    # One item's amount again is more often a second item at the same price.
    if line.amount.value in sums and (label_like or (len(before) > 1 and not like_the_rest)):
        return True
    is_base = line.amount.value % 10 > 0 and any(
        abs(total / 1.1 - line.amount.value) <= len(before) + 2 for total in sums
    )
    return is_base or (not like_the_rest and role in (Role.TOTAL, Role.DUE, Role.SUPPLY, Role.EXEMPT, Role.VAT))
