"""A 간이과세자's return. Its amounts include their VAT, and its credits never come to more than the tax on sales."""

from collections import Counter
from dataclasses import replace

from django.utils.translation import gettext as _

from bookkeeping.tax.rates import Rate, rate
from bookkeeping.tax.return_lines import lines
from bookkeeping.tax.return_lines.lines import Line, ReturnForm, Section, booked_amount, filled, sum_of
from bookkeeping.tax.worksheet import Worksheet

EDITION = "별지 제44호서식"

_TRADE_LINES = {
    "ratio.retail": (5, "소매업, 재생용 재료수집 및 판매업, 음식점업"),
    "ratio.manufacturing": (6, "제조업, 농·임·어업, 소화물 전문 운송업"),
    "ratio.lodging": (7, "숙박업"),
    "ratio.service": (8, "건설업, 운수 및 창고업, 정보통신업, 그 밖의 서비스업"),
    "ratio.professional": (9, "금융·보험 관련, 전문·과학·기술, 사업지원·임대, 부동산 관련 서비스업, 부동산임대업"),
}


def simplified_form(sheet: Worksheet) -> ReturnForm:
    result = sheet.result
    sales = _sales_by_trade(sheet)
    all_sales = sum_of(13, "합계", sales)

    purchases = booked_amount(sheet, "purchases", 15, "매입세금계산서등 수취세액공제")
    credits = [
        replace(purchases, tax_krw=result.purchase_credit_krw),
        lines.card_credit(sheet, 22, "신용카드매출전표등 발행세액공제"),
    ]
    credited_krw = min(sum(line.tax for line in credits), all_sales.tax)
    all_credits = Line(24, "합계", tax_krw=credited_krw, help=_("No more than the tax on sales."), is_sum=True)

    waived_krw = all_sales.tax - credited_krw if result.is_waived else 0
    waiver = Line(None, "납부의무 면제", tax_krw=waived_krw, is_sum=True)
    prepaid = lines.prepayment(sheet, 26, "예정 부과(신고) 세액")
    left_krw = all_sales.tax - credited_krw - waived_krw - prepaid.tax
    outcome = lines.outcome(29, "차감 납부할 세액(환급받을 세액)", left_krw)

    tax_base = Line(None, "과세표준명세", all_sales.amount, help=_("Beside the 업태 and 종목 of your 사업자등록증."))
    exempt_sales = booked_amount(sheet, "exempt_sales", None, "면세수입금액")
    sections = [
        Section("증빙별 매출 (공급대가)", _sales_by_evidence(sheet)),
        Section("과세표준 및 매출세액", [*sales, all_sales]),
        Section("공제세액", [*credits, all_credits]),
        Section("납부할 세액", [*filled(waiver), prepaid, outcome]),
        Section("과세표준명세와 면세수입금액", [tax_base, *filled(exempt_sales)]),
    ]
    return ReturnForm(EDITION, sections)


def _sales_by_evidence(sheet: Worksheet) -> list[Line]:
    return [Line(None, each.name, each.amount + each.tax, help=each.help) for each in lines.sales_by_evidence(sheet)]


def _sales_by_trade(sheet: Worksheet) -> list[Line]:
    """Trades with one ratio share a line. The worksheet drops a fraction once, so the last line takes the odd won."""
    sales_by_ratio: Counter[Rate] = Counter()
    for sales_krw, ratio in sheet.result.sales_by_ratio:
        sales_by_ratio[ratio] += sales_krw
    vat = rate("vat", sheet.period.end)
    found = []
    for ratio in sorted(sales_by_ratio, key=lambda each: _TRADE_LINES[each.key]):
        number, name = _TRADE_LINES[ratio.key]
        sales_krw = sales_by_ratio[ratio]
        tax_krw = int(sales_krw * ratio.value * vat.value)
        found.append(Line(number, name, sales_krw, tax_krw, f"공급대가 × {ratio.written} × {vat.written}"))
    *others, last = found
    return [*others, replace(last, tax_krw=sheet.result.sales_tax_krw - sum(line.tax for line in others))]
