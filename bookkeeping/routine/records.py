"""Reads what the books and the lists show of some costs, in one shape."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import is_account
from bookkeeping.ledger.identity import name_key
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.reconciliation.bank import words
from bookkeeping.reconciliation.bank.meanings import Purpose
from bookkeeping.reconciliation.purchases import entry_token, row_token
from bookkeeping.routine.models import RecurringCost
from bookkeeping.routine.withholding import Worker
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import WAITING, Source, State

_ENTRY_COLUMNS = ("purchased_on", "total_krw", "merchant", "business_number", "evidence", "account", "is_from_bank")
_ROW_COLUMNS = ("day", "amount_krw", "merchant", "business_number", "evidence")


class Record(NamedTuple):
    """An entry, or a list's row that has none yet."""

    day: date
    total_krw: int
    merchant: str
    business_number: str
    evidence: str
    account: str  # a row may have none
    is_from_bank: bool
    entry_id: int | None = None
    row_id: int | None = None
    is_asked_about: bool = False

    @classmethod
    def of(cls, entry: Entry) -> "Record":
        return cls(*(getattr(entry, name) for name in (*_ENTRY_COLUMNS, "pk")))

    @property
    def token(self) -> str:
        return entry_token(self.entry_id) if self.entry_id else row_token(self.row_id or 0)


def in_accounts(shop: Shop, first: date, last: date, accounts: Collection[str], least_krw: int) -> list[Record]:
    """Without day labourers, who come when they are needed."""
    parts = selectors.parts(shop, first, last).filter(account__in=accounts, total_krw__gte=least_krw)
    paid = Entry.objects.filter(pk__in=parts.values("entry"), account__in=accounts)
    return _purchases(paid.exclude(merchant="").exclude(wage__worker=Worker.DAY_LABOURER))


def like(shop: Shop, first: date, last: date, costs: Sequence[RecurringCost]) -> list[Record]:
    """All that may be one of the costs."""
    if not costs:
        return []
    return [*_entries_like(shop, first, last, costs), *_waiting_rows(shop, first, last)]


def _entries_like(shop: Shop, first: date, last: date, costs: Sequence[RecurringCost]) -> list[Record]:
    is_alike = Q(total_krw__in={cost.total_krw for cost in costs})
    is_alike |= Q(business_number__in={cost.business_number for cost in costs} - {""})
    is_alike |= Q(account__in={cost.account for cost in costs}, business_number="")
    is_alike |= Q(account__in={cost.account for cost in costs if not cost.business_number})
    for name in {name_key(cost.merchant) or cost.merchant for cost in costs} | {cost.merchant for cost in costs}:
        is_alike |= Q(merchant__icontains=name)
    return _purchases(shop.entries.live().filter(is_alike, purchased_on__range=(first, last), is_sample=False))


def _purchases(entries: QuerySet[Entry]) -> list[Record]:
    """Without a platform's fees, which come with its sales."""
    return [Record(*row) for row in entries.filter(kind=Kind.PURCHASE, fees=None).values_list(*_ENTRY_COLUMNS, "pk")]


def _waiting_rows(shop: Shop, first: date, last: date) -> list[Record]:
    """With the transfers whose invoice is still to come."""
    spent = shop.statement_rows.filter(day__range=(first, last), channel="", amount_krw__gt=0)
    unbooked = spent.filter(state__in=(*WAITING, State.EXPLAINED))
    unbooked = unbooked.filter(Q(state__in=WAITING) | Q(meaning=Purpose.AWAITED))
    found = []
    for row in unbooked.values_list(*_ROW_COLUMNS, "pk", "source", "state", "meaning", "method", named=True):
        meaning = row.meaning if is_account(row.meaning) else words.suggested_by(row.merchant, row.method)
        record = Record(
            day=row.day,
            total_krw=row.amount_krw,
            merchant=row.merchant,
            business_number=row.business_number,
            evidence=row.evidence,
            account=meaning if is_account(meaning) else "",
            is_from_bank=row.source == Source.BANK,
            row_id=row.pk,
            is_asked_about=row.state == State.ASKED,
        )
        found.append(record)
    return found
