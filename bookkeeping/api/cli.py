"""``jangbu add-token``."""

import sys
from argparse import ArgumentParser, Namespace

from django.utils import translation

from bookkeeping import commands
from bookkeeping.api import tokens
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import accounts
from bookkeeping.shops.models import Membership, Role


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("email", metavar="EMAIL")
    parser.add_argument("--shop", type=int, metavar="ID", help="needed only for a member of several shops")
    parser.add_argument("--role", type=str.lower, choices=Role.values, help="fewer rights than the member's own")
    parser.add_argument("--name", default="jangbu add-token", help="what the settings page calls it")


@translation.override("en")
def run(args: Namespace) -> int:
    commands.migrate()
    try:
        member = _member(args.email, args.shop)
        secret = tokens.create(member, name=args.name, role=args.role)
    except RefusedError as refusal:
        print(f"jangbu: {refusal}", file=sys.stderr)
        return 1
    role = args.role or member.role
    print(f"A token for shop {member.shop_id}, {member.shop.name}, as {role}. It is shown once:", file=sys.stderr)
    print(secret)
    return 0


def _member(email: str, shop_id: int | None) -> Membership:
    user = accounts.find_user(email)
    if user is None or not user.is_active:
        raise RefusedError(f"no active account has the address {email}.")
    members = list(user.memberships.select_related("shop").order_by("shop_id"))
    if not members:
        raise RefusedError(f"{user.email} is a member of no shop.")
    chosen = [member for member in members if shop_id in (None, member.shop_id)]
    if len(chosen) != 1:
        shops = "".join(f"\n  {member.shop_id}  {member.shop.name}" for member in members)
        raise RefusedError(f"choose one of the shops of {user.email} with --shop ID:{shops}")
    return chosen[0]
