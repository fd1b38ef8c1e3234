import pytest
from django.urls import reverse

from bookkeeping.reconciliation import entries
from bookkeeping.sales import services as sales
from tests.bookkeeping.bank.lists import LANDLORD, on
from tests.bookkeeping.factories import shown_form


def copy_of(entry, shop_id=None):
    return reverse("new_entry", args=[shop_id or entry.shop_id], query={"copy": entry.pk})


@pytest.fixture
def completed(browser, shop):
    return lambda text: browser.get(reverse("known_sellers", args=[shop.pk]), {"q": text}).json()["sellers"]


def test_a_copy_has_todays_date_and_none_of_the_originals_identity(shop, browser, post):
    identity = {"approval_number": "30012345", "card_last4": "1234", "hometax_vat": "deductible"}
    original = post(
        purchased_on=on(3, 2), purchased_time="12:30", business_number="1111111119", account="fees", **identity
    )
    browser.post(copy_of(original), shown_form(browser.get(copy_of(original))))
    expected = original.values.but(purchased_on=on(5, 20), purchased_time=None, **dict.fromkeys(identity, ""))
    assert shop.entries.exclude(pk=original.pk).get().values == expected


def test_a_sale_and_a_wage_are_copied_on_their_own_forms(shop, owner, browser, pay):
    (sale,) = sales.post_day_sales(shop, on(3, 2), {"baemin": 70_000}, user=owner)
    assert browser.get(copy_of(sale), follow=True).context["form"]["baemin"].value() == "70,000"
    form = browser.get(copy_of(pay().entry), follow=True).context["form"]
    assert form["insurance_krw"].value() == "235,000"
    assert form["purchased_on"].value() == on(5, 20)


def test_another_shops_entries_are_neither_copied_nor_offered(post, outsider, browser_of):
    entry = post(purchased_on=on(3, 2))
    client = browser_of(outsider)
    own_id = outsider.memberships.get().shop_id
    assert client.get(copy_of(entry, own_id)).status_code == 404
    assert client.get(reverse("known_sellers", args=[own_id]), {"q": "새벽"}).json() == {"sellers": []}


def test_a_seller_is_offered_once_with_its_number_and_last_account(owner, post, completed):
    post(purchased_on=on(3, 2), business_number=LANDLORD, account="goods")
    post(purchased_on=on(3, 3), account="supplies")
    entries.void(post(purchased_on=on(3, 4), merchant="새벽오타"), user=owner)
    assert completed(" 새벽") == [{"merchant": "새벽상회", "business_number": LANDLORD, "account": "supplies"}]


@pytest.mark.parametrize("text", ["", " ", "%", "_", '"', "\x00", "가" * 5_000])
def test_typed_text_stays_text(post, completed, text):
    post(purchased_on=on(3, 2))
    assert completed(text) == []
