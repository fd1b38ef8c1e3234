"""An entry's amounts, divided among its accounts to the won."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.tax_figures import rounding_slack
from bookkeeping.ledger.values import EntryValues, Line
from extraction.validation import TOLERANCE_KRW

_INGREDIENTS = (Account.GOODS, Account.MATERIALS)
MAYBE_INGREDIENTS = (*_INGREDIENTS, Account.SUPPLIES, Account.OTHER)
# Exempt goods that grocers sell and nobody cooks.
_NOT_FOOD = re.compile("종량제|봉투|쓰레기|폐기물|납부필증|스티커|생리대|기저귀|신문|도서|잡지|연탄|생화|공병|보증금")

_Key = TypeVar("_Key", bound=Hashable)


class Share(NamedTuple):
    account: str
    is_food: bool | None  # of the exempt amount; None: nobody has said
    supply_krw: int
    vat_krw: int
    exempt_krw: int
    other_krw: int

    @property
    def total_krw(self) -> int:
        return self.supply_krw + self.vat_krw + self.exempt_krw + self.other_krw


class _Breakdown(NamedTuple):
    supply_krw: int
    vat_krw: int
    exempt_krw: int
    other_krw: int  # shown neither as taxed nor as exempt


class _ExemptGoods(NamedTuple):
    account: str
    is_food: bool | None


def shares(values: EntryValues) -> list[Share]:
    """Unsigned, and adding up to the total.

    Take 62,000 with VAT of 2,000 and 40,000 exempt, for onions (40,000, exempt), detergent (11,000, supplies) and beer
    (11,000, private). The taxed 22,000 is divided in proportion to the taxed items, and its VAT likewise: 10,000 and
    1,000 each for supplies and for private. The exempt 40,000 is divided among the exempt items, so the entry's own
    account gets it, as food. A discount that names no account shrinks every item alike.

    An account has two shares where only some of its exempt goods are food. Its taxed amounts are on the first.
    """
    whole = _breakdown(values)
    if not values.lines:
        is_food = _is_food(values, values.account) if whole.exempt_krw else None
        return [Share(values.account, is_food, *whole)]

    taxed_weights, exempt_weights = _weights(values, whole.exempt_krw)
    taxed = _taxed_shares(whole, taxed_weights)
    exempt = {goods: amount for goods, amount in allocate(whole.exempt_krw, exempt_weights).items() if amount}
    found = []
    for account in dict.fromkeys([*taxed, *(goods.account for goods in exempt)]):
        empty = Share(account, None, 0, 0, 0, 0)
        share = taxed.get(account, empty)
        for goods, amount in exempt.items():
            if goods.account == account:
                found.append(share._replace(is_food=goods.is_food, exempt_krw=amount))
                share = empty
        if share.total_krw:
            found.append(share)
    return found or [Share(values.account, None, 0, 0, 0, 0)]


def allocate(amount: int, weights: Mapping[_Key, int]) -> dict[_Key, int]:
    """In proportion, with the odd won going to the largest remainders: 100 by 1 : 1 : 1 is 34, 33 and 33."""
    whole = sum(weights.values()) or 1
    given = {key: amount * weight // whole for key, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda key: -(amount * weights[key] % whole))
    for key in by_remainder[: amount - sum(given.values())]:
        given[key] += 1
    return given


def _taxed_shares(whole: _Breakdown, weights: Mapping[str, int]) -> dict[str, Share]:
    gross = allocate(whole.supply_krw + whole.vat_krw + whole.other_krw, weights)
    vat = allocate(whole.vat_krw, gross)
    net = {account: gross[account] - vat[account] for account in gross}
    other = allocate(whole.other_krw, net)
    return {
        account: Share(account, None, net[account] - other[account], vat[account], 0, other[account])
        for account in gross
    }


def _breakdown(values: EntryValues) -> _Breakdown:
    """A purchase's VAT is never estimated. A sale with none given is split 10 to 1."""
    vat = values.vat_krw or 0
    exempt = min(_exempt_krw(values), values.total_krw - vat)
    taxed = values.total_krw - exempt
    if values.is_sale:
        if values.vat_krw is None:
            vat = taxed - taxed * 10 // 11
        return _Breakdown(taxed - vat, vat, exempt, 0)

    rest = taxed - vat
    if not vat:
        supply = 0
    elif values.supply_krw and values.supply_krw <= rest:
        supply = values.supply_krw
    elif rest <= 10 * (vat + rounding_slack(values)):
        supply = rest
    else:
        supply = 10 * vat
    return _Breakdown(supply, vat, exempt, rest - supply)


def _exempt_krw(values: EntryValues) -> int:
    if values.tax_free_krw is not None:
        return values.tax_free_krw
    if values.evidence == "exempt_invoice":
        return values.total_krw
    return max(sum(line.amount_krw for line in values.lines if line.tax_free), 0)


def _weights(values: EntryValues, exempt_krw: int) -> tuple[dict[str, int], dict[_ExemptGoods, int]]:
    """Whose the taxed amount is, and whose the exempt.

    The items' exempt marks decide only if they add up to the printed exempt amount, give or take the discounts.
    Otherwise every item weighs on both sides. What no item explains weighs for the entry's own account.
    """
    lines = [line for line in values.lines if line.kind == "item" or line.account]
    unlisted = max(values.total_krw - sum(line.amount_krw for line in values.lines), 0)
    discounts = -sum(min(line.amount_krw, 0) for line in values.lines)
    marked = sum(line.amount_krw for line in lines if line.tax_free)
    unlisted_exempt = min(unlisted, max(exempt_krw - marked, 0))
    marks_fit = -TOLERANCE_KRW <= marked + unlisted_exempt - exempt_krw <= discounts + TOLERANCE_KRW
    is_all_exempt = exempt_krw == values.total_krw

    taxed = Counter[str]()
    exempt = Counter[_ExemptGoods]()
    for line in lines:
        account = line.account or values.account
        is_marked = marks_fit and line.tax_free
        if not is_marked:
            taxed[account] += line.amount_krw
        if is_marked or is_all_exempt:
            exempt[_ExemptGoods(account, _is_food(values, account, line))] += line.amount_krw
        elif not marks_fit:
            exempt[_ExemptGoods(account, _is_food(values, account))] += line.amount_krw

    own_goods = _ExemptGoods(values.account, _is_food(values, values.account))
    if unlisted > TOLERANCE_KRW:
        taxed[values.account] += unlisted - unlisted_exempt if marks_fit else unlisted
        exempt[own_goods] += unlisted_exempt if marks_fit else unlisted
    return _positive(taxed, otherwise=values.account), _positive(exempt, otherwise=own_goods)


def _positive(weights: Mapping[_Key, int], *, otherwise: _Key) -> dict[_Key, int]:
    return {key: weight for key, weight in weights.items() if weight > 0} or {otherwise: 1}


def _is_food(values: EntryValues, account: str, exempt_line: Line | None = None) -> bool | None:
    if account not in MAYBE_INGREDIENTS or (exempt_line and _NOT_FOOD.search(exempt_line.name)):
        return False
    if values.exempt_is_food is None and exempt_line and account in _INGREDIENTS:
        return True
    return values.exempt_is_food
