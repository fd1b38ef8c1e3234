"""What the owner does about sales. They enter a day or a month again and again, and stop only when told."""

import io
from datetime import date
from random import Random

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.reconciliation import entries
from bookkeeping.sales import services
from bookkeeping.statements import importing, parsing
from bookkeeping.statements.models import Source, Statement
from tests.simulation.memory import Memory
from tests.simulation.spending import NothingToDoError, one_of, some_days
from tests.simulation.truth import MONTHS, DaySales
from tests.statement_files import as_text

_HEADER = ["판 날", "판 돈", "그중 세금"]
_COLUMNS = {"date": 0, "amount": 1, "vat": 2}


class Selling:
    def __init__(self, memory: Memory, user, sales: list[DaySales]) -> None:
        self.memory = memory
        self.shop = memory.shop
        self.user = user
        self.sales = sales
        self.typed: dict[int, list[DaySales]] = {}  # by entry: one day, or those of a month's total
        self.void_ids: set[int] = set()
        self.imports: dict[Statement, list[DaySales]] = {}

    def entered(self) -> list[DaySales]:
        """Those that belong in the books, each once."""
        typed = [days for pk, days in self.typed.items() if pk not in self.void_ids]
        return list(dict.fromkeys(day for days in [*typed, *self.imports.values()] for day in days))

    def _attempt(self, days: list[DaySales], action) -> bool:
        """A refusal is right only if one of the days is entered already, or closed."""
        try:
            action()
        except RefusedError as refusal:
            self.memory.note(f"  refused: {refusal}")
            if not (set(days) & set(self.entered()) or isinstance(refusal, periods.ClosedPeriodError)):
                raise
            return False
        return True

    def type_sales(self, random: Random) -> None:
        sold = one_of(self.sales, random)
        self.memory.note(f"types {sold}")

        def type_in() -> None:
            if sold.exempt_krw:
                values = services.day_sale(sold.day, sold.channel, sold.total_krw).but(tax_free_krw=sold.exempt_krw)
                entry = entries.record(self.shop, values, user=self.user)
            else:
                (entry,) = services.post_day_sales(self.shop, sold.day, {sold.channel: sold.total_krw}, user=self.user)
            self.typed[entry.pk] = [sold]

        self._attempt([sold], type_in)

    def total_sales(self, random: Random) -> None:
        month = random.choice(MONTHS)
        days = self._card_sales_in(month)
        self.memory.note(f"types the card sales of {month:%Y-%m}")
        totals = {"card": sum(day.total_krw for day in days)}
        if self._attempt(days, lambda: services.set_month(self.shop, month, totals, user=self.user)):
            self.typed[self.shop.monthly_sales.get(month=month).entry_id] = days

    def _card_sales_in(self, month: date) -> list[DaySales]:
        return [each for each in self.sales if each.channel == "card" and each.day.month == month.month]

    def import_sales(self, random: Random) -> None:
        channel = one_of(self.sales, random).channel
        first, last = some_days(random)
        days = [each for each in self.sales if each.channel == channel and first <= each.day <= last]
        lines = [[each.day, each.taxed_krw, each.taxed_krw // 11] for each in days]
        lines += [[each.day, each.exempt_krw, 0] for each in days if each.exempt_krw]
        file = io.BytesIO(as_text([[channel], _HEADER, *lines]))
        statement = days and importing.receive(self.shop, "매출.csv", file, user=self.user)
        if not statement or statement.status != Statement.Status.PREVIEW:
            raise NothingToDoError
        self.memory.note(f"imports {channel} sales from {first} to {last} as file {statement.pk}")
        signature = parsing.signature(_HEADER)
        mapping = parsing.Mapping(signature=signature, source=Source.SALES, channel=channel, columns=_COLUMNS)
        importing.set_mapping(statement, mapping)
        if self._attempt(days, lambda: importing.accept(statement, user=self.user)):
            self.imports[statement] = days

    def undo_sales(self, random: Random) -> None:
        statement = one_of(self.imports, random)
        self.memory.note(f"undoes file {statement.pk}")
        if self._attempt([], lambda: importing.undo(statement, user=self.user)):
            del self.imports[statement]

    def void_sales(self, random: Random) -> None:
        entry = self.shop.entries.get(pk=one_of(sorted(self.typed.keys() - self.void_ids), random))
        self.memory.note(f"voids the sales e{entry.pk}")
        if self._attempt([], lambda: entries.void(entry, user=self.user)):
            self.void_ids.add(entry.pk)

    def restore_sales(self, random: Random) -> None:
        entry = self.shop.entries.get(pk=one_of(sorted(self.void_ids), random))
        self.memory.note(f"restores the sales e{entry.pk}")
        if self._attempt(self.typed[entry.pk], lambda: entries.restore(entry, user=self.user)):
            self.void_ids.remove(entry.pk)
