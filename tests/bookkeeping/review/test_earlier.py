"""Correcting one entry's account offers the same for the seller's others."""

import pytest

from bookkeeping.ledger import periods
from tests.bookkeeping.factories import url
from tests.bookkeeping.review.purchases import NUMBER, UNKNOWN, accounts, ago


@pytest.fixture
def bought(post):
    """Its total orders it in ``accounts``."""
    return lambda days_ago, account="supplies", merchant=UNKNOWN: post(
        merchant=merchant, account=account, purchased_on=ago(days_ago), total_krw=10_000 + days_ago
    )


@pytest.fixture
def correct(edit, browser):
    """Returns the offer on the page that follows."""
    return lambda entry, account: browser.get(edit(entry, account=account)["Location"]).context["earlier"]


@pytest.fixture
def accept(browser):
    def send(entry, offer):
        entry.refresh_from_db()
        ticked = [group.tokens for group in offer.groups if group.is_proposed]
        return browser.post(url("change_earlier", entry), {"entries": ticked, "revision": entry.revision}, follow=True)

    return send


def test_the_entries_that_were_alike_are_proposed(shop, owner, bought, correct, accept):
    entry = bought(0)
    for days_ago, account in ((10, "supplies"), (20, "supplies"), (30, "goods"), (40, "equipment"), (50, "supplies")):
        bought(days_ago, account)
    bought(60, merchant="다른 가게")
    periods.close(shop, ago(50), ago(50), user=owner)
    offer = correct(entry, "repairs")
    assert [(each.account, each.total_krw, each.is_proposed) for each in offer.groups] == [
        ("supplies", 20_030, True),
        ("goods", 10_030, False),
    ]
    assert offer.closed == 1
    accept(entry, offer)
    assert accounts(shop) == ["repairs", "repairs", "repairs", "goods", "equipment", "supplies", "supplies"]


def test_an_entry_that_was_changed_or_added_since_is_left(shop, bought, correct, accept, edit):
    entry, other = bought(0), bought(10)
    offer = correct(entry, "repairs")
    edit(other, account="goods")
    bought(20)
    assert "changed or closed meanwhile: 1" in accept(entry, offer).text
    assert accounts(shop) == ["repairs", "goods", "supplies"]


def test_a_seller_is_known_by_its_number_or_else_by_its_name(post, correct):
    entry = post(merchant=UNKNOWN, business_number=NUMBER, account="supplies")
    same = [
        post(merchant="다른 간판", business_number=NUMBER, account="supplies"),
        post(merchant=UNKNOWN, account="supplies"),
    ]
    post(merchant=UNKNOWN, business_number="2208100016", account="supplies")
    (group,) = correct(entry, "repairs").groups
    assert set(group.entries) == set(same)


@pytest.mark.parametrize(("merchant", "account"), [(UNKNOWN, "equipment"), ("쿠팡", "repairs")])
def test_an_asset_or_an_open_market_is_a_case_of_its_own(shop, bought, send, browser, merchant, account):
    entry = bought(0, merchant=merchant)
    bought(10, merchant=merchant)
    response = send(url("edit_entry", entry), account=account, remember="on")
    assert browser.get(response["Location"]).context["earlier"] is None
    assert not shop.seller_rules.exists()
