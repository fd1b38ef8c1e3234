import re
from datetime import date, timedelta

import pytest

from bookkeeping.assistant.tools.catalogue import tools_for
from bookkeeping.ledger.values import Line
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop
from bookkeeping.tax.periods import period_on
from bookkeeping.tax.services import state_size
from bookkeeping.tax.worksheet import worksheet
from extraction.llm.definitions import define
from extraction.llm.settings import VENDORS
from tests.bookkeeping.factories import DAY, OLD_DAY

DAYS = {"start": str(DAY - timedelta(days=1)), "end": str(DAY)}


@pytest.mark.parametrize("vendor", VENDORS)
def test_the_tools_fit_each_vendor_and_describe_every_argument(vendor):
    tools = tools_for(0)
    assert len(define(tools, vendor)) < 12
    for tool in tools:
        assert 3 <= len(re.findall(r"\.(?: |$)", tool.description)) <= 4, tool.name
        assert all("Example" in field.description for field in tool.arguments.model_fields.values()), tool.name
        assert not re.search("shop|user", " ".join(tool.arguments.model_fields))


def test_totals_count_shares_net_of_refunds_and_keep_sales_apart(chat, post):
    lines = [Line(name="양파", amount_krw=7_000), Line(name="샴푸", amount_krw=3_000, account="private")]
    post(total_krw=10_000, account="goods", lines=lines)
    post(total_krw=2_000, account="goods", kind="refund", merchant="다른 가게")
    post(total_krw=90_000, account="goods", purchased_on=OLD_DAY)
    post(total_krw=500_000, kind="sale")
    food = chat.result("ledger_get_totals", **DAYS, accounts=["상품매입", "재료비매입"])
    assert [each["sum_krw"] for each in food.data["totals"]] == [5_000]
    every = chat.result("ledger_get_totals", **DAYS).data["totals"]
    assert {each["flow"]: each["sum_krw"] for each in every} == {"income": 500_000, "expense": 5_000, "private": 3_000}


@pytest.mark.parametrize(
    ("group_by", "group"), [("day", str(DAY)), ("month", f"{DAY:%Y-%m}"), ("account", "임차료"), ("seller", "새벽상회")]
)
def test_totals_are_grouped_and_say_what_is_not_counted(chat, post, read, group_by, group):
    post(account="rent"), post(account="rent"), read(total_krw=8_600)
    data = chat.result("ledger_get_totals", **DAYS, group_by=group_by).data
    assert [(each["group"], each["sum_krw"]) for each in data["groups"]] == [(group, 22_000)]
    assert data["warnings"][0].startswith("1 receipts")


def test_search_filters_orders_and_counts_beyond_its_rows(chat, post):
    entries = [post(total_krw=1_000 * number, merchant="바른주유소") for number in range(25, 0, -1)]
    post(total_krw=99_000)
    data = chat.result("ledger_search_entries", words="주유", min_krw=2_000, order="largest").data
    assert (data["count"], len(data["entries"]), data["entries"][0]["entry_id"]) == (24, 20, entries[0].pk)


def test_personal_and_medical_details_stay_here(chat, post):
    entry = post(memo="기사님 010-2345-6789", card_last4="4321", business_number="2208162517")
    medicine = post(merchant="온누리약국", lines=[Line(name="혈압약", amount_krw=11_000)])
    sent = "".join(chat.result("ledger_get_entry", entry_id=each.pk).model_dump_json() for each in (entry, medicine))
    assert "기사님" in sent
    assert not re.search("2345-6789|4321|2208162517|약국|혈압약", sent)
    chat.ask("네.", question="010-2345-6789 한테 준 돈")
    assert "6789" not in chat.model.requests[0].history[-1].text


def test_waiting_receipts_vat_and_missing_evidence(chat, post, read, shop):
    assert chat.result("ledger_get_vat").status == "needs_info"
    Shop.objects.update(trade="restaurant")
    shop.refresh_from_db()
    profile.set_taxpayer(shop, taxpayer="general", starts_on=OLD_DAY)
    post(total_krw=1_100_000, kind="sale"), read(total_krw=8_600)
    bare = post(total_krw=50_000, evidence="plain", account="repairs")
    payable = worksheet(shop, period_on(shop, DAY)).result.payable_krw
    assert chat.result("ledger_get_vat", day=str(DAY)).data["payable_krw"] == payable == 100_000
    assert chat.result("ledger_list_waiting").data["receipts"][0]["unconfirmed_total_krw"] == 8_600
    missing = chat.result("ledger_list_missing_evidence", year=DAY.year).data
    assert (missing["entries"][0]["entry_id"], missing["possible_penalty_krw"]) == (bare.pk, 1_000)


def test_the_vat_comes_with_what_it_assumes(chat, post, shop):
    profile.update_profile(shop, trade="restaurant", has_employees=False)
    profile.set_taxpayer(shop, taxpayer="general", starts_on=date(2020, 1, 1))
    post(total_krw=660_000_000, kind="sale", channel="baemin", purchased_on=date(2025, 3, 1))
    warnings = " ".join(chat.result("ledger_get_vat", day="2025-03-01").data["warnings"])
    assert "rates have not been checked" in warnings
    assert "what was paid in the apps" in warnings
    assert "assumes that last year's sales" in warnings
    assert "예정고지" in warnings


def test_a_small_business_is_told_why_it_has_no_penalty(chat, post, shop):
    post(total_krw=50_000, evidence="plain", account="repairs", purchased_on=date(2025, 3, 1))
    state_size(shop, 2025, "new")
    missing = chat.result("ledger_list_missing_evidence", year=2025).data
    warnings = " ".join(missing["warnings"])
    assert missing["possible_penalty_krw"] == 0
    assert "소규모사업자" in warnings
    assert "rates have not been checked" in warnings
