from django.urls import path

from bookkeeping.phone import views

urlpatterns = [
    path("accounts/phone/", views.sign_in, name="phone_sign_in"),
    path("shops/<int:shop_id>/settings/phone/", views.phone_settings, name="phone_settings"),
    path("shops/<int:shop_id>/settings/phone/code/", views.code_state, name="phone_code_state"),
]
