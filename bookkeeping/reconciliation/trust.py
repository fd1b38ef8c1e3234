"""What an entry says, given its evidence: one order of trust for each field, with what a person typed on top."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from bookkeeping.ledger import tax_figures
from bookkeeping.ledger.listings import Listing
from bookkeeping.ledger.models import Evidence
from bookkeeping.ledger.values import FOREIGN_FIELDS, INVOICES, TAX_FIGURES, EntryValues
from bookkeeping.statements.models import StatementRow
from extraction.reader.names.likeness import is_agent
from extraction.reader.trades import trade_of
from extraction.schema import Category


class Witness(Enum):
    LISTED_INVOICE = auto()
    PHOTO = auto()
    HOMETAX = auto()  # its lists of card slips and cash receipts
    CARD_COMPANY = auto()


class Piece(NamedTuple):
    witness: Witness
    values: EntryValues
    has_doubtful_name: bool = False
    row: StatementRow | None = None

    @property
    def row_id(self) -> int | None:
        return self.row.pk if self.row else None


_INVOICE, _PHOTO, _HOMETAX, _CARD = Witness
# The tax office has the invoice. A paper beats a list, which names gateways, dates by settlement and assumes a tenth.
_USUAL = (_INVOICE, _PHOTO, _HOMETAX, _CARD)
# A list's digits were never read from a picture.
_EXACT = (_INVOICE, _HOMETAX, _CARD, _PHOTO)
ORDER_OF_TRUST: dict[str, tuple[Witness, ...]] = {
    "total_krw": _USUAL,
    "purchased_on": _USUAL,
    "purchased_time": _USUAL,
    "merchant": (_INVOICE, _PHOTO, _CARD, _HOMETAX),
    "business_number": _USUAL,
    "category": (_PHOTO, _INVOICE, _HOMETAX, _CARD),
    "lines": (_PHOTO,),
    "memo": _USUAL,
    "payment_method": _EXACT,
    "approval_number": _EXACT,
    "original_approval_number": _EXACT,
    "card_last4": _EXACT,
    "hometax_vat": (_HOMETAX,),
    "seller_type": _EXACT,
}
# What any piece proves stands, so the strongest kind wins.
_STRONGEST_FIRST = (
    Evidence.TAX_INVOICE,
    Evidence.EXEMPT_INVOICE,
    Evidence.CARD_SLIP,
    Evidence.CASH_RECEIPT,
    Evidence.PERSONAL_CASH_RECEIPT,
    Evidence.DELIVERY_NOTE,
    Evidence.TRANSFER,
    Evidence.PLAIN,
)
_STRENGTH = {evidence.value: -position for position, evidence in enumerate(_STRONGEST_FIRST)}
_BLANKS = {
    name: field.get_default(call_default_factory=True)
    for name, field in EntryValues.model_fields.items()
    if not field.is_required()
}
_SELLER_TYPES = {"법인": "corporation", "일반": "general", "간이": "simplified", "면세": "exempt"}


def derived(current: EntryValues, pieces: Sequence[Piece], typed: Mapping[str, Any]) -> EntryValues:
    """The entry's values from scratch, so that they do not depend on the order in which the pieces came or went.

    A card row of 8,700 from a gateway, Hometax's row with VAT of 791, and a photo from 달토끼 분식 with two items give
    the photo's seller and items, the card's approval number, and Hometax's VAT unless the photo prints its own.
    Fields that no evidence can tell, such as the account, stay as they are in ``current``.
    """
    pieces = _as_last_listed(pieces)
    if "evidence" in typed:  # a person can correct how a paper was read, but not what a list proves
        pieces = [_as_evidence(piece, typed["evidence"]) if piece.witness == _PHOTO else piece for piece in pieces]
    evidence = max(
        [piece.values.evidence for piece in pieces] + [typed.get("evidence", "plain")], key=_STRENGTH.__getitem__
    )
    # An invoice's entry is about the invoice. The slip that paid it has its own number, and Hometax's view of that.
    of_its_kind = [piece for piece in pieces if (piece.values.evidence in INVOICES) == (evidence in INVOICES)]
    fields = {name: _told(name, of_its_kind) for name in ORDER_OF_TRUST}
    fields["merchant"] = _seller(of_its_kind)
    fields |= _foreign_amount(pieces)
    if any(piece.witness == _PHOTO and piece.values.currency for piece in of_its_kind):
        fields["total_krw"] = _told("total_krw", of_its_kind, _EXACT)  # only a list shows the won that was billed
    for name in ("category", "lines", "payment_method", "card_last4"):
        if fields[name] == _BLANKS[name]:
            fields[name] = _told(name, pieces)
    for name in ("total_krw", "purchased_on", "merchant"):
        if fields[name] in (None, ""):
            fields[name] = getattr(current, name)
    total_krw = typed.get("total_krw", fields["total_krw"])
    if not any(piece.witness == _PHOTO and piece.values.total_krw == total_krw for piece in pieces):
        fields["lines"] = current.lines if "total_krw" in typed else []
    fields |= _tax_figures(of_its_kind, total_krw)
    # A list may have assumed a tenth of a charge abroad too.
    is_abroad = typed.get("currency", fields["currency"]) and evidence not in INVOICES
    if is_abroad or typed.keys() & TAX_FIGURES:
        fields |= dict.fromkeys(TAX_FIGURES)
    fields |= {name: value for name, value in typed.items() if name in fields}
    return current.but(**fields, evidence=evidence)


def recency(row: StatementRow) -> tuple[bool, int, int]:
    """Of one row in several downloads: a posted charge follows a pending one, and a cancelled part only grows."""
    return not row.is_pending, -min(row.amount_krw, 0), row.pk or 0


def _as_last_listed(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """Without the earlier versions of a list's row, and with pending charges after the others."""
    if len(pieces) < 2:
        return pieces
    rows = sorted((piece.row for piece in pieces if piece.row), key=recency)
    latest = {(row.layout, row.facts.approval or row.key): row for row in rows}
    current = [piece for piece in pieces if piece.row is None or any(piece.row is row for row in latest.values())]
    return sorted(current, key=lambda piece: bool(piece.row and piece.row.is_pending))


def _as_evidence(piece: Piece, evidence: str) -> Piece:
    return piece._replace(values=piece.values.but(evidence=evidence))


def _told(name: str, pieces: Sequence[Piece], order: Sequence[Witness] = ()) -> Any:
    """By the most trusted witness that says anything. Of two alike, the earlier."""
    blank = _BLANKS.get(name)
    for witness in order or ORDER_OF_TRUST[name]:
        for piece in pieces:
            if piece.witness is witness and (value := getattr(piece.values, name)) != blank:
                return value
    return blank


def _seller(pieces: Sequence[Piece]) -> str:
    """A name that was not read clearly gives way to any other, unless that is only a gateway's."""
    if any(piece.has_doubtful_name for piece in pieces):
        better = [piece for piece in pieces if not (piece.has_doubtful_name or is_agent(piece.values.merchant))]
        if name := _told("merchant", better):
            return str(name)
    return str(_told("merchant", pieces))


def _foreign_amount(pieces: Sequence[Piece]) -> dict[str, str]:
    """Both from one piece. The paper's come first, since a card company turns other currencies into dollars."""
    foreign = [piece.values for witness in _USUAL for piece in pieces if piece.witness is witness]
    foreign = sorted((values for values in foreign if values.currency), key=lambda values: not values.foreign_total)
    return {name: getattr(foreign[0], name) if foreign else "" for name in FOREIGN_FIELDS}


def _tax_figures(pieces: Sequence[Piece], total_krw: int) -> dict[str, int | None]:
    """All three from one piece, and only from one that is about this very total."""
    for witness in _USUAL:
        for piece in pieces:
            values = piece.values
            has_figures = values.vat_krw is not None or values.tax_free_krw is not None
            if piece.witness is witness and has_figures and values.total_krw == total_krw:
                return {name: getattr(values, name) for name in TAX_FIGURES}
    return dict.fromkeys(TAX_FIGURES)


def piece_of(row: StatementRow) -> Piece:
    values = EntryValues.model_validate(
        {
            "kind": "refund" if row.amount_krw < 0 else "purchase",
            "total_krw": abs(row.amount_krw),
            "purchased_on": row.day,
            "purchased_time": row.time,
            "merchant": row.merchant,
            "business_number": row.business_number,
            "category": _category(f"{row.merchant} {row.trade}"),
            "supply_krw": row.supply_krw,
            "vat_krw": row.vat_krw,
            "tax_free_krw": row.tax_free_krw,
            "payment_method": row.payment_method,
            "evidence": row.evidence,
            "approval_number": row.approval_number,
            "card_last4": row.card_last4,
            "memo": row.item,
            "hometax_vat": _hometax_vat(row),
            "seller_type": _SELLER_TYPES.get(row.seller_type[:2], ""),
            "currency": row.currency,
            "foreign_total": row.foreign_total,
        }
    )
    if not tax_figures.fit(values):
        values = values.but(supply_krw=None)
    if not tax_figures.fit(values):
        values = values.but(vat_krw=None, tax_free_krw=None)
    if row.evidence in INVOICES:
        return Piece(_INVOICE, values, row=row)
    return Piece(_HOMETAX if row.in_hometax or values.hometax_vat else _CARD, values, row=row)


def of_rows(rows: Sequence[StatementRow], account: str = "") -> EntryValues:
    """One purchase, from all the lists that have it."""
    pieces = [piece_of(row) for row in rows]
    return derived(pieces[0].values, pieces, {}).model_copy(update={"account": account})


def listing_of(rows: Sequence[StatementRow], *, is_all_there_is: bool = True) -> Listing:
    """Hometax has the industry that the seller registered, so it comes before a card company's coarser one."""
    classified = sorted((row for row in rows if row.trade or row.business_type), key=lambda row: not row.in_hometax)
    return Listing(
        items=tuple(dict.fromkeys(row.item for row in rows if row.item)),
        business_type=classified[0].business_type if classified else "",
        business_item=classified[0].trade if classified else "",
        is_all_there_is=is_all_there_is,
    )


def listing_among(pieces: Sequence[Piece], typed: Mapping[str, Any]) -> Listing:
    rows = [piece.row for piece in pieces if piece.row]
    return listing_of(rows, is_all_there_is=bool(rows) and len(rows) == len(pieces) and "category" not in typed)


def _hometax_vat(row: StatementRow) -> str:
    if row.deductible == "공제":
        return "deductible"
    if "불공제" in row.deductible:
        return "barred" if "당연" in row.note + row.deductible else "optional"
    return ""


@lru_cache(maxsize=5_000)
def _category(seller_and_trade: str) -> Category:
    """With no word to go by, a receipt is most often a meal, but a row could be anything."""
    if "음식점" in seller_and_trade:
        return "meal"
    trade = trade_of(seller_and_trade)
    return trade.category if trade else "other"
