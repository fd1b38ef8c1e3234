from django.urls import path

from bookkeeping.sales import views

urlpatterns = [
    path("entries/sales/", views.day_sales, name="day_sales"),
    path("sales/monthly/", views.monthly, name="monthly_sales"),
]
