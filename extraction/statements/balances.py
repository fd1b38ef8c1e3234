"""A bank list's running balance, as a proof that every row was read with its amount and sign."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from extraction.statements.rows import Row
from extraction.statements.tables import Check

_LEAST_GAPS_OF_A_SEARCH = 3


def is_unbroken(withdrawals: Sequence[int], balances: Sequence[int | None]) -> bool:
    """Whether the rows form one chain, in whatever order they are listed.

    A row that withdraws 300 and leaves 700 began at 1,000. In a whole list every row but the oldest began at a
    balance that another row left.
    """
    if len(balances) < 2 or None in balances:
        return False
    began = Counter((left or 0) + amount for amount, left in zip(withdrawals, balances, strict=True))
    return (began - Counter(left or 0 for left in balances)).total() <= 1


def check(rows: Sequence[Row], *, is_counted: bool) -> Check | None:
    """None where the balance can prove nothing. ``is_counted``: the file's own count or total agrees with the rows."""
    if sum(row.balance_krw is not None for row in rows) < 2:
        return None
    by_date = rows if rows[0].date <= rows[-1].date else rows[::-1]  # it wins if both orders have as many gaps
    steps = min(_steps(by_date), _steps(by_date[::-1]), key=lambda each: sum(not step.agrees for step in each))
    gaps = [step for step in steps if not step.agrees]
    if not gaps or is_unbroken([row.amount_krw for row in rows], [row.balance_krw for row in rows]):
        return Check("balance", steps[-1].stated, steps[-1].stated)
    # A list of deposits alone lacks only withdrawals, so each gap leaves less than its rows explain.
    if all(row.amount_krw <= 0 for row in rows) and all(gap.stated < gap.read for gap in gaps):
        return None
    if all(row.amount_krw >= 0 for row in rows) and all(gap.stated > gap.read for gap in gaps):
        return None
    is_search_result = is_counted and len(gaps) >= _LEAST_GAPS_OF_A_SEARCH and len({row.merchant for row in rows}) <= 2
    return None if is_search_result else gaps[0]


def _steps(oldest_first: Sequence[Row]) -> list[Check]:
    """Each stated balance beside the one before it less the rows between. Some lists state one a day."""
    stating = [index for index, row in enumerate(oldest_first) if row.balance_krw is not None]
    steps = []
    for before, after in pairwise(stating):
        spent = sum(row.amount_krw for row in oldest_first[before + 1 : after + 1])
        row = oldest_first[after]
        steps.append(
            Check("balance", row.balance_krw or 0, (oldest_first[before].balance_krw or 0) - spent, row.number)
        )
    return steps
