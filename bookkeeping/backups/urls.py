from django.urls import path

from bookkeeping.backups import views

urlpatterns = [
    path("shops/<int:shop_id>/settings/data/", views.shop_data, name="shop_data"),
    path("shops/<int:shop_id>/settings/data/export/", views.export_shop, name="export_shop"),
    path("shops/<int:shop_id>/settings/data/delete/", views.delete_shop, name="delete_shop"),
]
