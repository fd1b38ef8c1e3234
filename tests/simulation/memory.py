"""What the owner has handed in and decided, and which deal each stored thing is really about."""

from collections import defaultdict
from dataclasses import dataclass, field

from bookkeeping.ledger.models import ClosedPeriod, Entry
from bookkeeping.receipts.models import Posting
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Source, State, Statement, StatementRow
from tests.simulation.evidence import BANK, Piece, deals_of
from tests.simulation.truth import Deal


@dataclass
class Memory:
    shop: Shop
    pieces: list[Piece]
    photos: dict[int, Piece] = field(default_factory=dict)  # by receipt; not those that were discarded
    typed: dict[int, Piece] = field(default_factory=dict)  # by entry
    imports: dict[Statement, list[Piece]] = field(default_factory=dict)
    dismissed: set[Deal] = field(default_factory=set)  # voided or left out
    redone: set[Deal] = field(default_factory=set)  # dismissed once, and then photographed or typed again
    typo_ids: set[int] = field(default_factory=set)  # entries whose typo the owner has yet to notice
    split_ids: set[int] = field(default_factory=set)
    dismissed_at_the_bank: set[Deal] = field(
        default_factory=set
    )  # its bank row was left out, or that row's entry voided
    misanswered: set[Deal] = field(default_factory=set)  # whose bank rows the owner has yet to answer rightly
    corrected_krw: dict[int, int] = field(default_factory=dict)  # by entry: the interest within a loan's instalment
    closed: ClosedPeriod | None = None
    story: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.books = self.look()  # as they were after the last step

    def note(self, line: str) -> None:
        self.story.append(line)

    def handed_in(self) -> list[Piece]:
        rows = [piece for pieces in self.imports.values() for piece in pieces]
        return [*self.photos.values(), *self.typed.values(), *rows]

    def wanted(self) -> list[Deal]:
        """The deals whose money belongs in the books, on their own or inside a whole."""
        return [deal for deal in deals_of(self.handed_in()) if deal not in self.dismissed]

    def redo(self, deal: Deal) -> None:
        for each in [deal, *self.charges_of(deal)]:
            if each in self.dismissed:
                self.dismissed.remove(each)
                self.redone.add(each)

    def charges_of(self, deal: Deal) -> list[Deal]:
        return [each for each in deals_of(self.pieces) if each.whole is deal and each.kind == "charge"]

    def piece_of(self, row: StatementRow) -> Piece:
        shown = (row.layout, row.day, row.amount_krw, row.merchant, row.approval_number.lstrip("0"), row.card_last4)
        (piece,) = (
            each
            for each in self.pieces
            if shown
            == (each.source, each.day, each.deal.total_krw, each.merchant, each.approval.lstrip("0"), each.card_last4)
        )
        return piece

    def piece_of_bank_row(self, row: StatementRow) -> Piece:
        (piece,) = (each for each in self.pieces if (each.source, each.day, each.clock) == (BANK, row.day, row.time))
        return piece

    def look(self) -> "Books":
        return Books(self)


class Books:
    """The stored entries and rows of spending, and those of the bank, at one moment."""

    def __init__(self, memory: Memory) -> None:
        shop = memory.shop
        stored = {entry.pk: entry for entry in shop.entries.order_by("pk")}
        self.entries = {pk: entry for pk, entry in stored.items() if not (entry.is_sale or entry.is_from_bank)}
        self.bank_entries = {pk: entry for pk, entry in stored.items() if entry.is_from_bank}
        rows = shop.statement_rows.filter(channel="").order_by("pk")
        self.rows = {row: memory.piece_of(row) for row in rows if row.source != Source.BANK}
        self.bank_rows = {row: memory.piece_of_bank_row(row) for row in rows if row.source == Source.BANK}
        self.rows_by_id = {row.pk: row for row in self.rows}
        self.pieces = defaultdict[int, list[Piece]](list)  # each entry's own evidence
        for entry_id, piece in memory.typed.items():
            self.pieces[entry_id].append(piece)
        for entry_id, receipt_id in Posting.objects.order_by("pk").values_list("entry", "receipt"):
            self.pieces[entry_id].append(memory.photos[receipt_id])
        for row, piece in self.rows.items():
            if row.entry_id and not row.is_payment:
                self.pieces[row.entry_id].append(piece)

    def deals_in(self, entry_id: int) -> list[Deal]:
        """One, or an invoice and its payment of the same day."""
        return deals_of(self.pieces[entry_id])

    def deal_of(self, entry_id: int) -> Deal | None:
        """None for an entry that went with its import."""
        return min(self.deals_in(entry_id), key=lambda deal: deal.whole is not None, default=None)

    def live(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.is_void]

    def counting(self, deal: Deal | None) -> list[Entry]:
        """Live or covered."""
        return [entry for entry in self.entries.values() if entry.is_counted and deal in self.deals_in(entry.pk)]

    def rows_in(self, *states: str) -> list[StatementRow]:
        return [row for row in self.rows if row.state in states]

    def bank_rows_in(self, *states: str) -> list[StatementRow]:
        return [row for row in self.bank_rows if row.state in states]

    def booked_bank_rows(self) -> dict[StatementRow, Entry]:
        """Each with the live entry that was made from it."""
        entries = {row: self.bank_entries[row.entry_id] for row in self.bank_rows if row.entry_id}
        return {row: entry for row, entry in entries.items() if not entry.is_void}

    def voided_bank_rows(self) -> list[StatementRow]:
        """Those whose entries the owner voided."""
        return [row for row in self.bank_rows_in(State.LINKED) if self.bank_entries[row.entry_id].is_void]

    def describe(self) -> list[str]:
        entries = [
            f"e{pk} {entry.purchased_on:%m-%d} {entry.total_krw} VAT {entry.vat_krw} {entry.account}"
            f" void={entry.is_void} covered_by={entry.covered_by_id} refund_of={entry.refund_of_id}"
            f" {[f'{piece.source} of {piece.deal}' for piece in self.pieces[pk]]}"
            for pk, entry in (self.entries | self.bank_entries).items()
        ]
        rows = [
            f"r{row.pk} {piece} {row.question or row.state} entry={row.entry_id or row.asked_entry_id}"
            f" twin={row.twin_id} payment={row.is_payment} refused={row.refused}"
            for row, piece in self.rows.items()
        ]
        bank_rows = [
            f"r{row.pk} {piece} {row.question or row.state} {row.meaning} entry={row.entry_id}"
            f" about={row.asked_entry_id} twin={row.twin_id} settled={row.settled_krw} refused={row.refused}"
            for row, piece in self.bank_rows.items()
        ]
        return [*entries, *rows, *bank_rows]
