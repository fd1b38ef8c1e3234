"""The evidence of each deal, with the blemishes that real evidence has.

A photo may lack its VAT or business number, or have one digit of its approval number misread. A card list may name a
gateway or a billing name, date a charge by its settlement and a cancellation by its purchase, and lose leading zeros.
A typed copy may lack its VAT, be a day off, or have a zero too many until it is edited.

These are never generated, because no product could resolve them:

1. Pieces of two deals with one seller, day and amount, unless approval numbers or cards tell them apart. Nothing on
   them says which is which.
2. A typed copy and a row with another name and another day. They share only the amount, like any two purchases.
3. A seller's charges of one day that add up to another purchase of that day, which they did not pay. They look exactly
   like a bill that two cards paid.
4. A refund that an earlier purchase from its seller could also explain. Hometax's row of it names no purchase.
5. A part of an invoice paid under another name. It shares neither name nor amount with the invoice.
6. A purchase typed with a day later than its cancellation's row. No refund can come before its purchase.
7. Two typed copies of one deal with different days. They look exactly like a daily habit.

These could be resolved, but are not modelled: a bill paid by cards of two issuers, a refund through a gateway, and a
settlement date in the next month.
"""

from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from itertools import combinations
from random import Random

from bookkeeping.ledger.values import EntryValues, Line
from tests.bookkeeping.factories import item
from tests.simulation.truth import GATEWAY, Deal, Inventor, Kind

PHOTO = "photo"
TYPED = "typed"
BANK = "bank"
_PAPER = {Kind.INVOICE: "tax_invoice", Kind.DELIVERY: "delivery_note", Kind.BILL: "card_slip"}
_DEALS = (3, 5, 8, 12)  # at least; with few, each meets more of the owner's actions


@dataclass(frozen=True, eq=False)
class Piece:
    deal: Deal
    source: str  # PHOTO, TYPED, BANK or a list's layout
    day: date
    merchant: str
    business_number: str = ""
    approval: str = ""
    card_last4: str = ""
    shows_vat: bool = False
    method: str = ""  # a bank's word for how the money moved
    clock: time | None = None  # of a bank row

    def __repr__(self) -> str:
        shown = [f"{self.day:%m-%d}", self.merchant, self.business_number, self.approval, self.card_last4]
        return f"{self.source} of {self.deal} ({' '.join(filter(None, shown))}{' VAT' * self.shows_vat})"

    @property
    def is_row(self) -> bool:
        """Of a list of purchases, which the bank's is not."""
        return self.source not in (PHOTO, TYPED, BANK)


def invent(random: Random, account) -> list[Piece]:
    """All the evidence that there could ever be of two months' deals. ``account`` adds the bank's."""
    inventor = Inventor(random)
    pieces = []
    at_least = random.choice(_DEALS)
    while len(deals_of(pieces)) < at_least:
        deals = inventor.something()
        is_refunded = any(deal.refund_of for deal in deals)
        more = [*pieces, *(piece for deal in deals for piece in pieces_of(deal, random, is_refunded))]
        more += account.rows_of(more[len(pieces) :])
        is_unclear = _has_look_alikes(more) or _adds_up_by_chance(more) or _has_unclear_refund(deals_of(more))
        if not (is_unclear or account.is_unclear(more)):
            pieces = more
    pieces += account.other_business()
    for number, deal in enumerate(deals_of(pieces)):
        deal.name = f"{deal.kind}{number}[{deal.total_krw}]"
    return pieces


def deals_of(pieces) -> list[Deal]:
    return list(dict.fromkeys(piece.deal for piece in pieces))


def pieces_of(deal: Deal, random: Random, is_refunded: bool) -> list[Piece]:
    is_through_gateway = deal.kind == Kind.PURCHASE and deal.card and not is_refunded and random.random() < 0.3
    rows = _rows_of(deal, random, is_through_gateway, is_refunded)
    if deal.kind == Kind.CHARGE:
        return rows
    photos = [_photo_of(deal, random) for _ in range(2)]
    days_off = random.choice([0, 0, -1] if is_refunded else [0, 0, 0, -1, 1])  # see 6
    day = deal.day if deal.kind == Kind.BILL or deal.day.day == 1 else deal.day + timedelta(days=days_off)
    typed = Piece(deal, TYPED, day, deal.seller.name, shows_vat=_shows_vat(deal, random))
    if random.random() < 0.3 or any(
        row.day != day and row.merchant != deal.seller.listed_name for row in rows
    ):  # see 2
        return [*photos, *rows]
    return [*photos, typed, *rows]


def _shows_vat(deal: Deal, random: Random) -> bool:
    return deal.kind in (Kind.INVOICE, Kind.BILL) or (deal.kind != Kind.DELIVERY and random.random() < 0.6)


def _photo_of(deal: Deal, random: Random) -> Piece:
    approval = "" if deal.kind == Kind.INVOICE else deal.approval
    if approval and random.random() < 0.2:
        approval = approval[:-1] + str((int(approval[-1]) + 5) % 10)
    number = deal.seller.number if random.random() < 0.7 else ""
    last4 = deal.card.last4 if deal.card else ""
    return Piece(deal, PHOTO, deal.day, deal.seller.name, number, approval, last4, _shows_vat(deal, random))


def _rows_of(deal: Deal, random: Random, is_through_gateway: bool, is_refunded: bool) -> list[Piece]:
    seller = GATEWAY if is_through_gateway else deal.seller
    name = seller.listed_name
    if deal.kind == Kind.PAYMENT and deal.total_krw == deal.whole.total_krw and random.random() < 0.4:  # see 5
        name = seller.billing_name
    at_hometax = Piece(deal, "hometax_card", deal.day, name, seller.number, shows_vat=True)
    if deal.kind in (Kind.DELIVERY, Kind.BILL):
        return []
    if deal.kind == Kind.INVOICE:
        return [replace(at_hometax, source="hometax_invoice", approval=deal.approval)]
    if deal.card is None:
        return [replace(at_hometax, source="hometax_cash", approval=deal.approval)]

    day = deal.day
    if deal.refund_of and deal.refund_of.month == deal.month and random.random() < 0.4:
        day = deal.refund_of.day
    elif deal.kind == Kind.PURCHASE and deal.card.layout == "shinhan" and not is_refunded:
        day += timedelta(days=random.choice([0, 1, 2]))
    approval = (deal.refund_of or deal).approval
    rows = [Piece(deal, deal.card.layout, day, name, approval=approval, card_last4=deal.card.last4)]
    if deal.card.is_in_hometax:
        rows.append(replace(at_hometax, card_last4=deal.card.last4))
    return rows


def _has_look_alikes(pieces: list[Piece]) -> bool:
    """See 1."""
    corrected = [replace(each, day=each.deal.day) for each in pieces if each.source == TYPED]
    for one, other in combinations([*pieces, *corrected], 2):
        if one.deal is other.deal or (one.day, one.deal.total_krw) != (other.day, other.deal.total_krw):
            continue
        if one.deal.whole is other.deal or other.deal.whole is one.deal:
            continue
        is_one_seller = one.deal.seller == other.deal.seller or one.merchant == other.merchant
        are_slips = Kind.INVOICE not in (one.deal.kind, other.deal.kind)
        numbers_differ = are_slips and len({one.approval, other.approval} - {""}) == 2 and not one.deal.refund_of
        cards_differ = len({one.card_last4, other.card_last4} - {""}) == 2
        if is_one_seller and not (numbers_differ or cards_differ):
            return True
    return False


def _adds_up_by_chance(pieces: list[Piece]) -> bool:
    """See 3."""
    for whole in pieces:
        if whole.is_row or whole.deal.refund_of:
            continue
        listed = [each for each in pieces if each.is_row and each.day == whole.day and not each.deal.refund_of]
        charges = [deal for deal in deals_of(listed) if deal.seller == whole.deal.seller]
        for chosen in (*combinations(charges, 2), *combinations(charges, 3)):
            is_sum = sum(deal.total_krw for deal in chosen) == whole.deal.total_krw
            if is_sum and any(deal.whole is not whole.deal for deal in chosen):
                return True
    return False


def _has_unclear_refund(deals: list[Deal]) -> bool:
    """See 4. A typed copy may be a day early."""
    return any(
        other.seller == refund.seller
        and other.total_krw >= -refund.total_krw
        and other.day <= refund.day + timedelta(days=1)
        for refund in deals
        if refund.refund_of
        for other in deals
        if other is not refund.refund_of
    )


def items_of(deal: Deal) -> list[Line]:
    """As the owner would book them."""
    total_krw = abs(deal.total_krw)
    private_krw = abs(deal.private_krw)
    lines = [
        Line(name="주방세제", amount_krw=total_krw - private_krw),
        Line(name="맥주", amount_krw=private_krw, account="private"),
    ]
    return [line for line in lines if line.amount_krw]


def _on_paper(piece: Piece) -> dict:
    deal = piece.deal
    total_krw = abs(deal.total_krw)
    fields = {
        "kind": "refund" if deal.refund_of else "purchase",
        "total_krw": total_krw,
        "purchased_on": piece.day,
        "merchant": piece.merchant,
        "category": "supplies",
        "evidence": _PAPER.get(deal.kind, "card_slip" if deal.card else "cash_receipt"),
    }
    if deal.kind not in (Kind.INVOICE, Kind.DELIVERY):
        fields["payment_method"] = "card" if fields["evidence"] == "card_slip" else "cash"
    if piece.shows_vat:
        fields |= {"supply_krw": total_krw * 10 // 11, "vat_krw": total_krw // 11}
    return fields


def as_document(piece: Piece) -> dict:
    """What the reader makes of a photo. A cancellation slip names no items of the purchase."""
    deal = piece.deal
    items = [item(line.name, line.amount_krw) for line in items_of(deal)]
    return _on_paper(piece) | {
        "items": [item("반품", -deal.total_krw)] if deal.refund_of else items,
        "purchased_time": deal.clock and f"{deal.clock:%H:%M}",
        "business_number": piece.business_number or None,
        "approval_number": piece.approval or None,
        "original_approval_number": deal.refund_of and deal.refund_of.approval,
        "card_last4": piece.card_last4 or None,
    }


def as_values(piece: Piece, *, with_typo: bool = False) -> EntryValues:
    fields = _on_paper(piece)
    if with_typo:
        fields |= {name: 10 * fields[name] for name in ("total_krw", "supply_krw", "vat_krw") if name in fields}
    return EntryValues(**fields)


def as_row(piece: Piece, *, loses_zeros: bool) -> dict:
    """For ``tests.statement_files.table``."""
    deal = piece.deal
    card = piece.card_last4 and f"9400-****-****-{piece.card_last4}"
    clock = deal.clock and f"{deal.clock:%H:%M}"
    row = {
        "day": piece.day.isoformat(),
        "seller": piece.merchant,
        "amount": deal.total_krw,
        "number": piece.business_number,
        "approval": piece.approval.lstrip("0") if loses_zeros else piece.approval,
        **dict.fromkeys(("카드번호", "이용카드"), card),
        **dict.fromkeys(("승인시각", "이용시간"), clock),
        **dict.fromkeys(("공제여부결정", "공제여부"), "공제"),
    }
    if piece.shows_vat:
        row |= {"supply": deal.total_krw * 10 // 11, "vat": deal.total_krw // 11}
    return row
