"""The answers to "what was this money for?", in an owner's words."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.accounts import Account, Flow, accounts_in
from bookkeeping.ledger.models import Channel
from bookkeeping.reconciliation.bank import meanings
from bookkeeping.reconciliation.bank.meanings import Purpose

_IN_PLAIN_WORDS: dict[str, Any] = {
    Account.GOODS: _("Ingredients or goods"),
    Account.MATERIALS: _("Materials"),
    Account.RENT: _("The shop's rent"),
    Account.WAGES: _("Wages"),
    Account.OTHER_INCOME: _("A subsidy or other income"),
    meanings.payout(Channel.OTHER): _("A customer's payment"),
}


class Choice(NamedTuple):
    meaning: str
    label: str


def choice(meaning: str) -> Choice:
    return Choice(meaning, str(_IN_PLAIN_WORDS.get(meaning) or meanings.label(meaning)))


def likely(suggestion: str, stock_account: str, *, is_deposit: bool) -> list[Choice]:
    """The few that get a button of their own, the suggestion first."""
    if is_deposit:
        usual = [meanings.payout(Channel.OTHER), Purpose.OWNER, Purpose.OWN_TRANSFER, Account.OTHER_INCOME]
    else:
        usual = [stock_account, Account.RENT, Account.WAGES, Purpose.OWNER, Purpose.AWAITED]
    return [choice(meaning) for meaning in dict.fromkeys([suggestion, *usual]) if meaning]


def grouped(*, is_deposit: bool) -> list[tuple[Any, list[Choice]]]:
    """All of them, for a select."""
    spending = accounts_in(Flow.EXPENSE, Flow.ASSET)
    others = [each for each in meanings.answers(is_deposit=is_deposit) if each not in (*spending, Account.PRIVATE)]
    accounts = [Choice(account, meanings.label(account)) for account in spending]
    if is_deposit:
        return [(_("Money that came in"), [*map(choice, others)]), (_("An expense that came back"), accounts)]
    return [(_("No expense"), [*map(choice, others)]), (_("Spent for the shop"), accounts)]
