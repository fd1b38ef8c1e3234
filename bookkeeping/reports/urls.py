from django.urls import URLPattern, URLResolver, include, path

from bookkeeping.reports.views import home, profit

_shop: list[URLPattern | URLResolver] = [
    path("", home.shop_home, name="shop"),
    path("home/", home.overview, name="overview"),
    path("profit/", profit.profit, name="profit"),
    path("profit/entries/", profit.entries, name="profit_entries"),
    path("", include("bookkeeping.reports.exports.urls")),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("shops/<int:shop_id>/", include(_shop)),
]
