import pytest

from extraction.model_reader.privacy import mask


@pytest.mark.parametrize(
    ("row", "masked"),
    [
        ("신한 9410-1234-5678-3456\t일시불", "신한 [card]\t일시불"),
        ("9410 1234 5678 3456", "[card]"),
        ("9410123456783456", "[card]"),
        ("9410-12**-****-3456 8,700", "[card] 8,700"),
        ("94101234****345*", "[card]"),
        ("3700-123456-12345", "[card]"),
        ("공급받는자 800101-1234567", "공급받는자 [resident]"),
        ("800101-2******", "[resident]"),
        ("010-5550-0100 / 01055500100 / +82 10 5550 0100", "[phone] / [phone] / [phone]"),
        ("가상점 (02)555-0100, 031)555-0100, 1588-0000", "가상점 [phone], [phone], [phone]"),
        ("전화: 555-0100", "전화: [number]"),
        ("카드번호 9410-124-5678-3456", "카드번호 [number]"),
        ("owner@example.com", "[email]"),
    ],
)
def test_masked(row, masked):
    assert mask(row) == masked


@pytest.mark.parametrize(
    "row",
    [
        "123-45-67891",
        "1234567891",
        "2026-11-03 12:30:05",
        "26.03.04 09:05",
        "합계\t1,234,567",
        "승인번호 05345048",
        "4500\t2\t9000",
    ],
)
def test_what_the_model_must_read_is_kept(row):
    assert mask(row) == row
