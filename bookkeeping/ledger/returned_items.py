"""Which of a purchase's items a refund gives back, so that it comes off the accounts that they went to."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.common.typed import squeezed
from bookkeeping.ledger.shares import allocate
from bookkeeping.ledger.values import EntryValues, Line
from extraction.validation import TOLERANCE_KRW

THE_REST = "그 밖의 금액"  # stored as an item's name, so it is the same in every language


def returnable(purchase: EntryValues, earlier_refunds: Iterable[EntryValues] = ()) -> list[Line]:
    """The items at what was paid for each, less what has come back.

    Items of 6,000 and 4,000 with a discount of 1,000 can come back for 5,400 and 3,600. What no item explains is one
    more item. One that has come back stays in the list at 0, so that a form can name an item by its position.
    """
    items = [line for line in purchase.lines if line.kind == "item" and line.amount_krw > 0]
    unlisted_krw = purchase.total_krw - sum(line.amount_krw for line in purchase.lines)
    if unlisted_krw > TOLERANCE_KRW or not items:
        items.append(Line(name=THE_REST, amount_krw=max(unlisted_krw, 1)))
    returned = defaultdict[tuple[str, str], int](int)
    for refund in earlier_refunds:
        for line in refund.lines:
            returned[_item_key(line)] += line.amount_krw
    left = []
    for item in _scaled(items, purchase.total_krw):
        back_krw = min(max(returned[_item_key(item)], 0), item.amount_krw)
        returned[_item_key(item)] -= back_krw
        left.append(item.model_copy(update={"amount_krw": item.amount_krw - back_krw}))
    return left


def _item_key(line: Line) -> tuple[str, str]:
    return squeezed(line.name), line.account


def rescaled(items: list[Line], lines: list[Line], refund_krw: int) -> list[Line]:
    """The same items for another amount, or nothing if they did not cost that much."""
    named = {_item_key(line) for line in lines}
    same = [item for item in items if _item_key(item) in named and item.amount_krw]
    return _scaled(same, refund_krw) if sum(item.amount_krw for item in same) >= refund_krw else []


def chosen(items: list[Line], positions: Collection[int], refund_krw: int) -> list[Line]:
    """A refund's lines, from the items that a person ticked. Less than their price is a part of each."""
    ticked = [item for position, item in enumerate(items) if position in positions and item.amount_krw]
    ticked_krw = sum(item.amount_krw for item in ticked)
    if ticked_krw + TOLERANCE_KRW < refund_krw:
        message = _("The ticked items come to %(items)s, which is less than the refund of %(total)s.")
        raise RefusedError(message % {"items": won(ticked_krw), "total": won(refund_krw)})
    return _scaled(ticked, refund_krw)


def inferred(items: list[Line], refund_krw: int, own_account: str) -> list[Line]:
    """The item, or all of one account's items, or all that is left, that cost just this much. Nothing if unsure."""
    items = [item for item in items if item.amount_krw]
    by_account = defaultdict[str, list[Line]](list)
    for item in items:
        by_account[item.account or own_account].append(item)
    groups = [items, *by_account.values(), *([item] for item in items)]
    fitting = [group for group in groups if sum(item.amount_krw for item in group) == refund_krw]
    accounts = {frozenset(item.account or own_account for item in group) for group in fitting}
    return fitting[0] if len(accounts) == 1 else []


def in_their_accounts(lines: list[Line], purchase: EntryValues) -> list[Line]:
    """A refund's lines, each in the account of the purchase's item of that name, if it has one."""
    bought = {_item_key(line) for line in purchase.lines}
    accounts = {squeezed(line.name): line.account for line in purchase.lines}
    return [
        line
        if _item_key(line) in bought
        else line.model_copy(update={"account": accounts.get(squeezed(line.name), line.account)})
        for line in lines
    ]


def are_unknown(refund: EntryValues, purchase: EntryValues) -> bool:
    """Whether a refund of a split purchase fails to say whose money came back."""
    if not purchase.is_split or refund.account != purchase.account or any(line.account for line in refund.lines):
        return False
    bought = {squeezed(line.name) for line in purchase.lines} | {squeezed(THE_REST)}
    returned = {squeezed(line.name) for line in refund.lines if line.kind == "item"}
    return not (returned and returned <= bought)


def _scaled(items: list[Line], total_krw: int) -> list[Line]:
    amounts = allocate(total_krw, {position: item.amount_krw for position, item in enumerate(items)})
    return [item.model_copy(update={"amount_krw": amounts[position]}) for position, item in enumerate(items)]
