import pytest

from extraction.errors import BadFileError
from extraction.statements import load_sheets
from tests.extraction.pdfs import text_at
from tests.extraction.statements.containers import LIST, pdf_of, printed

HEADER, FIRST, SECOND, THIRD = LIST
WRAPPED = [
    ["이용\n일자", "가맹점명", "이용\n금액", "승인번호"],
    ["2026.05.\n14", "바람상회", "27,300", "40000001"],
    ["2026.0\n5.15", "나루\n철물", "1,204,0\n00", "40000\n002"],
    ["2026.05.\n18", "다락\n문\n구", "900", "40000003"],
]
DRAWING = "100 100 m 200 300 300 300 400 100 c S\n"


def rows_of(*pages):
    return load_sheets(pdf_of(*pages))[0].rows


def refusal_of(*pages):
    with pytest.raises(BadFileError) as raised:
        load_sheets(pdf_of(*pages))
    return raised.value.code


@pytest.mark.parametrize("align", [0, 0.5, 1])
@pytest.mark.parametrize("style", [{"is_ruled": True, "padding": 0}, {"padding": 4}], ids=["ruled", "unruled"])
def test_cells_may_wrap_inside_a_date_or_a_number(style, align):
    assert rows_of(printed(WRAPPED, align=align, **style)) == LIST


def test_a_rows_wrapped_words_are_no_header():
    rows = [
        ["이용일자", "가맹점명", "업종", "구분", "금액"],
        ["2026.05.14", "바람\n상회", "도소\n매", "일시\n불", "900"],
    ]
    assert rows_of(printed(rows, align=0.5, pitch=100))[1:] == [["2026.05.14", "바람상회", "도소매", "일시불", "900"]]


def test_a_time_below_its_date_is_kept_apart_from_it():
    assert rows_of(printed([HEADER, ["2026.05.14\n09:30", *FIRST[1:]], SECOND]))[1][0] == "2026.05.14 09:30"


def test_with_no_padding_a_wrapped_line_belongs_to_the_full_line_above_it():
    assert rows_of(printed([HEADER, FIRST, [SECOND[0], "나루철\n물", *SECOND[2:]], THIRD], padding=0)) == LIST


def test_a_wrapped_line_that_may_belong_to_either_row_is_refused():
    rows = [HEADER, FIRST, [SECOND[0], "나루철물건재상\n사", *SECOND[2:]], THIRD]
    assert refusal_of(printed(rows, padding=0, align=1)) == "pdf_no_table"


def test_titles_and_totals_are_kept_and_what_each_page_repeats_is_kept_once():
    title = text_at(40, 790, "이용내역 2026.05.01 ~ 2026.05.31") + text_at(40, 820, "26. 6. 2. 오후 3:10")
    footer = text_at(40, 20, "https://card.example/print") + text_at(540, 20, "1/3")
    total = ["합계", "", "1,232,200", ""]
    pages = [title + printed([HEADER, FIRST]) + footer, title + printed([HEADER, SECOND]), printed([THIRD, total])]
    assert rows_of(*pages) == [["이용내역 2026.05.01 ~ 2026.05.31"], *LIST, total]


def test_a_row_may_run_over_the_end_of_a_page():
    pages = printed([HEADER, FIRST, [SECOND[0], "나루철", *SECOND[2:]]]), printed([HEADER, ["", "물"], THIRD])
    assert rows_of(*pages) == LIST


def test_a_second_table_has_its_own_columns():
    abroad = [["이용일자", "국가", "가맹점명", "통화", "청구금액"], ["2026.05.20", "미국", "HOST", "USD", "31,000"]]
    assert rows_of(printed() + printed(abroad, top=600, pitch=100)) == LIST + abroad


def test_figures_that_miss_their_centred_label_keep_to_its_column():
    header = [(40, "거래일자"), (140, "내용"), (240, "출금액"), (340, "입금액"), (440, "잔액")]
    row = [(40, "2026.05.14"), (140, "바람상회"), (300, "900"), (490, "1,000")]
    page = "".join(text_at(x, y, text) for y, line in [(760, header), (740, row)] for x, text in line)
    assert rows_of(page)[1] == ["2026.05.14", "바람상회", "900", "", "1,000"]


def test_bold_made_by_printing_twice_and_a_slanted_watermark_change_nothing():
    again = f"q 1 0 0 1 0.3 0 cm {printed()} Q\n"
    watermark = f"q 0.7 0.7 -0.7 0.7 300 700 cm {text_at(0, 0, '열람용 12345')} Q\n"
    assert rows_of(printed() + again + watermark) == LIST


@pytest.mark.parametrize("is_ruled", [True, False])
def test_several_lines_a_purchase_are_refused(is_ruled):
    rows = [
        ["이용일자\n승인번호", "가맹점명\n업종", "이용금액\n상태"],
        ["2026.05.14\n40000001", "바람상회\n도매", "27,300\n정상"],
        ["2026.05.15\n40000002", "나루철물\n철물", "1,204,000\n취소"],
    ]
    assert refusal_of(printed(rows, is_ruled=is_ruled)) == "pdf_no_table"


def test_rows_with_no_header_are_refused():
    assert refusal_of(printed(LIST[1:])) == "pdf_no_table"


def test_a_picture_with_only_a_browsers_footer_has_no_text():
    assert refusal_of(DRAWING + text_at(40, 20, "https://card.example/print")) == "pdf_no_text"


def test_a_scanners_hidden_text_is_not_trusted():
    assert refusal_of("3 Tr\n" + printed()) == "pdf_no_text"


def test_a_page_that_is_a_picture_is_named():
    _table, page = load_sheets(pdf_of(printed(), DRAWING))
    assert (page.name, page.unread) == ("p. 2", "pdf_no_text")


def test_twenty_pages_are_the_limit():
    assert len(rows_of(*[printed()] * 20)) == 61
    assert refusal_of(*[printed()] * 21) == "too_many_pages"
