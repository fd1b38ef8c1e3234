"""Reads of the imported rows."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import BooleanField, Count, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet, Sum

from bookkeeping.ledger import periods
from bookkeeping.ledger.identity import Seller
from bookkeeping.ledger.sellers import seller_keys
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Question, Source, State, StatementRow

# Each of these is one question for all its rows.
_ABOUT_COUNTERPARTY = Q(question=Question.COUNTERPARTY)
_ABOUT_INVOICE = Q(question=Question.PAYMENT) & ~Q(source=Source.BANK)


@dataclass(frozen=True)
class Waiting:
    questions: int
    unbooked: int
    unbooked_krw: int


def waiting(shop: Shop, first: date | None = None, last: date | None = None) -> Waiting:
    """Rows that are in no total yet."""
    rows = shop.statement_rows.filter(
        state__in=(State.OPEN, State.ASKED), day__range=(first or date.min, last or date.max)
    )
    is_open = Q(state=State.OPEN)
    return Waiting(
        **rows.aggregate(
            questions=Count("pk", filter=~is_open & ~_ABOUT_COUNTERPARTY & ~_ABOUT_INVOICE)
            + Count("counterparty", filter=_ABOUT_COUNTERPARTY, distinct=True)
            + Count("asked_entry", filter=_ABOUT_INVOICE, distinct=True),
            unbooked=Count("pk", filter=is_open),
            unbooked_krw=Sum(F("amount_krw") - F("settled_krw"), filter=is_open, default=0),
        )
    )


def unbooked_totals(shop: Shop, *, with_unsure_sellers: bool) -> dict[str, int]:
    """The number and sum of the unbooked rows, with or without those that a question about a seller stands for."""
    rows = shop.statement_rows.filter(state=State.OPEN)
    if not with_unsure_sellers:
        rows = rows.exclude(pk__in=rows_without_account(shop))
    return rows.aggregate(count=Count("pk"), total_krw=Sum(F("amount_krw") - F("settled_krw"), default=0))


def rows_without_account(shop: Shop) -> QuerySet[StatementRow]:
    """Those that booking left for an answer about their account. One of a closed period could not take it."""
    return _in_open_periods(shop, shop.statement_rows.filter(state=State.OPEN, needs_account=True))


def untried_rows(shop: Shop) -> QuerySet[StatementRow]:
    """Purchases that nobody has asked to book yet."""
    return _in_open_periods(shop, shop.statement_rows.filter(state=State.OPEN, needs_account=False, amount_krw__gt=0))


def _in_open_periods(shop: Shop, rows: QuerySet[StatementRow]) -> QuerySet[StatementRow]:
    for days in periods.closed_ranges(shop):
        rows = rows.exclude(day__range=days)
    return rows


def count_unsure_sellers(shop: Shop) -> int:
    """Each is one question, however many of its rows wait."""
    sellers = rows_without_account(shop).values_list(*Seller._fields).distinct()
    return len(set(seller_keys(map(Seller._make, sellers)).values()))


def rows_in(shop: Shop, state: State, search: str = "") -> QuerySet[StatementRow]:
    rows = shop.statement_rows.filter(state=state).order_by("-day", "-pk")
    return rows.filter(merchant__icontains=search) if search else rows


def questions(shop: Shop, search: str = "") -> QuerySet[StatementRow]:
    """Without those about counterparties. Of the rows that may pay one invoice, the first stands for all."""
    of_its_invoice = shop.statement_rows.filter(_ABOUT_INVOICE, asked_entry=OuterRef("asked_entry"))
    rows = rows_in(shop, State.ASKED, search).exclude(_ABOUT_COUNTERPARTY)
    rows = rows.exclude(_ABOUT_INVOICE & Exists(of_its_invoice.filter(pk__lt=OuterRef("pk"))))
    has_more = Q(Exists(of_its_invoice.filter(pk__gt=OuterRef("pk"))))
    return rows.annotate(is_one_of_several=ExpressionWrapper(_ABOUT_INVOICE & has_more, BooleanField()))


def in_hometax(shop: Shop) -> QuerySet[StatementRow, Any]:
    """The ids of the entries that one of Hometax's lists has."""
    return shop.statement_rows.filter(in_hometax=True, entry__isnull=False).values_list("entry", flat=True)
