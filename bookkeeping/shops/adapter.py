from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_reset_password_from_key_url(self, key: str) -> str:
        """A mailed link never takes its host from the request, which the sender chooses."""
        return settings.PUBLIC_URL + urlsplit(str(super().get_reset_password_from_key_url(key))).path
