"""A card company's file for the demo's last weeks."""

import csv
import io
from datetime import date, timedelta

from bookkeeping.ledger.values import EntryValues
from bookkeeping.reports.demo.year import BUSINESS_CARD

_WITHOUT_RECEIPT = (("별무리 철물", 23_100), ("구름길 주유소", 49_500), ("온누리 문구", 8_800))
# The ledger is not sure of their accounts, each in another way.
UNSURE_SELLERS = {
    "새벽별 물산": (187_000, 154_000),  # likely goods
    "솔내 약국": (18_500,),  # for the shop, or private
    "여울 주방": (1_870_000,),  # may be an asset
    "(주)미리내": (55_000,),  # unknown
}


def card_statement(entries: list[EntryValues], today: date) -> bytes:
    """Most rows match an entry, one is a payment gateway's, and a few have no receipt."""
    recent = [each for each in entries if each.card_last4 == BUSINESS_CARD and (today - each.purchased_on).days < 20]
    rows = [(each.purchased_on, each.merchant, each.approval_number, each.total_krw) for each in recent]
    rows[0] = (rows[0][0], "다모아페이먼츠", "", rows[0][3])
    for at, (merchant, amount) in enumerate(_WITHOUT_RECEIPT):
        rows.append((today - timedelta(days=2 + 4 * at), merchant, f"5550{at}777", amount))
    unsure = [(merchant, amount) for merchant, amounts in UNSURE_SELLERS.items() for amount in amounts]
    for at, (merchant, amount) in enumerate(unsure):
        rows.append((today - timedelta(days=1 + 3 * at), merchant, f"6660{at}777", amount))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["거래일", "이용카드", "가맹점명", "승인번호", "금액", "매입구분"])
    writer.writerows([day, BUSINESS_CARD, *rest, "결제확정"] for day, *rest in sorted(rows))
    return text.getvalue().encode("utf-8-sig")
