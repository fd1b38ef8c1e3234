"""An entry's amounts, divided among its accounts to the won."""

import re
from collections import Counter
from typing import NamedTuple

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.values import EntryValues, Line
from extraction.validation import TOLERANCE_KRW

_INGREDIENTS = (Account.GOODS, Account.MATERIALS)
MAYBE_INGREDIENTS = (*_INGREDIENTS, Account.SUPPLIES, Account.OTHER)
# Exempt goods that grocers sell and nobody cooks.
_NOT_FOOD = re.compile("종량제|봉투|쓰레기|폐기물|납부필증|스티커|생리대|기저귀|신문|도서|잡지|연탄|생화|공병|보증금")

_Key = tuple[str, bool | None]  # an account, and whether its exempt part is food


class Share(NamedTuple):
    account: str
    is_food: bool | None
    supply_krw: int
    vat_krw: int
    exempt_krw: int
    other_krw: int


def shares(values: EntryValues) -> list[Share]:
    """Unsigned; they add up to the total. Discounts that name no account are spread over the items."""
    supply, vat, exempt, other = _breakdown(values)
    if not values.lines:
        return [Share(values.account, _is_food(values, values.account) if exempt else None, supply, vat, exempt, other)]
    taxed_weights, exempt_weights = _weights(values, exempt)
    gross = _allocate(supply + vat + other, taxed_weights)
    vats = _allocate(vat, gross)
    others = _allocate(other, {key: gross[key] - vats[key] for key in gross})
    exempts = {key: amount for key, amount in _allocate(exempt, exempt_weights).items() if amount}
    found = []
    for account in dict.fromkeys(account for account, _ in [*gross, *exempts]):
        key = (account, None)
        taxed = (gross[key] - vats[key] - others[key], vats[key], others[key]) if key in gross else (0, 0, 0)
        for is_food in [food for name, food in exempts if name == account] or [None]:
            found.append(Share(account, is_food, taxed[0], taxed[1], exempts.get((account, is_food), 0), taxed[2]))
            taxed = (0, 0, 0)
    return [share for share in found if any(share[2:])] or [Share(values.account, None, 0, 0, 0, 0)]


def _breakdown(values: EntryValues) -> tuple[int, int, int, int]:
    """Supply value, VAT, exempt and the rest. A purchase's VAT is never estimated."""
    total, vat, exempt = values.total_krw, values.vat_krw or 0, values.tax_free_krw
    if exempt is None:
        marked = sum(line.amount_krw for line in values.lines if line.tax_free)
        exempt = total if values.evidence == "exempt_invoice" else max(marked, 0)
    exempt = min(exempt, total - vat)
    if values.is_sale:
        if values.vat_krw is None:
            vat = total - exempt - (total - exempt) * 10 // 11
        return total - exempt - vat, vat, exempt, 0
    rest = total - vat - exempt
    if not vat:
        supply = 0
    elif values.supply_krw and values.supply_krw <= rest:
        supply = values.supply_krw
    else:  # tills round the VAT of each line
        supply = rest if rest <= 10 * (vat + TOLERANCE_KRW + len(values.lines)) else 10 * vat
    return supply, vat, exempt, rest - supply


def _weights(values: EntryValues, exempt: int) -> tuple[dict[_Key, int], dict[_Key, int]]:
    """Whose the taxed amount is, and whose the exempt. Marks on items count only if they fit the exempt amount."""
    lines = [line for line in values.lines if line.kind == "item" or line.account]
    unlisted = max(values.total_krw - sum(line.amount_krw for line in values.lines), 0)
    discounts = -sum(min(line.amount_krw, 0) for line in values.lines)
    marked = sum(line.amount_krw for line in lines if line.tax_free)
    unlisted_exempt = min(unlisted, max(exempt - marked, 0))
    marks_fit = -TOLERANCE_KRW <= marked + unlisted_exempt - exempt <= discounts + TOLERANCE_KRW
    all_exempt = exempt == values.total_krw
    taxed, free = Counter[_Key](), Counter[_Key]()
    for line in lines:
        account = line.account or values.account
        if not (marks_fit and line.tax_free):
            taxed[account, None] += line.amount_krw
        if all_exempt or (marks_fit and line.tax_free):
            free[account, _is_food(values, account, line)] += line.amount_krw
        elif not marks_fit:
            free[account, _is_food(values, account)] += line.amount_krw
    own = (values.account, _is_food(values, values.account))
    if unlisted > TOLERANCE_KRW:
        taxed[values.account, None] += unlisted - unlisted_exempt if marks_fit else unlisted
        free[own] += unlisted_exempt if marks_fit else unlisted
    return +taxed or {(values.account, None): 1}, +free or {own: 1}


def _is_food(values: EntryValues, account: str, exempt_line: Line | None = None) -> bool | None:
    if account not in MAYBE_INGREDIENTS or (exempt_line and _NOT_FOOD.search(exempt_line.name)):
        return False
    if values.exempt_is_food is None and exempt_line and account in _INGREDIENTS:
        return True
    return values.exempt_is_food


def _allocate(amount: int, weights: dict[_Key, int]) -> dict[_Key, int]:
    """In proportion; the odd won go to the largest remainders."""
    whole = sum(weights.values()) or 1
    given = {key: amount * weight // whole for key, weight in weights.items()}
    for key in sorted(weights, key=lambda key: -(amount * weights[key] % whole))[: amount - sum(given.values())]:
        given[key] += 1
    return given
