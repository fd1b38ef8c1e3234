"""Making, finding and revoking tokens. Only a hash is kept; 256 random bits need no slow one."""

import hashlib
import secrets

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.api.models import Token
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.shops.models import RIGHTS, Membership, Role

_PREFIX = "jangbu_"


def roles_within(member: Membership) -> list[Role]:
    """The narrowest first."""
    return sorted((role for role in Role if RIGHTS[role] <= member.rights), key=lambda role: len(RIGHTS[role]))


def create(member: Membership, *, name: str, role: str | None = None) -> str:
    """Returns the secret, which cannot be shown again."""
    role = role or member.role
    if role not in roles_within(member):
        raise RefusedError(_("A token cannot have more rights than its member."))
    secret = _PREFIX + secrets.token_hex(32)
    member.tokens.create(role=role, name=clean_text(name)[:100], token_hash=_hash(secret), last4=secret[-4:])
    return secret


def authenticate(secret: str) -> Token | None:
    live = Token.objects.filter(member__user__is_active=True).select_related("member__shop", "member__user")
    token, today = live.filter(token_hash=_hash(secret)).first(), timezone.localdate()
    if token and token.last_used_on != today:  # by the day, so that polling writes nothing
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token


def revocable_by(member: Membership) -> QuerySet[Token]:
    """A member's own; all the shop's for one who manages it."""
    tokens = Token.objects.filter(member__shop=member.shop).select_related("member__user").order_by("-pk")
    return tokens if "manage" in member.rights else tokens.filter(member=member)


def revoke(token: Token) -> None:
    token.delete()


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
