"""The truthful owner. They answer what is asked, from the hidden month, and notice nothing that is not asked."""

from collections.abc import Callable
from contextlib import contextmanager

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.periods import ClosedPeriodError
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import corrections, lifecycle, posting
from bookkeeping.receipts.models import Closed, Receipt
from bookkeeping.reconciliation import doubts, entries, invoices, rows, unsettled, withdrawing
from bookkeeping.shops.models import User
from bookkeeping.statements.models import Question, StatementRow
from extraction.findings import Finding
from tests.simulation.evidence import items_of
from tests.simulation.memory import Books, Memory
from tests.simulation.truth import Deal

_MOST_ROUNDS = 4


class AlreadyCountedError(Exception):
    """A question has shown the owner the entry that counts what they were entering."""

    def __init__(self, entry_id: int) -> None:
        self.entry_id = entry_id


class UnwantedRefundError(Exception):
    """A question has reminded the owner that they dismissed the purchase."""


class Answers:
    def __init__(self, memory: Memory, user: User) -> None:
        self.memory = memory
        self.shop = memory.shop
        self.user = user

    @contextmanager
    def unless_refused(self, *, may_be: bool = False):
        """Any other refusal than a closed period's is a fault, unless the caller knows a reason for it."""
        try:
            yield
        except RefusedError as refusal:
            self.memory.note(f"  refused: {refusal}")
            if not (may_be or isinstance(refusal, ClosedPeriodError)):
                raise

    def send_form(self, deal: Deal, values: EntryValues, send: Callable[..., Entry], shown=()) -> Entry:
        """Sends it again with the answers for as long as it comes back. ``shown`` are the doubts that it opens with."""
        findings = list(shown)
        for _round in range(_MOST_ROUNDS):
            covers = None
            books = self.memory.look() if findings else None
            for finding in findings:
                self.memory.note(f"  asked {finding.code} {finding.values}")
                self._stop_if_needless(deal, finding, books)
            for finding in findings:
                if finding.code == doubts.CLOSED_PERIOD.code:
                    raise ClosedPeriodError(finding.message)
                if finding.code == doubts.COVERS_NOTES.code:
                    offered = map(int, finding.values["candidate_ids"].split())
                    covers = [pk for pk in offered if books.deal_of(pk).whole is deal]
                if finding.code == doubts.RETURNED_ITEMS.code:
                    values = values.but(lines=items_of(deal), refund_of_id=finding.values["purchase_id"])
            try:
                return send(values, answered=[doubts.answer_key(each) for each in findings], covers=covers)
            except doubts.UnansweredError as unanswered:
                findings = unanswered.findings
        raise AssertionError(f"The form keeps asking {findings}")

    def _stop_if_needless(self, deal: Deal, finding: Finding, books: Books) -> None:
        if finding.code in (doubts.LIKELY_DUPLICATE.code, doubts.INVOICE_COVERS.code):
            named = books.deals_in(finding.values["entry_id"])
            if deal in named or deal.whole in named or set(named) & set(self.memory.charges_of(deal)):
                raise AlreadyCountedError(finding.values["entry_id"])
        if finding.code == doubts.REFUND_OF_DISMISSED.code and deal.refund_of in self.memory.dismissed:
            raise UnwantedRefundError

    def about_photo(self, receipt: Receipt) -> None:
        piece = self.memory.photos[receipt.pk]
        self.memory.note(f"checks the {piece}")

        def confirm(values, **answers):
            return posting.confirm(receipt, values, user=self.user, needs_paper_answers=True, **answers)

        with self.unless_refused():
            try:
                values = EntryValues(**corrections.starting_values(receipt))
                self.send_form(piece.deal, values, confirm, posting.open_doubts(receipt))
            except AlreadyCountedError as counted:
                posting.attach(receipt, counted.entry_id, user=self.user)
            except UnwantedRefundError:
                lifecycle.close(receipt, Closed.DISCARDED)
                del self.memory.photos[receipt.pk]
                return
            self.memory.redo(piece.deal)

    def about_row(self, row: StatementRow, books: Books) -> None:
        deal = books.rows[row].deal
        if row.question == Question.INVOICE:
            self._book_invoice(row, deal, books)
            return
        if row.question == Question.CANCELLATION:
            yes = deal.refund_of in self.memory.dismissed
        else:
            yes = self.is_right(row, books)
        self.memory.note(f"says {yes} to r{row.pk} {deal}: {row.question} {rows.asked_about(row)}")
        with self.unless_refused():
            rows.answer(self.shop, row.pk, about=rows.asked_about(row), yes=yes)
            if yes and row.question in (Question.CANCELLATION, Question.DISMISSED) and not books.counting(deal):
                self.memory.dismissed.add(deal)

    def is_right(self, row: StatementRow, books: Books) -> bool:
        """Whether the row is what its question compares it with."""
        deal = books.rows[row].deal
        named = (
            books.deals_in(row.asked_entry_id)
            if row.asked_entry_id
            else [books.rows[books.rows_by_id[row.twin_id]].deal]
        )
        return deal in named or deal.whole in named

    def slip_and_separate(self, row: StatementRow, books: Books) -> None:
        """Says yes by mistake, and takes it back on the entry's page."""
        deal = books.rows[row].deal
        self.memory.note(f"wrongly says yes to r{row.pk} {deal}: {row.question} e{row.asked_entry_id}, and separates")
        rows.answer(self.shop, row.pk, about=rows.asked_about(row), yes=True)
        rightful = books.deals_in(row.asked_entry_id)
        while wrong := [
            each
            for each, piece in self.memory.look().rows.items()
            if each.entry_id == row.asked_entry_id and piece.deal not in rightful and piece.deal.whole not in rightful
        ]:
            withdrawing.separate(self.shop, wrong[0].pk, user=self.user)

    def _book_invoice(self, row: StatementRow, invoice: Deal, books: Books) -> None:
        tokens = self._parts_among(invoices.candidates(self.shop, row.facts), invoice, books)
        self.memory.note(f"books r{row.pk} {invoice} in place of {tokens}")
        with self.unless_refused():
            invoices.book_invoice(self.shop, row.pk, tokens, user=self.user)

    def _parts_among(self, items: list[invoices.Item], invoice: Deal, books: Books) -> list[str]:
        """Each is ticked once, as its entry if it has one."""
        tokens = {}
        for item in sorted(items, key=lambda item: item.entry is None):
            deal = books.deal_of(item.entry.pk) if item.entry else books.rows[item.row].deal
            if deal.whole is invoice:
                tokens.setdefault(deal, item.token)
        return list(tokens.values())

    def about_unsettled(self, matter: unsettled.Unsettled, books: Books) -> None:
        entry = matter.entry
        self.memory.note(f"settles {matter.code} of e{entry.pk}")
        with self.unless_refused():
            if matter.code == unsettled.RETURNED_ITEMS:
                values = entry.values.but(lines=items_of(books.deal_of(entry.pk)))
                entries.edit(entry, values, user=self.user, seen_revision=entry.revision)
                return
            invoice = entry.may_be_covered_by
            offered = [
                *invoices.covered(invoice),
                *invoices.candidates(self.shop, invoices.MatchKey.of(invoice.values)),
            ]
            invoices.cover(invoice, self._parts_among(offered, books.deal_of(invoice.pk), books), user=self.user)
