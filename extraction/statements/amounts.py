"""The money of one line: a purchase's won, a bank row's direction, a sale's fees."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from extraction.currencies import MAX_AMOUNT, written
from extraction.statements import cells
from extraction.statements.layouts import Layout
from extraction.statements.problems import UnreadableError, parsed

Fields = Mapping[str, str]  # role: cell, or its cells parted by tabs; a role that the table lacks is absent

_FOREIGN_AMOUNT = re.compile(r"-?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)", re.ASCII)
_WON_AND_FOREIGN = re.compile(r"(-?[\d,]+) ?(?:\\n)? ?([A-Z]{3}) ?(-?[\d,.]+)")
_NOT_ZERO = re.compile("[1-9]")
_ABROAD = re.compile("해외|국외")
_LEAST_WON_ABROAD = 1_000  # a smaller figure on a charge abroad is more likely dollars
_CARD_CHECK = 1  # the most, in any currency, that a seller holds to try a card
_OUT = re.compile(r"출금|지급|지출|인출|결제|withdraw|debit|^출$|^\[-\]", re.IGNORECASE)
_IN = re.compile(r"입금|수입|예입|충전|deposit|credit|^입$|^\[\+\]", re.IGNORECASE)


class Money(NamedTuple):
    won: int
    currency: str = ""
    foreign_total: str = ""
    fee: int | None = None
    fee_vat: int | None = None


def won(text: str) -> int:
    return parsed("amount", text, cells.parse_won)


def won_or_zero(text: str) -> int:
    return 0 if cells.is_blank(text) else won(text)


def optional(text: str) -> int | None:
    """A figure that the row can do without."""
    try:
        return cells.parse_won(text) if text else None
    except ValueError:
        return None


def total(text: str) -> int:
    return sum(map(won_or_zero, text.split("\t")))


def of_purchase(fields: Fields, layout: Layout | None) -> Money:
    """The won of a charge. One abroad is refused unless the list shows what it cost in won."""
    amount, currency = fields["amount"], _currency(fields)
    foreign = fields.get("foreign_amount", "")
    is_abroad = bool(currency or _ABROAD.search(fields.get("remark", "")))
    if "won_abroad" in fields and (is_abroad or "." in amount) and fields["won_abroad"] != amount:
        if both := _WON_AND_FOREIGN.fullmatch(fields["won_abroad"]):
            return _with_foreign(won(both[1]), both[2], both[3])
        if billed := optional(fields["won_abroad"]):
            return _with_foreign(-abs(billed) if amount.startswith("-") else billed, currency, foreign or amount)
        if is_abroad and has_value(amount) and not foreign:
            raise UnreadableError("foreign", f"{currency} {amount}".strip())
    if has_value(foreign) and (currency or not fields.get("currency")):
        if not has_value(amount) and (_decimal(foreign) or MAX_AMOUNT) <= _CARD_CHECK:
            return Money(0)
        if not has_value(amount) or amount == foreign:
            raise UnreadableError("foreign", f"{currency} {foreign}".strip())
    elif is_abroad and not _is_won_abroad(amount, currency, layout):
        raise UnreadableError("foreign", f"{currency} {amount}".strip())
    price = won(amount)
    added_vat = abs(won_or_zero(fields.get("added_vat", "")))
    return _with_foreign(price + (added_vat if price >= 0 else -added_vat), currency, foreign)


def of_bank_row(fields: Fields, layout: Layout | None) -> Money:
    """Withdrawals are positive."""
    if currency := _currency(fields):
        figure = next(filter(has_value, (fields.get(role, "") for role in ("withdrawal", "deposit", "amount"))), "")
        raise UnreadableError("foreign", f"{currency} {figure}")
    if "withdrawal" in fields or "deposit" in fields:
        return Money(_withdrawal_less_deposit(fields, layout.withdrawal_sign if layout else 1))
    amount = won(fields["amount"])
    if "direction" not in fields:
        return Money(amount * (layout.spending_sign if layout else 1))
    if not (sign := direction(fields["direction"])):
        raise UnreadableError("direction", fields["direction"])
    return Money(sign * amount)


def _withdrawal_less_deposit(fields: Fields, withdrawal_sign: int) -> int:
    """The unused side is blank or 0. With no balance to tell, a blank beside a 0 is taken for a lost amount."""
    amount = withdrawal_sign * won_or_zero(fields.get("withdrawal", "")) - won_or_zero(fields.get("deposit", ""))
    sides = [fields[role] for role in ("withdrawal", "deposit") if role in fields]
    if not amount and len(sides) == 2 and any(map(cells.is_blank, sides)) and not fields.get("balance"):
        raise UnreadableError("amount", next(filter(cells.is_blank, sides)))
    return amount


def direction(text: str) -> int:
    """1 for a word for money out, -1 for money in, and 0 for neither or both. 출금취소 is money in."""
    sign = bool(_OUT.search(text)) - bool(_IN.search(text))
    return -sign if "취소" in text else sign


def of_sale(fields: Fields, layout: Layout) -> Money:
    """The gross, and the fee: the sum of the fee columns, or else what the payout falls short by."""
    is_settlement = "fees" in fields or "payout" in fields
    gross = won_or_zero(fields.get("amount", "")) if is_settlement else won(fields["amount"])
    gross += total(fields.get("other_sales", ""))
    if "fees" in fields:
        fee = layout.fee_sign * total(fields["fees"])
    elif not cells.is_blank(fields.get("payout", "")):
        fee = gross - won(fields["payout"])
    else:
        return Money(gross)
    fee_vat = layout.fee_sign * total(fields["fee_vat"]) if "fee_vat" in fields else None
    return Money(gross, fee=fee, fee_vat=fee_vat)


def of_payout(fields: Fields) -> Money:
    """A list that a person mapped as payouts and fees. Its VAT is on the fee if it is a tenth of that."""
    payout = won(fields["amount"])
    sign = -1 if payout < 0 else 1
    fee, vat = abs(won_or_zero(fields["fee"])), abs(optional(fields.get("vat", "")) or 0)
    if vat and abs(fee - 10 * vat) < 20:
        fee += vat
    is_on_fee = vat and abs(fee - 11 * vat) < 20
    return Money(payout + sign * fee, fee=sign * fee or None, fee_vat=sign * vat if is_on_fee else None)


def unstuck(text: str, fields: Fields) -> tuple[str, int]:
    """A bill can run the amount into the name. What it charges tells "마트24" + "5,000" from "마트" + "245,000"."""
    text = text.removesuffix("원").rstrip()
    splits = [
        (text[:start].rstrip(), cells.parse_won(text[start:]))
        for start in range(max(len(text) - 16, 1), len(text))
        if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})*", text[start:], re.ASCII) and text[start - 1] not in ",-"
    ]
    months = max(map(int, re.findall(r"\d{1,2}", fields.get("instalments", ""))), default=1) or 1
    if billed := abs(optional(fields["principal"]) or 0) * months:
        splits = [(name, amount) for name, amount in splits if billed / 1.5 < abs(amount) < billed * 1.5]
    if len(splits) != 1:
        raise UnreadableError("amount", text)
    return splits[0]


def _is_won_abroad(amount: str, currency: str, layout: Layout | None) -> bool:
    """For a charge abroad that shows one figure only."""
    if layout and layout.is_won_abroad and "." not in amount:
        return True
    return not currency and not 0 < (_decimal(amount) or 0) < _LEAST_WON_ABROAD


def _currency(fields: Fields) -> str:
    """Empty for won."""
    return cells.foreign_currency(fields.get("currency", ""))


def _with_foreign(amount: int, currency: str, foreign: str) -> Money:
    """With the currency and amount of a charge abroad, where the list shows both beside the won."""
    figure = _decimal(foreign) if currency else None
    if not figure or figure > MAX_AMOUNT:
        return Money(amount)
    if abs(figure - abs(amount)) < 1:
        raise UnreadableError("foreign", f"{currency} {written(figure, currency)}")
    return Money(amount, currency, written(figure, currency))


def _decimal(text: str) -> Decimal | None:
    number = _FOREIGN_AMOUNT.fullmatch(text)
    return Decimal(number[1].replace(",", "")) if number else None


def has_value(text: str) -> bool:
    return bool(_NOT_ZERO.search(text))
