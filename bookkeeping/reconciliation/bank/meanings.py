"""What a bank row can mean. A meaning is stored as text: a purpose, a channel's payout, or a ledger account."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.accounts import SPENDING, Account, accounts_in, is_account
from bookkeeping.ledger.models import Channel

_PAYOUT = "payout:"


class Purpose(models.TextChoices):
    PAYMENT = "payment", _("Payment for what is recorded elsewhere")
    CARD_PURCHASE = "card_purchase", _("Debit-card purchase")
    CARD_BILL = "card_bill", _("Card bill")
    OWN_TRANSFER = "own_transfer", _("Transfer between my accounts")
    OWNER = "owner", _("My own money or household spending")
    LOAN = "loan", _("A loan's principal, or a security deposit")
    TAX = "tax", _("VAT or income tax")
    AWAITED = "awaited", _("A supplier whose invoice is still to come")


# What the owner says of one direction holds for the other too.
BOTH_WAYS = (Purpose.OWN_TRANSFER, Purpose.OWNER, Purpose.LOAN, Purpose.TAX)
_NO_PURCHASE = (*BOTH_WAYS, Purpose.CARD_BILL)


def payout(channel: str) -> str:
    return f"{_PAYOUT}{channel}"


def channel_of(meaning: str) -> str:
    """Of a payout; otherwise nothing."""
    return meaning.removeprefix(_PAYOUT) if meaning.startswith(_PAYOUT) else ""


def makes_entry(meaning: str) -> bool:
    return meaning == Purpose.CARD_PURCHASE or is_account(meaning)


def may_pay(meaning: str) -> bool:
    """Whether other records are searched for what the row paid."""
    return meaning not in _NO_PURCHASE and channel_of(meaning) in ("", Channel.OTHER)


def answers(*, is_deposit: bool) -> list[str]:
    """All that the owner may say. An expense's account for a deposit says that money came back."""
    accounts = [account.value for account in accounts_in(*SPENDING)]
    if is_deposit:
        payouts = [payout(channel) for channel in Channel if channel != Channel.CASH_RECEIPT]
        return [*BOTH_WAYS, *payouts, Account.OTHER_INCOME, *accounts]
    return [*_NO_PURCHASE, Purpose.AWAITED, *accounts]


def label(meaning: str) -> str:
    if channel := channel_of(meaning):
        return _("Money from sales: %(channel)s") % {"channel": Channel(channel).label}
    if is_account(meaning):
        return str(Account(meaning).label)
    return str(Purpose(meaning).label) if meaning else ""
