"""Where each of a bookkeeper's shops stands."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import Count, Exists, Expression, F, OrderBy, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from bookkeeping.assistant import handoffs
from bookkeeping.assistant.models import Handoff
from bookkeeping.chasing import lacking
from bookkeeping.chasing.models import AskedPurchase, EvidenceRequest
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.models import ClosedPeriod
from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import Membership, Shop, User, roles_with
from bookkeeping.statements.models import Question, Source, State, Statement, StatementRow
from bookkeeping.tax import selectors as tax

# A column's name in the address: what it is sorted by, and whether the largest or latest comes first.
_SORTS: dict[str, tuple[F | Expression, bool]] = {
    "shop": (F("name"), False),
    "receipts": (F("waiting"), True),
    "rows": (F("waiting_rows"), True),
    "evidence": (F("unevidenced"), True),
    "upload": (F("uploaded_at"), False),  # who has been silent longest
    "asked": (F("asked_at"), True),
    "closed": (F("closed_until"), False),
    "handoffs": (F("unanswered") + F("unread"), True),
}


@dataclass(frozen=True)
class Sort:
    name: str = "receipts"
    is_reversed: bool = False

    @classmethod
    def named(cls, name: str, *, is_reversed: bool) -> "Sort":
        return cls(name, is_reversed) if name in _SORTS else cls()

    @property
    def is_descending(self) -> bool:
        return _SORTS[self.name][1] != self.is_reversed

    @property
    def order(self) -> OrderBy:
        """A shop that never uploaded, was never asked or never closed counts as the earliest."""
        column = _SORTS[self.name][0]
        return column.desc(nulls_last=True) if self.is_descending else column.asc(nulls_first=True)


@dataclass(frozen=True)
class LastRequest:
    id: int
    made_at: datetime
    asked: int
    answered: int


@dataclass(frozen=True)
class Client:
    shop: Shop
    receipts: int
    rows: int
    missing_months: list[date]
    glance: tax.Glance
    closed_until: date | None
    unanswered_handoffs: int = 0
    unread_replies: int = 0
    unevidenced: int = 0
    cards_without_photo: int = 0
    uploaded_at: datetime | None = None
    last_request: LastRequest | None = None
    may_ask: bool = False


def shops_of(user: User, search: str = "", sort: Sort | None = None) -> QuerySet[Shop]:
    """Unless told otherwise, those with the most waiting receipts come first."""
    shops = Shop.objects.filter(memberships__user=user, memberships__role__in=roles_with("read_books"))
    if search := clean_text(search):
        shops = shops.filter(Q(name__icontains=search) | Q(business_number__startswith=re.sub("[- ]", "", search)))
    own_handoffs = handoffs.asked_by(user)
    visible_handoffs = Handoff.objects.all() if handoffs.is_open_to(user) else own_handoffs
    keepers = Membership.objects.filter(user=user, role__in=roles_with("edit_books"))
    today = timezone.localdate()
    shops = shops.annotate(
        waiting=_count_by_shop(Receipt.objects.waiting()),
        waiting_rows=_waiting_rows(),
        unanswered=_count_by_shop(visible_handoffs.filter(handoffs.UNANSWERED), "turn__shop"),
        unread=_count_by_shop(own_handoffs.filter(handoffs.UNREAD), "turn__shop"),
        closed_until=_latest(ClosedPeriod.objects.filter(reopened_at=None), "ends_on"),
        unevidenced=_count_by_shop(lacking.without_qualified_evidence(today)),
        cards_without_photo=_count_by_shop(lacking.card_without_photo(today)),
        uploaded_at=_last_upload(),
        request_id=_latest(EvidenceRequest.objects.all(), "pk"),
        asked_at=_latest(EvidenceRequest.objects.all(), "made_at"),
        may_ask=Exists(keepers.filter(shop=OuterRef("pk"))),
    )
    asked = AskedPurchase.objects.filter(request=OuterRef("request_id"))
    shops = shops.annotate(
        asked_count=_count_by_shop(asked, "request__shop"),
        answered_count=_count_by_shop(asked.exclude(answered_at=None), "request__shop"),
    )
    return shops.order_by((sort or Sort()).order, "name", "pk")


def client(shop: Shop, today: date) -> Client:
    """``shop`` is one of ``shops_of``. The months and the VAT are those of its next return."""
    glance = tax.glance(shop, today)
    columns = vars(shop)
    last_request = None
    if request_id := columns["request_id"]:
        last_request = LastRequest(request_id, columns["asked_at"], columns["asked_count"], columns["answered_count"])
    return Client(
        shop=shop,
        receipts=columns["waiting"],
        rows=columns["waiting_rows"],
        missing_months=tax.months_lacking_sales(shop, glance.period, today),
        glance=glance,
        closed_until=columns["closed_until"],
        unanswered_handoffs=columns["unanswered"],
        unread_replies=columns["unread"],
        unevidenced=columns["unevidenced"],
        cards_without_photo=columns["cards_without_photo"],
        uploaded_at=columns["uploaded_at"],
        last_request=last_request,
        may_ask=columns["may_ask"],
    )


def _waiting_rows() -> Coalesce:
    """As ``statements.selectors.waiting`` counts one shop's: a counterparty's rows, or an invoice's, count once."""
    about_counterparty = Q(question=Question.COUNTERPARTY)
    about_invoice = Q(question=Question.PAYMENT) & ~Q(source=Source.BANK)
    count = (
        Count("pk", filter=Q(state=State.OPEN) | (~about_counterparty & ~about_invoice))
        + Count("counterparty", filter=about_counterparty, distinct=True)
        + Count("asked_entry", filter=about_invoice, distinct=True)
    )
    rows = StatementRow.objects.filter(shop=OuterRef("pk"), state__in=(State.OPEN, State.ASKED))
    return Coalesce(Subquery(rows.values("shop").annotate(count=count).values("count")), 0)


def _last_upload() -> Greatest:
    """Of a receipt or a list. On SQLite, the greatest of a time and null is null."""
    receipt = _latest(Receipt.objects.filter(is_sample=False), "created_at")
    statement = _latest(Statement.objects.all(), "created_at")
    return Greatest(Coalesce(receipt, statement), Coalesce(statement, receipt))


def _latest(rows: QuerySet[Any], field: str) -> Subquery:
    return Subquery(rows.filter(shop=OuterRef("pk")).order_by(f"-{field}").values(field)[:1])


def _count_by_shop(rows: QuerySet[Any], shop: str = "shop") -> Coalesce:
    counted = rows.filter(**{shop: OuterRef("pk")}).values(shop).annotate(count=Count("pk"))
    return Coalesce(Subquery(counted.values("count")), 0)
