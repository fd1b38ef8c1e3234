from django.urls import include, path

from bookkeeping.reports.views import entry, home, ledger

_entry = [
    path("", entry.entry_page, name="entry"),
    path("edit/", entry.edit, name="edit_entry"),
    path("void/", entry.void, name="void_entry"),
    path("restore/", entry.restore, name="restore_entry"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("shops/<int:shop_id>/", home.shop_home, name="shop"),
    path("shops/<int:shop_id>/ledger/", ledger.ledger, name="ledger"),
    path("shops/<int:shop_id>/entries/<int:entry_id>/", include(_entry)),
]
