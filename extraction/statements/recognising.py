"""Which layout a section has: a declared one, the owner's mapping, or one guessed from its words and arithmetic."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from extraction.statements import amounts, balances, cells, labels, layouts, released, titles
from extraction.statements.headers import Line, Section
from extraction.statements.labels import Columns, label
from extraction.statements.layouts import REQUIRED, Layout, Marked, Source
from extraction.statements.rows import CANCELLED
from extraction.statements.tables import Table

_SAMPLE = 2_000  # lines, which say enough about a column
_CARD_WORDS = re.compile("카드|승인번호|할부|card")
_SELLING_WORDS = re.compile(
    "단말기|매입사|매입카드사|발급사|정산|입금예정|지급예정|입금일|가맹점수수료|판매|구매자|^van|^pos"
)
_INVOICE_WORDS = re.compile("공급자|공급받는자|작성일|현금영수증|발급수단")
_ACCOUNT_WORDS = re.compile("계좌|예금|통장|은행|뱅크|금고|신협|입출금|bank|account", re.IGNORECASE)
_WAY_OF_PAYING = re.compile(
    r"이체|송금|입금|출금|지급|체크|직불|카드결제|인터넷|모바일|스마트|뱅킹|타행|당행|대체|현금|창구|전자금융|공동망|"
    r"이자|결산|지로|자금|펌|^(cms|atm|cd|f/?b|pc|ib|mb)",
    re.IGNORECASE,
)
_DIRECTIONS = "입출금구분 입출구분 입/출금 입지구분 입출금 구분 거래구분 거래유형 유형 타입 수입/지출 type"
_KINDS_OF_ROW = "구분 거래구분 승인구분 거래유형 유형 이용구분 매출구분 결제구분 전표구분 승인/취소 type"
_ONLY_CANCELLATIONS = re.compile(r"(?<![/·,및])(취소|환불)(내역|목록|조회)")


def table_for(section: Section) -> Table | None:
    """An empty table with the layout and columns that the section is to be read by."""
    table = _declared(section)
    if section.mapping:
        return _mapped(section, section.mapping, table)
    return table or _guessed_bank(section) or _guessed_card(section)


def _declared(section: Section) -> Table | None:
    layout = layouts.declared(section.names)
    if layout is None:
        return None
    if layout is layouts.RECEIVED_INVOICES and _is_of_issued_invoices(section):
        layout = layouts.ISSUED_INVOICES
    columns = layout.columns_in(section.names)
    if layout.source == Source.BANK:
        return _bank_table(section, layout, columns)
    if layout.source == Source.SALES:
        columns = _without_sales_among_fees(columns)
        is_whole = "date" in columns and ("amount" in columns or "amount" not in layout.columns)
        return _table(section, layout, columns) if is_whole or layout.problem else None
    if key := released.key_of(section.header):
        layout = replace(layout, released_key=key)
        columns = released.with_its_key_columns(columns, section.header)
    return _table(section, layout, columns) if all(role in columns for role in REQUIRED) else None


def _mapped(section: Section, mapping: Columns, known: Table | None) -> Table:
    """The owner's columns. A known layout adds what it knows if it is about the same amounts, but changes no key."""
    table = _table(section, None, dict(mapping))
    table.is_mapped = True
    if known and known.layout and known.layout.released_key:
        table.layout, table.columns = known.layout, known.columns | mapping
    elif known and known.layout and "amount" in mapping and known.columns.get("amount") == mapping["amount"]:
        table.layout, table.columns = known.layout, released.without_key_roles(known.columns) | mapping
    return table


def _table(section: Section, layout: Layout | None, columns: Columns, doubt: str = "") -> Table:
    return Table(section.sheet.name, section.header, None if doubt else layout, columns=columns, doubt=doubt)


def _guess(section: Section, source: Source, name: str) -> Layout:
    """Its key is made from the header, so that the next download of the same list has the same one."""
    header = "\t".join(sorted(filter(None, map(label, section.header))))
    key = f"{source}_{hashlib.sha256(header.encode()).hexdigest()[:12]}"
    return Layout(key, name, source, is_guessed=True)


def _is_of_issued_invoices(section: Section) -> bool:
    """By the title; else by the shop that the first row names; else by one supplier to several buyers."""
    title = [cell for line in section.above for cell in line]
    if said := next(filter(None, (re.match(r"\W*(매입|매출)(?!/|매출)", cell) for cell in title)), None):
        return said[1] == "매출"
    columns = layouts.RECEIVED_INVOICES.columns_in(section.names)
    suppliers, buyers = (
        set(filter(None, map(cells.business_number, _sample(section, columns.get(role)))))
        for role in ("business_number", "holder_number")
    )
    return len(suppliers) == 1 and (len(buyers) > 1 or suppliers <= set(map(cells.business_number, title)))


def _without_sales_among_fees(columns: Columns) -> Columns:
    """A platform puts the order's amount in the same group of columns as its commission."""
    sales = {index for role, index in columns.items() if role.startswith(("amount", "other_sales"))}
    return {role: index for role, index in columns.items() if not (role.startswith("fees:") and index in sales)}


def _guessed_bank(section: Section) -> Table | None:
    """A list with money in and money out, or with a running balance."""
    layout = _guess(section, Source.BANK, "은행 거래내역")
    columns = layout.columns_in(section.names)
    sides = {"withdrawal", "deposit"} & columns.keys()
    has_amount = "amount" in columns and not sides
    is_titled = any(_ACCOUNT_WORDS.search(cell) for line in section.above for cell in line)
    if "date" not in columns or _has_word(section, _SELLING_WORDS):
        return None
    if len(sides) < 2 and _has_word(section, re.compile("승인번호|할부|회차|가맹점")) and "balance" not in columns:
        return None
    if not (len(sides) == 2 or ("balance" in columns and (sides or has_amount))):
        has_directions = has_amount and _direction_column(section, columns) is not None
        if not (has_directions or (is_titled and sides and "amount" not in columns)):
            return None
    return _bank_table(section, layout, _with_counterparty(section, columns))


def _with_counterparty(section: Section, columns: Columns) -> Columns:
    """적요, 내용 and 거래내용 are the name at one bank and the way of paying at another, so their cells decide."""
    named = [labels.find(section.names, {"merchant": word}) for word in labels.BANKS["merchant"].split()]
    candidates = list(dict.fromkeys(found["merchant"] for found in named if found))
    lines = list(_dated_lines(section, columns))

    def is_of_names(column: int) -> bool:
        names = [line[column] for line in lines if column < len(line) and line[column]]
        return 2 * sum(not _WAY_OF_PAYING.search(name) for name in names) >= len(lines)

    if not candidates:
        return columns
    name = next(filter(is_of_names, candidates), candidates[0])
    chosen = columns | {"merchant": name}
    if chosen.get("method") == name:
        chosen["method"] = candidates[0]
    others = [column for column in candidates if column not in (name, chosen.get("method"))]
    return chosen | ({"other_name": others[0]} if others else {})


def _bank_table(section: Section, layout: Layout, columns: Columns) -> Table | None:
    """With one amount column, the sign comes from a column of 입금 and 출금, from the balance, or from the layout."""
    if "date" not in columns or ("merchant" not in columns and layout.is_guessed):
        return None
    if "withdrawal" in columns or "deposit" in columns:
        return _table(section, layout, {role: index for role, index in columns.items() if role != "amount"})
    if "amount" not in columns:
        return None
    lines = list(_dated_lines(section, columns))
    figures = [_figure(line, columns["amount"]) or 0 for line in lines]
    direction = _direction_column(section, columns)
    if direction is not None and min(figures, default=0) >= 0 and "methods" not in layout.columns:
        return _table(section, layout, columns | {"direction": direction})
    if not layout.is_guessed:
        return _table(section, layout, columns)
    if direction is not None:
        agreeing = sum(
            figure if amounts.OUT.search(line[direction]) else -figure
            for line, figure in zip(lines, figures, strict=True)
        )
        return _table(section, replace(layout, spending_sign=1 if agreeing > 0 else -1), columns)
    left = [_figure(line, columns.get("balance")) for line in lines]
    signs = [sign for sign in (1, -1) if balances.is_unbroken([sign * figure for figure in figures], left)]
    if len(signs) == 1:
        return _table(section, replace(layout, spending_sign=signs[0]), columns)
    return _table(section, layout, columns, "unsure_sign")


def _direction_column(section: Section, columns: Columns) -> int | None:
    """The one in which most lines say 입금 or 출금."""
    lines = list(_dated_lines(section, columns))
    for column in labels.find(section.names, {"remark": _DIRECTIONS}).values():
        if not all(column < len(line) for line in lines):
            continue
        saying = sum(bool(amounts.OUT.search(line[column]) or amounts.IN.search(line[column])) for line in lines)
        if 2 * saying > len(lines):
            return column
    return None


def _guessed_card(section: Section) -> Table | None:
    layout = _guess(section, Source.CARD, "카드 이용내역")
    columns = layout.columns_in(section.names)
    names_a_seller = bool(labels.find(section.names, {"merchant": labels.SELLERS}))
    if names_a_seller and "date" not in columns:  # on a card company's own list, this would be the day of the bill
        columns |= labels.find(section.names, {"date": "결제일자 결제일 결제날짜"})
    if "merchant" not in columns:
        columns |= labels.find(section.names, {"merchant": "내용 거래내용 내역 적요 description"})
    if not all(role in columns for role in REQUIRED):
        return None
    is_of_a_card = names_a_seller or _has_word(section, _CARD_WORDS)
    if not is_of_a_card or _has_word(section, _INVOICE_WORDS) or _is_of_sales(section, columns):
        return _table(section, None, columns, "unsure_kind")
    if _is_sign_unsure(section, columns):
        return _table(section, None, columns, "unsure_sign")
    kinds = labels.find(section.names, {"remark": _KINDS_OF_ROW}).values()
    is_kind_of_row = any(CANCELLED.search(cell) for column in kinds for cell in set(section.values(column)))
    marked = Marked.UNSURE if is_kind_of_row and "cancelled_on" not in columns else Marked.VOID
    return _table(section, replace(layout, marked=marked, refund_status="취소전표매입"), columns)


def _is_of_sales(section: Section, columns: Columns) -> bool:
    """A terminal's list of sales has a card list's words, but one seller and many cards."""
    lines = list(_dated_lines(section, columns))
    sellers, cards = (
        {line[columns[role]] for line in lines if columns.get(role, len(line)) < len(line)}
        for role in ("merchant", "card")
    )
    is_titled = any(re.search("매출(내역|현황|집계)|판매", label(cell)) for line in section.above for cell in line)
    return _has_word(section, _SELLING_WORDS) or (len(sellers) == 1 and (len(cards) > 2 or is_titled))


def _is_sign_unsure(section: Section, columns: Columns) -> bool:
    """An app may write spending as negative, or list top-ups among payments; a list may be of refunds alone."""
    figures = [_figure(line, columns["amount"]) or 0 for line in _dated_lines(section, columns)]
    if sum(figure < 0 for figure in figures) > sum(figure > 0 for figure in figures):
        return True
    remarks = {cell for role, column in columns.items() if role.startswith("remark") for cell in section.values(column)}
    if any(re.search("충전|입금|수입|송금|받기|적립", cell) for cell in remarks):
        return True
    title = [section.sheet.name, *(cell for line in section.above[-3:] for cell in line)]
    return any(_ONLY_CANCELLATIONS.search(label(cell)) for cell in title)


def _has_word(section: Section, words: re.Pattern[str]) -> bool:
    return any(words.search(name) for of_column in section.names for name in of_column)


def _dated_lines(section: Section, columns: Columns) -> Iterator[Line]:
    column = columns["date"]
    lines = (line for _number, line in islice(section.lines(), _SAMPLE) if column < len(line))
    return (line for line in lines if re.search(r"\d.*\d", line[column]) and not titles.is_total(line[column]))


def _sample(section: Section, column: int | None) -> Iterator[str]:
    return islice(section.values(column), _SAMPLE) if column is not None else iter(())


def _figure(line: Sequence[str], column: int | None) -> int | None:
    return amounts.optional(line[column]) if column is not None and column < len(line) else None
