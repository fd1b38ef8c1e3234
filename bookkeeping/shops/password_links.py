"""Links that set an account's password, and who may make them.

A link is not stored. Its key is Django's signed token with the link's origin in front, and the signature covers both.
``o12_dk3f9a-…`` was made by account 12 as an owner, ``s12_…`` by that account as staff, and ``s_…`` by the server
itself, for a mail or a command. A key works only while its maker could make it again, so it ends when they lose the
role, or when the account joins a shop that they do not own. A key of release 0.1 has no origin, and proves nothing.
"""

import re
from dataclasses import dataclass

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator, default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.urls import reverse

from bookkeeping.shops.models import Role, Shop, User

_BY_OWNER, _BY_STAFF = "o", "s"
_KEY = re.compile(r"(?P<capacity>[os])(?P<maker_id>[0-9]{0,18})_(?P<token>.+)")


def may_reset_password(*, of: User, by: User) -> bool:
    """As an owner. The link hands over the account, so it must open nothing that the asker does not already own."""
    owned = Shop.objects.filter(memberships__user=by, memberships__role=Role.OWNER)
    return of != by and not of.is_staff and not of.memberships.exclude(shop__in=owned).exists()


def staff_may_reset_password(*, of: User, by: User) -> bool:
    """Those who only add shops may send another link to an account that has not used its first."""
    if not by.is_staff:
        return False
    if of.is_staff or of.is_superuser:
        return by.is_superuser
    return by.has_perm("shops.change_user") or (by.has_perm("shops.add_shop") and not of.has_usable_password())


def password_path(user: User) -> str:
    """For a command. Like the other two, it works once, for three days."""
    return _path(user, Keys().make_token(user))


def path_from_owner(user: User, *, by: User) -> str:
    return _path(user, Keys(f"{_BY_OWNER}{by.pk}").make_token(user))


def path_from_staff(user: User, *, by: User) -> str:
    return _path(user, Keys(f"{_BY_STAFF}{by.pk}").make_token(user))


def proves_address(key: str) -> bool:
    """An owner may have opened their link themselves. Staff and the mail server are trusted to deliver theirs."""
    parts = _KEY.fullmatch(key)
    return parts is not None and parts["capacity"] == _BY_STAFF


@dataclass(frozen=True)
class Keys:
    """A token generator, as allauth's forms take one. It makes keys of one origin, and checks those of any."""

    origin: str = _BY_STAFF

    def make_token(self, user: User) -> str:
        return f"{self.origin}_{_signer(self.origin).make_token(user)}"

    def check_token(self, user: User, key: str) -> bool:
        parts = _KEY.fullmatch(key)
        if parts is None:
            return bool(default_token_generator.check_token(user, key))
        capacity, maker_id, token = parts.groups()
        if not _signer(capacity + maker_id).check_token(user, token):
            return False
        return not maker_id or _maker_still_may(user, capacity, int(maker_id))


def _maker_still_may(user: User, capacity: str, maker_id: int) -> bool:
    maker = User.objects.filter(pk=maker_id, is_active=True).first()
    if maker is None:
        return False
    if capacity == _BY_STAFF:
        return staff_may_reset_password(of=user, by=maker)
    return user.memberships.exists() and may_reset_password(of=user, by=maker)


def _signer(origin: str) -> EmailAwarePasswordResetTokenGenerator:
    signer = EmailAwarePasswordResetTokenGenerator()
    signer.key_salt = f"jangbu password link {origin}"
    return signer


def _path(user: User, key: str) -> str:
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key})
