"""Reads of the imported rows."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum

from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Question, State, StatementRow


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
    is_about_counterparty = Q(question=Question.COUNTERPARTY)  # one question for all its rows
    return Waiting(
        **rows.aggregate(
            questions=Count("pk", filter=~is_open & ~is_about_counterparty)
            + Count("counterparty", filter=is_about_counterparty, distinct=True),
            unbooked=Count("pk", filter=is_open),
            unbooked_krw=Sum(F("amount_krw") - F("settled_krw"), filter=is_open, default=0),
        )
    )


def rows_in(shop: Shop, state: State, search: str = "") -> QuerySet[StatementRow]:
    rows = shop.statement_rows.filter(state=state).order_by("-day", "-pk")
    return rows.filter(merchant__icontains=search) if search else rows


def in_hometax(shop: Shop) -> QuerySet[StatementRow, Any]:
    """The ids of the entries that one of Hometax's lists has."""
    return shop.statement_rows.filter(in_hometax=True, entry__isnull=False).values_list("entry", flat=True)
