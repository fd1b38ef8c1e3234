from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bookkeeping.common.filters import won
from bookkeeping.common.typed import parse_date, parse_recent_date, parse_won


@pytest.mark.parametrize("text", ["12,000원", "₩12,000", "１２０００", " 12 000 ", "￦12,000", "\\12000", "12000.00"])
def test_an_amount_as_people_type_it(text):
    assert parse_won(text) == 12_000


@pytest.mark.parametrize("text", ["-1,000", "−1,000원", "-₩1,000", "△1,000"])
def test_a_negative_amount(text):
    assert parse_won(text) == -1_000


@pytest.mark.parametrize("text", ["12.000", "12.5", "1,20", "--5", "1e3", "만원", ""])
def test_an_amount_that_would_need_a_guess_is_refused(text):
    with pytest.raises(ValueError):
        parse_won(text)


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**12), 10**12))
def test_every_amount_shown_can_be_typed_back(amount):
    assert parse_won(won(amount)) == amount


@pytest.mark.parametrize("text", ["26.1.5", "2026-01-05", "2026/1/5", "2026년 1월 5일", "260105", "2026. 1. 5. (월)"])
def test_a_date_as_people_type_it(text):
    assert parse_date(text) == date(2026, 1, 5)


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(2000, 1, 1), date(2099, 12, 31)),
    st.sampled_from(["{0.year}.{0.month}.{0.day}", "{0:%y%m%d}", "{0.year}년 {0.month}월 {0.day}일", "{0:%y/%m/%d}"]),
)
def test_every_date_can_be_typed(day, spelling):
    assert parse_date(spelling.format(day)) == day


def test_a_short_year_comes_first():
    assert parse_date("25.03.04") == date(2025, 3, 4)


@pytest.mark.parametrize("text", ["26.2.30", "1/5", "1/5/2026", "어제"])
def test_an_impossible_or_unclear_date_is_refused(text):
    with pytest.raises(ValueError):
        parse_date(text)


@pytest.mark.parametrize("text", ["1220", "12.20", "12/20", "12-20", "12월 20일", "12. 20.", "１２２０", "26.12.20"])
@pytest.mark.parametrize("today", [date(2026, 12, 20), date(2027, 1, 3), date(2027, 12, 19)], ids=str)
def test_a_date_with_no_year_is_the_latest_that_is_not_in_the_future(text, today):
    assert parse_recent_date(text, today) == date(2026, 12, 20)


def test_a_leap_day_with_no_year():
    assert parse_recent_date("2.29", date(2028, 2, 28)) == date(2024, 2, 29)


@pytest.mark.parametrize("text", ["105", "1320", "2.30", "20.12", "0000"])
def test_a_short_date_that_would_need_a_guess_is_refused(text):
    with pytest.raises(ValueError):
        parse_recent_date(text, date(2026, 12, 29))
