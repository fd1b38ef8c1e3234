from datetime import date

import pytest

from extraction.errors import BadFileError
from tests.statement_files import only_table, problems


def listed(*days, title="", year=None):
    lines = [title, "이용일자|가맹점명|이용금액", *(f"{day}|해든상회|1000" for day in days)]
    return only_table("\n".join(lines), year=year)


def dates(read):
    return [row.date.isoformat() for row in read.rows]


def test_the_titles_period_gives_the_year_across_new_year():
    read = listed("01.03 09:00:00", "12.29", title="이용내역 (2025.12.20 ~ 2026.01.19)")
    assert dates(read) == ["2026-01-03", "2025-12-29"]


@pytest.mark.parametrize("late_day", ["01.01", "01.31"])
def test_a_day_just_after_the_bills_month_is_not_dated_eleven_months_back(late_day):
    read = listed("12.28", late_day, "02.01", title="2025년 12월 이용내역")
    assert dates(read) == ["2025-12-28", "2025-02-01"]
    assert [(problem.code, problem.value) for problem in read.problems] == [("year_ambiguous", late_day)]


def test_its_instalment_number_dates_a_day_just_after_the_bills_month():
    lines = "2025년 12월 이용대금명세서\n이용일자|가맹점명|이용금액|회차|원금\n01.02|나래전자|120000|11|10000"
    assert dates(only_table(lines)) == ["2025-01-02"]


def test_a_bills_month_gives_the_year():
    assert dates(listed("12/28", "1월 3일", title="2026년 2월 이용대금명세서")) == ["2025-12-28", "2026-01-03"]


@pytest.mark.parametrize(
    ("title", "day", "expected"),
    [
        ("2025년 12월 ~ 2026년 1월 이용내역", "01.02", "2026-01-02"),
        ("2025년 12월~1월", "01.02", "2026-01-02"),
        ("2025년 7월 ~ 2025년 12월", "12.28", "2025-12-28"),
        ("2025년 7월부터 12월까지", "12.28", "2025-12-28"),
        ("2025년 7~12월 카드 이용내역", "12.28", "2025-12-28"),
        ("2025년 11월, 2025년 12월", "12.28", "2025-12-28"),
    ],
)
def test_a_title_with_several_months_is_no_bill_of_the_first(title, day, expected):
    assert dates(listed(day, title=title)) == [expected]


@pytest.mark.parametrize("title", ["", "출력일 2026.05.07", "2025년 11월, 12월", "2025년 12월 ~ 1월 19일"])
def test_a_list_with_no_year_asks_for_it(title):
    with pytest.raises(BadFileError) as raised:
        listed("03.04", title=title)
    assert raised.value.code == "needs_year"


@pytest.mark.parametrize(
    ("days", "years"),
    [
        (["03.04", "03.20"], [2026, 2026]),
        (["12.30", "01.02"], [2025, 2026]),
        (["01.02", "12.30", "01.05"], [2026, 2025, 2026]),
        (["01.10", "05.01", "09.01", "12.20"], [2026] * 4),
        (["03.02", "12.20", "09.15", "06.01"], [2026, 2025, 2025, 2025]),
    ],
)
def test_the_year_that_is_given_is_the_latest_rows(days, years):
    assert [row.date.year for row in listed(*days, year=2026).rows] == years


def test_an_instalment_is_dated_by_how_many_months_it_has_been_paid():
    lines = "이용일자|가맹점명|이용금액|회차|원금\n03.04|해든상회|1000|0|1000\n05.10|나래전자|120000|10|10000"
    assert [row.date for row in only_table(lines, year=2026).rows] == [date(2026, 3, 4), date(2025, 5, 10)]


def test_days_of_one_month_written_day_first_are_not_taken_for_years():
    assert dates(listed("17/05/26", "19/05/26", "24/05/26")) == ["2026-05-17", "2026-05-19", "2026-05-24"]


@pytest.mark.parametrize("days", [["17/05/26"], ["17/05/26", "24/05/26"]])
def test_too_few_such_days_are_reported(days):
    assert {code for _number, code in problems(listed(*days))} == {"date_ambiguous"}


def test_a_short_year_comes_first_where_that_is_plausible():
    assert dates(listed("25.12.26", "26.01.26")) == ["2025-12-26", "2026-01-26"]
