from datetime import date

import pytest

from bookkeeping.shops import profile


@pytest.fixture
def trading_as(shop):
    def set_up(trade="restaurant", taxpayer="general"):
        profile.update_profile(shop, trade=trade, has_employees=True)
        profile.set_taxpayer(shop, taxpayer=taxpayer, starts_on=date(2015, 1, 1))
        return shop

    return set_up


@pytest.fixture
def buy(post):
    """A purchase on a tax invoice, given without its VAT."""

    def buy(account, supply_krw, day=date(2026, 3, 10), **changes):
        amounts = {"total_krw": supply_krw + supply_krw // 10, "vat_krw": supply_krw // 10}
        return post(**{"account": account, "purchased_on": day, "evidence": "tax_invoice"} | amounts | changes)

    return buy


@pytest.fixture
def spend(post):
    """A purchase with no VAT, on an exempt invoice."""

    def spend(account, total_krw, day=date(2026, 3, 10), **changes):
        usual = {"account": account, "purchased_on": day, "evidence": "exempt_invoice", "tax_free_krw": total_krw}
        return post(total_krw=total_krw, **usual | changes)

    return spend


@pytest.fixture
def sell(post):
    def sell(total_krw, channel="other", day=date(2026, 3, 10), **changes):
        return post(kind="sale", total_krw=total_krw, channel=channel, purchased_on=day, merchant="", **changes)

    return sell
