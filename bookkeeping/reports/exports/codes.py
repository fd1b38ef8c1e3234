"""The account codes of an accountant's program. Each office can change them."""

from collections.abc import Mapping

from django.db import transaction

from bookkeeping.ledger.accounts import Flow, accounts_in
from bookkeeping.shops.models import Shop
from bookkeeping.tax.models import AccountCode

LABELS = {
    "cash": "현금",
    "payable": "미지급금",
    **{account.value: str(account.label) for account in accounts_in(Flow.EXPENSE, Flow.ASSET)},
}
_USUAL = {
    "cash": "101",
    "payable": "253",
    "goods": "146",
    "welfare": "811",
    "travel": "812",
    "entertainment": "813",
    "rent": "819",
    "vehicle": "822",
    "freight": "824",
    "supplies": "830",
    "fees": "831",
    "advertising": "833",
}


def codes_of(shop: Shop) -> dict[str, str]:
    """Empty where no usual code is known."""
    return (
        dict.fromkeys(LABELS, "") | _USUAL | dict(AccountCode.objects.filter(shop=shop).values_list("account", "code"))
    )


@transaction.atomic
def save_codes(shop: Shop, codes: Mapping[str, str]) -> None:
    AccountCode.objects.filter(shop=shop).delete()
    for account, code in codes.items():
        if code != _USUAL.get(account, ""):
            AccountCode.objects.create(shop=shop, account=account, code=code)
