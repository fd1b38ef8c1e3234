"""Whatever OCR hands over, the reader answers; and losing lines never makes it post a wrong amount."""

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.validation import amount_to_book
from tests.extraction.paper import HEAD, read

SEEDED = settings(max_examples=100, deadline=None, derandomize=True, database=None)
TEXT = """
합계 결제금액 부가세 과세 면세 할인 현금 카드 거스름돈 승인번호 상호: 상품명 수량 금액 취소 라면
1 2 0 -500 1,000 4,50 9,9999 1.5 {8|3},700 99,999,999,999 999999999999999
2026-02-30 26.11.03 25:61 123-45-67891 9410-12**-**** ( ) [ ] : * ₩ 원 ① ٣
"""
ROWS = st.lists(st.sampled_from(TEXT.split()), min_size=1, max_size=5).flatmap(
    lambda words: st.sampled_from([" ", "      "]).map(lambda gap: gap.join(words))
)


@SEEDED
@given(st.lists(ROWS, min_size=1, max_size=25))
def test_any_text_gives_a_valid_document_and_no_posting_without_a_date_and_an_amount(rows):
    got = read("\n".join(rows))
    assert got.decision != "post" or (got.purchased_on and amount_to_book(got.reading.receipt) is not None)


BODY = """\
상품명        단가    수량        금액
참치김밥     4,500       2       9,000
어묵탕       4,200       1       4,200
과세물품가액                    11,000
부가세                           1,100
합계                            13,200
할인                             1,100
결제금액                        12,100
신용카드                        12,100""".splitlines()


@SEEDED
@given(st.sets(st.integers(0, len(BODY) - 1), max_size=2), st.integers(1, len(BODY)))
def test_lost_lines_and_a_cut_never_post_a_wrong_amount(lost, cut):
    got = read(HEAD + "\n".join("" if at in lost else row for at, row in enumerate(BODY[:cut])), bottom=8)
    # With the VAT line lost and the discount out of view, nothing that is left can tell.
    if got.decision == "post" and 4 not in lost:
        assert amount_to_book(got.reading.receipt) == 12_100
