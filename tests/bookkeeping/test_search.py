"""Finding entries by an amount, a number or a channel."""

from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.urls import reverse

from bookkeeping.ledger import search
from bookkeeping.ledger.filtering import Filters
from bookkeeping.ledger.models import SearchText
from bookkeeping.ledger.values import Line
from extraction.ocr.types import OcrPage, TextLine, evenly_spaced


@pytest.fixture
def found(shop):
    return lambda q="", **filters: set(Filters(q=q, **filters).entries(shop))


@pytest.mark.parametrize(
    "typed",
    [
        "110,000원",
        "110000",
        "110,000",
        "₩110,000",
        "₩ 110,000",
        "110,000 원",
        "１１００００",
        "110.000",
        "-110,000",
        "11만원",
    ],
)
def test_an_amount_is_found_however_it_is_typed(post, found, typed):
    entry = post(total_krw=110_000)
    post(total_krw=1_100_000)
    assert found(typed) == {entry}


@pytest.mark.parametrize("typed", ["1만5천원", "1만 5천 원"])
def test_a_spoken_amount_is_found(post, found, typed):
    entry = post(total_krw=15_000)
    assert found(typed) == {entry}


def test_an_amount_is_not_found_inside_a_larger_one(post, found):
    post(total_krw=220_000, memo="220,000원 이체")
    search.add_paper_text({post(total_krw=122_000).pk: ["합계 122,000", "2 2,000"]})
    assert found("22000") == set()


def test_an_amount_finds_a_refund_too(post, found):
    both = {post(total_krw=22_000), post(total_krw=22_000, kind="refund")}
    assert found("22,000원") == both


def test_a_typed_item_is_found_by_its_amount(post, found):
    entry = post(lines=[Line(name="양파", amount_krw=7_700), Line(name="대파", amount_krw=3_300)])
    assert found("7,700") == {entry}


def test_an_amount_and_a_word_must_both_match(post, found):
    entry = post(merchant="구름 주유소")
    post()
    assert found("주유 11,000원") == {entry}


@pytest.mark.parametrize("typed", ["00345678", "345678", "9998100558", "999-81-00558", "8100558", "4821", "25"])
def test_numbers_that_are_not_amounts_are_found(post, found, typed):
    entry = post(approval_number="00345678", business_number="9998100558", card_last4="4821", merchant="마트25")
    post()
    assert found(typed) == {entry}


def test_an_amount_with_a_unit_is_not_looked_for_in_approval_numbers(post, found):
    post(approval_number="30220001")
    assert found("22,000원") == set()


@pytest.mark.parametrize("typed", ["4,500원", "15881234", "1588-1234", "0212345678"])
def test_a_printed_number_is_found(post, found, typed):
    entry = post()
    search.add_paper_text({entry.pk: ["김밥 1 4,500 4,500", "1588-1234", "전화 02-1234-5678"]})
    assert found(typed) == {entry}


@pytest.mark.parametrize(
    ("channel", "typed"),
    [("baemin", "배달의민족"), ("baemin", "배민"), ("baemin", "Baemin"), ("card", "카드 매출"), ("card", "card sales")],
)
def test_a_sale_is_found_by_its_channel(post, found, channel, typed):
    sale = post(kind="sale", channel=channel)
    post(kind="sale", channel="yogiyo")
    assert found(typed) == {sale}


def test_the_upgrade_indexes_stored_entries_the_new_way(post, read, found):
    sale = post(kind="sale", channel="baemin", total_krw=220_000)
    receipt = read()
    line = TextLine(chars=tuple(evenly_spaced("받은 돈 50,000", 0.9)), corners=((0, 0), (9, 0), (9, 9), (0, 9)))
    receipt.readings.update(ocr_pages=[OcrPage(width=60, height=90, lines=(line,)).model_dump(mode="json")])
    SearchText.objects.filter(entry=sale).update(own=search.tokens("220000"))

    name = "0003_search_amounts"
    models_then = MigrationLoader(connection).project_state(("ledger", name)).apps
    import_module(f"bookkeeping.ledger.migrations.{name}").index_again(models_then, None)

    assert found("배민 220,000원") == {sale}
    assert found("22000") == set()
    assert found("50,000원 팔천칠백") == {receipt.entry}


def test_an_amount_range_includes_its_ends_and_refunds(post, found):
    inside = {post(total_krw=10_000), post(total_krw=20_000), post(total_krw=15_000, kind="refund")}
    post(total_krw=9_999)
    post(total_krw=20_001)
    assert found(min_krw=10_000, max_krw=20_000) == inside


def test_the_page_totals_only_the_range_of_amounts(browser, shop, post):
    post(total_krw=5_000)
    post(total_krw=50_000)
    page = browser.get(reverse("ledger", args=[shop.pk]), {"min_krw": "10,000원", "flow": "expense"})
    assert page.context["totals"].total_krw == 50_000


def test_a_largest_amount_of_zero_is_a_filter(browser, shop, post):
    free = post(total_krw=0)
    post()
    assert list(browser.get(reverse("ledger", args=[shop.pk]), {"max_krw": "0"}).context["page"]) == [free]


@pytest.mark.parametrize(
    ("query", "error"), [({"min_krw": 9, "max_krw": 1}, "below the smallest"), ({"min_krw": -9}, "minus sign")]
)
def test_an_impossible_range_is_named(browser, shop, query, error):
    assert error in browser.get(reverse("ledger", args=[shop.pk]), query).text
