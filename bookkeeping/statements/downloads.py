"""Which files an owner should download, where and when. Menus keep their Korean names, as the sites show them."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


class Download(NamedTuple):
    what: str | Promise
    where: str | Promise
    when: str | Promise


_HOMETAX = "홈택스 › 계산서·영수증·카드"
_NEW_MONTH = _("Early each month, for the month before")

PURCHASES = (
    Download(
        _("Each bank account's transactions"),
        _("Your bank's site or app: 거래내역 조회, saved as Excel. Keep the time and the balance."),
        _NEW_MONTH,
    ),
    Download(
        _("Each card's purchases"),
        _("Your card company's site: 이용내역 or 승인내역, saved as Excel."),
        _("A few days into each month, when the last month's charges have settled"),
    ),
    Download(
        _("Business cards, with each seller's VAT"),
        f"{_HOMETAX} › 신용카드 매입 › 사업용 신용카드 사용내역 › 매입세액 공제 확인/변경",
        _("From about the 15th, for the month before. The card must be registered in Hometax."),
    ),
    Download(
        _("Invoices received and issued: both 매입 and 매출, and exempt ones too"),
        f"{_HOMETAX} › 발급 목록조회",
        _("From about the 12th, since a month's invoices can be issued until the 10th"),
    ),
    Download(_("Cash receipts for purchases"), f"{_HOMETAX} › 현금영수증 매입내역(지출증빙) 조회", _NEW_MONTH),
)
SALES = (
    Download(_("Card sales"), "여신금융협회 cardsales.or.kr › 기간별 승인내역 › 세부내역", _NEW_MONTH),
    Download(_("Cash-receipt sales"), f"{_HOMETAX} › 현금영수증 매출내역 조회", _NEW_MONTH),
    Download(
        "배달의민족 · 쿠팡이츠 · 땡겨요 · 스마트스토어",
        _("Each one's site for sellers: the settlement file (정산 내역), as Excel."),
        _("Once the month's last orders have been paid out"),
    ),
)
