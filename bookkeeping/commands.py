"""The subcommands that manage shops and accounts, and what they share with ``serve``."""

import sys
from argparse import Namespace

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse
from django.utils import translation
from filelock import FileLock

from bookkeeping.cli import DEFAULT_PORT
from bookkeeping.common.fields import BusinessNumberField
from bookkeeping.common.locks import migration_lock
from bookkeeping.reports.demo import fill_demo
from bookkeeping.shops import accounts, services
from bookkeeping.shops.accounts import DEMO_EMAIL
from bookkeeping.shops.models import Shop, User

_YES_OR_NO: dict[str | None, bool] = {"yes": True, "no": False}


def migrate() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock"), migration_lock():
        if connection.vendor == "sqlite":
            _copy_before_migrating()
        call_command("migrate", interactive=False, verbosity=0)
        call_command("createcachetable")


def _copy_before_migrating() -> None:
    """Named by how far the database had come, so that a copy of a half-migrated one replaces no other."""
    executor = MigrationExecutor(connection)
    applied = len(executor.loader.applied_migrations)
    if applied and executor.migration_plan(executor.loader.graph.leaf_nodes()):
        partial = settings.DATA_DIR / "backups" / "partial"
        partial.parent.mkdir(exist_ok=True)
        partial.unlink(missing_ok=True)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(partial)])
        partial.replace(partial.with_name(f"after-{applied}-migrations.sqlite3"))


def remember_address(url: str) -> None:
    (settings.DATA_DIR / "last-address").write_text(url, encoding="utf-8")


def _address() -> str:
    """Where the app was last served, so that a printed link opens."""
    last = settings.DATA_DIR / "last-address"
    local = last.read_text(encoding="utf-8") if last.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    return settings.PUBLIC_URL or local


@translation.override("en")
def add_shop(args: Namespace) -> int:
    """``args`` needs only ``name`` and ``owner``."""
    try:
        business_number = BusinessNumberField(required=False).clean(getattr(args, "business_number", ""))
    except ValidationError as error:
        print(f"jangbu: --business-number: {' '.join(error.messages)}", file=sys.stderr)
        return 1
    migrate()
    try:
        shop, owner = services.add_shop(
            name=args.name,
            owner_email=args.owner,
            business_number=business_number,
            trade=getattr(args, "trade", ""),
            taxpayer=getattr(args, "taxpayer", ""),
            has_employees=_YES_OR_NO.get(getattr(args, "employees", None)),
        )
    except ValidationError as error:
        for field, messages in error.message_dict.items():
            print(f"jangbu: {field}: {' '.join(messages)}", file=sys.stderr)
        return 1
    if owner.needs_proof:
        print(f"Nobody has proved that the account {owner.email} is its addressee's. It gets the shop by the link.")
    print(f"Made shop {shop.pk}, {shop.name}. {owner.email} can set a password with this link:")
    print(_address() + accounts.password_path(owner))
    return 0


def demo(args: Namespace) -> int:
    migrate()
    email = args.owner or DEMO_EMAIL
    try:
        owner = accounts.find_user(email) or User.objects.create_user(email)
    except ValidationError:
        print(f"jangbu: {email} is not an email address.", file=sys.stderr)
        return 1
    shop = Shop.objects.filter(is_demo=True, memberships__user=owner).first() or fill_demo(owner)
    print(f"The demo is shop {shop.pk}, {shop.name}. Start the app with `jangbu serve`, and open:")
    print(
        _address() + (reverse("shop", args=[shop.pk]) if owner.has_usable_password() else accounts.password_path(owner))
    )
    return 0


def reset_password(args: Namespace) -> int:
    migrate()
    user = accounts.find_user(args.email)
    if user is None:
        print(f"jangbu: no account has the address {args.email}.", file=sys.stderr)
        return 1
    print(_address() + accounts.password_path(user))
    return 0
