from django.urls import path

from bookkeeping.api import v1, views

urlpatterns = [
    path("api/v1/", v1.urls()),
    path("shops/<int:shop_id>/settings/tokens/", views.api_tokens, name="api_tokens"),
    path("shops/<int:shop_id>/settings/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
]
