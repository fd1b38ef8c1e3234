"""Read one priced line: its name, price, quantity and amount."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.reader.columns import factors_of, is_column, trailing_figures
from extraction.reader.figures import Figure
from extraction.reader.labeller import Labelled
from extraction.reader.labels import Role
from extraction.reader.rows import Row
from extraction.reader.wording import hangul, letters

_LEGIBLE = 0.88
_AMOUNT_HEADING = re.compile(r"금\s*액|가\s*액")
_AFTER_AMOUNT = re.compile(r"[금가]액.*(세액|부가세|비고|잔액|입금)")
_OPTION = re.compile(r"\s*(?:[-+>└ㄴ▶►→]|L(?=[가-힣 -])|\(.{0,4}(?:옵션|선택))")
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
    chance: float = 1.0  # that the row is a priced line at all
    discount_chance: float = 0.0  # that it is a discount, if so

    @property
    def proven(self) -> bool:
        return self.product is not None and abs(self.product - self.amount.value) <= (0 if self.whole_units else 10)

    @property
    def whole_units(self) -> bool:
        return self.quantity is None or self.quantity.is_integer()

    @property
    def clear(self) -> bool:
        return self.proven or self.amount.clear

    @property
    def is_garbled(self) -> bool:
        """Its own figures disagree, or its print is too worn to trust that nothing was lost."""
        return (self.product is not None and not self.proven) or self.rows[-1].confidence() < _LEGIBLE


def read_line(labelled: Labelled, name_row: Labelled | None, header: Row | None) -> Line | None:
    """None if the row shows no amount."""
    row = labelled.field.row
    figures = _up_to_amount(labelled, header)
    if not figures:
        return None
    *others, amount = figures
    factors = factors_of(amount, others)
    if not (amount.looks_like_money or amount.value == 0 or amount.negative or factors or _is_odd_amount(amount)):
        return None
    # A number that is only a space away from the name, and explains nothing, belongs to the name.
    columns = [figure for figure in others if (factors and figure in factors) or is_column(figure)]
    chance = labelled.chance(Role.ITEM, Role.ITEM_DISCOUNT)
    line = Line(
        name=_name_of(row, (columns or [amount])[0].start),
        rows=(row,),
        amount=amount,
        option=bool(_OPTION.match(row.text)),
        exempt_mark=bool(_EXEMPT_MARK.search(row.text)),
        chance=chance,
        discount_chance=labelled.chance(Role.ITEM_DISCOUNT) / chance,
    )
    line = _with_columns(line, columns, factors)
    return _named_by(name_row.field.row, line) if name_row and _is_named_above(line, name_row) else line


def with_price_from(line: Line, row: Row) -> Line:
    """Some tills print the amount beside the name, and the price and quantity below it with the barcode."""
    figures = trailing_figures(row)
    if line.price or hangul(row.text) or not figures:
        return line
    return _with_columns(replace(line, rows=(*line.rows, row)), figures, factors_of(line.amount, figures))


def _up_to_amount(labelled: Labelled, header: Row | None) -> list[Figure]:
    """The row's figures, ending with its amount; VAT, a balance or a stray mark may follow that."""
    figures = list(trailing_figures(labelled.field.row))
    amount = labelled.field.figure
    if header and len(figures) > 1 and _AFTER_AMOUNT.search(header.packed):
        heading = _AMOUNT_HEADING.search(header.text)
        x = header.marks[heading.start() if heading else -1].x
        amount = min(figures, key=lambda figure: abs(figure.x - x))
    elif figures and figures[-1].is_money and (figures[-1].value == 0 or _is_odd_amount(figures[-1])):
        amount = figures[-1]
    if amount is None:
        return []
    return figures[: figures.index(amount) + 1] if amount in figures else [amount]


def _is_odd_amount(figure: Figure) -> bool:
    """Goods sold by weight, on a till that prints no commas."""
    return figure.is_money and figure.value >= 100 and is_column(figure)


def _is_named_above(line: Line, name_row: Labelled) -> bool:
    chance = name_row.chance(Role.ITEM_NAME, Role.ITEM)
    if len(letters(line.name)) < 2 and line.discount_chance < 0.5:
        return chance > (0.5 if hangul(line.name) else 0.02)
    is_next = name_row.field.row.index == line.rows[0].index - 1
    return is_next and name_row.chance(Role.ITEM_NAME) > 0.5 and not hangul(line.name)


def _named_by(name_row: Row, line: Line) -> Line:
    count = _COUNT_IN_NAME.search(name_row.text) if line.quantity is None else None
    return replace(
        line,
        name=_name_of(name_row, count.start() if count else len(name_row.text)),
        rows=(name_row, *line.rows),
        quantity=float(count[1]) if count else line.quantity,
        exempt_mark=line.exempt_mark or bool(_EXEMPT_MARK.search(name_row.text)),
    )


def _with_columns(line: Line, columns: Sequence[Figure], factors: tuple[Figure, Figure] | None) -> Line:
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
