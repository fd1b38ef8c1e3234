"""Where each of a bookkeeper's shops stands."""

import re
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from bookkeeping.assistant import handoffs
from bookkeeping.assistant.models import Handoff
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger import periods
from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import Shop, User, roles_with
from bookkeeping.statements.selectors import waiting
from bookkeeping.tax import selectors as tax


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


def shops_of(user: User, search: str = "") -> QuerySet[Shop]:
    """Those with the most waiting receipts come first."""
    receipts = Receipt.objects.filter(shop=OuterRef("pk")).waiting().values("shop").annotate(count=Count("pk"))
    shops = Shop.objects.filter(memberships__user=user, memberships__role__in=roles_with("read_books"))
    if search := clean_text(search):
        shops = shops.filter(Q(name__icontains=search) | Q(business_number__startswith=re.sub("[- ]", "", search)))
    own_handoffs = handoffs.asked_by(user)
    visible_handoffs = Handoff.objects.all() if handoffs.is_open_to(user) else own_handoffs
    shops = shops.annotate(
        unanswered=_count_by_shop(visible_handoffs.filter(handoffs.UNANSWERED)),
        unread=_count_by_shop(own_handoffs.filter(handoffs.UNREAD)),
    )
    return shops.annotate(waiting=Coalesce(Subquery(receipts.values("count")), 0)).order_by("-waiting", "name", "pk")


def client(shop: Shop, today: date) -> Client:
    """``shop`` is one of ``shops_of``. The months and the VAT are those of its next return."""
    glance, rows = tax.glance(shop, today), waiting(shop)
    return Client(
        shop,
        vars(shop)["waiting"],
        rows.questions + rows.unbooked,
        tax.months_lacking_sales(shop, glance.period, today),
        glance,
        periods.in_force(shop).aggregate(last=Max("ends_on"))["last"],
        vars(shop)["unanswered"],
        vars(shop)["unread"],
    )


def _count_by_shop(rows: QuerySet[Handoff]) -> Coalesce:
    counted = rows.filter(turn__shop=OuterRef("pk")).values("turn__shop").annotate(count=Count("pk"))
    return Coalesce(Subquery(counted.values("count")), 0)
