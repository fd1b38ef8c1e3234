"""Why a table of dates, names and amounts may not be a list of purchases.

"날짜 · 가맹점명 · 금액" is a card's list, and "날짜 · 거래처 · 금액" is probably an owner's own list of purchases.
The same columns under the title 매출 장부, or beside a column that says 입금, are probably not.
"""

import re

from extraction.statements import amounts, labels
from extraction.statements.headers import Section
from extraction.statements.labels import Columns, label
from extraction.statements.problems import UNNAMED_KIND
from extraction.statements.samples import Sample

SELLING_WORDS = re.compile(
    "단말기|매입사|매입카드사|발급사|정산(금액|예정|일|상태|액)|입금예정|지급예정|입금일$|가맹점수수료|중개이용료|상점부담|"
    "판매[금수단]|^판매$|구매자|^van|^pos(?![a-z])"
)
ACCOUNT_TITLE = re.compile("계좌|예금|통장|은행|뱅크|금고|신협|입출금|bank|account", re.IGNORECASE)

_CARD_WORDS = re.compile("카드(번호|no|명|구분|종류|사)|(이용|사용|결제)카드|승인(번호|no)|할부|card")
_HOMETAX_WORDS = re.compile("공급자|공급받는자|작성일|현금영수증|발급수단")
_SALES_TITLE = re.compile("매출 ?(내역|현황|집계)|판매")
_SPENDING_TITLE = re.compile("지출|경비|구입|구매|비용")
_WORDS_OF_A_TILL = re.compile("수수료|주문자|결제자|고객|결제사|^(상점|매장|가게)명$")
_WORDS_OF_A_BILL = re.compile("청구|결제")
_REFUNDS_TITLE = re.compile(r"(?<![/·∙,및])(취소|환불)(내역|목록|조회)")
_MONEY_IN = re.compile("충전|입금|수입|송금|받기|적립")
# These are usual on a card's list too, where 매출 is the seller's. So they count only where no card is named.
_INCOME_WORDS = re.compile(
    "매출|판매(?![자처])|수입|수금|미수|입금(?!계좌|은행)|납품|고객|손님|sales|income|revenue|customer", re.IGNORECASE
)
_INCOME_CELL = re.compile(r"\S{0,6} ?(매출|수입|수금|입금|판매|정산)|sales?|income|revenue|deposit", re.IGNORECASE)
_BANK_WORDS = re.compile("(?<!입금)계좌|거래점|취급점|잔액|잔고|상대은행")


def about_purchases(sample: Sample, columns: Columns) -> str:
    """One of ``problems.DOUBTS``, or empty for a card's list."""
    if sample.has_label(_HOMETAX_WORDS) or _is_of_sales(sample, columns):
        return "unsure_kind"
    is_of_a_card = bool(labels.find_all(sample.section.names, labels.SELLERS)) or sample.has_label(_CARD_WORDS)
    if not is_of_a_card and _suggests_income_or_a_bank(sample):
        return "unsure_kind"
    if _is_sign_unsure(sample, columns):
        return "unsure_sign"
    if _shows_instalments_alone(sample, columns):
        return "unsure_price"
    if _has_purchases_twice(sample, columns):
        return "repeated_rows"
    return "" if is_of_a_card else UNNAMED_KIND


def _is_of_sales(sample: Sample, columns: Columns) -> bool:
    """A terminal's list of sales has a card list's words, but one seller and many cards."""
    sellers, cards = (set(sample.texts(columns.get(role))) for role in ("merchant", "card"))
    if len(sellers) == 1 and (len(cards) > 1 or sample.has_title(_SALES_TITLE)):
        return True
    if len(sellers) == 1 < len(sample.lines) and sample.has_label(_WORDS_OF_A_TILL):
        return True
    has_takings = sample.has_label(re.compile("^현금$")) and not sample.has_title(_SPENDING_TITLE)
    return has_takings or sample.has_label(SELLING_WORDS)


def _shows_instalments_alone(sample: Sample, columns: Columns) -> bool:
    """A bill's 청구금액 in the second of three instalments is a third of the price."""
    is_billed = any(map(_WORDS_OF_A_BILL.search, sample.section.names[columns["amount"]]))
    return is_billed and any(map(amounts.has_value, sample.texts(columns.get("round"))))


def _has_purchases_twice(sample: Sample, columns: Columns) -> bool:
    """A list may have one row for a purchase's approval (승인), and another for its slip (매입)."""
    purchases = zip(sample.texts(columns.get("approval_number")), sample.figures(columns["amount"]), strict=True)
    approved, posted = set(), set()
    for purchase, line in zip(purchases, sample.lines, strict=True):
        if "매입" in line:
            posted.add(purchase)
        elif "승인" in line:
            approved.add(purchase)
    return any(approval_number for approval_number, _won in approved & posted)


def _suggests_income_or_a_bank(sample: Sample) -> bool:
    if sample.has_label(_INCOME_WORDS) or sample.has_label(_BANK_WORDS):
        return True
    name = sample.section.sheet.name
    if any(words.search(name) or sample.has_title(words) for words in (_INCOME_WORDS, ACCOUNT_TITLE)):
        return True
    return any(_INCOME_CELL.fullmatch(cell) for line in sample.lines for cell in line)


def _is_sign_unsure(sample: Sample, columns: Columns) -> bool:
    """An app may write spending as negative, or list top-ups among payments; a list may be of refunds alone."""
    section = sample.section
    figures = sample.figures(columns["amount"])
    if sum(figure < 0 for figure in figures) > sum(figure > 0 for figure in figures):
        return True
    has_signs_of_a_bank = any(text.startswith("+") for text in sample.texts(columns["amount"]))
    names_no_seller = not labels.find_all(section.names, labels.PURCHASES["merchant"])
    if min(figures, default=0) < 0 and (has_signs_of_a_bank or (names_no_seller and not sample.has_label(_CARD_WORDS))):
        return True
    kinds = labels.find_all(section.names, f"{labels.KINDS_OF_ROW} {labels.DIRECTIONS}")
    if any(_MONEY_IN.search(text) for column in kinds for text in set(section.values(column))):
        return True
    return has_title_of_refunds(section)


def has_title_of_refunds(section: Section) -> bool:
    title = [section.sheet.name, *(cell for line in section.above[-3:] for cell in line)]
    return any(_REFUNDS_TITLE.search(label(cell)) for cell in title)
