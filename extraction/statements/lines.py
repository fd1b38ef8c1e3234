"""A section's lines sorted into rows, problems, and the titles and totals that are neither."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import NamedTuple

from extraction.statements import amounts, cells, dating, loans, titles
from extraction.statements.dating import Calendar
from extraction.statements.headers import Line, Section
from extraction.statements.labels import Columns, label
from extraction.statements.layouts import Source
from extraction.statements.opening import card_messages
from extraction.statements.problems import Problem, UnreadableError
from extraction.statements.rows import CANCELLED, Cancelled, Fields, Row, date_text, row_of, status_of
from extraction.statements.tables import Table

MONEY_ROLES = ("amount", "withdrawal", "deposit")

_SUM = re.compile(r"합계|소계|총계|누계|총액|총(사용|이용)?금액|total")
_TOTAL_AS_SELLER = re.compile(
    rf"\W*(\d+년)?(\d+월)?(\d+(일|주차?))?((총|일|월|당일|당월|주간|월간|일별|월별|카드|카드별|지출)?({_SUM.pattern})|[일주월]?계)"
    r"\W*(\d+건\W*)?"
)
_CARRIED_OVER = re.compile(r"\W*((전일|전월|전기|전년|차월|차기)?이월(금|금액|잔액)?|(기초|전일|전월|시작)잔[액고])\W*")
_A_DATE = re.compile(r"20\d\d[-./]?\d\d[-./]?\d\d")
_STARTS_AS_A_DATE = re.compile(r"\d{2,4} ?[-./년] ?\d{1,2} ?[-./월] ?\d|\d{5}|\d\d[./]\d\d|20\d\d[-./]\d")
_PAGE_NUMBER = re.compile(r"\(?\d+ ?[-/] ?\d+\)?")
_TITLE_WORD = re.compile(r"조회|계좌번호|예금주|기간|잔액|이월|성명|고객명|출력|페이지|page|건수|^※")
_DISCOUNT = re.compile("할인|혜택|적립|포인트|캐시백")


class Mark(NamedTuple):
    """What a positive line says of its cancellation."""

    status: str
    part: int  # the cancelled amount, where a column has it
    on: date | None


class Aside(NamedTuple):
    """A line that is no row, such as a total."""

    number: int
    line: Line


@dataclass
class Listing:
    """A table while it is being read: a row for each line, with cancellations as the list shows them."""

    section: Section
    table: Table
    marks: dict[int, Mark] = field(default_factory=dict)  # by row number
    payouts: dict[int, int] = field(default_factory=dict)  # by row number, where fees are listed beside them
    reversals: set[int] = field(default_factory=set)  # bank rows that are negative in their column
    left_out: dict[int, int] = field(default_factory=dict)  # the won of lines that are no rows, but may be in a total
    asides: list[Aside] = field(default_factory=list)


def listing_of(section: Section, table: Table, titled: titles.Lines, year: int | None) -> Listing:
    listing = Listing(section, table)
    if table.layout and table.layout.problem:
        table.problems.append(Problem(section.index + 1, table.layout.problem))
        return listing
    if unit := _other_unit(section, table):
        table.problems.append(Problem(section.index + 1, "foreign", unit))
        return listing
    if _has_table_beside(section, table):
        table.problems.append(Problem(section.index + 1, "unread_table", section.name[:80]))
    splitter = Splitter(table.columns)
    calendar = _calendar(section, table, titled, year)
    usual_width = _usual_width(section)
    may_have_loans, heading_of_loans = loans.can_be_in(table), loans.heading_of(section)
    for number, line in section.lines():
        fields = splitter.fields(line)
        if section.sheet.name == card_messages.SHEET_NAME and card_messages.UNREAD in line:
            table.problems.append(Problem(number, "unread_message", fields["merchant"]))
            continue
        if _is_dated_total(line, fields):
            listing.asides.append(Aside(number, line))
            continue
        if _is_carried_over(fields, table):
            listing.left_out[number] = -(amounts.optional(fields.get("deposit", "")) or 0)
            continue
        try:
            if section.sheet.is_delimited:
                _refuse_broken_line(line, len(section.header), usual_width, table.columns)
            row = row_of(number, fields, calendar, table.layout)
            if may_have_loans and (loan := heading_of_loans or loans.named_in(line)):
                listing.left_out[number] = row.amount_krw
                raise UnreadableError("card_loan", loan)
            _add(listing, row, fields, calendar)
        except UnreadableError as error:
            if not _has_date(fields, calendar) and _is_furniture(line, fields, section.header):
                listing.asides.append(Aside(number, line))
            elif "principal" in fields and cells.is_blank(fields["date"]):
                table.problems.append(Problem(number, "undated", fields.get("merchant", "")[:80]))
            else:
                table.problems.append(Problem(number, error.code, error.value))
    return listing


def _other_unit(section: Section, table: Table) -> str:
    """A card's list of charges abroad may name dollars in its title and still have a column of won."""
    unit = titles.other_unit(section.above)
    is_of_a_bank = bool(table.layout and table.layout.source == Source.BANK)
    is_undeclared = not table.is_mapped and (table.layout is None or table.layout.is_guessed)
    says_won = any("(원)" in cell or "원화" in cell for cell in section.header)
    return unit if (is_of_a_bank or is_undeclared) and not says_won else ""


def _has_table_beside(section: Section, table: Table) -> bool:
    """An owner may put two months side by side, each with its own date and seller."""
    header = [label(cell) for cell in section.header]
    counts = Counter(name for name, _merged in groupby(filter(None, header)))
    places = [table.columns.get(role, len(header)) for role in ("date", "merchant")]
    return all(place < len(header) and counts[header[place]] > 1 for place in places)


class Splitter:
    """Takes a line's cells by their roles."""

    def __init__(self, columns: Columns) -> None:
        self.width = max(columns.values()) + 1
        self.single = [(role, index) for role, index in columns.items() if ":" not in role]
        self.gathered: dict[str, list[int]] = {}
        for role, index in columns.items():
            if ":" in role:
                self.gathered.setdefault(role.partition(":")[0], []).append(index)

    def fields(self, line: Line) -> Fields:
        if len(line) < self.width:
            line = line + [""] * (self.width - len(line))
        fields = {role: line[index] for role, index in self.single}
        for role, indexes in self.gathered.items():
            fields[role] = "\t".join([line[index] for index in indexes])
        return fields


def _calendar(section: Section, table: Table, titled: titles.Lines, year: int | None) -> Calendar:
    layout = table.layout
    splitter = Splitter({role: index for role, index in table.columns.items() if role in ("date", "round")})
    every = (splitter.fields(line) for _number, line in section.lines())
    of_this_bill = (fields["date"] for fields in every if not dating.instalments_paid(fields))
    return Calendar(
        orders=cells.date_orders(text for text in section.values(table.columns["date"]) if not text[:4].isdecimal()),
        period=dating.period_for(of_this_bill, titled, year),
        is_monthly=bool(layout and layout.is_monthly),
        has_spans=bool(layout and layout.source == Source.SALES),
    )


def _add(listing: Listing, row: Row, fields: Fields, calendar: Calendar) -> None:
    if row.cancelled in (Cancelled.DATED, Cancelled.MARKED):
        listing.marks[row.number] = _mark(fields, calendar)
    if "fees" in fields and (payout := amounts.optional(fields.get("payout", ""))) is not None:
        listing.payouts[row.number] = -payout if row.number in listing.marks else payout
    if amounts.optional(fields.get("withdrawal" if row.amount_krw < 0 else "deposit", "")) == -abs(row.amount_krw):
        listing.reversals.add(row.number)
    listing.table.rows.append(row)


def _mark(fields: Fields, calendar: Calendar) -> Mark:
    said = dict.fromkeys(cell for cell in status_of(fields).split("\t") if CANCELLED.search(cell))
    # A list with a column for the approval's cancellation and one for the slip's may fill both.
    part = max(abs(amounts.won_or_zero(cell)) for cell in fields.get("cancelled_amount", "").split("\t"))
    cancelled_on = None
    with suppress(ValueError):
        cancelled_on = calendar.moment(fields.get("cancelled_on", ""))[0]
    return Mark(" ".join(said), part, cancelled_on)


def _usual_width(section: Section) -> int:
    widths = Counter(len(line) for _number, line in section.lines())
    return max([len(section.header), *(width for width, _count in widths.most_common(1))])


def _refuse_broken_line(line: Line, header_width: int, usual_width: int, columns: Columns) -> None:
    for cell in line:
        if len(cell) > 10 and cell.count(",") + cell.count(";") >= header_width - 1 > 1 and _A_DATE.search(cell):
            raise UnreadableError("unclosed_quote")
    if len(line) <= header_width:
        return
    pairs = (",".join(line[columns[role] : columns[role] + 2]) for role in MONEY_ROLES if role in columns)
    is_cut_amount = any(re.fullmatch(r"-?\d{1,3},\d{3}", pair) for pair in pairs)
    if is_cut_amount or len(line) > usual_width or any(line[header_width:]):
        raise UnreadableError("shifted")


def _is_dated_total(line: Line, fields: Fields) -> bool:
    """A day's subtotal has a date and an amount, like a row."""
    named = [fields["merchant"]] if fields.get("merchant") else line
    if _may_be_total(fields["date"]) and _SUM.search(label(fields["date"])):
        return True
    return any(_TOTAL_AS_SELLER.fullmatch(label(cell)) for cell in named if _may_be_total(cell))


def _is_carried_over(fields: Fields, table: Table) -> bool:
    """A cash book starts with last month's balance, dated like a deposit. A bank's own list has no such line."""
    if table.layout and table.layout.source == Source.BANK and not table.layout.is_guessed:
        return False
    name = fields.get("merchant") or fields.get("other_name") or fields.get("method", "")
    return ("이월" in name or "잔" in name) and bool(_CARRIED_OVER.fullmatch(label(name)))


def _may_be_total(cell: str) -> bool:
    """A quick test, since every line passes here."""
    return "계" in cell or "총" in cell or "total" in cell.lower()


def _has_date(fields: Fields, calendar: Calendar) -> bool:
    with suppress(ValueError):
        return bool(calendar.moment(date_text(fields)))
    return False


def _is_furniture(line: Line, fields: Fields, header: Sequence[str]) -> bool:
    """A total, a note or an invoice's further item: no date of its own, and no sum unless it says that it is one."""
    if _STARTS_AS_A_DATE.match(fields["date"]) and "계" not in fields["date"]:
        return sum(map(bool, line)) == 1 and "~" in fields["date"]
    filled = [cell for cell in line if cell]
    if any(map(titles.is_total, line)) or list(map(label, filled)) == [label(cell) for cell in header if cell]:
        return True
    money = "".join(fields.get(role, "") for role in (*MONEY_ROLES, "principal"))
    if len(set(filled)) == 1 and not money[:1].isdecimal():
        return True
    if filled[0] != fields.get("merchant") and _TITLE_WORD.search(label(filled[0])):
        return True
    if "principal" in fields and _is_discount(fields):
        return True
    if fields.get("merchant"):
        is_opening_balance = bool(fields.get("balance")) and not fields["date"]
        return is_opening_balance and not amounts.has_value(money)
    return bool(_PAGE_NUMBER.fullmatch(money)) or not re.search(r"\d", money)


def _is_discount(fields: Fields) -> bool:
    """A bill puts one under its purchase, with no date. It lowers the bill and not what the seller charged."""
    figures = [amounts.optional(fields[role]) or 0 for role in ("amount", "principal")]
    return max(figures) <= 0 or bool(_DISCOUNT.search(fields.get("merchant", "")))
