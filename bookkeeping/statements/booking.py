"""What the owner does with waiting rows: book them, answer for them, or set them aside."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Entry
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements import entries, reconciling
from bookkeeping.statements.models import Question, Source, State, StatementRow


@transaction.atomic
def book(shop: Shop, row_ids: Collection[int], *, user: User, account: str = "") -> list[Entry]:
    """Rows that have meanwhile found an entry or raised a question are left, as are those of a closed period."""
    reconciling.reconcile(shop)
    open_rows, wanted = shop.statement_rows.filter(state=State.OPEN), set(row_ids)
    for days in periods.closed_ranges(shop):
        open_rows = open_rows.exclude(day__range=days)
    booked = post(shop, [row for row in open_rows.order_by("day", "pk") if row.pk in wanted], user, account)
    reconciling.reconcile(shop)
    return booked


def post(shop: Shop, rows: Sequence[StatementRow], user: User, account: str = "") -> list[Entry]:
    groups = with_twins(shop, rows)
    booked = ledger.post_entries(shop, [entries.values_of(group, account) for group in groups], user=user)
    for entry, group in zip(booked, groups, strict=True):
        for row in group:
            row.settle(State.LINKED, entry_id=entry.pk)
    reconciling.save([row for group in groups for row in group], shop)
    return booked


def link(shop: Shop, rows: Sequence[StatementRow], entry_id: int) -> None:
    linked = [row for group in with_twins(shop, rows) for row in group]
    for row in linked:
        row.settle(State.LINKED, entry_id=entry_id)
    reconciling.save(linked, shop)


def with_twins(shop: Shop, rows: Sequence[StatementRow]) -> list[list[StatementRow]]:
    twins = defaultdict[int | None, list[StatementRow]](list)
    for twin in shop.statement_rows.filter(state=State.TWIN):
        twins[twin.twin_id].append(twin)
    return [[row, *twins[row.pk]] for row in rows]


def asked_about(row: StatementRow) -> str:
    """An answer holds for the purchase that was shown."""
    if row.asked_entry_id:
        return f"e{row.asked_entry_id}"
    return f"r{row.twin_id}" if row.twin_id else row.question


@transaction.atomic
def answer(shop: Shop, row_id: int, *, about: str, yes: bool) -> None:
    """Yes joins the row to what it was compared with; for a cancellation, it says that there was no purchase."""
    reconciling.reconcile(shop)
    row = shop.statement_rows.filter(pk=row_id, state=State.ASKED).exclude(question=Question.INVOICE).first()
    if row is None or asked_about(row) != about:
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    if yes and row.asked_entry_id:
        link(shop, [row], row.asked_entry_id)
    elif yes and row.twin_id:
        shop.statement_rows.filter(twin=row, state=State.TWIN).update(twin=row.twin_id)
        row.settle(State.TWIN, twin_id=row.twin_id)
        row.save()
    else:
        row.refused = row.refused if yes else [*row.refused, about]
        row.settle(State.ASIDE if yes else State.OPEN)
        row.save()
    reconciling.reconcile(shop)


@transaction.atomic
def set_aside(shop: Shop, row_ids: Collection[int], *, aside: bool = True) -> int:
    rows = lock_shop(shop.pk).statement_rows.filter(state=State.OPEN if aside else State.ASIDE).in_bulk(row_ids)
    for row in rows.values():
        row.settle(State.ASIDE if aside else State.OPEN)
    reconciling.save(list(rows.values()), shop)
    reconciling.reconcile(shop)
    return len(rows)


@transaction.atomic
def separate(shop: Shop, row_id: int, *, user: User) -> None:
    """The owner says that a row was matched to the wrong entry."""
    row = lock_shop(shop.pk).statement_rows.filter(pk=row_id, state=State.LINKED, channel="").first()
    if row is None or row.entry is None or not can_separate(row):
        raise RefusedError(_("This entry was made from this row. Void the entry instead."))
    reconciling.take_back(shop, [row], user, _("Separated from a statement row"))
    row.refused, row.filled = [*row.refused, f"e{row.entry_id}"], {}
    row.settle(State.OPEN)
    row.save()
    reconciling.reconcile(shop)


def can_separate(row: StatementRow) -> bool:
    entry = row.entry
    if entry is None or row.channel:
        return False
    if entry.basis != Basis.STATEMENT or entry.postings.exists():
        return True
    return row.source != Source.INVOICE and entry.statement_rows.count() > 1
