"""A layout for a list that nobody has declared, from its header's usual words and its arithmetic.

A guess is made only where a wrong one is unlikely. A list with money in and money out, or with a running balance, is
a bank's. One that names sellers or cards is a card's, unless it looks like a shop's own sales. Otherwise the table
gets a doubt, and the owner is asked.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from extraction.statements import amounts, balances, cells, doubts, labels
from extraction.statements.headers import Section
from extraction.statements.labels import Columns, label
from extraction.statements.layouts import REQUIRED, Layout, Marked, Source
from extraction.statements.rows import CANCELLED, YES
from extraction.statements.samples import Sample

_ONLY_CARD_WORDS = re.compile("승인번호|할부|회차|가맹점")
_ABROAD_WORDS = re.compile("국가|통화|환율|현지|해외")
_NAME_WORDS = re.compile("상세|내용|내역|적요|받는|보낸|상대|의뢰|수취|표시|정보|기록")
_NOT_NAME_WORDS = re.compile("은행|번호|코드|기관")
_WAY_OF_PAYING = re.compile(
    r"이체|송금|입금|출금|지급|체크|직불|카드결제|인터넷|모바일|스마트|뱅킹|타행|당행|대체|현금|창구|전자금융|공동망|"
    r"이자|결산|지로|자금|펌|^(cms|atm|cd|f/?b|pc|ib|mb)",
    re.IGNORECASE,
)
_MARK = re.compile("(승인|결제|매출|매입|거래|전체|부분)? ?(취소|환불|거절)(됨| ?완료)?")
_PAID = re.compile(
    "정상|승인|완료|확정|매입|매출|접수|결제|청구|배송|일시불|할부|국내|해외|체크|신용|아니|settled|posted|pending|paid|"
    "approved|complete|^(n|no|x|0|y|yes|o|예|유|무|true|false)$",
    re.IGNORECASE,
)
_ONLY_A_DIRECTION = re.compile("입금?|출금?|수입|지출|지급")
_ENDINGS = {
    "date": re.compile("..(?<!예정)(?<!취소)(?<!만기)(?<!결제)(일|일자|일시|날짜|date)$"),
    "merchant": re.compile("((?<!연락)처|가맹점|상호|업체|업소|주유소)명?$"),
    "amount": re.compile("(이용|사용|결제|승인|구매|지불|거래)(금?액|대금|총액|요금|원금)$"),
}
_MORE_THAN_A_FEE = 1.05


class Guess(NamedTuple):
    layout: Layout
    columns: Columns
    doubt: str = ""


def guess(section: Section) -> Guess | None:
    return _bank(section) or _card(section)


def direction_column(sample: Sample) -> int | None:
    """The one in which most lines say 입금 or 출금. Under an unusual label, all must."""
    for column in labels.find_all(sample.section.names, labels.DIRECTIONS):
        if 2 * sum(bool(amounts.direction(text)) for text in sample.texts(column)) > len(sample.lines):
            return column
    for column in range(len(sample.section.names)) if sample.lines else ():
        if all(map(_ONLY_A_DIRECTION.fullmatch, sample.texts(column))):
            return column
    return None


def _with_unusual_label(section: Section, columns: Columns, roles: Sequence[str]) -> Columns:
    """If just one role lacks a column, the only label that ends like its usual ones will do: 이체일시, 실결제금액."""
    missing = [role for role in roles if role not in columns]
    if len(missing) != 1:
        return columns
    ending = _ENDINGS[missing[0]]
    alike = [index for index, names in enumerate(section.names) if any(map(ending.search, names))]
    unused = [index for index in alike if index not in columns.values()]
    return columns | {missing[0]: unused[0]} if len(unused) == 1 else columns


def _layout(section: Section, source: Source, name: str) -> Layout:
    """Its key is made from the header, so that the next download of the same list has the same one."""
    header = "\t".join(sorted(filter(None, map(label, section.header))))
    key = f"{source}_{hashlib.sha256(header.encode()).hexdigest()[:12]}"
    return Layout(key, name, source, is_guessed=True)


def _bank(section: Section) -> Guess | None:
    layout = _layout(section, Source.BANK, "은행 거래내역")
    columns = _with_unusual_label(section, layout.columns_in(section.names), ["date"])
    if "date" not in columns:
        return None
    sample = Sample(section, columns["date"])
    if not _is_of_a_bank(sample, columns) or not (named := _with_counterparty(sample, columns)):
        return None
    if "withdrawal" in named or "deposit" in named:
        sides = {role: index for role, index in named.items() if role != "amount"}
        return Guess(with_sign_of_withdrawals(sample, layout, sides), sides)
    return _with_sign(sample, layout, named)


def with_sign_of_withdrawals(sample: Sample, layout: Layout, columns: Columns) -> Layout:
    """A negative withdrawal among positive ones is a reversal. Where most are negative, the list writes them so."""
    figures = sample.figures(columns.get("withdrawal"))
    negative, positive = sum(figure < 0 for figure in figures), sum(figure > 0 for figure in figures)
    return replace(layout, withdrawal_sign=-1) if negative > positive else layout


def _is_of_a_bank(sample: Sample, columns: Columns) -> bool:
    sides = {"withdrawal", "deposit"} & columns.keys()
    if sample.has_label(doubts.SELLING_WORDS) or not (sides or "amount" in columns):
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
        return sample.has_title(doubts.ACCOUNT_TITLE) or sample.has_label(re.compile("출금계좌"))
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
        return columns if _is_without_names(sample, columns) else None

    def is_of_names(column: int) -> bool:
        name_count = sum(bool(text) and not _WAY_OF_PAYING.search(text) for text in sample.texts(column))
        return 2 * name_count >= len(sample.lines)

    name = next(filter(is_of_names, candidates), candidates[0])
    chosen = {role: index for role, index in columns.items() if role != "method"} | {"merchant": name}
    ways = [column for column in labels.find_all(names, labels.BANKS["method"]) if column != name]
    others = [column for column in candidates if column not in (name, *ways[:1])]
    return chosen | dict(zip(["method"], ways, strict=False)) | dict(zip(["other_name"], others, strict=False))


def _is_without_names(sample: Sample, columns: Columns) -> bool:
    """The owner may have left them out of the download. If a column is not understood, they may be in that one."""
    understood = {index for role, index in columns.items() if role != "note"}
    has_other_columns = any(names and index not in understood for index, names in enumerate(sample.section.names))
    return not has_other_columns and ("balance" in columns or sample.has_title(doubts.ACCOUNT_TITLE))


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
        columns |= labels.find(
            section.names, {"merchant": "내용 거래내용 내역 적요 지출내용 지출내역 사용내용 description"}
        )
    if "amount" not in columns and {"supply", "vat"} <= columns.keys():
        columns["amount"] = columns["supply"]
    columns = _with_unusual_label(section, columns, REQUIRED)
    if not all(role in columns for role in REQUIRED):
        return None
    sample = Sample(section, columns["date"])
    columns["amount"] = _whole_price(sample, columns["amount"])
    if _is_before_vat(sample, columns):
        columns |= {"supply": columns["amount"], "added_vat": columns["vat"]}
    columns = with_marks_anywhere(section, _with_approvals(section, columns))
    layout = replace(with_meaning_of_marks(section, layout, columns), refund_status="취소전표매입")
    return Guess(layout, columns, doubts.about_purchases(sample, columns))


def with_meaning_of_marks(section: Section, layout: Layout, columns: Columns) -> Layout:
    """A status is that of the purchase, but a kind of row (구분) may as well be a refund."""
    kinds = labels.find_all(section.names, labels.KINDS_OF_ROW)
    is_kind_of_row = any(CANCELLED.search(text) for column in kinds for text in set(section.values(column)))
    marked = Marked.UNSURE if is_kind_of_row and "cancelled_on" not in columns else Marked.VOID
    return replace(layout, marked=marked, unclear_statuses=_unusual_statuses(section, columns.get("status")))


def _with_approvals(section: Section, columns: Columns) -> Columns:
    """Y under 취소여부 means cancelled, and under 승인상태 it means paid."""
    status = columns.get("status")
    if status is None or any("취소" in name for name in section.names[status]):
        return columns
    if not any(map(YES.fullmatch, set(section.values(status)))):
        return columns
    return {role: index for role, index in columns.items() if role != "status"} | {"approved": status}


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
    every = labels.find_all(sample.section.names, labels.PURCHASES["amount"])
    prices = [column for column in every if not _is_running_sum(sample, column, every)] or [usual]
    first = [abs(figure) for figure in sample.figures(prices[0])]
    for column in prices:
        pairs = list(zip(first, map(abs, sample.figures(column)), strict=True))
        is_in_won = bool(re.search(r"\(원\)|원화|KRW", "".join(sample.section.header[column : column + 1])))
        if is_in_won and sample.has_label(_ABROAD_WORDS) and all(other for _usual, other in pairs):
            return column
        if all(other >= one for one, other in pairs) and any(other > one * _MORE_THAN_A_FEE for one, other in pairs):
            return column
    return prices[0]


def _is_running_sum(sample: Sample, column: int, amount_columns: list[int]) -> bool:
    """An owner's 합계 may be 3,000, 8,000, 9,000 beside the amounts 3,000, 5,000, 1,000."""
    steps = [after - before for before, after in pairwise(sample.figures(column))]
    return any(steps) and any(steps == sample.figures(other)[1:] for other in amount_columns if other != column)


def _is_before_vat(sample: Sample, columns: Columns) -> bool:
    """VAT is a tenth of a price without it, and an eleventh of a price with it."""
    if "vat" not in columns:
        return False
    pairs = zip(sample.figures(columns["amount"]), sample.figures(columns["vat"]), strict=True)
    taxed = [(abs(amount), abs(vat)) for amount, vat in pairs if vat]
    is_tenth = bool(taxed) and all(abs(amount - 10 * vat) < min(10, vat / 2) for amount, vat in taxed)
    return is_tenth or columns["amount"] == columns.get("supply")
