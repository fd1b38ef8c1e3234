"""Where each of a bookkeeper's shops stands."""

import re
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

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


def shops_of(user: User, search: str = "") -> QuerySet[Shop]:
    """Those with the most waiting receipts come first."""
    receipts = Receipt.objects.filter(shop=OuterRef("pk")).waiting().values("shop").annotate(count=Count("pk"))
    shops = Shop.objects.filter(memberships__user=user, memberships__role__in=roles_with("read_books"))
    if search := clean_text(search):
        shops = shops.filter(Q(name__icontains=search) | Q(business_number__startswith=re.sub("[- ]", "", search)))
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
    )
