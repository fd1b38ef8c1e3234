"""One-time codes that stand in for a member's password, so that nobody has to type it on a phone."""

import hashlib
import secrets
from datetime import timedelta
from typing import Literal

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.phone.models import SignInCode
from bookkeeping.shops.models import Membership

VALID_MINUTES = 5
_RANDOM_BYTES = 24


@transaction.atomic
def make(member: Membership) -> tuple[SignInCode, str]:
    """The stored row, and the code itself, which is kept nowhere. It replaces its maker's last, of any shop."""
    now = timezone.now()
    memberships = member.user.memberships.values("pk")
    SignInCode.objects.filter(Q(member_id__in=memberships) | Q(expires_at__lte=now)).delete()
    code = secrets.token_urlsafe(_RANDOM_BYTES)
    stored = SignInCode.objects.create(
        member_id=member.pk,
        code_hash=_hash(code),
        password_mark=member.user.get_session_auth_hash(),
        expires_at=now + timedelta(minutes=VALID_MINUTES),
    )
    return stored, code


def redeem(code: str) -> Membership:
    """Uses the code up, and says whose it was. Of two requests at once, the conditional UPDATE lets one through."""
    unused = SignInCode.objects.filter(code_hash=_hash(code), is_used=False, expires_at__gt=timezone.now())
    stored = unused.first()
    member = _maker_with_access(stored) if stored else None
    if member is None or not unused.update(is_used=True):
        raise RefusedError(_("This QR code was used or has expired. Show a new one on the computer, and scan it."))
    return member


def state_of(code_id: int, member: Membership) -> Literal["waiting", "used", "ended"]:
    stored = SignInCode.objects.filter(pk=code_id, member_id=member.pk).first()
    if stored is None:
        return "ended"
    if stored.is_used:
        return "used"
    return "waiting" if stored.expires_at > timezone.now() else "ended"


def _maker_with_access(stored: SignInCode) -> Membership | None:
    member = Membership.objects.select_related("user").filter(pk=stored.member_id, user__is_active=True).first()
    if member and constant_time_compare(stored.password_mark, member.user.get_session_auth_hash()):
        return member
    return None


def _hash(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
