"""Every seller here is invented, apart from the national payees."""

import json
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bookkeeping.ledger.accounts import SPENDING, Flow, accounts_in
from bookkeeping.ledger.suggesting import Clues, Confidence, Suggestion, knowledge, suggest
from bookkeeping.shops.models import Trade
from tools import account_score

SPENDING_ACCOUNTS = set(accounts_in(*SPENDING))


def suggested(merchant="", item="", **clues):
    usual = {"trade": "restaurant", "has_employees": True, "amount_krw": 50_000, "items": (item,) if item else ()}
    return suggest(Clues(merchant=merchant, **usual | clues))


def booked(merchant="", item="", **clues):
    """The account if it is booked unasked, and otherwise None."""
    suggestion = suggested(merchant, item, **clues)
    return suggestion.account if suggestion.confidence is Confidence.SURE else None


@pytest.mark.parametrize(
    "name",
    [
        "㈜케이티",
        "주식회사 케이티",
        "케이티(주)",
        "kt",
        "ＫＴ",
        "KT통신요금03",
        "SK 텔레콤",
        "에스케이브로드",
        "카카오페이_엘지유플러스",
        unicodedata.normalize("NFD", "엘지유플러스"),
    ],
)
def test_a_payee_is_known_however_it_is_written(name):
    assert booked(name) == "telecom"


@pytest.mark.parametrize(
    ("name", "account"),
    [
        ("누리고속주유소", "vehicle"),
        ("누리고속버스", "travel"),
        ("누리한약국", "private"),
        ("누리돈가스", "welfare"),
        ("누리가스", "utilities"),
        ("누리전기구이", "welfare"),
        ("KTX", "travel"),
        ("누리정육식당", "welfare"),
        ("누리 정육점", "goods"),
        ("누리포장", "supplies"),
        ("누리마트", "goods"),
        ("누리철물마트", "supplies"),
        ("누리비닐상회", "supplies"),
        ("누리치킨유통", "goods"),
        ("누리수산센터", "goods"),
        ("누리김밥 한빛병원점", "welfare"),
        ("스타벅스한빛병원점", "welfare"),
        ("한빛병원 주차장", "vehicle"),
        ("농협 누리주유소", "vehicle"),
        ("네이버페이_누리식자재", "goods"),
        ("누리김밥 청주점", "welfare"),
        ("스타벅스터미널역점", "welfare"),
        ("이마트강서점", "goods"),
        ("누리농협(주유소)", "vehicle"),
        ("누리식품주식", "goods"),
        ("카페누리", "welfare"),
        ("커피유통", "goods"),
        ("누리스터디카페", "private"),
        ("한국수학학원", "private"),
        ("누리간판기획", "advertising"),
    ],
)
def test_the_head_noun_of_a_name_decides(name, account):
    assert booked(name) == account


@pytest.mark.parametrize(
    "name",
    [
        "누리화재감지기",
        "삼천리상사",
        "삼천리자전거",
        "스마트누리",
        "KT&G",
        "CUBE",
        "누리전기유통",
        "누리포장마차",
        "누리캔버스",
        "누리 한빛병원점",
        "누리터미널점",
        "누리떡볶이학원",
    ],
)
def test_a_word_that_may_be_there_by_chance_books_nothing(name):
    assert booked(name) is None


@pytest.mark.parametrize("name", ["쿠팡(주)", "NHN KCP", "누리백화점 본점", "이마트24 누리점", "누리약국", "삼성생명"])
def test_it_asks_whether_it_was_for_the_shop(name):
    assert suggested(name).confidence is Confidence.SHOP_OR_PRIVATE


def test_nothing_is_said_of_an_unknown_seller():
    assert suggested("(주)누리") == Suggestion("", Confidence.UNKNOWN, "", ())


def test_the_deciding_word_and_other_accounts_are_given():
    assert suggested("누리식당") == Suggestion("welfare", Confidence.SURE, "식당", ("entertainment", "private"))


@pytest.mark.parametrize(
    ("business_type", "business_item", "account"),
    [
        ("도매 및 소매업", "신선, 냉동 및 기타 수산물 소매업", "goods"),
        ("제조업", "식품 포장용기", "supplies"),
        ("서비스업", "가전제품 수리업", "repairs"),
        ("서비스업", "자동차 종합 수리업", "vehicle"),
        ("부동산업", "부동산 중개 및 대리업", "fees"),
        ("운수업", "택시 운송업", "travel"),
        ("소매업", "의약품 및 의료용품 소매업", None),
        ("음식점업", "기타", "welfare"),
        ("음식점업", "커피", "welfare"),
        ("도소매", "커피", None),
        ("소매업", "그 외 기타 무점포 소매업", None),
    ],
)
def test_the_industry(business_type, business_item, account):
    assert booked("누리", business_type=business_type, business_item=business_item) == account


@pytest.mark.parametrize(
    ("item", "amount_krw", "account"),
    [
        ("업소용 냉동고", 1_000_001, "equipment"),
        ("업소용 냉동고", 1_000_000, "supplies"),
        ("업소용 냉동고", -1_500_000, "equipment"),
        ("냉동고(배송비 포함)", 1_500_000, "equipment"),
        ("냉동고 수리", 1_500_000, "repairs"),
        ("수리비(냉동고)", 1_500_000, "repairs"),
        ("A/S 냉동고", 1_500_000, "repairs"),
        ("[리스] 커피머신", 1_500_000, "rent"),
        ("키오스크 이용료", 1_500_000, "fees"),
        ("냉동고 할부금", 1_500_000, None),
        ("기장수수료", 110_000, "fees"),
        ("스테인리스 작업대", 1_500_000, "equipment"),
        ("냉동고손잡이", 1_500_000, None),
        ("포장용기", 1_500_000, "supplies"),
        ("덕트 공사", 4_000_000, "fittings"),
        ("방수 공사", 400_000, "repairs"),
        ("방수 공사", 4_000_000, None),
        ("임대 보증금", 10_000_000, None),
        ("임대료 및 관리비", 1_500_000, "rent"),
        ("임대료 및 전기료", 1_500_000, None),
        ("화재감지기", 50_000, "supplies"),
        ("세척 당근", 50_000, "goods"),
        ("양파외 3건", 50_000, "goods"),
        ("쌀20kg", 50_000, "goods"),
    ],
)
def test_an_invoices_item(item, amount_krw, account):
    assert booked("누리", item, amount_krw=amount_krw) == account


@pytest.mark.parametrize("name", ["누리주방", "롯데하이마트", "쿠팡", "누리인테리어"])
def test_a_large_sum_with_no_item_may_be_an_asset(name):
    assert suggested(name, amount_krw=1_000_001).confidence is Confidence.MAYBE_ASSET


def test_a_retailers_refrigerator_may_be_stock_or_an_asset():
    suggestion = suggested("누리", "냉장고", trade="retail", amount_krw=2_000_000)
    assert suggestion.confidence is Confidence.MAYBE_ASSET
    assert suggestion.account == "goods"
    assert suggestion.alternatives[0] == "equipment"


def test_an_invoices_item_beats_the_name():
    assert booked("누리식품", "3월 임대료") == "rent"


def test_a_payee_beats_its_industry():
    assert booked("코웨이", business_item="가전제품 제조업") == "rent"


def test_an_industry_that_the_name_contradicts_is_only_offered():
    suggestion = suggested("누리식품", business_item="부동산 임대")
    assert suggestion.confidence is Confidence.LIKELY
    assert suggestion.account == "rent"
    assert suggestion.alternatives[0] == "goods"


def test_a_vague_industry_gives_way_to_the_name():
    assert booked("누리식자재", business_item="전자상거래 소매업") == "goods"


def test_a_restaurants_bill_is_no_stock():
    assert booked("누리식당", items=("삼겹살", "소주"), category="meal") == "welfare"


def test_most_of_a_receipts_items_decide():
    assert booked("누리", items=("대파", "두부", "양파", "수세미"), category="supplies") == "goods"


def test_a_receipt_of_mixed_items_is_a_guess():
    assert booked("누리", items=("대파", "수세미"), category="supplies") is None


@pytest.mark.parametrize(("category", "account"), [("meal", "welfare"), ("supplies", "goods"), ("transport", "travel")])
def test_a_category_alone_is_a_guess(category, account):
    suggestion = suggested("누리", category=category)
    assert suggestion.account == account
    assert suggestion.confidence is Confidence.LIKELY


def test_a_caterer_is_a_canteen_or_a_supplier():
    assert booked("아워홈", amount_krw=7_000) is None
    assert booked("아워홈", amount_krw=400_000) == "goods"
    assert booked("아워홈", amount_krw=400_000, category="meal") is None


def test_gas_is_for_the_car_at_a_filling_station():
    assert booked("누리충전소", "LPG", category="transport") == "vehicle"
    assert booked("누리", "LPG") == "utilities"


@pytest.mark.parametrize("clues", [{}, {"category": "meal"}, {"business_item": "한식"}, {"is_exempt": True}])
def test_a_food_supplier_is_never_private(clues):
    assert suggested("누리푸드", has_employees=False, **clues).account == "goods"


def test_a_meal_without_employees_is_offered_as_private():
    suggestion = suggested("누리식당", has_employees=False)
    assert suggestion.account == "private"
    assert suggestion.confidence is Confidence.LIKELY


@pytest.mark.parametrize("clues", [{"has_employees": None}, {"amount_krw": 900_000}, {"is_exempt": True}])
def test_a_doubtful_meal_is_asked_about(clues):
    assert booked("누리갈비", **clues) is None


@pytest.mark.parametrize(
    ("name", "trade", "account"),
    [
        ("누리축산", "bakery", "goods"),
        ("누리축산", "professional", None),
        ("누리축산", "", None),
        ("누리상사", "retail", "goods"),
        ("누리상사", "restaurant", None),
        ("누리철강", "manufacturing", "materials"),
        ("누리문구", "retail", None),
        ("누리미용재료", "services", "supplies"),
        ("누리미용재료", "restaurant", None),
        ("넷플릭스", "restaurant", "private"),
        ("넷플릭스", "lodging", None),
    ],
)
def test_the_shops_trade(name, trade, account):
    assert booked(name, trade=trade) == account


@pytest.mark.parametrize("kind", knowledge.KINDS.values(), ids=lambda kind: kind.name)
def test_the_data_file_names_only_what_exists(kind):
    assert {kind.account, *kind.also} - {""} <= SPENDING_ACCOUNTS
    assert kind.asset in ("", *accounts_in(Flow.ASSET))
    assert {*kind.stock_for, *kind.maybe_stock_for} <= knowledge.STOCK_ACCOUNTS.keys() <= set(Trade)
    assert kind.for_trade.keys() <= set(Trade)
    assert {kind.without_employees, kind.if_supplier, *kind.for_trade.values()} - {""} <= knowledge.KINDS.keys()


def test_every_payee_is_found_by_its_own_name():
    payees = [word for word, kind in knowledge.PAYEES.words.values() if kind.account]
    assert [word for word in payees if suggested(word).because != word] == []


WORDS = sorted({word for each in (knowledge.NAMES, knowledge.ITEMS, knowledge.PAYEES) for word in each.words})
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=4).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS, TEXTS, st.sampled_from(["", *Trade]), st.integers(0, 1_000_000))
def test_any_text_gives_a_spending_account_and_a_small_sum_no_asset(name, item, industry, trade, amount_krw):
    suggestion = suggested(name, item, business_item=industry, trade=trade, amount_krw=amount_krw)
    assert suggestion.account in ("", *accounts_in(Flow.EXPENSE, Flow.PRIVATE))
    assert (suggestion.account == "") == (suggestion.confidence is Confidence.UNKNOWN)
    assert suggestion.account not in suggestion.alternatives


def test_the_scoring_tool_counts_each_outcome(tmp_path, monkeypatch, capsys):
    purchases = [
        {"merchant": "누리", "업종": "주유소", "accounts": ["vehicle"]},
        {"merchant": "누리", "item": "월세", "accounts": ["rent"]},
        {"merchant": "누리식당", "accounts": ["goods"]},
        {"merchant": "누리", "accounts": ["fees"]},
    ]
    path = tmp_path / "purchases.jsonl"
    path.write_text("\n".join(json.dumps(each | {"amount_krw": 9_000}) for each in purchases), "utf-8")
    monkeypatch.setattr(sys, "argv", ["account_score", str(path)])
    account_score.main()
    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()] == ["50.0%", "25.0%", "0.0%", "25.0%"]
