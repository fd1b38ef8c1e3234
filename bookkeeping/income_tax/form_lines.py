"""The two forms that go with the return, line by line. Their words are the tax office's, and so stay Korean.

The numbers are those of 소득세법 시행규칙 별지 제74호서식 and its 부표.
"""

from dataclasses import dataclass

from bookkeeping.income_tax.statement import Statement
from bookkeeping.ledger.accounts import FORM_LINES, Account

_OTHER_REVENUE = FORM_LINES[Account.OTHER_INCOME]
_TAXES = FORM_LINES[Account.TAXES]
_SUPPLIES = FORM_LINES[Account.SUPPLIES]
_OTHER_COSTS = FORM_LINES[Account.OTHER]
_DEPRECIATION = 31
_OVERHEADS = range(25, 40)
_NAMES = {line: str(Account(account).label) for account, line in FORM_LINES.items()} | {
    _DEPRECIATION: "감가상각비",
    _OTHER_COSTS: "기타비용",
}

Piece = tuple[str, int]


@dataclass(frozen=True)
class Line:
    number: int
    name: str
    amount_krw: int
    pieces: tuple[Piece, ...] = ()  # what it adds up, where that is more than one account's entries
    is_total: bool = False


@dataclass(frozen=True)
class Form:
    title: str
    lines: list[Line]


def forms_of(statement: Statement) -> tuple[Form, Form]:
    return (
        Form(
            "총수입금액 및 필요경비명세서", [*_revenue(statement), *_cost_of_sales(statement), *_overheads(statement)]
        ),
        Form("간편장부소득금액계산서", _income(statement)),
    )


def _line(number: int, name: str, *pieces: Piece) -> Line:
    """Its pieces are shown unless the line's own name says all."""
    shown = tuple(piece for piece in pieces if piece[1])
    says_all = [label for label, _amount in shown] == [name]
    return Line(number, name, sum(amount_krw for _label, amount_krw in shown), () if says_all else shown)


def _booked(statement: Statement, number: int) -> list[Piece]:
    accounts = [Account(account) for account, line in FORM_LINES.items() if line == number]
    return [(str(account.label), statement.by_account[account]) for account in accounts]


def _revenue(statement: Statement) -> list[Line]:
    card_credit = ("신용카드 발행세액공제", statement.vat.card_credit_krw)
    return [
        _line(11, _NAMES[11], *_booked(statement, 11)),
        _line(_OTHER_REVENUE, _NAMES[_OTHER_REVENUE], *_booked(statement, _OTHER_REVENUE), card_credit),
        Line(13, "수입금액 합계 (11 + 12)", statement.gross_revenue_krw, is_total=True),
    ]


def _cost_of_sales(statement: Statement) -> list[Line]:
    """Materials pass through the manufacturer's lines 18 to 24 into line 15. All stock is on lines 14 and 16."""
    amounts = statement.by_account
    has_materials = amounts[Account.MATERIALS] > max(amounts[Account.GOODS], 0)
    deemed_credit = ("의제매입세액공제", -statement.vat.deemed_credit_krw)
    materials = _line(19, _NAMES[19], *_booked(statement, 19), *([deemed_credit] if has_materials else []))
    made = ("당기제조비용 (24)", materials.amount_krw)
    goods = _line(15, _NAMES[15], *_booked(statement, 15), made, *([] if has_materials else [deemed_credit]))
    lines = [
        Line(14, "기초재고액", statement.stock.opening_krw),
        goods,
        Line(16, "기말재고액", statement.stock.closing_krw),
        Line(17, "매출원가 (14 + 15 − 16)", statement.cost_of_sales_krw, is_total=True),
    ]
    if materials.amount_krw:
        lines += [
            materials,
            Line(21, "당기 재료비 (18 + 19 − 20)", materials.amount_krw),
            Line(24, "당기제조비용 (21 + 22 + 23)", materials.amount_krw, is_total=True),
        ]
    return lines


def _overheads(statement: Statement) -> list[Line]:
    register = statement.register
    unbooked = {
        _TAXES: [("간이과세자가 낸 부가가치세", statement.vat.simplified_vat_krw)],
        _DEPRECIATION: [(_NAMES[_DEPRECIATION], register.depreciation_krw)],
        _SUPPLIES: [("즉시상각한 자산", register.expensed_krw)],
        _OTHER_COSTS: [("폐기한 자산", register.write_off_krw)],
    }
    lines = [_line(each, _NAMES[each], *_booked(statement, each), *unbooked.get(each, [])) for each in _OVERHEADS]
    return [
        *lines,
        Line(40, "일반관리비 등 계 (25 ~ 39)", statement.overheads_krw, is_total=True),
        Line(41, "필요경비 합계 (17 + 40)", statement.gross_expenses_krw, is_total=True),
    ]


def _income(statement: Statement) -> list[Line]:
    unevidenced = ("적격증빙 없는 기업업무추진비", statement.unevidenced.disallowed_krw)
    over_the_cap = ("기업업무추진비 한도 초과", statement.excess_entertainment_krw)
    return [
        Line(11, "장부상 수입금액", statement.gross_revenue_krw),
        _line(12, "수입금액에서 제외할 금액", ("자산을 판 금액", statement.excluded_revenue_krw)),
        Line(13, "수입금액에 가산할 금액", 0),
        Line(14, "세무조정 후 수입금액 (11 − 12 + 13)", statement.revenue_krw, is_total=True),
        Line(15, "장부상 필요경비", statement.gross_expenses_krw),
        _line(16, "필요경비에서 제외할 금액", unevidenced, over_the_cap),
        Line(17, "필요경비에 가산할 금액", 0),
        Line(18, "세무조정 후 필요경비 (15 − 16 + 17)", statement.adjusted_expenses_krw, is_total=True),
        Line(19, "차가감 소득금액 (14 − 18)", statement.revenue_krw - statement.adjusted_expenses_krw),
        Line(20, "기부금 한도초과액", statement.excess_donations_krw),
        Line(21, "기부금 이월액 중 필요경비 산입액", 0),
        Line(22, "해당 연도 소득금액 (19 + 20 − 21)", statement.income_krw, is_total=True),
    ]
