from django.urls import path

from bookkeeping.chasing.views import asking, sending

urlpatterns = [
    path("shops/<int:shop_id>/evidence/", asking.lacking_evidence, name="lacking_evidence"),
    path("shops/<int:shop_id>/evidence/ask/", asking.ask, name="ask_for_evidence"),
    path("shops/<int:shop_id>/evidence/<int:request_id>/", asking.evidence_request, name="evidence_request"),
    path("shops/<int:shop_id>/evidence/<int:request_id>/withdraw/", asking.withdraw, name="withdraw_evidence_request"),
    path("send/<str:token>/", sending.evidence_link, name="evidence_link"),
]
