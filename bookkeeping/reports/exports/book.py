"""The 간편장부 with its totals and the year's tax forms, and the ledger as one flat table."""

from collections import Counter
from collections.abc import Iterator, Mapping

from bookkeeping.common.filters import business_number
from bookkeeping.ledger.accounts import FORM_LINES, Account, Flow
from bookkeeping.ledger.models import Channel, Evidence
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reports.exports import income_tax
from bookkeeping.reports.exports.rows import BookRow, Books, book_rows
from bookkeeping.reports.exports.sheets import Cell, Code, Link, Row, Sheet, excel_csv, xlsx
from bookkeeping.shops.models import Taxpayer
from bookkeeping.tax.input_vat import REVIEW, Verdict
from bookkeeping.tax.rates import CHECKED_UNTIL, is_checked, rate

_ASSETS = "사업용 유형자산 및 무형자산 증감"
_HEADER = (
    ("일자", "계정과목", "거래내용", "거래처", "수입", "", "비용", "", _ASSETS, "", "비고"),
    ("", "", "", "", "금액", "부가세", "금액", "부가세", "금액", "부가세", ""),
)
_FIRST_COLUMN: dict[str, int] = {Flow.INCOME: 0, Flow.EXPENSE: 2, Flow.ASSET: 4}
_MARKS: dict[str, str] = {
    Evidence.TAX_INVOICE: "세계",
    Evidence.EXEMPT_INVOICE: "계",
    Evidence.CARD_SLIP: "카드",
    Evidence.CASH_RECEIPT: "현영",
    Evidence.PERSONAL_CASH_RECEIPT: "현영",
    Evidence.TRANSFER: "이체",
}
_SALE_MARKS: dict[str, str] = {Channel.CARD: "카드", Channel.CASH_RECEIPT: "현영", Channel.TAX_INVOICE: "세계"}
_LINE_NAMES = {line: str(Account(account).label) for account, line in FORM_LINES.items()} | {
    13: "총수입금액 (11 + 12)",
    17: "매출원가 (15 + 19, 기초·기말 재고가 같다고 봄)",
    39: "기타비용",
    40: "일반관리비 등 계 (25 ~ 39)",
}
_LEFT_OUT = (
    "장부에 적은 금액만 더했습니다. 감가상각비, 재고, 부가가치세 공제와 한도는 들어 있지 않습니다.",
    "신고할 금액은 한 해 전체를 내려받았을 때 함께 나오는 필요경비명세서와 소득금액계산서 시트에 있습니다.",
    "부가세 칸에는 공제받는 세액만 적었습니다. 공제받지 못하거나 확인이 남은 세액은 금액에 들어 있습니다.",
    "간이과세 기간의 매입은 부가세를 포함해 금액에 적었습니다. 적는 방법은 세무대리인에게 확인하세요.",
)
_LEDGER_HEADER = (
    "번호",
    "일자",
    "구분",
    "계정과목",
    "거래처",
    "사업자등록번호",
    "거래내용",
    "증빙",
    "합계",
    "공급가액",
    "부가세",
    "면세",
    "의제매입 대상",
    "매입세액",
    "사유",
    "승인번호",
    "홈택스 자료",
)
# These come last, since programs may read the others by position.
_NOT_BROKEN_DOWN = "과세·면세 미구분"  # with it, 공급가액, 부가세 and 면세 add up to 합계
_FOREIGN = ("통화", "외화 금액")  # of the whole entry, with no sign
_FLOWS: dict[str, str] = {Flow.INCOME: "수입", Flow.EXPENSE: "비용", Flow.ASSET: "자산", Flow.PRIVATE: "개인"}


def simple_book(books: Books, photos: Mapping[int, list[str]] | None = None) -> Iterator[bytes]:
    """With ``photos``, each row links to its entry's first one, in a column after the official ones."""
    by_line, shop = Counter[int](), books.shop
    header = [(*_HEADER[0], "사진"), (*_HEADER[1], "")] if photos else _HEADER
    title = [[f"간편장부 {books.start} ~ {books.end}"], [f"{shop.name} {business_number(shop.business_number)}"]]
    widths = (11, 15, 24, 22, 14, 12, 14, 12, 17, 15, 7, 36)
    rows = _book(books, by_line, photos or {})
    book = Sheet("간편장부", header, rows, widths, title, [(4, 5), (6, 7), (8, 9)])
    totals = Sheet("과목별 합계", [("번호", "과목", "금액")], _totals(by_line), (7, 46, 16), title)
    return xlsx([book, totals, *income_tax.sheets(books)])


def ledger_csv(books: Books, photos: Mapping[int, list[str]] | None = None) -> Iterator[bytes]:
    photo_column = ["사진"] if photos else []
    return excel_csv([*_LEDGER_HEADER, *photo_column, _NOT_BROKEN_DOWN, *_FOREIGN], _ledger(books, photos))


def _book(books: Books, by_line: Counter[int], photos: Mapping[int, list[str]]) -> Iterator[Row]:
    sums, accounts, channels = [0] * 6, _names(Account), _names(Channel)
    for row in book_rows(books):
        part, at = row.part, _FIRST_COLUMN[row.part.flow]
        amounts: list[Cell] = [None] * 6
        amounts[at : at + 2] = row.book_amount_krw, row.book_vat_krw or None
        sums[at] += row.book_amount_krw
        sums[at + 1] += row.book_vat_krw
        by_line[FORM_LINES.get(part.account, 0)] += row.book_amount_krw
        mark = _mark(part.channel, part.evidence)
        what = row.description or channels.get(part.channel) or accounts[part.account]
        link = [Link(path) for path in photos.get(part.entry, [])[:1]]
        yield [part.day, accounts[part.account], what, part.entry__merchant, *amounts, mark, *link]
    yield ["합계", None, None, None, *sums]


def _mark(channel: str, evidence: str) -> str | None:
    """The 비고 column's word for the kind of evidence."""
    if channel and evidence != Evidence.EXEMPT_INVOICE:
        return _SALE_MARKS.get(channel)
    return _MARKS.get(evidence, "영")


def _totals(by_line: Counter[int]) -> Iterator[Row]:
    """Runs after the book's rows, which fill ``by_line``."""
    by_line[13], by_line[17] = by_line[11] + by_line[12], by_line[15] + by_line[19]
    by_line[40] = sum(by_line[line] for line in range(25, 40))
    for line, name in sorted(_LINE_NAMES.items()):
        yield [Code(line), name, by_line[line]]
    yield [None, "필요경비 계 (17 + 40)", by_line[17] + by_line[40]]
    yield [None, "자산 매입 (경비 아님)", by_line[0]]
    yield from ([None, note] for note in ("", *_LEFT_OUT))


def _ledger(books: Books, photos: Mapping[int, list[str]] | None) -> Iterator[Row]:
    accounts = _names(Account)
    evidence = _names(Evidence)
    reasons = _names(Verdict)
    channels = _names(Channel)
    for row in book_rows(books, with_private=True):
        part = row.part
        status, reason = _input_vat(row, reasons)
        is_known_by_channel = part.channel and part.evidence not in INVOICES
        photo_cell = [" ".join(photos.get(part.entry, []))] if photos else []
        yield [
            part.entry,
            part.day,
            _FLOWS[part.flow],
            accounts[part.account],
            part.entry__merchant,
            business_number(part.business_number),
            row.description,
            channels[part.channel] if is_known_by_channel else evidence[part.evidence],
            row.total_krw,
            row.supply_krw,
            row.vat_krw,
            row.exempt_krw,
            row.food_krw,
            status,
            reason,
            part.entry__approval_number,
            "있음" if row.in_hometax else "",
            *photo_cell,
            row.other_krw,
            part.entry__currency,
            part.entry__foreign_total,
        ]


def _input_vat(row: BookRow, reasons: Mapping[str, str]) -> tuple[str, str]:
    """The columns 매입세액 and 사유."""
    verdict = row.part.verdict
    if verdict in (Verdict.SALE, Verdict.NO_VAT):
        return "", ""
    if row.taxpayer == Taxpayer.EXEMPT:
        return "불공제", "면세사업자는 매입세액을 공제받지 않습니다."
    if verdict in REVIEW:
        return "확인 필요", reasons[verdict]
    if verdict != Verdict.DEDUCTIBLE:
        return "불공제", reasons[verdict]
    if row.taxpayer == Taxpayer.SIMPLIFIED:
        share = rate("simplified.purchases", row.part.day).written
        reason = "간이과세자는 부가세 대신 공급대가의 일부만 세액공제를 받습니다."
        if not is_checked(row.part.day):
            reason += f" 공제율은 {CHECKED_UNTIL.year}년 기준으로만 확인했습니다."
        return f"공급대가의 {share}", reason
    return "공제", ""


def _names(choices: type[Account | Channel | Evidence | Verdict]) -> dict[str, str]:
    return {value: str(label) for value, label in choices.choices}
