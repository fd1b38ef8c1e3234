from django.urls import path

from bookkeeping.backups.views import daily, own_data, restoring

urlpatterns = [
    path("backups/", daily.daily_backups, name="daily_backups"),
    path("setup/restore/", restoring.restore, name="restore_backup"),
    path("shops/<int:shop_id>/settings/data/", own_data.shop_data, name="shop_data"),
    path("shops/<int:shop_id>/settings/data/export/", own_data.export_shop, name="export_shop"),
    path("shops/<int:shop_id>/settings/data/delete/", own_data.delete_shop, name="delete_shop"),
]
