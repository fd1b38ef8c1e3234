from django.urls import include, path

from bookkeeping.shops.views import entrance, manage, profile

_settings = [
    path("", manage.shop_settings, name="shop_settings"),
    path("profile/", profile.shop_profile, name="shop_profile"),
    path("taxpayer-types/<int:status_id>/remove/", profile.remove_tax_status, name="remove_tax_status"),
    path("vehicles/<int:vehicle_id>/remove/", profile.remove_vehicle, name="remove_vehicle"),
    path("cards/<int:card_id>/remove/", profile.remove_card, name="remove_card"),
    path("invitations/", manage.invite, name="invite"),
    path("invitations/<int:invitation_id>/withdraw/", manage.withdraw_invitation, name="withdraw_invitation"),
    path("members/<int:member_id>/role/", manage.change_role, name="change_role"),
    path("members/<int:member_id>/remove/", manage.remove_member, name="remove_member"),
    path("members/<int:member_id>/password-link/", manage.password_link, name="password_link"),
]

urlpatterns = [
    path("setup/", entrance.setup, name="setup"),
    path("join/<str:token>/", entrance.join, name="join"),
    path("accounts/password/reset/", entrance.forgot_password),
    # Addresses are not verified, so nobody may take another for themselves.
    path("accounts/email/", entrance.not_offered),
    path("accounts/", include("allauth.urls")),
    path("shops/", manage.shop_list, name="shops"),
    path("shops/<int:shop_id>/settings/", include(_settings)),
]
