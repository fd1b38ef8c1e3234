"""Shops and their members."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.shops import accounts, profile
from bookkeeping.shops.models import Invitation, Membership, Role, Shop, User

INVITATION_LIFE = timedelta(days=7)


@transaction.atomic
def create_shop(*, name: str, owner: User, business_number: str = "") -> Shop:
    shop = Shop()
    update_shop(shop, name=name, business_number=business_number)
    Membership.objects.create(shop=shop, user=owner, role=Role.OWNER)
    return shop


@transaction.atomic
def add_shop(
    *,
    name: str,
    owner_email: str,
    business_number: str = "",
    trade: str = "",
    taxpayer: str = "",
    has_employees: bool | None = None,
) -> tuple[Shop, User]:
    """All or nothing. A new owner has no password yet."""
    owner = accounts.find_user(owner_email) or User.objects.create_user(owner_email)
    shop = create_shop(name=name, owner=owner, business_number=business_number)
    profile.set_up(shop, trade=trade, taxpayer=taxpayer, has_employees=has_employees)
    return shop, owner


def update_shop(shop: Shop, *, name: str, business_number: str) -> None:
    shop.name = clean_text(name)
    shop.business_number = business_number
    shop.full_clean()
    # Only these two, or a copy of the shop read before a change to its profile would undo that change.
    shop.save(update_fields=["name", "business_number"] if shop.pk else None)


@transaction.atomic
def invite(shop: Shop, *, email: str, role: str) -> str:
    """Returns the link's token, of which only a hash is kept. It replaces any earlier one for this address."""
    email, token = email.lower(), secrets.token_urlsafe(24)
    if shop.memberships.filter(user__email=email).exists():
        raise RefusedError(_("This person is already a member."))
    shop.invitations.filter(email=email).delete()
    shop.invitations.create(
        email=email, role=role, token_hash=_hash(token), expires_at=timezone.now() + INVITATION_LIFE
    )
    return token


def find_invitation(token: str) -> Invitation | None:
    return Invitation.objects.filter(token_hash=_hash(token), expires_at__gt=timezone.now()).first()


def withdraw_invitation(invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def accept_invitation(invitation: Invitation, *, password: str | None = None) -> User:
    """``password`` is for an address with no account; the holder of an existing one must have signed in."""
    user = accounts.find_user(invitation.email) if password is None else None
    user = user or User.objects.create_user(invitation.email, password)
    Membership.objects.get_or_create(shop=invitation.shop, user=user, defaults={"role": invitation.role})
    invitation.delete()
    return user


@transaction.atomic
def change_role(member: Membership, *, role: str) -> None:
    if role != Role.OWNER:
        _keep_an_owner(leaving=member)
    member.role = role
    member.save()


@transaction.atomic
def remove_member(member: Membership) -> None:
    _keep_an_owner(leaving=member)
    member.delete()


def _keep_an_owner(*, leaving: Membership) -> None:
    if not leaving.shop.memberships.filter(role=Role.OWNER).exclude(pk=leaving.pk).exists():
        raise RefusedError(_("A shop needs at least one owner."))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
