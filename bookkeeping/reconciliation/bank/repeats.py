"""Bank rows that show the same money: one account's row in two lists, and a transfer between the shop's accounts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from bookkeeping.ledger.identity import same_seller
from bookkeeping.reconciliation.comparison import minutes_between
from bookkeeping.statements.models import StatementRow

_TRANSFER_MINUTES = 1


def duplicates(rows: Iterable[StatementRow]) -> dict[int, int]:
    """By id: the earlier row that a row repeats.

    A bank's own list and a budgeting app's export both have the rent of 3 March, under different row keys. A list has
    each transaction once, so only rows of different lists can be one, and each stands for one row of another list.
    """
    found = {}
    for alike in _by_day_and_amount(rows).values():
        leads = defaultdict[tuple[object, ...], list[StatementRow]](list)
        taken = set()
        for row in sorted(alike, key=lambda row: row.pk):
            own_list = _list_of(row)
            others = (lead for of_list, earlier in leads.items() if of_list != own_list for lead in earlier)
            lead = next((each for each in others if (each.pk, own_list) not in taken and _are_one(each, row)), None)
            if lead:
                found[row.pk] = lead.pk
                taken.add((lead.pk, own_list))
            else:
                leads[own_list].append(row)
    return found


def own_transfers(rows: Iterable[StatementRow]) -> Iterator[StatementRow]:
    """Both sides of money that left one account and reached another in the same minute."""
    by_amount = _by_day_and_amount(row for row in rows if row.time and row.evidence != "card_slip")
    for (day, amount_krw), withdrawals in by_amount.items():
        deposits = list(by_amount.get((day, -amount_krw), ())) if amount_krw > 0 else []
        for withdrawal in withdrawals if deposits else ():
            if deposit := next((each for each in deposits if _is_other_side(withdrawal, each)), None):
                deposits.remove(deposit)
                yield from (withdrawal, deposit)


def _by_day_and_amount(rows: Iterable[StatementRow]) -> dict[tuple[date, int], list[StatementRow]]:
    grouped = defaultdict[tuple[date, int], list[StatementRow]](list)
    for row in rows:
        grouped[row.day, row.amount_krw].append(row)
    return grouped


def _list_of(row: StatementRow) -> tuple[object, ...]:
    """A download with other columns counts as another list."""
    return row.layout, row.account_last4, row.time is None, row.balance_krw is None


def _are_one(first: StatementRow, second: StatementRow) -> bool:
    minutes = minutes_between(first.time, second.time)
    if _are_other_accounts(first, second) or (minutes or 0) > 0:
        return False
    if first.balance_krw is not None and second.balance_krw is not None:
        return first.balance_krw == second.balance_krw
    return minutes == 0 or same_seller(first, second)


def _is_other_side(withdrawal: StatementRow, deposit: StatementRow) -> bool:
    is_other_account = _are_other_accounts(withdrawal, deposit) or _bank_of(withdrawal) != _bank_of(deposit)
    return is_other_account and (minutes_between(withdrawal.time, deposit.time) or 0) <= _TRANSFER_MINUTES


def _are_other_accounts(first: StatementRow, second: StatementRow) -> bool:
    return len({first.account_last4, second.account_last4} - {""}) > 1


def _bank_of(row: StatementRow) -> list[str]:
    """A layout is named as in ``bank_kb`` and ``bank_kb_business``."""
    return row.layout.split("_")[:2]
