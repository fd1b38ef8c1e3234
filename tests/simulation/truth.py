"""What really happened in two months. The product never sees this, only evidence of it.

Sellers, days and amounts are few, so that different purchases look alike. Every amount is a multiple of 11.
"""

from dataclasses import dataclass, field
from datetime import date, time, timedelta
from enum import StrEnum
from random import Random

from tests.clock import TODAY

# The last July and August that are over: always of one length, in one VAT period, and under 18 months old.
_YEAR = TODAY.year - (TODAY.month <= 8)
MONTHS = (date(_YEAR, 7, 1), date(_YEAR, 8, 1))
UNIT_KRW = 11_000
AMOUNTS = (UNIT_KRW, 2 * UNIT_KRW, 3 * UNIT_KRW)
DAYS = (5, 5, 6, 7, 9, 25)
_TIMES = (time(9, 10), time(9, 12), time(13, 0), time(18, 40))


@dataclass(frozen=True)
class Seller:
    name: str
    listed_name: str
    number: str
    billing_name: str = ""  # what a card list calls its monthly bill
    holder_name: str = ""  # its owner's, in which its bank account may be


SELLERS = (
    Seller("새벽마트", "(주)새벽마트", "2148700013", "식자재대금 자동납부"),
    Seller("푸른들 식자재", "푸른들식자재 본점", "1208100017", "정기결제 0417"),
    Seller("온누리 슈퍼", "온누리슈퍼", "3058100016", holder_name="정온유"),
    Seller("한아름 유통", "주식회사 한아름유통", "6178100016", holder_name="남기한"),
)
SUPPLIERS = (  # paid by transfer
    Seller("달빛 정육", "(주)달빛정육", "4098100017", holder_name="최달수"),
    Seller("바다향 수산", "바다향수산 영어조합법인", "5048100011", holder_name="오해주"),
)
GATEWAY = Seller("누리페이", "누리페이(주)", "2208100016")


@dataclass(frozen=True)
class Card:
    layout: str
    last4: str
    is_in_hometax: bool = True


CARDS = (Card("samsung", "1111"), Card("samsung", "2222"), Card("shinhan", "3333"), Card("kb", "4444", False))


class Kind(StrEnum):
    PURCHASE = "purchase"
    REFUND = "refund"
    BILL = "bill"  # one purchase that two cards paid
    CHARGE = "charge"  # one of those two
    INVOICE = "invoice"
    DELIVERY = "delivery"
    PAYMENT = "payment"
    TRANSFER = "transfer"  # to a supplier, for its invoices
    MOVEMENT = "movement"  # money that only the bank's list shows


@dataclass(eq=False)
class Deal:
    """Something that happened once, however much evidence there is of it."""

    kind: Kind
    seller: Seller
    day: date
    total_krw: int  # a refund's is negative
    clock: time | None = None
    card: Card | None = None
    approval: str = ""
    whole: "Deal | None" = None  # the invoice or the bill that counts it
    refund_of: "Deal | None" = None
    private_krw: int = 0  # of its items, which counts once the owner has split the purchase
    pays: "dict[Deal, int]" = field(default_factory=dict)  # how much of each invoice a transfer is for
    meaning: str = "goods"  # the owner's answer, if asked what its bank row was for
    name: str = ""

    def __repr__(self) -> str:
        return self.name

    @property
    def month(self) -> date:
        return self.day.replace(day=1)


@dataclass(frozen=True)
class DaySales:
    channel: str
    day: date
    taxed_krw: int
    exempt_krw: int = 0

    @property
    def total_krw(self) -> int:
        return self.taxed_krw + self.exempt_krw


@dataclass
class Inventor:
    """Each ``some_`` method gives deals that belong together."""

    random: Random
    purchases: list[Deal] = field(default_factory=list)

    def something(self) -> list[Deal]:
        kinds = [self.some_purchase, self.some_repeat, self.some_refunds, self.some_bill, self.some_invoices]
        return self.random.choices(kinds, weights=[3, 4, 4, 1.5, 2])[0]()

    def some_purchase(self) -> list[Deal]:
        choose = self.random.choice
        purchase = self._paid(Kind.PURCHASE, choose(SELLERS), self.day(), choose(AMOUNTS), choose([*CARDS, None]))
        if purchase.total_krw > UNIT_KRW and self.random.random() < 0.5:
            purchase.private_krw = UNIT_KRW
        self.purchases.append(purchase)
        return [purchase]

    def some_repeat(self) -> list[Deal]:
        """The same amount again, on that day or the next, and often from the same seller."""
        if not self.purchases:
            return self.some_purchase()
        first = self.random.choice(self.purchases)
        day = first.day + timedelta(days=self.random.choice([0, 0, 1]))
        seller = self.random.choice([first.seller, self.random.choice(SELLERS)])
        return [self._paid(Kind.PURCHASE, seller, day, first.total_krw, self.random.choice(CARDS))]

    def some_refunds(self) -> list[Deal]:
        """All of a purchase comes back, or its last item, or the rest, or one and then the other."""
        (purchase,) = self.some_purchase()
        last_item = (UNIT_KRW, purchase.private_krw)
        the_rest = (purchase.total_krw - UNIT_KRW, 0)
        ways = [[(purchase.total_krw, purchase.private_krw)]]
        if purchase.total_krw > UNIT_KRW:
            ways += [[last_item], [the_rest], [last_item, the_rest]]
        deals = [purchase]
        for amount_krw, private_krw in self.random.choice(ways):
            day = purchase.day + timedelta(days=self.random.choice([3, 4, 12]))
            if day.month <= MONTHS[-1].month:
                refund = self._paid(Kind.REFUND, purchase.seller, day, -amount_krw, purchase.card)
                refund.refund_of = purchase
                refund.private_krw = -private_krw
                deals.append(refund)
        return deals

    def some_bill(self) -> list[Deal]:
        amounts = [UNIT_KRW, self.random.choice(AMOUNTS[:2])]
        bill = Deal(Kind.BILL, self.random.choice(SELLERS), self.day(), sum(amounts), self.random.choice(_TIMES))
        charges = [
            Deal(Kind.CHARGE, bill.seller, bill.day, amount_krw, bill.clock, card, self.approval(), whole=bill)
            for amount_krw, card in zip(amounts, CARDS, strict=False)
        ]
        return [bill, *charges]

    def some_invoices(self) -> list[Deal]:
        """For one month, or for both with one amount."""
        seller = self.random.choice(SELLERS[:2])
        amounts = [UNIT_KRW, self.random.choice(AMOUNTS[:2])]
        months = self.random.choice([MONTHS[:1], MONTHS[1:], MONTHS])
        return [deal for month in months for deal in self._invoice(seller, month, amounts)]

    def _invoice(self, seller: Seller, month: date, amounts: list[int]) -> list[Deal]:
        choose = self.random.choice
        invoice = Deal(Kind.INVOICE, seller, month.replace(day=25), sum(amounts), approval=self.approval() * 3)
        parts = [
            Deal(Kind.DELIVERY, seller, month.replace(day=choose(DAYS)), amount_krw)
            for amount_krw in choose([amounts, []])
        ]
        for amount_krw in choose([[sum(amounts)], [sum(amounts)], amounts, []]):
            day = choose([invoice.day, invoice.day, month.replace(day=7), MONTHS[1].replace(day=9)])
            parts.append(self._paid(Kind.PAYMENT, seller, day, amount_krw, choose(CARDS)))
        for part in parts:
            part.whole = invoice
        return [invoice, *parts]

    def sales(self) -> list[DaySales]:
        days = [month.replace(day=day) for month in MONTHS for day in (5, 6, 25)]
        by_card = [DaySales("card", day, 10 * self.random.choice(AMOUNTS)) for day in days]
        partly_exempt = [DaySales("cash_receipt", day, 110_000, self.random.choice([0, 1_000_000])) for day in days]
        return [*by_card, *partly_exempt]

    def _paid(self, kind: Kind, seller: Seller, day: date, total_krw: int, card: Card | None) -> Deal:
        """With no card, in cash against a cash receipt."""
        return Deal(kind, seller, day, total_krw, self.random.choice(_TIMES), card, self.approval())

    def day(self) -> date:
        return self.random.choice([MONTHS[0], *MONTHS]).replace(day=self.random.choice(DAYS))

    def approval(self) -> str:
        return f"{self.random.randrange(100_000, self.random.choice([10**6, 10**8])):08}"
