"""Changing and ending a membership. A shop always keeps an owner who can sign in."""

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import invitations
from bookkeeping.shops.locking import lock_shop
from bookkeeping.shops.models import Membership, Role


@transaction.atomic
def change_role(member: Membership, *, role: str) -> None:
    if role != Role.OWNER:
        step_down(member)
    if not Membership.objects.filter(pk=member.pk).update(role=role):
        raise RefusedError(_("%(email)s is no longer a member.") % {"email": member.user.email})
    member.role = role


@transaction.atomic
def remove_member(member: Membership) -> None:
    """Their API tokens go with the membership."""
    step_down(member)
    member.delete()


def step_down(member: Membership) -> None:
    """Comes first in any transaction after which this member cannot act as an owner.

    The owners are read under the shop's lock, so of two who remove each other at once, the second is refused.
    """
    shop = lock_shop(member.shop_id)
    owners = shop.memberships.filter(role=Role.OWNER)
    if not owners.filter(pk=member.pk).exists():
        return
    if not owners.filter(user__is_active=True).exclude(pk=member.pk).exists():
        raise RefusedError(_("%(shop)s needs at least one owner. Make someone else an owner first.") % {"shop": shop})
    invitations.withdraw_those_of(member)
