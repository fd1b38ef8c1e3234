"""Keeps the ledger's sales equal to what the imported lists say, as their rows come and go.

After every change the months that it touched are worked out afresh: ``versions`` and ``months`` say which rows and
typed entries count, and this module voids and posts the difference. The caller holds the shop's lock.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta
from django.db.models import Q
from django.utils.translation import gettext as _

from bookkeeping.common.batches import batches
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import selectors as books
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.models import Channel, Entry
from bookkeeping.sales import fees, line_values, lines, months, overlaps, versions
from bookkeeping.sales.lines import Line
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State, StatementRow

_NOT_IN_A_LIST = ("tax_free_krw", "memo")  # of a typed day, what its rows may be unable to say


def add_rows(
    shop: Shop, new: Sequence[StatementRow], known: Sequence[StatementRow], *, user: User, replaces: bool = False
) -> None:
    """The rows are stored, and linked to their file. ``replaces`` is the answer to ``days_with_other_sales``."""
    reason = _("An imported list counts these sales")
    overlap = overlaps.find(shop, new, known)
    replaced = overlap.same_typed | (overlap.other_typed if replaces else {})
    ledger.void_entries(shop, [entry.pk for entry in replaced], user=user, reason=reason)
    for entry, line in replaced.items():
        shop.replaced_sales.update_or_create(entry=entry, defaults={"listed_on": line.day})
    for old, line in overlap.other_lines.items():
        if replaces:
            shop.statement_rows.filter(pk=old.pk).update(twin=line.pk)
        elif old.is_summary:
            added_keys = [row.key for row in new if row.first_day and Line.of(row).restates(old)]
            shop.statement_rows.filter(pk=old.pk).update(refused=[*old.refused, *added_keys])

    for channel, (first, last) in _days_by_channel([*new, *known]).items():
        follower = _Follower(shop, channel, first, last, user, reason)
        for entry, line in replaced.items():
            if line.channel == channel and line.vat_krw is None and entry in overlap.same_typed:
                follower.keep_typed(line, {name: entry.typed[name] for name in _NOT_IN_A_LIST if name in entry.typed})
        follower.run()


def delete_rows(shop: Shop, rows: Sequence[StatementRow], *, user: User, reason: str) -> None:
    """What they replaced counts again, with what a person had typed on top."""
    entries = shop.entries.live().in_bulk({row.entry_id for row in rows if row.state == State.LINKED})
    for row in rows:
        if row.twin_id:  # what it replaced stays replaced, by what replaced it in turn
            shop.statement_rows.filter(twin=row.pk).update(twin=row.twin_id)
    for batch in batches(row.pk for row in rows):
        shop.statement_rows.filter(pk__in=batch).delete()
    ledger.void_entries(shop, entries.keys(), user=user, reason=reason)
    for batch in batches(entries):
        shop.statement_rows.filter(entry__in=batch).update(state=State.TWIN)

    for channel, (first, last) in _days_by_channel(rows).items():
        follower = _Follower(shop, channel, first, last, user, reason)
        for row in rows:
            if row.channel == channel and row.entry_id in entries:
                follower.keep_typed(Line.of(row), entries[row.entry_id].typed)
        follower.run()


def after_change(sale: Entry, *, user: User, before: tuple[str, date] | None = None) -> None:
    """A person has edited, voided or restored it. ``before`` is the channel and day that an edited sale had."""
    shop = sale.shop
    shop.replaced_sales.filter(entry=sale).delete()
    had_given_way = sale.statement_rows.exists() and not sale.statement_rows.filter(state=State.LINKED).exists()
    if had_given_way and not sale.is_void:
        raise RefusedError(_("Another list counts these sales now. Undo that import to bring this entry back."))
    for channel, day in {(sale.channel, sale.purchased_on), before or (sale.channel, sale.purchased_on)}:
        follow(shop, channel, day, day, user=user)
    sale.refresh_from_db()


def after_reopening(shop: Shop, first: date, last: date, *, user: User) -> None:
    for channel in Channel.values:
        follow(shop, channel, first, last, user=user)


def follow(shop: Shop, channel: str, first: date, last: date, *, user: User) -> None:
    has_rows = shop.statement_rows.filter(channel=channel, day__range=(first.replace(day=1), books.month_end(last)))
    if has_rows.exists() or shop.replaced_sales.exists():
        _Follower(shop, channel, first, last, user, _("To count the month's sales once")).run()


def _days_by_channel(rows: Iterable[StatementRow]) -> dict[str, tuple[date, date]]:
    days = defaultdict[str, set[date]](set)
    for row in rows:
        days[row.channel].update((row.first_day or row.day, row.day))
    return {channel: (min(its_days), max(its_days)) for channel, its_days in days.items() if channel}


def _place(line: Line) -> tuple[object, ...]:
    """Lines in one place are versions of one entry."""
    return (line.key,) if line.is_invoice else (line.day, line.is_month_total)


class _Follower:
    """One channel's rows and sales in some whole months or, where that is enough, on some days."""

    def __init__(self, shop: Shop, channel: str, first: date, last: date, user: User, reason: str) -> None:
        self._shop = shop
        self._channel = channel
        self._user = user
        self._reason = reason
        self._first, self._last = lines.whole_months(shop, channel, first, last)
        self._is_day_by_day = self._has_only_days()
        if self._is_day_by_day:  # a long list comes in batches, and each would read its whole month
            self._first, self._last = first, last
        self._lines = lines.between(shop, channel, self._first, self._last)
        self._entries = shop.entries.in_bulk({line.entry_id for line in self._lines if line.entry_id})
        self._typed_by_place: dict[tuple[object, ...], dict[str, Any]] = {}

    def keep_typed(self, line: Line, typed: dict[str, Any]) -> None:
        """Hands what a person typed on to the entry that takes the line's place."""
        if typed:
            self._typed_by_place.setdefault(_place(line), typed)

    def run(self) -> None:
        typed = self._typed_sales()
        restatable = [line for line in self._lines if line.is_summary or line.is_month_total]
        downloads = lines.downloads_of(self._shop, restatable)
        days = _by_month(versions.of_days(self._lines, downloads))
        totals = {month: months.listed_totals(its, downloads) for month, its in _by_month(restatable).items()}
        current = {line for its in days.values() for line in its}
        current |= {line for its in totals.values() for total in its for line in total}
        voided = self._voided_by_a_person(current)

        claims = []
        for month in self._months():
            its_typed = [entry for entry in typed if entry.purchased_on.replace(day=1) == month]
            is_closed = bool(books.closed_days(self._shop, month, books.month_end(month)))
            claims.append(
                months.counted(days[month], totals.get(month, []), its_typed, voided=voided, is_closed=is_closed)
            )
        counted_lines = {line for claim in claims for line in claim.lines}
        counted_typed = {entry for claim in claims for entry in claim.typed}

        # Voiding comes first, since the ledger never holds a month's total beside its days.
        self._void_listed(counted_lines, voided)
        self._void_typed([entry for entry in typed if not entry.is_void and entry not in counted_typed])
        self._restore_typed([entry for entry in typed if entry.is_void and entry in counted_typed])
        self._post([line for line in self._lines if line in counted_lines and not line.is_booked])
        for month in self._months():
            if self._is_day_by_day:
                charged = lines.fees_in(self._shop, self._channel, month)
            else:
                charged = months.charged(days[month], totals.get(month, []))
            fees.follow(self._shop, self._channel, month, charged, user=self._user)

    def _has_only_days(self) -> bool:
        sales = self._shop.entries.filter(channel=self._channel, purchased_on__range=(self._first, self._last))
        competing = sales.filter(Q(is_month_total=True, is_void=False) | Q(replacement__isnull=False))
        return not competing.exists() and lines.simply_add_up(self._shop, self._channel, self._first, self._last)

    def _months(self) -> list[date]:
        count = (self._last.year - self._first.year) * 12 + self._last.month - self._first.month + 1
        return [self._first + relativedelta(months=number, day=1) for number in range(count)]

    def _typed_sales(self) -> list[Entry]:
        """The live ones, and those that may come back because no day's rows count them."""
        listed_days = {line.day for line in self._lines if not line.is_month_total}
        sales = overlaps.typed_sales(self._shop, self._channel, self._first, self._last)
        sales = sales.filter(Q(is_void=False) | Q(replacement__isnull=False)).select_related("replacement")
        return [
            sale for sale in sales.order_by("pk") if not sale.is_void or sale.replacement.listed_on not in listed_days
        ]

    def _voided_by_a_person(self, current: Collection[Line]) -> set[Line]:
        """A later version of a day that was voided stays out too."""
        voided = {line for line in self._lines if line.is_booked and self._entries[line.entry_id or 0].is_void}
        outdated = {_place(line): line.entry_id for line in voided if line not in current and not line.twin_id}
        for line in current if outdated else ():
            if not line.is_booked and _place(line) in outdated:
                lines.set_state(self._shop, [line], State.LINKED, outdated[_place(line)])
                voided.add(line)
        return voided

    def _void_listed(self, counted: Collection[Line], voided: Collection[Line]) -> None:
        """An entry goes if any of its rows no longer counts. The others are then posted again."""
        idle = [line for line in self._lines if line not in counted and line not in voided]
        ending_ids = {line.entry_id or 0 for line in idle if line.is_booked}
        ledger.void_entries(self._shop, ending_ids, user=self._user, reason=self._reason)
        by_entry = defaultdict[int | None, list[Line]](list)
        for line in self._lines:
            if line.entry_id in ending_ids:
                self.keep_typed(line, self._entries[line.entry_id].typed)
                by_entry[line.entry_id].append(line)
        by_entry[None] = [line for line in idle if line.entry_id is None]
        for entry_id, its_lines in by_entry.items():
            lines.set_state(self._shop, its_lines, State.TWIN, entry_id)

    def _void_typed(self, entries: list[Entry]) -> None:
        ledger.void_entries(self._shop, [entry.pk for entry in entries], user=self._user, reason=self._reason)
        for entry in entries:
            self._shop.replaced_sales.update_or_create(entry=entry, defaults={"listed_on": None})

    def _restore_typed(self, entries: list[Entry]) -> None:
        for entry in entries:
            ledger.set_void(entry, void=False, user=self._user, reason=self._reason)
        self._shop.replaced_sales.filter(entry__in=entries).delete()

    def _post(self, unbooked: list[Line]) -> None:
        """Rows that had different entries get different ones again, so that what was typed on each still fits."""
        by_former_entry = defaultdict[int | None, list[Line]](list)
        for line in unbooked:
            was_edited = line.entry_id is not None and self._entries[line.entry_id].typed
            is_restated = _place(line) in self._typed_by_place and (line.is_summary or line.is_month_total)
            by_former_entry[line.entry_id if was_edited and not is_restated else None].append(line)
        sales = []
        typed = []
        for entry_id, its_lines in by_former_entry.items():
            for values, of_the_sale in line_values.sales_of(self._shop, its_lines):
                sales.append((values, of_the_sale))
                handed_on = self._typed_by_place.pop(_place(of_the_sale[0]), {})
                typed.append(self._entries[entry_id].typed if entry_id else handed_on)

        entries = ledger.post_entries(self._shop, [values for values, _lines in sales], user=self._user, typed={})
        for entry, (_values, of_the_sale) in zip(entries, sales, strict=True):
            lines.set_state(self._shop, of_the_sale, State.LINKED, entry.pk)
        edits = {entry.pk: fields for entry, fields in zip(entries, typed, strict=True) if fields}
        ledger.amend_entries(self._shop, edits, user=self._user, reason=self._reason)


def _by_month(its_lines: Iterable[Line]) -> defaultdict[date, list[Line]]:
    by_month = defaultdict[date, list[Line]](list)
    for line in its_lines:
        by_month[line.month].append(line)
    return by_month
