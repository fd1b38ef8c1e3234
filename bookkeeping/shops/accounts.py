"""Finding an account, and the address of a link that is passed on by hand."""

from django.conf import settings
from django.http import HttpRequest

from bookkeeping.shops.models import User
from bookkeeping.shops.password_links import may_reset_password, password_path

__all__ = ["DEMO_EMAIL", "find_user", "link", "may_reset_password", "password_path"]

DEMO_EMAIL = "demo@example.com"


def find_user(email: str) -> User | None:
    return User.objects.filter(email=email.strip().lower()).first()


def link(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
