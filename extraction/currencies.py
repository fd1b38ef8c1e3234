"""The currencies that a paper or a card list may name, and how their amounts are written down."""

from decimal import Decimal
from typing import NamedTuple

CODE_PATTERN = r"^[A-Z]{3}$"
AMOUNT_PATTERN = r"^(0|[1-9][0-9]{0,11})(\.[0-9]{2})?$"
MAX_AMOUNT = Decimal(10**12 - 1)


class Currency(NamedTuple):
    decimals: int
    usual_krw: Decimal  # for one unit, roughly. It tells a likely card row from an unlikely one, and is never booked.


CURRENCIES = {
    "USD": Currency(2, Decimal(1400)),
    "EUR": Currency(2, Decimal(1600)),
    "GBP": Currency(2, Decimal(1850)),
    "CHF": Currency(2, Decimal(1700)),
    "CAD": Currency(2, Decimal(1000)),
    "AUD": Currency(2, Decimal(920)),
    "NZD": Currency(2, Decimal(830)),
    "SGD": Currency(2, Decimal(1080)),
    "HKD": Currency(2, Decimal(180)),
    "TWD": Currency(2, Decimal(45)),
    "CNY": Currency(2, Decimal(195)),
    "JPY": Currency(0, Decimal("9.4")),
    "THB": Currency(2, Decimal(42)),
    "PHP": Currency(2, Decimal(24)),
    "MYR": Currency(2, Decimal(320)),
    "INR": Currency(2, Decimal(16)),
    "IDR": Currency(0, Decimal("0.085")),
    "VND": Currency(0, Decimal("0.054")),
    "AED": Currency(2, Decimal(380)),
    "SEK": Currency(2, Decimal(140)),
    "NOK": Currency(2, Decimal(135)),
    "DKK": Currency(2, Decimal(215)),
    "PLN": Currency(2, Decimal(370)),
    "CZK": Currency(2, Decimal(63)),
    "MXN": Currency(2, Decimal(75)),
    "BRL": Currency(2, Decimal(255)),
}


def written(amount: Decimal, currency: str | None) -> str:
    """One text for each amount, so that equal amounts are equal texts: "22.00" of dollars, and "1200" of yen."""
    has_no_decimals = currency in CURRENCIES and CURRENCIES[currency].decimals == 0
    return f"{abs(amount):.0f}" if has_no_decimals and amount == int(amount) else f"{abs(amount):.2f}"


def spelled(currency: str | None, amount: str | None) -> str:
    """For people, as in "USD 1,200.00". Either may be unknown."""
    return " ".join(filter(None, (currency, amount and f"{Decimal(amount):,}")))
