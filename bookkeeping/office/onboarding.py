"""Makes an office's shops, all or none. The same list again changes nothing."""

from dataclasses import dataclass, field

from django.db import transaction

from bookkeeping.office.client_list import Listed
from bookkeeping.shops import accounts, profile, services
from bookkeeping.shops.models import Role, Shop, User


@dataclass
class Added:
    shops: list[Shop] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    without_profile: list[str] = field(default_factory=list)
    new_users: list[User] = field(default_factory=list)  # they have no password yet


def may_add_shops(user: User) -> bool:
    """It makes accounts and members without asking them."""
    return user.is_staff and user.has_perm("shops.add_shop")


@transaction.atomic
def add_shops(listed: list[Listed], *, by: User) -> Added:
    """Whoever uploads stands in for an owner or a bookkeeper that a row does not name."""
    User.objects.select_for_update(no_key=True).get(pk=by.pk)  # a double click waits here
    added = Added()

    def account(email: str) -> User:
        user = accounts.find_user(email) if email else by
        if user is None:
            added.new_users.append(user := User.objects.create_user(email))
        return user

    for row in listed:
        same = {"name": row.name, "memberships__user__email": row.owner or by.email}
        if Shop.objects.filter(**{"business_number": row.business_number} if row.business_number else same).exists():
            added.known.append(row.name)
            continue
        shop = services.create_shop(name=row.name, business_number=row.business_number, owner=account(row.owner))
        shop.memberships.get_or_create(user=account(row.bookkeeper), defaults={"role": Role.BOOKKEEPER})
        profile.set_up(shop, trade=row.trade, taxpayer=row.taxpayer, has_employees=None)
        if not (row.trade and row.taxpayer):
            added.without_profile.append(row.name)
        added.shops.append(shop)
    return added
