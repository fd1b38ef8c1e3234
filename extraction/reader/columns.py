"""The figures at the end of a row, and whether they are a price, a quantity and an amount."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

from extraction.reader.figures import Figure, figures_in
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import letters


@lru_cache(maxsize=512)
def trailing_figures(row: Row) -> tuple[Figure, ...]:
    """The numbers at the end of a row, without barcodes; a stray mark between columns does not part them."""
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
    return tuple(figure for figure in found if not figure.is_code)


def is_column(figure: Figure) -> bool:
    return figure.grouped or figure.start == 0 or figure.row.text[figure.start - 1] == GAP or figure.unit == "개"


def factors_of(amount: Figure, others: Sequence[Figure]) -> tuple[Figure, Figure] | None:
    """The price and quantity that multiply to the amount, in whichever order they are printed."""
    for price, quantity in permutations(others[-3:], 2):
        count = quantity.as_quantity
        slack = 0 if count.is_integer() else max(10, price.value / 200)
        if price.is_money and price.value > count and abs(price.value * count - amount.value) <= slack:
            return price, quantity
    return None
