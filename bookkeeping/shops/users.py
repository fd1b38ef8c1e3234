"""Changes to an account itself: its password, its address and its standing."""

from allauth.account.models import EmailAddress
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import accounts, invitations, members, password_links
from bookkeeping.shops.locking import lock_user
from bookkeeping.shops.models import User

_MADE_A_LINK = gettext_noop("Made a password link.")  # a line of the staff's log


@transaction.atomic
def set_password_by_link(user: User, *, key: str, password: str) -> None:
    """The key is checked again under the account's lock, since the account may just have been given a shop."""
    if not password_links.Keys().check_token(lock_user(user.pk), key):
        raise RefusedError(_("This link no longer works"))
    if password_links.proves_address(key):
        invitations.prove_address(user, new_password=password)
    else:
        user.set_password(password)
        user.has_unproved_address = True
        user.save(update_fields=["password", "has_unproved_address"])


def password_path_for_client(email: str, *, by: User) -> str:
    """A link from staff. It hands over the account, so the staff log records it."""
    user = accounts.find_user(email)
    if user is None:
        raise RefusedError(_("No account has this address."))
    if not user.is_active:
        raise RefusedError(_("This account may not sign in. Allow it on the staff pages first."))
    if not password_links.staff_may_reset_password(of=user, by=by):
        raise RefusedError(_("You may not make a link for this account. Ask an administrator."))
    LogEntry.objects.log_actions(by.pk, User.objects.filter(pk=user.pk), CHANGE, _MADE_A_LINK)
    return password_links.path_from_staff(user, by=by)


@transaction.atomic
def update_account(user: User) -> None:
    """Saves what staff changed on ``user``: the address, and whether it may sign in, is staff or is a superuser."""
    if not user.is_active and User.objects.get(pk=user.pk).is_active:
        for member in user.memberships.order_by("shop_id"):  # one order of locks for everyone
            members.step_down(member)
    stored = lock_user(user.pk)
    user.has_unproved_address = stored.has_unproved_address
    if user.email != stored.email:
        user.has_unproved_address = user.has_usable_password()  # whoever set that password proved another address
        EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()  # or the old one would still sign in
    if user.is_staff and not stored.is_staff and user.has_unproved_address:
        raise RefusedError(
            _("Nobody has proved this account's address. Send it a password link, and make it staff once that is used.")
        )
    user.save(update_fields=["email", "is_active", "is_staff", "is_superuser", "has_unproved_address"])
