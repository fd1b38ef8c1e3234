from argparse import Namespace

from bookkeeping import commands
from bookkeeping.shops import first_visit
from bookkeeping.shops.models import Shop
from bookkeeping.statements.selectors import waiting
from tests.bookkeeping.test_access import ROUTES


def test_the_demo_is_made_once_fills_every_page_and_leaves_the_set_up_open(db, browser_of, monkeypatch, capsys):
    monkeypatch.setattr(commands, "migrate", lambda: None)
    assert [commands.demo(Namespace(owner=None)) for _ in range(2)] == [0, 0]
    assert "/accounts/password/reset/key/" in capsys.readouterr().out and first_visit.is_pending()
    shop = Shop.objects.get()
    assert set(shop.entries.values_list("kind", flat=True)) == {"purchase", "refund", "asset", "sale"}
    assert (waiting(shop).questions, waiting(shop).unbooked) == (1, 3)

    browser = browser_of(shop.memberships.get().user)
    home = browser.get(f"/shops/{shop.pk}/", follow=True).context["overview"]
    assert all(len(month.bars) == 2 for month in home.months[:-1])
    pages = [route.replace("<int:shop_id>", str(shop.pk)) for route in ROUTES.values() if route.count("<") == 1]
    assert [page for page in pages if browser.get(page).status_code not in (200, 302, 405)] == []
