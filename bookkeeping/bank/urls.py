from django.urls import path

from bookkeeping.bank import views

urlpatterns = [
    path("statements/bank/", views.overview, name="bank"),
    path("statements/bank/rows/<int:bank_row_id>/", views.counterparty, name="counterparty"),
    path("statements/bank/rows/<int:bank_row_id>/answer/", views.answer, name="answer_counterparty"),
    path("statements/bank/rows/<int:bank_row_id>/separate/", views.separate, name="separate_settlement"),
]
