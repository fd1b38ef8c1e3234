"""The sheets that a whole year's 간편장부 has for the income-tax return."""

from collections.abc import Iterator
from datetime import date

from django.utils import translation

from bookkeeping.common.filters import business_number
from bookkeeping.income_tax.assets import Register
from bookkeeping.income_tax.estimate import Estimate, estimate
from bookkeeping.income_tax.form_lines import Form, forms_of
from bookkeeping.income_tax.models import Disposal, Method
from bookkeeping.reports.exports.rows import Books
from bookkeeping.reports.exports.sheets import Code, Row, Sheet
from bookkeeping.tax.rates import CHECKED_UNTIL

_FORM_HEADER = ("번호", "과목", "금액", "내역")
_FORM_WIDTHS = (7, 40, 16, 70)
_ASSET_HEADER = (
    "번호",
    "자산",
    "계정과목",
    "취득일",
    "취득가액",
    "상각 방법",
    "내용연수",
    "전기 말 상각 누계",
    "당기 상각액",
    "기말 장부가액",
    "처분",
    "처분일",
    "처분 금액",
    "폐기 손실",
)
_ASSET_WIDTHS = (7, 28, 12, 11, 14, 10, 9, 17, 14, 14, 7, 11, 14, 14)
_METHODS = {Method.DECLINING_BALANCE: "정률법", Method.STRAIGHT_LINE: "정액법", Method.AT_ONCE: "즉시상각"}
_DISPOSALS: dict[str, str] = {Disposal.SOLD: "양도", Disposal.SCRAPPED: "폐기"}
_LEFT_OUT = "장부로 계산한 예상 금액입니다. 다른 소득, 중소기업·창업 감면, 전자신고 세액공제는 넣지 않았습니다."


def sheets(books: Books) -> list[Sheet]:
    """None for a part of a year."""
    year = books.start.year
    if (books.start, books.end) != (date(year, 1, 1), date(year, 12, 31)):
        return []
    with translation.override("ko"):
        found = estimate(books.shop, year)
    shop_line = [f"{books.shop.name} {business_number(books.shop.business_number)}"]

    def titled(title: str) -> list[Row]:
        return [[f"{title} ({year}년 귀속)"], shop_line]

    expenses, income = forms_of(found.statement)
    return [
        Sheet("필요경비명세서", [_FORM_HEADER], _form(expenses), _FORM_WIDTHS, titled(expenses.title)),
        Sheet("소득금액계산서", [_FORM_HEADER], _form(income), _FORM_WIDTHS, titled(income.title)),
        Sheet("자산 대장", [_ASSET_HEADER], _assets(found.statement.register), _ASSET_WIDTHS, titled("자산 대장")),
        Sheet("예상 세액", [("항목", "금액")], _tax(found), (40, 16), titled("종합소득세 예상")),
    ]


def _form(form: Form) -> Iterator[Row]:
    for line in form.lines:
        pieces = ", ".join(f"{label} {amount_krw:,}" for label, amount_krw in line.pieces)
        yield [Code(line.number), line.name, line.amount_krw, pieces]


def _assets(register: Register) -> Iterator[Row]:
    for asset in register.assets:
        year = asset.latest
        plan = asset.plan
        disposal: Row = []
        if year.is_disposed:
            disposal = [_DISPOSALS[plan.terms.disposal], plan.disposed_on, plan.proceeds_krw, year.write_off_krw]
        yield [
            Code(asset.entry.pk),
            asset.name,
            str(asset.account.label),
            plan.acquired_on,
            year.cost_krw,
            _METHODS[asset.method],
            None if asset.method == Method.AT_ONCE else Code(plan.life_years),
            year.taken_before_krw,
            year.charge_krw,
            year.book_value_krw,
            *disposal,
        ]


def _warnings(found: Estimate) -> Iterator[str]:
    books = found.statement
    if found.book_limit.was_passed:
        yield "전년도 수입이 간편장부 기준 금액 이상이므로 이 해는 복식부기 대상일 수 있습니다."
    if not books.vat.is_known:
        yield "업종이나 과세 유형이 비어 있어 부가가치세와 공제가 잘못 계산되었을 수 있습니다."
    if books.register.loose_refunds:
        yield "자산에 연결되지 않은 환불이 있어 감가상각에 반영하지 못했습니다."
    if found.is_interim_unknown:
        yield "중간예납세액을 입력하지 않아 0원으로 계산했습니다."


def _tax(found: Estimate) -> Iterator[Row]:
    tax = found.tax
    yield ["소득금액", tax.income_krw]
    yield from ((label, -amount_krw) for label, amount_krw in tax.deductions)
    yield ["과세표준", tax.tax_base_krw]
    yield ["산출세액", tax.computed_krw]
    yield from ((label, -amount_krw) for label, amount_krw in tax.credits)
    yield ["가산세", tax.penalty_krw]
    yield ["총결정세액", tax.income_tax_krw]
    yield ["중간예납세액", -tax.interim_paid_krw]
    yield ["원천징수세액", -tax.withheld_krw]
    yield ["납부(환급)할 소득세", tax.payable_krw]
    yield ["납부(환급)할 지방소득세", tax.local_payable_krw]
    yield ["신고 기한", found.due_on]
    yield []
    yield [_LEFT_OUT]
    yield from ([warning] for warning in _warnings(found))
    if found.has_unchecked_rates:
        yield [f"세율과 공제는 {CHECKED_UNTIL.year}년 기준으로만 확인했습니다."]
