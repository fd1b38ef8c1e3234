"""Which of a file's rows the books have already."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from bookkeeping.common.batches import batches
from bookkeeping.shops.models import Shop
from bookkeeping.statements import identity, sales
from bookkeeping.statements.models import Source, Statement, StatementRow


@dataclass
class Sorted:
    new: list[StatementRow] = field(default_factory=list)
    known: list[StatementRow] = field(default_factory=list)  # each with the key that it has in the books
    known_ids: list[int] = field(default_factory=list)
    mapped_otherwise_count: int = 0  # known rows to which an earlier mapping gave another kind, day or amount

    def days_with_other_sales(self, shop: Shop) -> list[date]:
        days: set[date] = set()
        for channel in {row.channel for row in self.new} - {""}:
            new = [row for row in self.new if row.channel == channel]
            known = [row for row in self.known if row.channel == channel]
            days.update(sales.days_with_other_sales(shop, new, known))
        return sorted(days)


def sort_out(statement: Statement, rows: Sequence[StatementRow]) -> Sorted:
    """A stored row stands for one row of the file at most."""
    shop = statement.shop
    stored: dict[str, int] = {}
    for keys in batches(key for row in rows for key in (row.key, *row.earlier_keys)):
        stored.update(shop.statement_rows.filter(key__in=keys).values_list("key", "pk"))
    found = {row.key: stored.pop(row.key) for row in rows if row.key in stored}
    renamed: dict[str, int] = {}
    for row in rows:
        if row.key not in found and (key := next((each for each in row.earlier_keys if each in stored), None)):
            found[row.key] = renamed[row.key] = stored.pop(key)
    unfound = [row for row in rows if row.source == Source.BANK and row.key not in found]
    found |= _in_other_columns(statement, unfound, taken_ids=set(found.values()))
    as_stored = shop.statement_rows.in_bulk(renamed.values())
    return Sorted(
        new=[row for row in rows if row.key not in found],
        known=[as_stored.get(found[row.key], row) for row in rows if row.key in found],
        known_ids=[found[row.key] for row in rows if row.key in found],
        mapped_otherwise_count=sum(_differ(row, as_stored[renamed[row.key]]) for row in rows if row.key in renamed),
    )


def _differ(row: StatementRow, stored: StatementRow) -> bool:
    is_other_kind = (row.source == Source.BANK) != (stored.source == Source.BANK)
    is_other_fee = (row.fee_krw or 0) != (stored.fee_krw or 0)
    return is_other_kind or is_other_fee or (row.day, row.amount_krw) != (stored.day, stored.amount_krw)


def _in_other_columns(statement: Statement, rows: Sequence[StatementRow], taken_ids: set[int]) -> dict[str, int]:
    """Bank rows that came before in a download with other columns, as their keys here and their ids in the books."""
    if not rows:
        return {}
    days = [row.day for row in rows]
    alike = defaultdict[tuple[date, int], list[StatementRow]](list)
    of_the_days = statement.shop.statement_rows.filter(source=Source.BANK, day__range=(min(days), max(days)))
    for stored in of_the_days.exclude(statements=statement).order_by("pk"):
        if stored.pk not in taken_ids:
            alike[stored.day, stored.amount_krw].append(stored)
    found = {}
    for row in rows:
        candidates = alike[row.day, row.amount_krw]
        if same := next((each for each in candidates if identity.is_same_transfer(row, each)), None):
            candidates.remove(same)
            found[row.key] = same.pk
    return found
