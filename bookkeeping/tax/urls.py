from django.urls import path

from bookkeeping.tax import views

urlpatterns = [
    path("vat/", views.vat, name="vat"),
    path("vat/entries/", views.entries, name="vat_entries"),
    path("vat/forms/", views.forms, name="vat_forms"),
    path("vat/rates/", views.rate_table, name="vat_rates"),
    path("vat/answer/", views.answer, name="vat_answer"),
    path("vat/food/", views.answer_food, name="vat_food"),
    path("unqualified/", views.unqualified, name="unqualified"),
    path("unqualified/size/", views.answer_size, name="unqualified_size"),
    path("unqualified/seller/", views.answer_seller, name="unqualified_seller"),
]
