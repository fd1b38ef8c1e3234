"""Accounts, and links that set a password without a mail server."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from bookkeeping.shops.models import Role, Shop, User

DEMO_EMAIL = "demo@example.com"


def find_user(email: str) -> User | None:
    return User.objects.filter(email=email.strip().lower()).first()


def password_path(user: User) -> str:
    """Works once, for three days."""
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key})


def link(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def may_reset_password(*, of: User, by: User) -> bool:
    """The link hands over the account, so it must open nothing that the asker does not already own."""
    owned = Shop.objects.filter(memberships__user=by, memberships__role=Role.OWNER)
    return of != by and not of.is_staff and not of.memberships.exclude(shop__in=owned).exists()
