from contextlib import suppress
from datetime import date, time

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import BadFileError
from extraction.statements import cells, read_statement
from tests.statement_files import as_html, as_text, as_xls, as_xlsx, table

SEEDED = settings(derandomize=True, deadline=None, database=None)
DAYS = st.dates(date(2016, 1, 1), date(2026, 12, 31))
AMOUNTS = st.integers(-(10**11), 10**11).filter(bool)
SELLERS = st.text("가게달빛마트ab,;|\"'<&=", min_size=1, max_size=8).map(lambda text: f"새{text}점")
DATE_SPELLINGS = st.sampled_from(["%Y-%m-%d", "%Y.%m.%d", "%Y/%m/%d", "%Y%m%d", "%y.%m.%d", "%Y. %m. %d.", "%d %b %Y"])
AMOUNT_SPELLINGS = st.sampled_from(["{}", "{:,}", "{:,}원", "₩{:,}", "{:,}.00", " {:,} KRW"])
SCRAPS = st.text("0123456789-./,:() 년월일원TZ+△eJan²٣", max_size=24)
SAVES = [as_text, as_html, as_xls, as_xlsx, lambda lines: as_text(lines, "\t", "utf-16")]


@SEEDED
@given(AMOUNTS, AMOUNT_SPELLINGS)
def test_an_amount_is_read_back(amount, spelling):
    assert cells.parse_won(spelling.format(amount)) == amount


@SEEDED
@given(DAYS, DATE_SPELLINGS, st.times(time(0, 1)))
def test_a_date_and_its_time_are_read_back(day, spelling, clock):
    text = f"{day.strftime(spelling)} {clock:%H:%M:%S}"
    assert cells.parse_moment(text) == (day, clock.replace(second=0, microsecond=0))


@settings(SEEDED, max_examples=500)
@given(SCRAPS)
def test_a_scrap_is_refused_or_keeps_its_digits(text):
    with suppress(ValueError):
        assert isinstance(cells.parse_moment(text)[0], date)
    with suppress(ValueError):
        assert str(abs(cells.parse_won(text))) in "".join(filter(str.isdigit, cells.plain(text)))


@settings(SEEDED, max_examples=40)
@given(
    st.lists(st.tuples(DAYS, SELLERS, AMOUNTS), min_size=1, max_size=6),
    DATE_SPELLINGS,
    AMOUNT_SPELLINGS,
    st.sampled_from(SAVES),
)
def test_a_statement_is_read_back_however_it_is_saved(rows, dates, amounts, save):
    amounts = amounts.replace("₩", "￦")  # the one that CP949 has
    lines = [{"day": day.strftime(dates), "seller": name, "amount": amounts.format(won)} for day, name, won in rows]
    [read] = read_statement(save([["이용내역"], [], *table("lotte", *lines)]))
    assert [(row.date, row.merchant, row.amount_krw) for row in read.rows] == rows


@settings(SEEDED, max_examples=40)
@given(st.sampled_from(SAVES), st.floats(0, 1, exclude_max=True), st.binary(max_size=8))
def test_a_damaged_file_gives_a_refusal_or_no_more_rows_than_it_had(save, place, junk):
    data = save(table("lotte", *[{"day": "2026-01-05", "seller": "가게", "amount": 1_000}] * 5))
    at = int(place * len(data))
    with suppress(BadFileError):
        assert sum(len(each.rows) for each in read_statement(data[:at] + junk + data[at + 8 :])) <= 5
