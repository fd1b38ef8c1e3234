"""What the pages show first, what they keep out of the way, and how they word it."""

from datetime import datetime

import pytest
from django.urls import reverse
from django.utils import formats, timezone, translation
from lxml import html

from bookkeeping.entries.describing import described_changes
from bookkeeping.ledger.values import Line


def open_page(browser, name, shop):
    return html.fromstring(browser.get(reverse(name, args=[shop.pk])).text)


def test_a_waiting_receipt_moves_no_tab_and_stands_above_the_upload_card(browser, shop, read):
    before = open_page(browser, "inbox", shop)
    assert read(total_krw=1).is_waiting
    after = open_page(browser, "inbox", shop)
    tabs = "//nav[@id='navigation']/a/@href"
    assert after.xpath(tabs) == before.xpath(tabs)
    above = "//form[@id='upload']/preceding-sibling::*//a/@href"
    assert (before.xpath(above), after.xpath(above)) == ([], [reverse("review", args=[shop.pk])])


def test_untested_exports_are_folded_away(browser, shop):
    folded = open_page(browser, "exports", shop).xpath("//form//details[not(@open)]//button/@value")
    assert folded == ["douzone_vat", "douzone_general", "semusarang"]


def test_a_fault_in_the_models_settings_takes_no_other_page_down(browser, shop, monkeypatch):
    monkeypatch.setenv("JANGBU_READER", "no such vendor")
    assert browser.get(reverse("ledger", args=[shop.pk])).status_code == 200


def test_a_korean_time_has_its_half_of_the_day_first():
    moment = datetime(2026, 3, 2, 18, 40, tzinfo=timezone.get_default_timezone())
    with translation.override("ko"):
        assert formats.date_format(moment, "DATETIME_FORMAT") == "2026년 3월 2일 오후 6:40"
        assert formats.time_format(moment) == "오후 6:40"


TOFU, EGGS, RICE = (Line(name=name, amount_krw=3_000) for name in ("두부", "달걀", "쌀"))


@pytest.mark.parametrize(
    ("after", "shown"),
    [
        ([TOFU, Line(name="달걀", amount_krw=8_000), RICE], [("달걀 ₩3,000", "달걀 ₩8,000")]),
        ([TOFU, Line(name="달걀", amount_krw=3_000, quantity=2), RICE], [("달걀 ₩3,000", "달걀 × 2 ₩3,000")]),
        ([TOFU, RICE], [("달걀 ₩3,000", "–")]),
        ([TOFU, EGGS, RICE, RICE], [("–", "쌀 ₩3,000")]),
        ([TOFU, Line(name="달걀", amount_krw=3_000, quantity=1), RICE], []),
    ],
)
def test_history_shows_only_the_items_that_changed(after, shown):
    with translation.override("en"):
        changes = described_changes({"lines": ([TOFU, EGGS, RICE], after)})
    assert [(was, became) for _label, was, became in changes] == shown
