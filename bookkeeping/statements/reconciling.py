"""Brings the waiting rows up to date with the ledger, and gives entries what their rows know."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from django.core.cache import cache
from django.db import connection, transaction
from django.db.models import F, OuterRef, Q, Subquery
from django.utils.translation import gettext as _

from bookkeeping.ledger import matching, periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.matching import INVOICES, Facts
from bookkeeping.ledger.models import Basis, Entry, EntryQuerySet, Revision
from bookkeeping.ledger.values import SALE_KINDS
from bookkeeping.receipts.models import Posting
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements import entries, matcher
from bookkeeping.statements.matcher import Purchase
from bookkeeping.statements.models import PENDING, State, StatementRow

# In SQL, since bulk_update builds a CASE for every cell.
_UPDATE = (
    "UPDATE statements_statementrow"
    " SET state = %s, question = %s, entry_id = %s, asked_entry_id = %s, twin_id = %s, filled = %s WHERE id = %s"
)


@transaction.atomic
def reconcile(shop: Shop, around: date | None = None) -> None:
    lock_shop(shop.pk)
    pending = shop.statement_rows.filter(state__in=PENDING)
    if around:
        days = (around - 2 * matching.NEARBY, around + 2 * matching.NEARBY)
        if not pending.filter(day__range=days).exists():
            return
        pending = pending.filter(day__range=days)
    _follow_void_entries(shop)
    rows = list(pending.order_by("pk"))
    if not rows:
        return
    before = [_standing(row) for row in rows]
    matcher.match(_waiting(shop, rows), _booked(shop, rows))
    changed = [row for row, was in zip(rows, before, strict=True) if _standing(row) != was]
    # Near one day, only what is certain is kept: a question may rest on rows that were not loaded.
    save([row for row in changed if row.entry_id] if around else changed, shop)


def catch_up(shop: Shop) -> None:
    """Entries are also typed, corrected and voided by hand, so pages look again whenever the ledger has moved."""
    newest = Revision.objects.filter(entry__shop=shop).order_by("-pk").values_list("pk", "made_at").first()
    if cache.get(f"reconciled:{shop.pk}") != newest:
        reconcile(shop)
        cache.set(f"reconciled:{shop.pk}", newest, 3600)


def after_posting(instance: Posting, created: bool, **_signal: Any) -> None:
    if created and not instance.entry.is_sample:
        instance.entry.statement_rows.update(filled={})  # the photo now vouches for it, so no undo takes it back
        reconcile(instance.entry.shop, around=instance.entry.purchased_on)


def save(rows: Sequence[StatementRow], shop: Shop) -> None:
    _fill_entries(shop, [row for row in rows if row.entry_id and not row.channel])
    with connection.cursor() as cursor:
        cursor.executemany(_UPDATE, [(*_standing(row), json.dumps(row.filled), row.pk) for row in rows])


def take_back(shop: Shop, rows: list[StatementRow], user: User, reason: str) -> None:
    """Only what nobody has changed since."""
    live = shop.entries.filter(is_void=False).in_bulk([row.entry_id for row in rows])
    changes = defaultdict[int, dict[str, Any]](dict)
    for row in rows:
        if entry := live.get(row.entry_id):
            values = entry.values
            changes[entry.pk] |= {name: was for name, (was, now) in row.filled.items() if getattr(values, name) == now}
    ledger.amend_entries(shop, changes, user=user, reason=reason)


def purchases(shop: Shop) -> EntryQuerySet:
    return Entry.objects.live().filter(shop=shop, is_sample=False).exclude(kind__in=SALE_KINDS)


def _standing(row: StatementRow) -> tuple[str | int | None, ...]:
    return str(row.state), str(row.question), row.entry_id, row.asked_entry_id, row.twin_id


def _follow_void_entries(shop: Shop) -> None:
    """A voided photo or invoice leaves its charges unexplained. Voiding an entry that a row made is the last word."""
    voided = shop.statement_rows.filter(entry__is_void=True, entry__covered_by=None)
    were_payments = Q(entry__evidence__in=INVOICES) & ~Q(evidence__in=INVOICES)
    voided.filter(~Q(entry__basis=Basis.STATEMENT) | were_payments, channel="").update(
        state=State.OPEN, entry=None, filled={}
    )


def _waiting(shop: Shop, rows: list[StatementRow]) -> list[Purchase]:
    defaults, by_lead = Defaults(shop), dict[int, Purchase]()
    for row in sorted(rows, key=lambda row: row.state == State.TWIN):
        if row.state == State.TWIN and row.twin_id and row.twin_id not in by_lead:
            continue  # its twin was set aside, or is not among these days
        lead = row.twin_id if row.state == State.TWIN and row.twin_id else row.pk
        purchase = by_lead.setdefault(lead, Purchase([]))
        purchase.rows.append(row)
        purchase.layouts.add(row.layout)
        purchase.facts.append(row.facts)
        if (rule := defaults.find(row.business_number, row.merchant)) and rule.name:
            purchase.facts.append(row.facts._replace(merchant=rule.name))
    return list(by_lead.values())


def _booked(shop: Shop, rows: list[StatementRow]) -> list[Purchase]:
    reaches = [(row.day, matcher.REFUNDED_WITHIN if row.amount_krw < 0 else matching.PAID_WITHIN) for row in rows]
    days = (min(day - reach for day, reach in reaches), max(day + reach for day, reach in reaches))
    found = purchases(shop).filter(purchased_on__range=days).order_by("pk").values_list("pk", "basis", *Facts._fields)
    booked = {pk: Purchase([Facts(*facts)], pk, may_be_several=basis != Basis.STATEMENT) for pk, basis, *facts in found}
    paid = defaultdict[tuple[int, str], int](int)
    linked = shop.statement_rows.filter(state=State.LINKED, channel="", day__range=days)
    for row in linked.annotate(cover_id=F("entry__covered_by")):
        if purchase := booked.get(row.cover_id or row.entry_id):
            if purchase.facts[0].evidence in INVOICES and row.evidence not in INVOICES:
                paid[purchase.entry_id or 0, row.layout] += row.amount_krw
                purchase.paid_krw = max(purchase.paid_krw, paid[purchase.entry_id or 0, row.layout])
            if row.amount_krw == purchase.facts[0].total_krw:
                purchase.facts.append(row.facts)
                purchase.layouts.add(row.layout)
    return [*booked.values(), *_parts(shop, days, booked)]


def _parts(shop: Shop, days: tuple[date, date], booked: dict[int, Purchase]) -> Iterable[Purchase]:
    """Charges and payments that an entry counts, so that another list's copy of one finds that entry."""
    parts: dict[tuple[object, ...], list[Purchase]] = defaultdict(list)
    covered = shop.entries.filter(covered_by__isnull=False, purchased_on__range=days)
    by_entry = {pk: Purchase([Facts(*facts)], pk) for pk, *facts in covered.values_list("pk", *Facts._fields)}
    whole = Subquery(Entry.objects.filter(pk=OuterRef("entry")).values("total_krw"))
    linked = shop.statement_rows.filter(state=State.LINKED, channel="", day__range=days)
    for row in linked.filter(entry__covered_by__isnull=False) | linked.exclude(amount_krw=whole):
        alike = parts[row.entry_id, row.day, row.amount_krw]
        part = by_entry.get(row.entry_id or 0) or next((each for each in alike if row.layout not in each.layouts), None)
        if part is None and row.entry_id in booked:
            alike.append(part := Purchase([], row.entry_id))
            booked[row.entry_id].may_be_several = False
        if part:
            part.facts.append(row.facts)
            part.layouts.add(row.layout)
    return [*by_entry.values(), *(part for alike in parts.values() for part in alike)]


def _fill_entries(shop: Shop, rows: list[StatementRow]) -> None:
    if not rows:
        return
    days = (min(row.day for row in rows) - matching.NEARBY, max(row.day for row in rows) + matching.NEARBY)
    open_entries = periods.still_open(shop, purchases(shop)).filter(purchased_on__range=days)
    current: dict[int, dict[str, Any]] = {
        each["pk"]: dict(each) for each in open_entries.values("pk", *entries.COMPARED)
    }
    changes = defaultdict[int, dict[str, Any]](dict)
    for row in rows:
        if (entry := current.get(row.entry_id or 0)) and (added := entries.additions(entry, row)):
            row.filled |= {name: [_unsigned(entry[name]), value] for name, value in added.items()}
            entry |= added
            changes[entry["pk"]] |= added
    if changes:
        ledger.amend_entries(shop, changes, user=None, reason=_("Filled in from a statement"))


def _unsigned(value: object) -> object:
    return abs(value) if isinstance(value, int) else value
