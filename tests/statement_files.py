"""Invented statements, in each layout and format."""

import csv
import html
import io

import xlsxwriter
import xlwt

from extraction.statements import Sheet, read_sheets

HEADERS = {
    "hometax_card": "승인일자,카드사,카드번호,가맹점사업자번호,가맹점명,공급가액,세액,비과세,합계,가맹점유형,업태,업종,"
    "공제여부결정,비고",
    "hometax_cash": "매입일시,사용자명,가맹점사업자번호,가맹점명,업종코드,업종,업태,공급가액,부가세,봉사료,매입금액,"
    "승인번호,발급수단,거래구분,공제여부",
    "hometax_invoice": "작성일자,승인번호,발급일자,전송일자,공급자사업자등록번호,종사업장번호,상호,대표자명,주소,"
    "공급받는자사업자등록번호,종사업장번호,상호,대표자명,주소,합계금액,공급가액,세액,전자세금계산서분류,비고,품목명",
    "shinhan": "거래일,카드구분,이용카드,가맹점명,업종,승인번호,금액,매입구분,이용구분,거래통화,해외이용금액,취소상태",
    "samsung": "카드번호,본인가족구분,승인일자,승인시각,가맹점명,승인금액(원),일시불할부구분,승인번호,취소여부,결제일",
    "samsung_tax": "상품,매출,성명,카드구분,카드번호,이용일,가맹점명,이용금액(원),개월수,승인번호,사업자번호,업종",
    "kb": "이용일,이용\n시간,이용카드,이용하신곳,국내이용금액\n(원),해외이용금액\n($),할인금액,상태,결제일,승인번호",
    "kb_tax": "이용일,가맹점명,매출금액,사업자번호,취소여부",
    "hyundai": "승인일,승인시각,카드구분,카드종류,가맹점명,승인금액,이용구분,승인번호,취소일,승인구분",
    "hyundai_bill": "이용일,이용카드,이용가맹점,이용금액,할부/회차,적립/할인율,결제원금,결제후잔액,수수료(이자)",
    "hyundai_tax": "이용일,카드번호,가맹점명,이용 금액,부가세,사업자번호,상태",
    "lotte": "이용일자,이용가맹점,업종,이용금액",
    "lotte_tax": "매출일자,가맹점명,가맹점번호,매출금액,사업자번호",
    "bc_tax": "고객사명,매출일자,가맹점명,매출금액,사업자등록번호",
    "ibk_tax": "접수일자,가맹점명,이용금액,가맹점사업자번호",
    "nh_tax": "매출일자,가맹점명,매출금액,사업자번호",
}
_HOLDS = {
    "day": "승인일자 매입일시 작성일자 거래일 이용일 승인일 이용일자 매출일자 접수일자",
    "seller": "가맹점명 상호 이용하신곳 이용가맹점",
    "amount": "합계 매입금액 합계금액 금액 승인금액(원) 이용금액(원) 국내이용금액(원) 매출금액 승인금액 이용금액",
    "number": "가맹점사업자번호 공급자사업자등록번호 사업자번호 사업자등록번호",
    "approval": "승인번호",
    "vat": "세액 부가세",
    "supply": "공급가액",
}


def table(layout, *rows):
    """A row is a dict keyed by the names above, or by a label of the layout."""
    header = HEADERS[layout].split(",")
    labels = ["".join(cell.split()) for cell in header]
    lines = [header]
    for row in rows:
        line = [""] * len(header)
        for name, value in row.items():
            for label in set(_HOLDS.get(name, name).split()) & set(labels):
                line[labels.index(label)] = value
        lines.append(line)
    return lines


def sheet(text, name=""):
    """A sheet written as lines of cells parted by bars."""
    return Sheet(name, [[cell.strip() for cell in line.split("|")] for line in text.strip("\n").splitlines()])


def only_table(text, **options):
    (only,) = read_sheets([sheet(text)], **options)
    return only


def won(read):
    return [row.amount_krw for row in read.rows]


def problems(read):
    return [(problem.number, problem.code) for problem in read.problems]


def as_text(lines, delimiter=",", encoding="utf-8-sig"):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(lines)
    return output.getvalue().encode(encoding)


def as_html(lines, encoding="cp949"):
    rows = ["".join(f"<td>{html.escape(str(cell)).replace(chr(10), '<br>')}</td>" for cell in line) for line in lines]
    return f"\r\n<html><body><table><tr>{'</tr><tr>'.join(rows)}</tr></table></body></html>".encode(encoding)


def as_xlsx(*sheets):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"default_date_format": "yyyy-mm-dd", "strings_to_formulas": False}) as book:
        for lines in sheets:
            sheet = book.add_worksheet()
            for number, line in enumerate(lines):
                sheet.write_row(number, 0, line)
    return output.getvalue()


def as_xls(lines):
    book, output = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("내역")
    for number, line in enumerate(lines):
        for column, cell in enumerate(line):
            sheet.write(number, column, cell)
    book.save(output)
    return output.getvalue()
