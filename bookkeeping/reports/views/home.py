from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from bookkeeping.common.made_once import each_made_once
from bookkeeping.receipts.views.lookup import visible
from bookkeeping.reconciliation.unsettled import unsettled
from bookkeeping.reports.caveats import caveats_of
from bookkeeping.reports.profit_figures import food_label
from bookkeeping.reports.recent_months import recent_months
from bookkeeping.reports.set_aside import set_aside
from bookkeeping.shops import first_visit
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.models import Role
from bookkeeping.statements import selectors as statements
from bookkeeping.tax import selectors as tax


def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect("setup" if first_visit.is_pending() else "account_login")
    memberships = request.user.memberships
    if len(shop_ids := memberships.values_list("shop_id", flat=True)[:2]) == 1:
        return redirect("shop", shop_ids[0])
    return redirect("clients" if memberships.filter(role=Role.BOOKKEEPER).exists() else "shops")


@shop_view()
def shop_home(request: ShopRequest) -> HttpResponse:
    """Until there is something to show, the place to start is the receipts."""
    has_books = "read_books" in request.rights and request.shop.entries.filter(is_sample=False).exists()
    return redirect("overview" if has_books or "upload" not in request.rights else "inbox", request.shop.pk)


@shop_view("read_books")
@each_made_once()
def overview(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    today = timezone.localdate()
    months = recent_months(shop, today)
    glance = tax.glance(shop, today)
    context = {
        "overview": months,
        "caveats": caveats_of(shop, months.this_month.start, months.this_month.end),
        "food_label": food_label(shop),
        "glance": glance,
        "set_aside": set_aside(shop, glance, today),
        "lacks_profile": not (shop.trade and shop.tax_statuses.exists()),
        "statement_rows": statements.waiting(shop),
        # Whoever keeps the books sees the sellers in a line of their own.
        "unbooked": statements.unbooked_totals(shop, with_unsure_sellers="edit_books" not in request.rights),
        "unsettled_count": len(unsettled(shop)),
        "in_progress": visible(request).in_progress().count(),
    }
    return render(request, "reports/home.html", context)
