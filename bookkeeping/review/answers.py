"""What an answer about an account does: it books the waiting rows, settles the guesses, and may become a rule.

``tokens`` name the purchases that the question showed. An answer is refused if none of them is undecided any more, so
the second of two people changes nothing.
"""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import rules
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.accounts import SPENDING, accounts_in
from bookkeeping.ledger.identity import Seller, same_seller
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.reconciliation import rematching, rows
from bookkeeping.reconciliation.purchases import entry_token
from bookkeeping.review import questions, undecided
from bookkeeping.review.undecided import Undecided
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State


@transaction.atomic
def answer_seller(shop: Shop, tokens: Collection[str], account: str, *, user: User) -> int:
    """For the seller's later purchases too, unless its name stands for many. Returns the number of purchases settled.

    Rows that booking has left since the question was shown follow the new rule. A purchase that may be an asset is
    passed over, and has its own question.
    """
    _require_spending(account)
    if not rules.can_be_remembered(account):
        return answer_purchases(shop, tokens, account, user=user)
    lock_shop(shop.pk)
    tokens = set(tokens)
    sellers = [own for own in undecided.by_seller(shop).values() if any(brief.token in tokens for brief in own)]
    briefs = [brief for own in sellers for brief in own]
    ordinary = [each for each in undecided.in_full(shop, briefs) if not each.may_be_asset]
    shown = {each.token for each in ordinary} & tokens
    if not shown:
        raise _overtaken()
    rules.remember_account(shop, {each.seller for each in ordinary if each.seller and each.token in shown}, account)

    # With the rule, a large purchase may have become a question of its own.
    ordinary = [each for each in undecided.in_full(shop, briefs) if not each.may_be_asset]
    by_rule = [each for each in ordinary if each.surely_goes_to(account)]
    by_answer = [each for each in ordinary if each.token in shown and not each.surely_goes_to(account)]
    booked = rows.book(shop, _row_ids(by_rule), user=user)
    guesses = [each for each in by_rule if each.entry]
    return len(booked) + _settle(shop, [*guesses, *by_answer], account, user) + _book_refunds(shop, ordinary, user)


@transaction.atomic
def answer_purchases(shop: Shop, tokens: Collection[str], account: str, *, user: User) -> int:
    """For these purchases alone. Returns the number that were settled."""
    _require_spending(account)
    lock_shop(shop.pk)
    tokens = set(tokens)
    briefs = [brief for own in undecided.by_seller(shop).values() for brief in own if brief.token in tokens]
    purchases = undecided.in_full(shop, briefs)
    if not purchases:
        raise _overtaken()
    return _settle(shop, purchases, account, user) + _book_refunds(shop, purchases, user)


@transaction.atomic
def confirm_guess(entry: Entry, *, user: User, seen_revision: int) -> None:
    """The person says that the entry's account is right."""
    entry = ledger.lock_editable(entry, seen_revision)
    answer_purchases(entry.shop, [entry_token(entry.pk)], entry.account, user=user)


@transaction.atomic
def answer_food(shop: Shop, seller: Seller, *, sells_food: bool, user: User) -> None:
    lock_shop(shop.pk)
    if seller not in {Seller(each["name"], each["business_number"]) for each in questions.about_food(shop)}:
        raise _overtaken()
    rules.answer_food(
        shop, business_number=seller.business_number, merchant=seller.merchant, sells_food=sells_food, user=user
    )


def _settle(shop: Shop, purchases: Sequence[Undecided], account: str, user: User) -> int:
    changes = {each.entry.pk: {"account": account} for each in purchases if each.entry}
    rematching.after_entries(shop, ledger.amend_entries(shop, changes, user=user))
    return len(changes) + len(rows.book(shop, _row_ids(purchases), user=user, account=account))


def _book_refunds(shop: Shop, purchases: Sequence[Undecided], user: User) -> int:
    """A cancellation was only waiting for its purchase."""
    sellers = {Seller(each.row.merchant, each.row.business_number) for each in purchases if each.row}
    refunds = shop.statement_rows.filter(state=State.OPEN, amount_krw__lt=0)
    theirs = [row.pk for row in refunds if any(same_seller(row, seller) for seller in sellers)]
    return len(rows.book(shop, theirs, user=user))


def _row_ids(purchases: Sequence[Undecided]) -> list[int]:
    return [each.row.pk for each in purchases if each.row]


def _require_spending(account: str) -> None:
    if account not in accounts_in(*SPENDING):
        raise RefusedError(_("Choose an account."))


def _overtaken() -> RefusedError:
    return RefusedError(_("This question has changed or was answered meanwhile."))
