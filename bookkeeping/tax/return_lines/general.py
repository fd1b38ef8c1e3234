"""A 일반과세자's return.

Every tax invoice received is reported, deductible or not, and line 17 takes the refused ones off again. A card slip
is reported only if it is deducted. So a tax invoice for a client's gift, 100,000 with VAT of 10,000, stands on both
line 10 and line 17, while the same gift on a card slip stands nowhere.
"""

from dataclasses import replace

from django.utils.translation import gettext as _

from bookkeeping.tax.return_lines import lines
from bookkeeping.tax.return_lines.lines import Line, ReturnForm, Section, booked, booked_amount, filled, sum_of
from bookkeeping.tax.worksheet import Worksheet

EDITION = "별지 제21호서식 (2026. 3. 20. 개정)"


def general_form(sheet: Worksheet) -> ReturnForm:
    sales = lines.sales_by_evidence(sheet)
    all_sales = sum_of(9, "합계", sales)

    other_credits = _other_credits(sheet)
    refusals = _refusals(sheet)
    purchases = [
        booked(sheet, "bought_on_invoices", 10, "세금계산서 수취분 일반매입", _("All of them, deductible or not.")),
        booked(sheet, "assets_on_invoices", 12, "세금계산서 수취분 고정자산매입"),
        replace(sum_of(15, "그 밖의 공제매입세액", other_credits), help=_("Enter it in its details, below.")),
    ]
    all_purchases = sum_of(16, "합계", purchases)
    refused = sum_of(17, "공제받지 못할 매입세액", refusals)
    deducted = Line(18, "차감계", all_purchases.amount - refused.amount, all_purchases.tax - refused.tax, is_sum=True)

    before_credits = Line(None, "납부(환급)세액", tax_krw=all_sales.tax - deducted.tax, is_sum=True)
    card = lines.card_credit(sheet, 20, "신용카드매출전표등 발행공제 등")
    prepaid = lines.prepayment(sheet, 24, "예정고지세액")
    left_krw = before_credits.tax - card.tax - prepaid.tax
    outcome = lines.outcome(30, "차감·가감하여 납부할 세액(환급받을 세액)", left_krw)

    sections = [
        Section("과세표준 및 매출세액", [*sales, all_sales]),
        Section("매입세액", [*purchases, all_purchases, refused, deducted, before_credits]),
        Section("(15) 그 밖의 공제매입세액 명세", filled(*other_credits)),
        Section("(17) 공제받지 못할 매입세액 명세", _with_their_sum(refusals)),
        Section("경감·공제세액과 납부할 세액", [card, prepaid, outcome]),
        Section("과세표준명세", _tax_base(sheet, all_sales)),
        Section("면세사업 수입금액과 계산서", _exempt_amounts(sheet)),
    ]
    return ReturnForm(EDITION, [section for section in sections if section.lines])


def _other_credits(sheet: Worksheet) -> list[Line]:
    on_slips = _("Card slips and cash receipts that are deducted.")
    found = [
        booked(sheet, "bought_on_slips", 44, "신용카드매출전표등 수령명세서 제출분 일반매입", on_slips),
        booked(sheet, "assets_on_slips", 45, "신용카드매출전표등 수령명세서 제출분 고정자산매입"),
    ]
    if deemed := sheet.result.deemed:
        food_krw = sum(each.purchases_krw for each in (deemed, *deemed.earlier))
        figure = "food" if food_krw == sheet.totals["food"] else ""  # not so if only some of its trades may claim
        found.append(Line(46, "의제매입세액", food_krw, deemed.credit_krw, amount_figure=figure))
    return found


def _refusals(sheet: Worksheet) -> list[Line]:
    unsettled = _("Those that you chose not to deduct, or that still need review.")
    return filled(
        booked(sheet, "invoices_unrelated", None, "사업과 직접 관련 없는 지출"),
        booked(sheet, "invoices_for_cars", None, "승용자동차 구입·유지·임차"),
        booked(sheet, "invoices_for_clients", None, "기업업무추진비 관련"),
        booked(sheet, "invoices_left_out", None, "그 밖의 사유", unsettled),
    )


def _with_their_sum(refusals: list[Line]) -> list[Line]:
    return [*refusals, sum_of(53, "공제받지 못할 매입세액", refusals)] if refusals else []


def _tax_base(sheet: Worksheet, all_sales: Line) -> list[Line]:
    other_help = _("The sale of equipment or a vehicle goes on line 34, 수입금액 제외, instead.")
    other_income = booked_amount(sheet, "other_income", 32, "기타수입", other_help)
    trade_help = _("Beside the 업태 and 종목 of your 사업자등록증.")
    main_trade = Line(31, "주업종", all_sales.amount - other_income.amount, help=trade_help)
    return [main_trade, *filled(other_income), Line(35, "합계", all_sales.amount, is_sum=True)]


def _exempt_amounts(sheet: Worksheet) -> list[Line]:
    zero_rated = _("All sales without VAT. Any that are zero-rated (영세율) go on line 5 or 6 instead.")
    return filled(
        booked_amount(sheet, "exempt_sales", 85, "면세사업 수입금액", zero_rated),
        booked_amount(sheet, "exempt_invoices_issued", 89, "계산서 발급금액"),
        booked_amount(sheet, "exempt_invoices_received", 90, "계산서 수취금액"),
    )
