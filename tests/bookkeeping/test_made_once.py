from bookkeeping.common.made_once import each_made_once
from bookkeeping.shops import profile, taxpayer
from tests.bookkeeping.factories import DAY


def test_a_shops_history_is_read_once_and_is_not_another_shops(shop, outsider, django_assert_num_queries):
    profile.set_taxpayer(shop, taxpayer="general", starts_on=DAY)
    other_shop = outsider.memberships.get().shop
    with each_made_once(), django_assert_num_queries(2):
        assert taxpayer.taxpayer_on(shop, DAY) == "general"
        with each_made_once():
            assert taxpayer.taxpayer_on(shop, DAY) == "general"
        assert taxpayer.taxpayer_on(other_shop, DAY) == ""


def test_nothing_is_kept_afterwards(shop):
    with each_made_once():
        assert taxpayer.taxpayer_on(shop, DAY) == ""
    profile.set_taxpayer(shop, taxpayer="general", starts_on=DAY)
    assert taxpayer.taxpayer_on(shop, DAY) == "general"
