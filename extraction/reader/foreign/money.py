"""Amounts as they are spelt abroad, and the currency that they are in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.currencies import CURRENCIES, MAX_AMOUNT
from extraction.reader.foreign.cells import Cell
from extraction.reader.rows import Row

WON = "KRW"
# Some of these are words too, so they count only beside an amount or where the paper declares its currency.
_RARE_CODES = (
    *("TRY", "ZAR", "HUF", "RON", "RUB", "UAH", "ISK", "ILS", "SAR", "QAR", "EGP", "NGN", "PKR"),
    *("BDT", "LKR", "NPR", "KZT", "UZS", "MNT", "KHR", "LAK", "MMK", "MOP", "CLP", "COP", "ARS"),
)
# A sign that several currencies share lists the most usual one first.
_SIGNS: dict[str, tuple[str, ...]] = {
    **{code: (code,) for code in (*CURRENCIES, *_RARE_CODES, WON)},
    "$": ("USD", "CAD", "AUD", "SGD", "HKD", "NZD", "TWD", "MXN"),
    **dict.fromkeys(("¥", "￥"), ("JPY", "CNY")),
    **dict.fromkeys(("₩", "￦", "원", "WON", "Won", "won"), (WON,)),
    "\\": (WON, "JPY"),  # Korean and Japanese fonts each draw it as their own sign
    **dict.fromkeys(("US$", "US $", "U$", "달러"), ("USD",)),
    **dict.fromkeys(("JP¥", "円", "엔", "Yen", "YEN", "yen"), ("JPY",)),
    **dict.fromkeys(("CN¥", "RMB", "元", "위안"), ("CNY",)),
    **dict.fromkeys(("CA$", "C$"), ("CAD",)),
    **dict.fromkeys(("AU$", "A$"), ("AUD",)),
    **dict.fromkeys(("SG$", "S$"), ("SGD",)),
    **dict.fromkeys(("€", "Euro", "EURO", "유로"), ("EUR",)),
    **dict.fromkeys(("฿", "Baht", "바트"), ("THB",)),
    "£": ("GBP",),
    "HK$": ("HKD",),
    "NT$": ("TWD",),
    "NZ$": ("NZD",),
    "MX$": ("MXN",),
    "R$": ("BRL",),
    "RM": ("MYR",),
    "Rp": ("IDR",),
    "₫": ("VND",),
    "₱": ("PHP",),
    "₹": ("INR",),
    "₺": ("TRY",),
    "₽": ("RUB",),
}
_NAMES = {
    "USD": r"u\.?s\.? dollars?",
    "CAD": "canadian dollars?",
    "AUD": "australian dollars?",
    "SGD": "singapore dollars?",
    "HKD": "hong kong dollars?",
    "NZD": "new zealand dollars?",
    "EUR": "euros?",
    "GBP": "sterling",
    "JPY": "yen",
    "CNY": "yuan|renminbi|rmb",
    WON: "korean won",
}
# Where the seller is, for a sign that is shared, or that the recogniser cannot write: it knows only $ and ₩.
_PLACES = {
    "JPY": "japan|tokyo|osaka|kyoto|fukuoka|sapporo|nagoya|okinawa",
    "CNY": "china|shanghai|beijing|shenzhen|guangzhou",
    "GBP": "united kingdom|london",
    "EUR": "germany|france|italy|spain|netherlands|ireland|austria|belgium|portugal|finland|gmbh|berlin|paris",
    "CAD": "canada",
    "AUD": "australia",
    "SGD": "singapore",
    "HKD": "hong kong",
    "NZD": "new zealand",
    "TWD": "taiwan|taipei",
}
_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
)
US_ADDRESS = re.compile(rf"\b(?:{_STATES}),? [0-9]{{5}}\b|(?i:united states)|\bUSA\b")

_SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
_FOREIGN_SIGN = "|".join(re.escape(sign) for sign, codes in _SIGNS.items() if WON not in codes)
_GROUPED = r"[0-9]{1,3}(?:[,.'’ ][0-9]{3})+"
_GROUPED_AS_IN_INDIA = r"[0-9]{1,2}(?:,[0-9]{2})+,[0-9]{3}"
_NUMBER = rf"(?:{_GROUPED}|{_GROUPED_AS_IN_INDIA}|[0-9]+)(?:[.,][0-9]{{2}}|(?(before)\.[0-9]))?"
_AMOUNT = re.compile(
    rf"(?P<minus>[-−–(])?(?:(?<![A-Za-z])(?P<before>{_SIGN})\s?\$?\s?)?(?P<inner_minus>[-−–])?"
    rf"(?<![0-9.,/:#])(?P<number>{_NUMBER})(?![0-9/:]|[-.,][0-9]| ?%)"
    rf"(?: ?(?P<after>{_SIGN})(?![A-Za-z]| ?[0-9]))?(?P<credit>\)| ?CR\b|-$)?"
)
_FROM_A_TILL = re.compile(r"\b(cashier|dine.?in|eftpos)\b|^change\b.*[0-9]$", re.IGNORECASE | re.MULTILINE)
_CENTS = re.compile(r"[.,]([0-9]{1,2})$")
_CODE = re.compile(rf"(?<![A-Za-z])({'|'.join((*CURRENCIES, WON))})(?![A-Za-z])")
_ANY_CODE = "|".join((*CURRENCIES, *_RARE_CODES))
_DECLARATION = re.compile(
    rf"(?:(?i:currency|(?:amounts?|prices?)(?: are)? in)|통화)\W*({_ANY_CODE})\b|\(({_ANY_CODE})\)"
)
_NAMES_WON = re.compile(r"KRW|₩|원화|[0-9] ?(?:원|won\b)", re.IGNORECASE)
_SIGN_BY_A_DIGIT = re.compile(rf"(?:{_FOREIGN_SIGN})\W{{0,3}}[0-9]|[0-9] ?(?:{_FOREIGN_SIGN})")


@dataclass(frozen=True)
class Money(Cell):
    value: Decimal  # without its minus
    is_negative: bool
    has_cents: bool
    currencies: tuple[str, ...]  # that its sign can mean; none if it has no sign

    @property
    def is_foreign(self) -> bool:
        """By its own sign."""
        return bool(self.currencies) and WON not in self.currencies


def money_in(row: Row) -> Iterator[Money]:
    """Two digits after the last mark are cents, so 1,234.56 and 1.234,56 are one amount.

    A bare whole number is money only at the end of its row: elsewhere it is a quantity or a part of a date.
    """
    for match in _AMOUNT.finditer(row.text):
        cents = _CENTS.search(match["number"])
        digits = re.sub("[^0-9]", "", match["number"])
        value = Decimal(digits).scaleb(-len(cents[1]) if cents else 0)
        meanings = [_SIGNS[sign] for sign in (match["before"], match["after"]) if sign]
        if value > MAX_AMOUNT or not (meanings or cents or match.end() == len(row.text)):
            continue
        is_bracketed = match["minus"] == "(" and match["credit"] == ")"
        has_minus = match["minus"] not in (None, "(") or match["inner_minus"] or match["credit"] not in (None, ")")
        currencies = min(meanings, key=len, default=())
        yield Money(row, *match.span(), value, is_bracketed or bool(has_minus), bool(cents), currencies)


def currency_of(total: Money | None, label: str, rows: Sequence[Row]) -> str | None:
    """The total's own sign or label says it, or else the rest of the paper does.

    "$22.00" is in US dollars unless the paper names another dollar. An address does not count there, since sellers
    in Canada or Singapore mostly bill customers abroad in US dollars. It does for a till's receipt, or with no sign.
    """
    own = total.currencies if total else ()
    if (in_label := _CODE.search(label)) and len(own) != 1:
        return in_label[1]
    possible = own or _meanings_of_usual_sign(rows)
    if len(possible) == 1:
        return possible[0]
    text = "\n".join(row.text for row in rows)
    named = [*declared_in(text), *_CODE.findall(text), *_mentioned(_NAMES, text)]
    if "USD" not in possible or _FROM_A_TILL.search(text):
        named += ["USD"] if US_ADDRESS.search(text) else places_in(text)
    fitting = [code for code in named if code in possible or not possible]
    return next(iter([*fitting, *possible]), None)


def _meanings_of_usual_sign(rows: Sequence[Row]) -> tuple[str, ...]:
    signs = Counter(money.currencies for row in rows for money in money_in(row) if money.currencies)
    return signs.most_common(1)[0][0] if signs else ()


def declared_in(text: str) -> list[str]:
    """As in "Currency: JPY" or "Amount (USD)". A paper that names the won as well may mean either."""
    if _NAMES_WON.search(text):
        return []
    return [labelled or bracketed for labelled, bracketed in _DECLARATION.findall(text)]


def hints_at_foreign_money(text: str) -> bool:
    """A quick test, which nearly every Korean receipt fails."""
    return bool(_SIGN_BY_A_DIGIT.search(text) or declared_in(text))


def may_be_foreign(won: int, rows: Sequence[Row]) -> bool:
    """Whether a figure that was read as won is printed with another currency's sign, and nowhere with the won's."""
    prints = [money for row in rows for money in money_in(row) if money.value == won and money.currencies]
    return bool(prints) and all(map(is_surely_foreign, prints))


def is_surely_foreign(money: Money) -> bool:
    """In a photo, a lone $ before a whole number may be a misread ₩ or 5."""
    is_lone_sign = len(money.currencies) > 1
    return money.is_foreign and (money.has_cents or money.row.page.exact or not is_lone_sign)


def places_in(text: str) -> list[str]:
    """The currencies of the places that the text names."""
    return _mentioned(_PLACES, text)


def _mentioned(patterns: dict[str, str], text: str) -> list[str]:
    return [code for code, pattern in patterns.items() if re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE)]
