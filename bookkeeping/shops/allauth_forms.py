"""allauth's forms for resetting a password, on the keys of ``password_links``. ``ACCOUNT_FORMS`` names them."""

from typing import Any

from allauth.account import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import users
from bookkeeping.shops.password_links import Keys


class MailLinkForm(forms.ResetPasswordForm):  # type: ignore[misc]
    def save(self, request: HttpRequest, **kwargs: Any) -> str:
        return str(super().save(request, token_generator=Keys()))


class LinkForm(forms.UserTokenForm):  # type: ignore[misc]
    token_generator = Keys()


class PasswordByLinkForm(forms.ResetPasswordKeyForm):  # type: ignore[misc]
    def save(self) -> None:
        try:
            users.set_password_by_link(self.user, key=self.temp_key, password=self.cleaned_data["password1"])
        except RefusedError as refusal:  # allauth's view has no way back to the form from here
            raise PermissionDenied from refusal
