import pytest

from bookkeeping.reconciliation.bank import meanings, words
from bookkeeping.statements.models import StatementRow

OUT, IN = 1, -1


@pytest.mark.parametrize(
    ("name", "method", "sign", "meaning"),
    [
        ("신한카드", "카드결", OUT, "card_bill"),
        ("KB국민카드", "CMS", OUT, "card_bill"),
        ("누리카드대금", "자동이체", OUT, "card_bill"),
        ("삼성카드", "타행이체", IN, "payout:card"),
        ("KB10234567", "펌뱅킹", IN, "payout:card"),
        ("744123456BC", "대체", IN, "payout:card"),
        ("(주)우아한형제들", "", IN, "payout:baemin"),
        ("쿠팡이츠정산", "", IN, "payout:coupang_eats"),
        ("국세_부가가치세", "공과금", OUT, "tax"),
        ("마포세무서", "", IN, "tax"),
        ("31200012345", "대출이자", OUT, "interest"),
        ("김도윤", "급여이체", OUT, "wages"),
        ("", "결산이자", IN, "owner"),
        ("SMS통지수수료", "", OUT, "fees"),
        # These could be the household's, or are more than one thing.
        ("별빛빌딩 월세", "", OUT, ""),
        ("한국전력", "자동이체", OUT, ""),
        ("대출원리금", "", OUT, ""),
        ("국민연금", "", OUT, ""),
        ("지방세", "", OUT, ""),
        ("누리상사", "급여", IN, ""),
        # These only look like a rule's words.
        ("우리카드단말기", "", OUT, ""),
        ("김현대", "", IN, ""),
        ("박배민", "", IN, ""),
        ("배민수", "", IN, ""),
        ("이자카야 달", "", IN, ""),
        ("한국세탁", "", OUT, ""),
    ],
)
def test_a_rule_decides_only_what_is_safe(name, method, sign, meaning):
    assert words.meaning_of(StatementRow(merchant=name, method=method, amount_krw=sign * 10_000)) == meaning


def test_every_rule_means_something_that_the_owner_could_say():
    for rule in words._RULES:
        assert rule.means in meanings.answers(is_deposit=rule.direction == "in")


def test_the_month_in_a_name_makes_no_new_counterparty():
    keys = {words.counterparty_of(StatementRow(merchant=name)) for name in ("3월 월세", "12월분월세", "26년4월 월세")}
    assert keys == {"월세"}
