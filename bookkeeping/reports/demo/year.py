"""An invented year of a small restaurant. No seller or number here is real."""

import random
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import EntryValues, Line
from extraction import business_number

BUSINESS_CARD, OWN_CARD = "4821", "0937"

_FRESH = {
    "양파 15kg": 21_000,
    "대파": 3_400,
    "국산 두부": 2_800,
    "계란 30구": 7_900,
    "깐마늘": 11_500,
    "돼지 앞다리": 38_000,
}
_PACKED = {"고추장 3kg": 17_600, "식용유 1.8L": 8_800, "소면": 6_600, "진간장": 9_900, "키친타월": 7_700}


def number(serial: int, holder: int = 12) -> str:
    """A business number that passes the checksum."""
    digits = f"999{holder:02}{serial:04}"
    return digits + business_number.check_digit(digits)


MART = {"merchant": "달빛 식자재마트", "business_number": number(1, 81), "category": "supplies"}
BUTCHER = {"merchant": "솔바람 축산", "business_number": number(2, 91), "category": "supplies"}
GREENGROCER = {"merchant": "이슬 청과", "business_number": number(3, 92), "category": "supplies"}
FUEL = {"merchant": "구름길 주유소", "business_number": number(4), "category": "transport"}
SNACKS = {"merchant": "달토끼 분식", "business_number": number(5), "category": "meal"}
PACKAGING = {"merchant": "담아 포장", "business_number": number(6), "account": "supplies"}
RENT: dict[str, Any] = {"merchant": "은행나무 빌딩", "account": "rent", "total_krw": 1_320_000}
INSURANCE: dict[str, Any] = {"merchant": "든든 화재보험", "account": "insurance", "total_krw": 87_000}
WAGE: dict[str, Any] = {"merchant": "주방 직원", "account": "wages", "total_krw": 1_600_000}
RENT_DAY, INSURANCE_DAY, PAY_DAY = 1, 3, 5
_BILLS = (
    (RENT_DAY, RENT["merchant"], "rent", RENT["total_krw"], RENT["total_krw"]),
    (10, "반딧불 에너지", "utilities", 380_000, 620_000),
    (15, "메아리 통신", "telecom", 66_000, 66_000),
    (20, "한달음 배달대행", "fees", 380_000, 520_000),
)


def invent(start: date, end: date, *, truck_id: int | None = None, seed: int = 0) -> Iterator[EntryValues]:
    dice = random.Random(seed)
    for offset in range((end - start).days + 1):
        day = start + timedelta(days=offset)
        for fields in (*_sales(dice, day), *_shopping(dice, day, truck_id), *_bills(dice, day)):
            yield EntryValues(purchased_on=day, **fields)


def taxed(total: int) -> dict[str, int]:
    return {"total_krw": total, "supply_krw": total * 10 // 11, "vat_krw": total - total * 10 // 11}


def by_card(dice: random.Random, last4: str = BUSINESS_CARD) -> dict[str, Any]:
    return {
        "evidence": "card_slip",
        "payment_method": "card",
        "card_last4": last4,
        "approval_number": f"{dice.randrange(10**8):08}",
        "purchased_time": time(dice.randrange(8, 20), dice.randrange(60)),
    }


def basket(dice: random.Random) -> dict[str, Any]:
    lines = [
        Line(
            name=name, quantity=(count := dice.randint(1, 4)), amount_krw=count * goods[name], tax_free=goods is _FRESH
        )
        for goods, kinds in ((_FRESH, 4), (_PACKED, 2))
        for name in dice.sample(sorted(goods), kinds)
    ]
    total, exempt = sum(line.amount_krw for line in lines), sum(line.amount_krw for line in lines if line.tax_free)
    return {**taxed(total - exempt), "total_krw": total, "tax_free_krw": exempt, "lines": lines}


def _sales(dice: random.Random, day: date) -> Iterator[dict[str, Any]]:
    """About 138,000,000 won a year before VAT, which is under a restaurant's limit for a 간편장부."""
    season = 1 + abs(day.month - 7) / 20  # soup sells in winter
    if day.weekday() != 6:
        for channel, evidence, usual in (
            ("card", "card_slip", 300),
            ("cash_receipt", "cash_receipt", 25),
            ("other", "plain", 15),
        ):
            total = round(usual * season * dice.uniform(0.7, 1.3)) * 1_000
            yield {"kind": "sale", "channel": channel, "evidence": evidence, "total_krw": total}
    if day == month_end(day):
        yield {"kind": "sale", "channel": "baemin", "total_krw": round(season * dice.randint(1_800, 2_400)) * 1_000}


def _shopping(dice: random.Random, day: date, truck_id: int | None) -> Iterator[dict[str, Any]]:
    if day.weekday() in (0, 2, 4):
        yield MART | by_card(dice) | basket(dice)
    if day.weekday() == 1 and dice.random() < 0.6:
        yield FUEL | by_card(dice) | taxed(dice.randint(5, 8) * 11_000) | {"vehicle_id": truck_id}
    if day.weekday() == 3 and dice.random() < 0.5:
        yield SNACKS | by_card(dice, OWN_CARD) | taxed(dice.randint(18, 42) * 1_000) | {"memo": "직원 야식"}
    if day.day in (6, 21):
        yield PACKAGING | by_card(dice) | taxed(dice.randint(8, 16) * 11_000) | {"memo": "포장 용기"}


def _bills(dice: random.Random, day: date) -> Iterator[dict[str, Any]]:
    for serial, (day_of_month, merchant, account, least, most) in enumerate(_BILLS, start=20):
        if day.day == day_of_month:
            seller = {"merchant": merchant, "business_number": number(serial, 86), "account": account}
            yield seller | taxed(dice.randint(least, most) // 110 * 110) | {"evidence": "tax_invoice"}
    if day.day == INSURANCE_DAY:
        yield INSURANCE | {"payment_method": "other"}
    if day.day == PAY_DAY:
        yield WAGE | {"payment_method": "other"}
    if day.day == 18:
        total = dice.randint(1_300, 1_700) * 1_000
        yield BUTCHER | {
            "total_krw": total,
            "tax_free_krw": total,
            "evidence": "exempt_invoice",
            "exempt_is_food": True,
        }
