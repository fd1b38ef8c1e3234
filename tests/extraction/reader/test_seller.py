"""Which print is the seller's name, how it is spelt, and when it is doubtful."""

import pytest

from extraction.ocr.types import Char
from extraction.reader.names.polishing import polish
from extraction.reader.names.ranking import fitted_weights
from extraction.reader.names.strokes import lookalikes
from extraction.reader.rows import build_rows
from extraction.reader.seller import find_business_number, find_name
from extraction.reader.trades import categorise, trade_of
from tests.extraction.paper import page, read
from tools.sellers.fitting import examples, fit, share_right

BODY = """
2026-03-04 12:30
상품명        수량        금액
물건             1      11,000
부가세                   1,000
합계                    11,000
"""
AWKWARD_NAMES = (
    "바로고 배달대행",
    "한빛정보통신",
    "Caravan Coffee",
    "Filter Coffee",
    "더테이블 성수점",
    "해피카드 문구",
)


def under(head):
    return read(head + BODY)


def found_in(head, **layout):
    paper = page(head + BODY, **layout)
    rows = build_rows(paper, 0, paper.lines)
    return find_name(rows, len(rows) - 3, find_business_number(rows)[0])


@pytest.mark.parametrize("name", AWKWARD_NAMES)
@pytest.mark.parametrize(
    "head",
    [
        "[영수증]\n상호: {}\n사업자번호: 123-45-67891",
        "상호: {}",
        "[영수증]\n{}\n123-45-67891   홍길동\n서울 가상구 장부로 12",
        "[영수증]\n{} / 123-45-67891 / 홍길동\n서울 가상구 장부로 12",
    ],
)
def test_a_receipt_word_in_a_name_does_not_hide_it(head, name):
    assert under(head.format(name)).merchant == name


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("주차 영수증\n은하수주차장\n사업자명: 김민수\n사업자번호: 123-45-67891", "은하수주차장"),
        ("사업자명: 은하수주차장\n사업자번호: 123-45-67891", "은하수주차장"),
        ("달토끼분식 김민수\n123-45-67891", "달토끼분식"),
        ("고객명   이서연\n판매자   푸른포장", "푸른포장"),
        ("거래처명: 별무리상사\n달토끼유통\n전화: 02-555-0100", "달토끼유통"),
        ("상호: 김민수\n사업자번호: 123-45-67891", "김민수"),  # the paper itself says that this is the shop's name
        ("대표: 김민수\n123-45-67891", None),
        ("김민수    123-45-67891\n서울 가상구 장부로 12", None),
        ("김민수\n사업자번호: 123-45-67891\n대표자: 김민수", None),
        ("[영수증]\n계산원: 이서연", None),
    ],
)
def test_a_person_is_not_the_seller(head, name):
    assert under(head).merchant == name


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("MOON RABBIT\n달토끼커피 역삼점\n123-45-67891", "달토끼커피 역삼점"),
        ("MOON RABBIT    달토끼커피 역삼점\n123-45-67891", "달토끼커피 역삼점"),
        ("MOON RABBIT\n역삼점\n123-45-67891", "MOON RABBIT 역삼점"),
        ("오늘도 좋은 하루 되세요\n달토끼\n사업자번호: 123-45-67891", "달토끼"),
        ("달 토 끼 쇼 핑 (주)    역 삼 점\n123-45-67891", "달토끼쇼핑(주) 역삼점"),
        ("[매장명] 주식회사 달토끼(별무리역\n삼점)\n[사업자] 123-45-67891", "주식회사 달토끼(별무리역삼점)"),
        ("[매잠명] 달토끼\n[사입자] 123-45-67891", "달토끼"),
        ("KIS정보통신    신용승인\n가맹점명: 달토끼", "달토끼"),
        ("대성 상회\n123-45-67891", "대성 상회"),
    ],
)
def test_the_name_among_logos_slogans_and_misread_labels(head, name):
    assert under(head).merchant == name


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("달토끼 역{상|삼}점", "달토끼 역삼점"),
        ("스타벅{소|스} 역삼점", "스타벅스 역삼점"),
        ("파리바게드 역삼점", "파리바게뜨 역삼점"),  # one stroke away, though no runner-up
        ("달토끼 {청|충}주점", "달토끼 청주점"),  # both are places, so the recogniser decides
        ("뭉게뭉게 숨숨집", "뭉게뭉게 숨숨집"),
    ],
)
def test_known_words_mend_a_name(printed, name):
    assert under(f"상호: {printed}").merchant == name


def test_the_address_spells_the_branch():
    head = "상호: 달토끼 장{무|부}점\n주소: 서울 가상구 {} 12"
    assert under(head.replace("{}", "장부로")).merchant == "달토끼 장부점"
    assert under(head.replace("{}", "은하로")).merchant == "달토끼 장무점"


def test_a_second_print_spells_the_name():
    assert found_in("상호: 뭉게{묭|뭉}게\n123-45-67891").text == "뭉게묭게"
    assert found_in("상호: 뭉게{묭|뭉}게\n123-45-67891\n뭉게뭉게").text == "뭉게뭉게"


def test_a_pdfs_own_text_is_never_respelt():
    assert found_in("상호: 파리바게드 역삼점", exact=True).text == "파리바게드 역삼점"


def test_digits_in_a_name_are_never_respelt():
    chars = [Char("이", 0, 1), Char("마", 0, 1), Char("트", 0, 1), Char("2", 0, 0.4, (("7", 0.4),))]
    assert polish(chars, [], []).text == "이마트2"


def test_lookalikes_differ_in_one_jamo_of_the_same_place():
    assert {"삼", "장", "싱"} <= set(lookalikes("상"))
    assert "망" not in lookalikes("상")


@pytest.mark.parametrize(
    ("head", "is_doubtful"),
    [
        ("상호: 달토끼 분식\n123-45-67891", False),
        ("상호: 달토끼 역{상|삼}점\n123-45-67891", False),
        ("상호: {묭|뮹}게{쀼|뿌}\n123-45-67891", True),
        ("뭉게뭉게\n소록소록\n도란도란", True),
    ],
)
def test_a_name_is_doubtful_if_its_spelling_or_its_line_is(head, is_doubtful):
    assert found_in(head).is_doubtful is is_doubtful


@pytest.mark.parametrize(
    ("head", "number"),
    [
        ("1 2 3 - 4 5 - 6 7 8 9 1", "1234567891"),
        ("사업자번호: 123 45 G7891", "1234567891"),
        ("사업자등록번호\n1234567891", "1234567891"),
        ("승인번호: 1234567891", None),
        ("결제대행사 정보\n사업자번호: 999-81-00558", None),
        ("KG이니시스 999-81-00558\n달토끼 123-45-67891", "1234567891"),
        ("공급받는자              공급자\n999-22-00449            123-45-67891", "1234567891"),
    ],
)
def test_the_business_number_is_the_sellers(head, number):
    assert under(head).business_number == number


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("달토끼커피 가상CGV점", "meal"),
        ("별무리정육식당", "meal"),
        ("식당용품마트", "supplies"),
        ("CU 가상점", "supplies"),
        ("은하수주차장", "transport"),
        ("바로고 배달대행", "other"),
    ],
)
def test_a_name_tells_the_trade_by_its_last_word_before_the_branch(name, category):
    assert trade_of(name).category == category


def test_a_short_chain_inside_another_word_tells_nothing():
    assert trade_of("Cucina") is None


def test_a_dish_in_a_department_store_is_a_meal():
    assert categorise("별무리백화점 가상점", [("비빔밥", 12_000)], "", shelf_goods=False) == "meal"


@pytest.fixture(scope="module")
def invented():
    return list(examples(150, seed=77))


def test_the_shipped_weights_are_for_todays_features(invented):
    assert {name for each in invented for option in each.options for name in option} == set(fitted_weights())


def test_the_shipped_weights_choose_well_on_receipts_that_they_were_not_fitted_on(invented):
    assert share_right(invented, dict(fitted_weights())) > 0.8


def test_fitting_learns_from_invented_receipts(invented):
    weights = fit(invented)
    assert weights["follows a name's label"] > 0 > weights["is like a person's name"]


def test_a_seed_gives_the_same_receipts(invented):
    assert list(examples(3, seed=77)) == invented[:3]
