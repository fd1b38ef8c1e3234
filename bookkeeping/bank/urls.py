from django.urls import path

from bookkeeping.bank import views

urlpatterns = [
    path("bank/", views.overview, name="bank"),
    path("bank/rows/<int:row_id>/", views.counterparty, name="counterparty"),
    path("bank/rows/<int:row_id>/answer/", views.answer, name="answer_counterparty"),
    path("bank/rows/<int:row_id>/separate/", views.separate, name="separate_settlement"),
]
