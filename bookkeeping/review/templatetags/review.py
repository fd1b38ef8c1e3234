from django import template

from bookkeeping.ledger.accounts import Account, Flow, flow_of
from bookkeeping.review import undecided, wording
from bookkeeping.shops.models import Shop
from bookkeeping.statements import selectors as statements

register = template.Library()


@register.filter
def account_name(account: str) -> str:
    return str(Account(account).label)


@register.filter
def account_example(account: str) -> str:
    return str(wording.EXAMPLES[account])


@register.filter
def is_asset(account: str) -> bool:
    return flow_of(account) == Flow.ASSET


@register.simple_tag
def undecided_counts(shop: Shop) -> dict[str, int]:
    return {
        "sellers": statements.count_unsure_sellers(shop),
        "guesses": undecided.guessed_entries(shop).count(),
    }
