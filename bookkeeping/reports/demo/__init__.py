"""A separate shop with invented books since the start of last year, so that a newcomer sees every page alive."""

import io
import random
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from bookkeeping.ledger import periods, rules, services
from bookkeeping.ledger.models import Basis, SellerRule
from bookkeeping.ledger.values import EntryValues, Line
from bookkeeping.receipts import samples
from bookkeeping.reconciliation import rows
from bookkeeping.reports.demo import income_tax, routine, year
from bookkeeping.reports.demo.statement import UNSURE_SELLERS, card_statement
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, Taxpayer, Trade, User, VehicleKind
from bookkeeping.shops.services import create_shop
from bookkeeping.statements import importing
from bookkeeping.tax.periods import next_to_file


@transaction.atomic
def fill_demo(owner: User) -> Shop:
    today = timezone.localdate()
    start = date(today.year - 1, 1, 1)  # May's return needs the whole of last year
    shop = create_shop(name="보름달 국밥 (데모)", owner=owner, business_number=year.number(100))
    shop.is_demo = True
    profile.update_profile(shop, trade=Trade.RESTAURANT, has_employees=True)
    profile.set_taxpayer(shop, taxpayer=Taxpayer.GENERAL, starts_on=start)
    truck = profile.add_vehicle(shop, name="1톤 트럭", kind=VehicleKind.TRUCK)
    profile.add_card(shop, name="가게 카드", last4=year.BUSINESS_CARD, is_registered=True)
    profile.add_card(shop, name="개인 카드", last4=year.OWN_CARD, is_registered=False)
    for seller, lesson in (
        (year.MART, {"read_name": "(주)달빛유통", "account": "goods", "sells_exempt_food": True}),
        (year.PACKAGING, {"read_name": "담아", "account": "supplies"}),
    ):
        rules.save_rule(
            SellerRule(shop=shop), business_number=seller["business_number"], name=seller["merchant"], **lesson
        )
    entries = [*year.invent(start, today, truck_id=truck.pk), *_special_cases(today)]
    services.post_entries(shop, routine.without_routine(entries), user=owner, basis=Basis.PERSON)
    routine.fill(shop, entries, owner)
    income_tax.fill(shop, today, owner)
    last_filed_day = next_to_file(shop, today).start - timedelta(days=1)
    periods.close(shop, start, last_filed_day, user=owner)
    file = io.BytesIO(card_statement(entries, today))
    importing.accept(importing.receive(shop, "카드이용내역.csv", file, user=owner), user=owner)
    unsure_rows = shop.statement_rows.filter(merchant__in=UNSURE_SELLERS)
    rows.book(shop, list(unsure_rows.values_list("pk", flat=True)), user=owner)  # which leaves them as questions
    samples.add(shop, list(samples.NAMES), user=owner)
    return shop


def _special_cases(today: date) -> list[EntryValues]:
    """One of each thing that the pages explain."""
    dice = random.Random(1)
    returned = year.PACKAGING | year.by_card(dice) | year.taxed(143_000)
    split = [
        Line(name="양파 15kg", amount_krw=42_000, tax_free=True),
        Line(name="고무장갑", amount_krw=11_000, account="supplies"),
        Line(name="캔맥주", amount_krw=13_200, account="private"),
    ]
    cases: list[dict[str, Any]] = [
        year.MART
        | year.by_card(dice)
        | year.taxed(24_200)
        | {"total_krw": 66_200, "tax_free_krw": 42_000, "lines": split},
        year.PACKAGING
        | {"kind": "refund", "total_krw": 44_000, "original_approval_number": returned["approval_number"]},
        year.GREENGROCER | year.by_card(dice) | {"total_krw": 86_000, "tax_free_krw": 86_000},
        returned,
        {
            "merchant": "뚝딱 설비",
            "account": "repairs",
            "total_krw": 180_000,
            "payment_method": "cash",
            "memo": "배수관 수리",
        },
        year.SNACKS | year.taxed(27_500) | {"evidence": "personal_cash_receipt", "payment_method": "cash"},
        {"merchant": "청솔 한정식", "business_number": year.number(7), "account": "entertainment"}
        | year.by_card(dice)
        | year.taxed(132_000),
        {
            "merchant": "서리 주방기기",
            "business_number": year.number(8),
            "account": "equipment",
            "memo": "업소용 냉장고",
        }
        | year.taxed(2_420_000)
        | {"evidence": "tax_invoice"},
        {"merchant": "김서림 가전", "business_number": year.number(9), "account": "equipment", "memo": "전기 밥솥"}
        | year.by_card(dice)
        | year.taxed(594_000),
    ]
    return [EntryValues(purchased_on=today - timedelta(days=1 + 2 * at), **case) for at, case in enumerate(cases)]
