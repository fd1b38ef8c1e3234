"""A layout for a list that nobody has declared, from its header's usual words and its arithmetic.

A guess is made only where a wrong one is unlikely. A list with money in and money out, or with a running balance, is
a bank's. One that names sellers or cards is a card's, unless it looks like a shop's own sales. Otherwise the table
gets a doubt, and the owner is asked.
"""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from extraction.statements import amounts, balances, cells, labels
from extraction.statements.headers import Section
from extraction.statements.labels import Columns, label
from extraction.statements.layouts import REQUIRED, Layout, Marked, Source
from extraction.statements.rows import CANCELLED
from extraction.statements.samples import Sample

_CARD_WORDS = re.compile("카드(번호|명|구분|종류|사)|(이용|사용|결제)카드|승인번호|할부|card")
_ONLY_CARD_WORDS = re.compile("승인번호|할부|회차|가맹점")
_SELLING_WORDS = re.compile(
    "단말기|매입사|매입카드사|발급사|정산|입금예정|지급예정|입금일$|가맹점수수료|판매[금수단]|^(판매|현금)$|구매자|^van|^pos(?![a-z])"
)
_HOMETAX_WORDS = re.compile("공급자|공급받는자|작성일|현금영수증|발급수단")
_ABROAD_WORDS = re.compile("국가|통화|환율|현지|해외")
_NAME_WORDS = re.compile("상세|내용|내역|적요|받는|보낸|상대|의뢰|수취|표시|정보|기록")
_NOT_NAME_WORDS = re.compile("은행|번호|코드|기관")
_ACCOUNT_TITLE = re.compile("계좌|예금|통장|은행|뱅크|금고|신협|입출금|bank|account", re.IGNORECASE)
_SALES_TITLE = re.compile("매출 ?(내역|현황|집계)|판매")
_REFUNDS_TITLE = re.compile(r"(?<![/·,및])(취소|환불)(내역|목록|조회)")
_MONEY_IN = re.compile("충전|입금|수입|송금|받기|적립")
_WAY_OF_PAYING = re.compile(
    r"이체|송금|입금|출금|지급|체크|직불|카드결제|인터넷|모바일|스마트|뱅킹|타행|당행|대체|현금|창구|전자금융|공동망|"
    r"이자|결산|지로|자금|펌|^(cms|atm|cd|f/?b|pc|ib|mb)",
    re.IGNORECASE,
)
_MARK = re.compile("(승인|결제|매출|매입|거래|전체|부분)? ?(취소|환불|거절)(됨| ?완료)?")
_PAID = re.compile(
    "정상|승인|완료|확정|매입|매출|접수|결제|청구|배송|일시불|할부|국내|해외|체크|신용|아니|settled|posted|pending|paid|"
    "approved|complete|^(n|no|x|y|yes|o|예|유|무|true|false)$",
    re.IGNORECASE,
)
_DIRECTIONS = (
    "입출금구분 입출구분 입/출금 입지구분 입지 입출금 입출 구분 거래구분 거래유형 거래종류 거래명 유형 타입 "
    "수입/지출 type"
)
_KINDS_OF_ROW = "구분 거래구분 승인구분 거래유형 유형 이용구분 매출구분 결제구분 전표구분 승인/취소 type"
_MORE_THAN_A_FEE = 1.05


class Guess(NamedTuple):
    layout: Layout
    columns: Columns
    doubt: str = ""


def guess(section: Section) -> Guess | None:
    return _bank(section) or _card(section)


def direction_column(sample: Sample) -> int | None:
    """The one in which most lines say 입금 or 출금."""
    for column in labels.find_all(sample.section.names, _DIRECTIONS):
        if 2 * sum(bool(amounts.direction(text)) for text in sample.texts(column)) > len(sample.lines):
            return column
    return None


def _layout(section: Section, source: Source, name: str) -> Layout:
    """Its key is made from the header, so that the next download of the same list has the same one."""
    header = "\t".join(sorted(filter(None, map(label, section.header))))
    key = f"{source}_{hashlib.sha256(header.encode()).hexdigest()[:12]}"
    return Layout(key, name, source, is_guessed=True)


def _bank(section: Section) -> Guess | None:
    layout = _layout(section, Source.BANK, "은행 거래내역")
    columns = layout.columns_in(section.names)
    if "date" not in columns:
        return None
    sample = Sample(section, columns["date"])
    if not _is_of_a_bank(sample, columns) or not (named := _with_counterparty(sample, columns)):
        return None
    if "withdrawal" in named or "deposit" in named:
        return Guess(layout, {role: index for role, index in named.items() if role != "amount"})
    return _with_sign(sample, layout, named)


def _is_of_a_bank(sample: Sample, columns: Columns) -> bool:
    sides = {"withdrawal", "deposit"} & columns.keys()
    if sample.has_label(_SELLING_WORDS) or not (sides or "amount" in columns):
        return False
    if len(sides) == 2:
        return True
    if sides and "amount" in columns:  # such as a sale and what was paid of it
        return False
    if "balance" in columns:
        return not sample.has_label(re.compile("할부|회차"))  # what is left to pay of a purchase
    if sample.has_label(_ONLY_CARD_WORDS):
        return False
    if sides:
        return sample.has_title(_ACCOUNT_TITLE)
    direction = direction_column(sample)
    return direction is not None and any(re.search("입|출|지급", text) for text in sample.texts(direction))


def _with_counterparty(sample: Sample, columns: Columns) -> Columns | None:
    """적요, 내용 and 거래내용 are the name at one bank and the way of paying at another, so their cells decide."""
    names = sample.section.names
    candidates = labels.find_all(names, labels.BANKS["merchant"])
    for column, text in enumerate(" ".join(of_column) for of_column in names):
        if _NAME_WORDS.search(text) and not _NOT_NAME_WORDS.search(text) and column not in candidates:
            candidates.append(column)
    if not candidates:
        return None

    def is_of_names(column: int) -> bool:
        return 2 * sum(bool(text) and not _WAY_OF_PAYING.search(text) for text in sample.texts(column)) >= len(
            sample.lines
        )

    name = next(filter(is_of_names, candidates), candidates[0])
    chosen = {role: index for role, index in columns.items() if role != "method"} | {"merchant": name}
    ways = [column for column in labels.find_all(names, labels.BANKS["method"]) if column != name]
    others = [column for column in candidates if column not in (name, *ways[:1])]
    return chosen | dict(zip(["method"], ways, strict=False)) | dict(zip(["other_name"], others, strict=False))


def _with_sign(sample: Sample, layout: Layout, columns: Columns) -> Guess:
    """With one amount column, a column of 입금 and 출금 tells spending from income, or else the balance does."""
    figures = sample.figures(columns["amount"])
    direction = direction_column(sample)
    is_signed = min(figures, default=0) < 0
    if direction is not None and not is_signed:
        return Guess(layout, columns | {"direction": direction})
    if direction is not None:
        said = map(amounts.direction, sample.texts(direction))
        agreeing = sum(sign if figure > 0 else -sign for sign, figure in zip(said, figures, strict=True))
        return Guess(replace(layout, spending_sign=1 if agreeing > 0 else -1), columns)
    left = [amounts.optional(text) for text in sample.texts(columns.get("balance"))]
    signs = [sign for sign in (1, -1) if balances.is_unbroken([sign * figure for figure in figures], left)]
    if is_signed and len(signs) == 1:
        return Guess(replace(layout, spending_sign=signs[0]), columns)
    return Guess(layout, columns, "unsure_sign")


def _card(section: Section) -> Guess | None:
    layout = _layout(section, Source.CARD, "카드 이용내역")
    columns = layout.columns_in(section.names)
    names_a_seller = bool(labels.find_all(section.names, labels.SELLERS))
    if names_a_seller and "date" not in columns:  # beside another date, this would be the day of the bill
        columns |= labels.find(section.names, {"date": "결제일자 결제일 결제날짜"})
    if "merchant" not in columns:
        columns |= labels.find(section.names, {"merchant": "내용 거래내용 내역 적요 description"})
    if not all(role in columns for role in REQUIRED):
        return None
    sample = Sample(section, columns["date"])
    columns["amount"] = _whole_price(sample, columns["amount"])
    is_of_a_card = names_a_seller or sample.has_label(_CARD_WORDS)
    if not is_of_a_card or sample.has_label(_HOMETAX_WORDS) or _is_of_sales(sample, columns):
        return Guess(layout, columns, "unsure_kind")
    if _is_sign_unsure(sample, columns):
        return Guess(layout, columns, "unsure_sign")
    columns = with_marks_anywhere(section, columns)
    # A status is that of the purchase, but a kind of row (구분) may as well be a refund.
    kinds = labels.find_all(section.names, _KINDS_OF_ROW)
    is_kind_of_row = any(CANCELLED.search(text) for column in kinds for text in set(section.values(column)))
    marked = Marked.UNSURE if is_kind_of_row and "cancelled_on" not in columns else Marked.VOID
    unclear = _unusual_statuses(section, columns.get("status"))
    return Guess(replace(layout, marked=marked, refund_status="취소전표매입", unclear_statuses=unclear), columns)


def _unusual_statuses(section: Section, column: int | None) -> frozenset[str]:
    """Where most lines say that they were paid, one that says something else, such as 보류, may not have been."""
    counts = Counter(section.values(column) if column is not None else ())
    others = {text for text in counts if not (cells.is_blank(text) or _PAID.search(text) or CANCELLED.search(text))}
    return frozenset(others if 2 * sum(counts[text] for text in others) < counts.total() else ())


def with_marks_anywhere(section: Section, columns: Columns) -> Columns:
    """A column under any label is a status if it has a cell that says just "취소" or "거절"."""
    unused = set(range(len(section.names))) - {index for role, index in columns.items() if role != "note"}
    marked = [column for column in unused if any(map(_MARK.fullmatch, set(section.values(column))))]
    return columns | {f"remark:{column}": column for column in marked}


def _whole_price(sample: Sample, usual: int) -> int:
    """Of several amounts, the one in won and with VAT: 48,000 beside 43,636 before tax, or beside 34 dollars."""
    first = [abs(figure) for figure in sample.figures(usual)]
    for column in labels.find_all(sample.section.names, labels.PURCHASES["amount"]):
        pairs = list(zip(first, map(abs, sample.figures(column)), strict=True))
        is_in_won = bool(re.search(r"\(원\)|원화|KRW", "".join(sample.section.header[column : column + 1])))
        if is_in_won and sample.has_label(_ABROAD_WORDS) and all(other for _usual, other in pairs):
            return column
        if all(other >= one for one, other in pairs) and any(other > one * _MORE_THAN_A_FEE for one, other in pairs):
            return column
    return usual


def _is_of_sales(sample: Sample, columns: Columns) -> bool:
    """A terminal's list of sales has a card list's words, but one seller and many cards."""
    sellers, cards = (set(sample.texts(columns.get(role))) for role in ("merchant", "card"))
    has_one_seller = len(sellers) == 1 and (len(cards) > 1 or sample.has_title(_SALES_TITLE))
    return has_one_seller or sample.has_label(_SELLING_WORDS)


def _is_sign_unsure(sample: Sample, columns: Columns) -> bool:
    """An app may write spending as negative, or list top-ups among payments; a list may be of refunds alone."""
    section = sample.section
    figures = sample.figures(columns["amount"])
    if sum(figure < 0 for figure in figures) > sum(figure > 0 for figure in figures):
        return True
    kinds = labels.find_all(section.names, f"{_KINDS_OF_ROW} {_DIRECTIONS}")
    if any(_MONEY_IN.search(text) for column in kinds for text in set(section.values(column))):
        return True
    title = [section.sheet.name, *(cell for line in section.above[-3:] for cell in line)]
    return any(_REFUNDS_TITLE.search(label(cell)) for cell in title)
