"""Whether an amount in won can be what a foreign amount cost. The books never convert: the won is what was billed."""

from decimal import Decimal

from extraction.currencies import CURRENCIES

# How far the rate may be from the currency's usual one, as a factor either way.
LIKELY = Decimal("1.25")
POSSIBLE = Decimal(2)


def is_rate_within(factor: Decimal, currency: str, foreign_total: str, total_krw: int) -> bool | None:
    """None if there is no rate to go by."""
    if currency not in CURRENCIES or not foreign_total:
        return None
    usual_krw = Decimal(foreign_total) * CURRENCIES[currency].usual_krw
    return usual_krw / factor <= abs(total_krw) <= usual_krw * factor


def is_unconverted(foreign_total: str, total_krw: int) -> bool:
    """As when 22.50 dollars are given as 22 or 23 won."""
    return bool(foreign_total and total_krw) and abs(Decimal(foreign_total) - abs(total_krw)) < 1
