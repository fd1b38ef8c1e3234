"""The shop's bank account: what moved through it, and its lists.

One card is its debit card. The bank cuts that card's sellers' names short, and credits a refund days later. A cash
receipt's purchase may have been paid by transfer. Suppliers are paid whole, in parts or for two months at once, under
their trade's name or their owner's. The other rows have no other evidence. All have the few amounts of the purchases.

These are never generated, because no product could resolve them:

1. A comparison with the truth while the books have one of a supplier's invoices or its delivery notes, and a transfer
   for another that is missing. It looks like an early or late payment of the one that is there. The owner fetches the
   missing invoice first, and dismisses none of that supplier's papers.
2. Under a supplier's personal name, a part of an invoice without its other part, a payment of delivery notes, or one
   transfer for two invoices. It shares neither name nor amount with anything in the books.
3. A transfer within three days of another purchase of its seller and amount that no card paid, or after a run of those
   that add up to it. It looks exactly like their payment.
4. Two equal refunds from one seller to the debit card. The bank's day says nothing of which one has arrived.

These could be resolved, but are not modelled: a second account, a customer's payment of an issued invoice, a bank's
charge within a transfer, a debit purchase abroad, and a refund that is credited in the next month.

These could be resolved, but the product does not, so the owner avoids them:

A. Leaving out a bank row that matches its purchase's row only in part, under a personal name or where the card company
   dates it by its settlement. Only a certain match is left out with it.
B. Splitting a purchase into equal halves of which one comes back in the bank's list. Nobody asks which it was.
"""

from datetime import date, datetime, time, timedelta
from itertools import combinations
from random import Random

from tests.simulation.evidence import BANK, Piece, deals_of, pieces_of
from tests.simulation.truth import (
    AMOUNTS,
    CARDS,
    DAYS,
    MONTHS,
    SELLERS,
    SUPPLIERS,
    UNIT_KRW,
    Deal,
    Inventor,
    Kind,
    Seller,
)

_NAME_LENGTH = 8
_BY_CARD = "체크카드"
_BY_TRANSFER = "인터넷뱅킹"
_OPENING_KRW = 5_000_000
_MOST_MOVEMENTS = 5
INSTALMENT = "원리금 상환"
INTEREST_IN_INSTALMENT_KRW = 3_300

# The name, the bank's word for it, the sign, and what it was for.
_MOVEMENTS = (
    ("김도윤", "급여이체", 1, "wages"),
    ("박순자", _BY_TRANSFER, 1, "goods"),
    ("박순자", _BY_TRANSFER, 1, "goods"),
    ("3120001", "대출이자", 1, "interest"),
    (INSTALMENT, "자동이체", 1, "interest"),
    ("삼성카드", "자동이체", 1, "card_bill"),
    ("삼성카드", _BY_TRANSFER, -1, "payout:card"),
    ("이서윤", _BY_TRANSFER, 1, "owner"),
    ("이서윤", _BY_TRANSFER, -1, "owner"),
    ("소상공인지원금", _BY_TRANSFER, -1, "other_income"),
)


class Account:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._inventor = Inventor(random)
        self._debit_card = random.choice(CARDS[1:])
        self._minutes = 0

    def rows_of(self, pieces: list[Piece]) -> list[Piece]:
        """The bank's rows of those deals that went through the account. It names the seller as the lists do."""
        names = {piece.deal: piece.merchant for piece in pieces if piece.is_row}
        rows = []
        for deal, name in names.items():
            if deal.card == self._debit_card:
                rows.append(self._debit_row(deal, name))
            elif _may_be_paid_by_transfer(deal, names) and self._random.random() < 0.7:
                day = deal.day + timedelta(days=self._random.choice([0, 0, 1]))
                rows.append(self._transfer_row(deal, day, self._random.choice([name, name, deal.seller.holder_name])))
        return rows

    def _debit_row(self, deal: Deal, name: str) -> Piece:
        day = deal.day + timedelta(days=self._random.choice([1, 2, 5]) if deal.refund_of else 0)
        day = day if day.month == deal.day.month else deal.day
        clock = self._next_clock() if deal.refund_of else deal.clock
        return Piece(deal, BANK, day, name, method=_BY_CARD, clock=clock)

    def _transfer_row(self, deal: Deal, day: date, name: str, method: str = _BY_TRANSFER) -> Piece:
        return Piece(deal, BANK, day, name, method=method, clock=self._next_clock())

    def _next_clock(self) -> time:
        """In the evening, after every purchase, and never the same minute twice."""
        self._minutes += 1
        return (datetime.combine(MONTHS[0], time(19)) + timedelta(minutes=self._minutes % 300)).time()

    def is_unclear(self, pieces: list[Piece]) -> bool:
        rows = [piece for piece in pieces if piece.source == BANK]
        is_at_two_tills = len({(row.day, row.clock) for row in rows}) < len(rows)
        transfers = [row for row in rows if row.method != _BY_CARD]
        refunds = [(row.deal.seller, row.deal.total_krw) for row in rows if row.deal.refund_of]
        has_equal_refunds = len(set(refunds)) < len(refunds)  # see 4
        return is_at_two_tills or has_equal_refunds or any(_fits_others(row, pieces) for row in transfers)

    def other_business(self) -> list[Piece]:
        """Suppliers that are paid by transfer, and money that only the bank shows."""
        suppliers = SUPPLIERS[: self._random.choice([0, 1, 1, 2])]
        more = [piece for supplier in suppliers for piece in self._business_with(supplier)]
        for _movement in range(self._random.randrange(_MOST_MOVEMENTS + 1)):
            name, method, sign, meaning = self._random.choice(_MOVEMENTS)
            total_krw = sign * self._random.choice(AMOUNTS)
            deal = Deal(Kind.MOVEMENT, Seller(name, name, ""), self._inventor.day(), total_krw, meaning=meaning)
            more.append(self._transfer_row(deal, deal.day, name, method))
        return more

    def _business_with(self, supplier: Seller) -> list[Piece]:
        choose = self._random.choice
        is_personal = self._random.random() < 0.4
        amounts = [UNIT_KRW, choose(AMOUNTS[:2])]
        papers = []
        invoices = []
        for month in choose([MONTHS[:1], MONTHS[1:], MONTHS, MONTHS]):
            approval = self._inventor.approval() * 3
            invoice = Deal(Kind.INVOICE, supplier, month.replace(day=25), sum(amounts), approval=approval)
            invoices.append(invoice)
            days = self._random.sample([2, 5], 2)  # before any payment, and too far apart to look alike
            for day, amount_krw in zip(days, [] if is_personal else choose([amounts, []]), strict=False):  # see 2
                papers.append(Deal(Kind.DELIVERY, supplier, month.replace(day=day), amount_krw, whole=invoice))
        pieces = [piece for deal in [*invoices, *papers] for piece in pieces_of(deal, self._random, False)]

        meaning = choose(["goods", "goods", "awaited"])
        name = supplier.holder_name if is_personal else supplier.listed_name
        for day, pays in self._payments(invoices, amounts, is_personal):
            deal = Deal(Kind.TRANSFER, supplier, day, sum(pays.values()), pays=pays, meaning=meaning)
            pieces.append(self._transfer_row(deal, day, name))
        return pieces

    def _payments(self, invoices: list[Deal], amounts: list[int], is_personal: bool):
        """The day of each transfer, and what it pays of each invoice."""
        choose = self._random.choice
        if len(invoices) > 1 and not is_personal and self._random.random() < 0.3:  # see 2
            yield invoices[-1].day + timedelta(days=3), {invoice: invoice.total_krw for invoice in invoices}
            return
        for invoice in invoices:
            late = MONTHS[1].replace(day=9) if invoice.month == MONTHS[0] else invoice.day + timedelta(days=3)
            days = [invoice.day, late, invoice.month.replace(day=choose(DAYS[3:]))]
            if is_personal:  # see 2: no download ends between its parts
                days = [choose(days)]
            for amount_krw in choose([[invoice.total_krw], amounts]):
                yield choose(days), {invoice: amount_krw}


def _may_be_paid_by_transfer(deal: Deal, deals) -> bool:
    """A cash receipt's purchase, from a seller who sends no invoices."""
    is_refunded = any(other.refund_of is deal for other in deals)
    return deal.kind == Kind.PURCHASE and deal.card is None and deal.seller in SELLERS[2:] and not is_refunded


def _fits_others(transfer: Piece, pieces: list[Piece]) -> bool:
    """See 3."""
    paid = transfer.deal
    others = [each for each in pieces if each.deal is not paid and each.deal.seller == paid.seller]
    others = [each for each in others if each.deal.card is None and each.deal.kind == Kind.PURCHASE]
    if any(each.deal.total_krw == paid.total_krw and abs(each.day - transfer.day).days <= 3 for each in others):
        return True
    earlier = [deal.total_krw for deal in deals_of(each for each in others if each.day <= transfer.day)]
    return any(sum(run) == paid.total_krw for size in (2, 3) for run in combinations(earlier, size))


def invoices_of(supplier: Seller, pieces: list[Piece]) -> list[Deal]:
    return [deal for deal in deals_of(pieces) if deal.kind == Kind.INVOICE and deal.seller == supplier]


def as_banks_list(all_pieces: list[Piece], wanted: list[Piece]) -> list[list]:
    """With the account's number and a running balance, and with names cut short."""
    lines = [["거래내역조회"], ["계좌번호", "110-200-301234"], []]
    lines.append(["거래일자", "거래시간", "적요", "출금(원)", "입금(원)", "내용", "잔액(원)", "거래점"])
    balance_krw = _OPENING_KRW
    for row in _in_order(piece for piece in all_pieces if piece.source == BANK):
        balance_krw -= row.deal.total_krw
        if row in wanted:
            name = row.merchant[:_NAME_LENGTH]
            lines.append(
                [row.day.isoformat(), str(row.clock), row.method, *_out_and_in(row), name, balance_krw, "본점"]
            )
    return lines


def as_apps_list(wanted: list[Piece]) -> list[list]:
    """The same account as a budgeting app exports it: the newest first, with no number or balance."""
    lines = [["거래일시", "구분", "내용", "출금액", "입금액"]]
    for row in reversed(_in_order(wanted)):
        name = row.merchant if row.method == _BY_CARD else row.merchant[:_NAME_LENGTH]
        lines.append([f"{row.day} {row.clock}", row.method, name, *_out_and_in(row)])
    return lines


def _in_order(rows) -> list[Piece]:
    return sorted(rows, key=lambda row: (row.day, row.clock))


def _out_and_in(row: Piece) -> tuple[int, int]:
    return max(row.deal.total_krw, 0), max(-row.deal.total_krw, 0)
