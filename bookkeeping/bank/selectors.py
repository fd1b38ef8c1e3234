"""Reads of the bank's rows, by counterparty."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum

from bookkeeping.bank import choices
from bookkeeping.bank.models import Counterparty
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.defaults import stock_account
from bookkeeping.ledger.models import Channel, Entry, Evidence
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation.bank import meanings, words
from bookkeeping.reconciliation.bank.debts import OWED_FOR
from bookkeeping.reconciliation.bank.meanings import Purpose
from bookkeeping.reconciliation.bank.scope import bank_rows
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Question, State, StatementRow

_MOST_ASKED = 20  # counterparties on one page
_MOST_SHOWN = 3  # rows in a question
_MOST_PARTNERS = 100
_UNEXPLAINED = F("amount_krw") - F("settled_krw")


@dataclass(frozen=True)
class Asked:
    """One question, for a counterparty's withdrawals or its deposits."""

    rows: list[StatementRow]  # the newest few
    count: int
    total_krw: int
    is_deposit: bool
    suggestion: str
    likely: list[choices.Choice]

    @property
    def all_choices(self) -> list[tuple[Any, list[choices.Choice]]]:
        return choices.grouped(is_deposit=self.is_deposit)


def has_rows(shop: Shop) -> bool:
    return bank_rows(shop).exists()


def unexplained_rows(shop: Shop) -> QuerySet[StatementRow]:
    """Those that wait for an answer about their counterparty."""
    return bank_rows(shop).filter(state=State.ASKED, question=Question.COUNTERPARTY)


def questions(shop: Shop) -> list[Asked]:
    """The largest sums first. A counterparty's deposits wait for the answer about its withdrawals."""
    sums = (
        unexplained_rows(shop)
        .values("counterparty")
        .annotate(
            out_krw=Sum(_UNEXPLAINED, filter=Q(amount_krw__gt=0), default=0),
            in_krw=Sum(_UNEXPLAINED, filter=Q(amount_krw__lt=0), default=0),
        )
    )
    largest = sums.order_by(F("in_krw") - F("out_krw"), "counterparty")[:_MOST_ASKED]
    asked = [question_about(shop, each["counterparty"], is_deposit=not each["out_krw"]) for each in largest]
    return [question for question in asked if question]


def question_about(shop: Shop, counterparty: str, *, is_deposit: bool) -> Asked | None:
    rows = unexplained_rows(shop).filter(direction(is_deposit), counterparty=counterparty)
    newest = list(rows.order_by("-day", "-pk")[:_MOST_SHOWN])
    if not newest:
        return None
    suggestion = words.suggestion_for(newest[0]) or _account_of_withdrawals(shop, newest[0])
    stock = stock_account(shop) if shop.trade else Account.GOODS
    likely = choices.likely(suggestion, stock, is_deposit=is_deposit)
    sums = rows.aggregate(count=Count("pk"), total_krw=Sum(_UNEXPLAINED, default=0))
    return Asked(newest, sums["count"], abs(sums["total_krw"]), is_deposit, suggestion, likely)


def by_counterparty(shop: Shop, search: str = "") -> QuerySet[StatementRow, Any]:
    """A line for each counterparty and meaning, the latest first."""
    rows = bank_rows(shop).exclude(state=State.TWIN)
    if search:
        rows = rows.filter(merchant__icontains=search)
    lines = rows.values("counterparty", "meaning").annotate(
        row_id=Max("pk"), name=Min("merchant"), count=Count("pk"), total_krw=Sum("amount_krw"), last=Max("day")
    )
    return lines.order_by("-last", "counterparty", "meaning")


def awaited(shop: Shop) -> dict[str, Any]:
    """The count, sum and first day of payments that are in no total, because their invoices have not come."""
    rows = bank_rows(shop).filter(state=State.EXPLAINED, meaning=Purpose.AWAITED)
    return rows.aggregate(count=Count("pk"), total_krw=Sum(_UNEXPLAINED), since=Min("day"))


def rows_of(shop: Shop, key: str) -> QuerySet[StatementRow]:
    rows = bank_rows(shop).filter(counterparty=key).exclude(state=State.TWIN).order_by("-day", "-pk")
    return rows.select_related("entry").prefetch_related("settlements__entry", "settlements__listed")


def said_of(shop: Shop, key: str) -> Counterparty:
    """Unsaved if nothing was said."""
    return shop.counterparties.filter(key=key).first() or Counterparty(shop=shop, key=key)


def partners(shop: Shop, row: StatementRow) -> list[Entry]:
    """One entry for each seller or customer whose invoice the row's counterparty might be paying."""
    near = shop.entries.live().filter(purchased_on__range=_around(row.day, OWED_FOR), is_from_bank=False)
    if row.amount_krw < 0:
        near = near.sales().filter(channel=Channel.TAX_INVOICE)
    else:
        near = near.spending().filter(evidence__in=(*INVOICES, Evidence.DELIVERY_NOTE), fees=None)
    newest = near.exclude(merchant="").values("merchant", "business_number").annotate(newest=Max("pk"))
    return list(shop.entries.filter(pk__in=newest.values("newest")).order_by("merchant")[:_MOST_PARTNERS])


def _account_of_withdrawals(shop: Shop, row: StatementRow) -> str:
    """A deposit from someone whom the shop pays is most often a refund."""
    if row.amount_krw >= 0:
        return ""
    said = said_of(shop, row.counterparty).withdrawals_mean
    return said if meanings.makes_entry(said) else ""


def direction(is_deposit: bool) -> Q:
    return Q(amount_krw__lt=0) if is_deposit else Q(amount_krw__gt=0)


def _around(day: date, reach: timedelta) -> tuple[date, date]:
    return day - reach, day + reach
