"""What bank rows may count. No expected figure comes from the product's code."""

from collections import Counter
from collections.abc import Collection
from datetime import date

from bookkeeping.statements.models import Question, State
from tests.simulation.evidence import deals_of
from tests.simulation.memory import Books, Memory
from tests.simulation.truth import Deal, Kind

_FLOWS = {"goods": "expense", "wages": "expense", "interest": "expense", "other_income": "income"}


def nothing_counts_twice(memory: Memory, books: Books) -> None:
    """An entry that was made from a bank row counts only money that no other entry shows."""
    booked = books.booked_bank_rows()
    live = [entry for entry in books.bank_entries.values() if not entry.is_void]
    assert len(live) == len(booked), "an entry from the bank counts with no row"
    counts = Counter(books.bank_rows[row].deal for row in booked)
    shown = _shown_by_entries(memory, books)
    asked_about = _asked_about(books)
    unsettled = [row for row in booked if books.bank_rows[row].deal not in memory.misanswered]
    for row in unsettled:
        deal = books.bank_rows[row].deal
        assert counts[deal] == 1, f"{deal} is booked from two bank rows"
        if deal.kind == Kind.MOVEMENT:
            assert deal.meaning in _FLOWS, f"{deal} counts, but is {deal.meaning}"
        elif deal.kind != Kind.TRANSFER and row.state != State.ASKED:
            assert deal not in shown and deal.whole not in shown, f"{deal} counts beside its bank row"

    # Which of a supplier's transfers pays which paper is a convention, so the supplier is checked as a whole.
    transfers = [deal for deal in deals_of(books.bank_rows.values()) if deal.kind == Kind.TRANSFER]
    beyond_papers = unexplained_krw(transfers, shown)
    for supplier in {deal.seller for deal in transfers} - asked_about:
        counted_krw = sum(booked[row].total_krw for row in unsettled if books.bank_rows[row].deal.seller == supplier)
        most_krw = sum(left_krw for deal, left_krw in beyond_papers.items() if deal.seller == supplier)
        assert counted_krw <= most_krw, f"transfers to {supplier.name} count {counted_krw} beside its papers"


def _shown_by_entries(memory: Memory, books: Books) -> set[Deal]:
    counted = [pk for pk, entry in books.entries.items() if entry.is_counted and pk not in memory.typo_ids]
    return {deal for pk in counted for deal in books.deals_in(pk)}


def _asked_about(books: Books) -> set:
    """The sellers of whom an open question says that their money may count twice."""
    says_so = (Question.PAYMENT, Question.SAME, Question.COUNTED_TWICE, Question.INVOICE)
    return {piece.deal.seller for row, piece in (books.rows | books.bank_rows).items() if row.question in says_so}


def unexplained_krw(transfers: list[Deal], papers: Collection[Deal]) -> Counter[Deal]:
    """What each transfer paid beyond the invoices and delivery notes that are in the books.

    Two transfers of 11,000 and 22,000 paid an invoice that is missing, of which one note is there. If that is of
    22,000, the transfer of its amount paid for it. If it is of 15,000, the older transfer and 4,000 of the newer did.
    """
    notes = [paper for paper in papers if paper.kind == Kind.DELIVERY and paper.whole not in papers]
    others = []
    for transfer in sorted(transfers, key=lambda deal: deal.day):
        if note := next((each for each in notes if transfer.pays == {each.whole: each.total_krw}), None):
            notes.remove(note)
        else:
            others.append(transfer)
    noted_krw = Counter[Deal]()
    for note in notes:
        noted_krw[note.whole] += note.total_krw
    left_krw = Counter[Deal]()
    for transfer in others:
        for invoice, paid_krw in transfer.pays.items():
            if invoice not in papers:
                for_notes_krw = min(paid_krw, noted_krw[invoice])
                noted_krw[invoice] -= for_notes_krw
                left_krw[transfer] += paid_krw - for_notes_krw
    return left_krw


def true_figures(memory: Memory, books: Books) -> Counter[tuple[date, str]]:
    """Of the transfers and of the money that only the bank shows. None of it bears VAT."""
    figures = Counter[tuple[date, str]]()
    wanted = memory.wanted()
    transfers = [deal for deal in deals_of(memory.handed_in()) if deal.kind == Kind.TRANSFER]
    amounts_krw = dict(unexplained_krw(transfers, wanted))
    amounts_krw |= {deal: abs(deal.total_krw) for deal in wanted if deal.kind == Kind.MOVEMENT}
    for row, piece in books.bank_rows.items():
        if row.entry_id in memory.corrected_krw:
            amounts_krw[piece.deal] = memory.corrected_krw[row.entry_id]
    for deal, amount_krw in amounts_krw.items():
        if deal in wanted and deal.meaning in _FLOWS:
            figures[deal.month, _FLOWS[deal.meaning]] += amount_krw
    return figures
