"""How an account becomes a member of a shop.

An owner who invites kim@example.com can open the link and set the password themselves. The account that results has
an unproved address: it may not be Kim's. So naming that address never gives it a shop. An owner's invitation always
takes its link. When staff name it, ``admit`` leaves an invitation in place of the membership, which is taken up once
the address is proved: by a new password, set through that invitation's link or through a password link from staff, a
command or the mail. The new password signs out whoever else held the account.
"""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common import clock
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import accounts
from bookkeeping.shops.locking import lock_shop, lock_user
from bookkeeping.shops.models import Invitation, Membership, Role, Shop, User

INVITATION_LIFE = timedelta(days=7)


@transaction.atomic
def invite(shop: Shop, *, email: str, role: str, by: User | None = None) -> str:
    """Returns the link's token, of which only a hash is kept. It replaces any earlier one for this address."""
    return _invite(shop, email=email.lower(), role=role, by=by, is_from_staff=False)


@transaction.atomic
def admit(shop: Shop, user: User, *, role: str, by: User | None = None) -> str | None:
    """For staff, or for a command, which has no ``by``. Returns an invitation's token if the account has to wait."""
    lock_shop(shop.pk)
    stored = lock_user(user.pk)
    if not stored.is_active:
        refusal = _("%(email)s may not sign in. Allow it on the staff pages first, or name someone else.")
        raise RefusedError(refusal % {"email": user.email})
    if stored.needs_proof:
        return _invite(shop, email=user.email, role=role, by=by, is_from_staff=True)
    _join(shop, user, role)
    return None


def find_invitation(token: str) -> Invitation | None:
    return _working().filter(token_hash=_hash(token)).first()


def awaiting_proof(email: str) -> QuerySet[Invitation]:
    """The shops that staff meant for this address. They wait on after their links have expired."""
    return Invitation.objects.filter(email=email, is_from_staff=True).select_related("shop").order_by("pk")


@transaction.atomic
def renew_if_ended(waiting: Invitation, *, by: User) -> str | None:
    """A new token for a waiting shop whose link has ended. A link that works stays, since it may have been sent."""
    lock_shop(waiting.shop_id)
    if not awaiting_proof(waiting.email).filter(pk=waiting.pk).exists() or _working().filter(pk=waiting.pk).exists():
        return None
    return _invite(waiting.shop, email=waiting.email, role=waiting.role, by=by, is_from_staff=True)


def asks_new_password(invitation: Invitation, account: User) -> bool:
    return invitation.is_from_staff and account.needs_proof


@transaction.atomic
def withdraw_invitation(invitation: Invitation) -> None:
    """A shop that staff added may have no owner but the one it waits for."""
    shop = lock_shop(invitation.shop_id)
    has_owner = shop.memberships.filter(role=Role.OWNER, user__is_active=True).exists()
    awaits_another = shop.invitations.filter(role=Role.OWNER, is_from_staff=True).exclude(pk=invitation.pk).exists()
    if invitation.role == Role.OWNER and not has_owner and not awaits_another:
        raise RefusedError(_("%(shop)s needs at least one owner. Make someone else an owner first.") % {"shop": shop})
    invitation.delete()


def withdraw_those_of(owner: Membership) -> None:
    """Release 0.1 did not record who made an invitation, so such a one may be this owner's too."""
    theirs = Q(made_by=owner.user) | Q(made_by=None)
    owner.shop.invitations.filter(theirs, is_from_staff=False).delete()


@transaction.atomic
def accept_invitation(invitation: Invitation, *, password: str | None = None, new_password: str | None = None) -> User:
    """``password`` is for an address with no account. The holder of an existing one must have signed in.

    They give ``new_password`` where ``asks_new_password`` says so.
    """
    lock_shop(invitation.shop_id)
    if not _working().filter(pk=invitation.pk).exists():
        raise RefusedError(_("This link was used or has expired. Ask the owner for a new one."))
    user = accounts.find_user(invitation.email)
    if user is None:
        user = User.objects.create_user(invitation.email, password, has_unproved_address=not invitation.is_from_staff)
    elif password is not None:
        raise RefusedError(_("This address already has an account. Sign in to join."))
    elif asks_new_password(invitation, user):
        if not new_password or user.check_password(new_password):
            raise RefusedError(_("Choose a password other than the present one."))
        prove_address(user, new_password=new_password)
    _join(invitation.shop, user, invitation.role)
    if invitation.is_from_staff:
        _join_waiting_shops(user)
    return user


@transaction.atomic
def prove_address(user: User, *, new_password: str) -> None:
    user.set_password(new_password)
    user.has_unproved_address = False
    user.save(update_fields=["password", "has_unproved_address"])
    _join_waiting_shops(user)


def _join_waiting_shops(user: User) -> None:
    for invitation in awaiting_proof(user.email):
        _join(invitation.shop, user, invitation.role)


def _invite(shop: Shop, *, email: str, role: str, by: User | None, is_from_staff: bool) -> str:
    lock_shop(shop.pk)
    if shop.memberships.filter(user__email=email).exists():
        raise RefusedError(_("This person is already a member."))
    token = secrets.token_urlsafe(24)
    shop.invitations.filter(email=email).delete()
    shop.invitations.create(
        email=email,
        role=role,
        made_by=by,
        is_from_staff=is_from_staff,
        token_hash=_hash(token),
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    return token


def _join(shop: Shop, user: User, role: str) -> None:
    Membership.objects.get_or_create(shop=shop, user=user, defaults={"role": role})
    shop.invitations.filter(email=user.email).delete()


def _working() -> QuerySet[Invitation]:
    """Those that have not expired, and whose maker could make them again."""
    by_owner = Q(is_from_staff=False, made_by__memberships__shop=F("shop"), made_by__memberships__role=Role.OWNER)
    by_staff = Q(is_from_staff=True, made_by__is_staff=True)
    maker_still_may = Q(made_by__is_active=True) & (by_owner | by_staff)
    in_time = Q(expires_at__gt=timezone.now(), expires_at__lte=clock.horizon(INVITATION_LIFE))
    return Invitation.objects.filter(in_time, Q(made_by=None) | maker_still_may)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
