from django.urls import path

from bookkeeping.income_tax import views

urlpatterns = [
    path("", views.overview, name="income_tax"),
    path("forms/", views.forms, name="income_tax_forms"),
    path("answers/", views.answers, name="income_tax_answers"),
    path("family/", views.family, name="income_tax_family"),
    path("assets/", views.assets, name="income_tax_assets"),
    path("assets/<int:entry_id>/", views.asset, name="income_tax_asset"),
]
