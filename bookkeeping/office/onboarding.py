"""Makes an office's shops, all or none. The same list again only renews links that have ended."""

from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Q

from bookkeeping.office.client_list import Listed
from bookkeeping.shops import accounts, invitations, password_links, profile, services
from bookkeeping.shops.locking import lock_user
from bookkeeping.shops.models import Role, Shop, User


@dataclass
class Added:
    shops: list[Shop] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    without_profile: list[str] = field(default_factory=list)
    new_users: list[User] = field(default_factory=list)  # they have no password yet
    repeated: list[str] = field(default_factory=list)  # in the list itself
    known_as: dict[str, str] = field(default_factory=dict)  # a listed name, and that of the shop with its number
    out_of_sight: list[str] = field(default_factory=list)  # the uploader is no member of these
    invited: dict[User, str] = field(default_factory=dict)  # one token takes up all of an account's shops
    still_waiting: list[str] = field(default_factory=list)  # addresses that were given a link earlier


def may_add_shops(user: User) -> bool:
    """It makes accounts and members without asking them."""
    return user.is_staff and user.has_perm("shops.add_shop")


def may_make_password_links(user: User) -> bool:
    """For some account, at least."""
    return may_add_shops(user) or (user.is_staff and user.has_perm("shops.change_user"))


@transaction.atomic
def add_shops(listed: list[Listed], *, by: User) -> Added:
    """Whoever uploads stands in for an owner or a bookkeeper that a row does not name."""
    # A double click waits here. Two lists that name the same people lock them in the same order.
    for user_id in (
        User.objects.filter(email__in={by.email, *_emails(listed)}).order_by("pk").values_list("pk", flat=True)
    ):
        lock_user(user_id)
    added = Added()
    seen: set[object] = set()
    for row in listed:
        if row.identity in seen:
            added.repeated.append(row.name)
            continue
        seen.add(row.identity)
        shop = _known_shop(row, by)
        if shop is None:
            shop = _add_shop(row, by, added)
        elif shop.name == row.name:
            added.known.append(row.name)
        else:
            added.known_as[row.name] = shop.name
        if not shop.memberships.filter(user=by).exists():
            added.out_of_sight.append(row.name)
    _follow_up_waiting(listed, by, added)
    return added


def _follow_up_waiting(listed: list[Listed], by: User, added: Added) -> None:
    """A shop that is already here may not have reached its people yet."""
    for user in User.objects.filter(email__in=_emails(listed), is_active=True).order_by("pk"):
        newest = invitations.awaiting_proof(user.email).last() if user.needs_proof else None
        if newest is None or user in added.invited:
            continue
        if token := invitations.renew_if_ended(newest, by=by):
            added.invited[user] = token
        else:
            added.still_waiting.append(user.email)


def without_password(listed: list[Listed], *, by: User) -> list[User]:
    """The list's people who have yet to use a password link, so that the same list gives lost links again."""
    people = User.objects.filter(email__in=_emails(listed), is_active=True, is_staff=False).order_by("pk")
    return [
        person
        for person in people
        if not person.has_usable_password() and password_links.staff_may_reset_password(of=person, by=by)
    ]


def _emails(listed: list[Listed]) -> set[str]:
    return {email for row in listed for email in (row.owner, row.bookkeeper)}


def _known_shop(row: Listed, by: User) -> Shop | None:
    if row.business_number:
        return Shop.objects.filter(business_number=row.business_number).first()
    owner = row.owner or by.email
    theirs = Q(memberships__user__email=owner) | Q(invitations__email=owner, invitations__is_from_staff=True)
    return Shop.objects.filter(theirs, name=row.name).first()


def _add_shop(row: Listed, by: User, added: Added) -> Shop:
    shop = Shop()
    services.update_shop(shop, name=row.name, business_number=row.business_number)
    roles = {row.owner or by.email: Role.OWNER}
    roles.setdefault(row.bookkeeper or by.email, Role.BOOKKEEPER)
    for email, role in roles.items():
        user = accounts.find_user(email)
        if user is None:
            user = User.objects.create_user(email)
            added.new_users.append(user)
        if token := invitations.admit(shop, user, role=role, by=by):
            added.invited[user] = token
    profile.set_up(shop, trade=row.trade, taxpayer=row.taxpayer, has_employees=None)
    if not (row.trade and row.taxpayer):
        added.without_profile.append(row.name)
    added.shops.append(shop)
    return shop
