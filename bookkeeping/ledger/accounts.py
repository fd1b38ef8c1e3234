"""The 계정과목. Their names are the tax office's, and so are Korean in every language."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _


class Flow(models.TextChoices):
    """The 간편장부's three groups of columns, and what belongs in none."""

    INCOME = "income", _("Income")
    EXPENSE = "expense", _("Expenses")
    ASSET = "asset", _("Assets")
    PRIVATE = "private", _("Private spending")


SPENDING = (Flow.EXPENSE, Flow.ASSET, Flow.PRIVATE)


class Account(models.TextChoices):
    SALES = "sales", "매출액"
    OTHER_INCOME = "other_income", "기타수입금액"
    GOODS = "goods", "상품매입"
    MATERIALS = "materials", "재료비매입"
    SUPPLIES = "supplies", "소모품비"
    WELFARE = "welfare", "복리후생비"
    ENTERTAINMENT = "entertainment", "기업업무추진비"
    VEHICLE = "vehicle", "차량유지비"
    TRAVEL = "travel", "여비교통비"
    RENT = "rent", "임차료"
    WAGES = "wages", "급료"
    FEES = "fees", "지급수수료"
    FREIGHT = "freight", "운반비"
    ADVERTISING = "advertising", "광고선전비"
    UTILITIES = "utilities", "수도광열비"
    TELECOM = "telecom", "통신비"
    INSURANCE = "insurance", "보험료"
    REPAIRS = "repairs", "수선비"
    TAXES = "taxes", "제세공과금"
    INTEREST = "interest", "지급이자"
    DONATIONS = "donations", "기부금"
    OTHER = "other", "기타비용"
    EQUIPMENT = "equipment", "비품"
    FITTINGS = "fittings", "시설장치"
    CAR = "car", "차량운반구"
    PRIVATE = "private", _("Private spending")


# Lines of the 총수입금액 및 필요경비명세서. Accounts with no line of their own go to 39.
FORM_LINES: dict[str, int] = {
    Account.SALES: 11,
    Account.OTHER_INCOME: 12,
    Account.GOODS: 15,
    Account.MATERIALS: 19,
    Account.WAGES: 25,
    Account.TAXES: 26,
    Account.RENT: 27,
    Account.INTEREST: 28,
    Account.ENTERTAINMENT: 29,
    Account.DONATIONS: 30,
    Account.VEHICLE: 32,
    Account.FEES: 33,
    Account.SUPPLIES: 34,
    Account.WELFARE: 35,
    Account.FREIGHT: 36,
    Account.ADVERTISING: 37,
    Account.TRAVEL: 38,
    **dict.fromkeys((Account.UTILITIES, Account.TELECOM, Account.INSURANCE, Account.REPAIRS, Account.OTHER), 39),
}

_FLOWS: dict[str, Flow] = {
    **dict.fromkeys(Account, Flow.EXPENSE),
    **dict.fromkeys((Account.SALES, Account.OTHER_INCOME), Flow.INCOME),
    **dict.fromkeys((Account.EQUIPMENT, Account.FITTINGS, Account.CAR), Flow.ASSET),
    Account.PRIVATE: Flow.PRIVATE,
}


def flow_of(account: str) -> Flow:
    return _FLOWS[account]


def is_account(name: str) -> bool:
    return name in _FLOWS


def accounts_in(*flows: Flow) -> list[Account]:
    return [account for account in Account if _FLOWS[account] in flows]


def account_choices(*flows: Flow) -> list[tuple[Any, Any]]:
    """Grouped by flow, for a select."""
    return [(flow.label, [(each.value, each.label) for each in accounts_in(flow)]) for flow in flows]
