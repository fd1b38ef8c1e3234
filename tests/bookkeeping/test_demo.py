from argparse import Namespace
from datetime import UTC, datetime

import pytest
from django.utils import timezone

from bookkeeping import commands
from bookkeeping.income_tax.statement import statement
from bookkeeping.reports.demo import fill_demo
from bookkeeping.review import questions, undecided
from bookkeeping.routine import checklist
from bookkeeping.shops import first_visit
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.selectors import waiting
from tests.bookkeeping.test_access import ROUTES


def test_the_demo_is_made_once_fills_every_page_and_leaves_the_set_up_open(db, browser_of, monkeypatch, capsys):
    monkeypatch.setattr(commands, "migrate", lambda: None)
    assert [commands.demo(Namespace(owner=None)) for _ in range(2)] == [0, 0]
    assert "/accounts/password/reset/key/" in capsys.readouterr().out and first_visit.is_pending()
    shop = Shop.objects.get()
    assert set(shop.entries.values_list("kind", flat=True)) == {"purchase", "refund", "asset", "sale"}
    assert (waiting(shop).questions, waiting(shop).unbooked) == (1, 8)

    browser = browser_of(shop.memberships.get().user)
    home = browser.get(f"/shops/{shop.pk}/", follow=True).context["overview"]
    assert all(len(month.bars) == 2 for month in home.months[:-1])
    pages = [route.replace("<int:shop_id>", str(shop.pk)) for route in ROUTES.values() if route.count("<") == 1]
    assert [page for page in pages if browser.get(page).status_code not in (200, 302, 405)] == []


@pytest.mark.parametrize("day", [(1, 1), (1, 27), (12, 31)], ids=str)
def test_the_demo_shows_the_owners_year_on_any_day(db, monkeypatch, day):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, *day, 3, tzinfo=UTC))
    shop = fill_demo(User.objects.create_user("demo@example.com"))

    asked = questions.about_sellers(shop, list(undecided.by_seller(shop).values()), "goods")
    doubts = {question.purchases[0].suggestion.confidence for question in asked}
    assert doubts == {"likely", "shop_or_private", "maybe_asset", "unknown"}
    assert [seller["name"] for seller in questions.about_food(shop)] == ["이슬 청과"]

    month = checklist.Checklist(shop, checklist.month_in_hand())
    assert [(item.name, item.is_one_tap) for item in month.costs if item.is_to_do] == [("든든 화재보험", True)]
    assert month.payroll.withheld.total_krw == 167_550

    last_year = statement(shop, 2025)
    assert 120_000_000 < last_year.revenue_krw < 150_000_000
    assert 25_000_000 < last_year.income_krw < 45_000_000
    assert last_year.register.expensed_krw >= 700_000
    this_year = statement(shop, 2026)
    assert this_year.revenue_krw < 150_000_000
    assert this_year.register.depreciation_krw > 0
