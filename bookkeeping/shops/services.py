"""Making and renaming shops. The released names for members and invitations are kept here too."""

from django.db import transaction

from bookkeeping.common.typed import clean_text
from bookkeeping.shops import accounts, invitations, profile
from bookkeeping.shops.invitations import (
    INVITATION_LIFE,
    accept_invitation,
    find_invitation,
    invite,
    withdraw_invitation,
)
from bookkeeping.shops.members import change_role, remove_member
from bookkeeping.shops.models import Membership, Role, Shop, User

__all__ = [
    "INVITATION_LIFE",
    "accept_invitation",
    "add_shop",
    "change_role",
    "create_shop",
    "find_invitation",
    "invite",
    "remove_member",
    "update_shop",
    "withdraw_invitation",
]


@transaction.atomic
def create_shop(
    *,
    name: str,
    owner: User,
    business_number: str = "",
    trade: str = "",
    taxpayer: str = "",
    has_employees: bool | None = None,
) -> Shop:
    """For someone who is making a shop of their own. A shop for an address goes through ``invitations.admit``."""
    shop = Shop()
    update_shop(shop, name=name, business_number=business_number)
    Membership.objects.create(shop=shop, user=owner, role=Role.OWNER)
    profile.set_up(shop, trade=trade, taxpayer=taxpayer, has_employees=has_employees)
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
    """All or nothing. A new owner has no password yet, and one whose address is unproved has yet to accept."""
    owner = accounts.find_user(owner_email) or User.objects.create_user(owner_email)
    shop = Shop()
    update_shop(shop, name=name, business_number=business_number)
    invitations.admit(shop, owner, role=Role.OWNER)
    profile.set_up(shop, trade=trade, taxpayer=taxpayer, has_employees=has_employees)
    return shop, owner


def update_shop(shop: Shop, *, name: str, business_number: str) -> None:
    shop.name = clean_text(name)
    shop.business_number = business_number
    shop.full_clean()
    # Only these two, or a copy of the shop read before a change to its profile would undo that change.
    shop.save(update_fields=["name", "business_number"] if shop.pk else None)
