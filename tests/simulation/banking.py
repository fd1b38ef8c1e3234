"""What the owner does about the bank's rows, beside all that they do about spending."""

from random import Random

from bookkeeping.reconciliation import entries, rows
from bookkeeping.reconciliation.bank import answers
from bookkeeping.statements.models import Question, State, StatementRow
from tests.simulation import bank_evidence, evidence
from tests.simulation.memory import Books
from tests.simulation.spending import NothingToDoError, Spending, one_of, some_days
from tests.simulation.truth import SUPPLIERS, Deal, Kind

_ABOUT_A_RECORD = (Question.SAME, Question.PAYMENT, Question.DISMISSED)
_WRONG_ANSWERS = {False: ("owner", "card_bill", "rent", "awaited"), True: ("loan", "other_income", "payout:card")}


class Banking(Spending):
    def import_bank(self, random: Random) -> None:
        first, last = some_days(random)
        pieces = [each for each in self.memory.pieces if each.source == evidence.BANK and first <= each.day <= last]
        if self._is_old_news(pieces, random) and random.random() < 0.7:
            raise NothingToDoError
        if random.random() < 0.65:
            self._import("bank", pieces, bank_evidence.as_banks_list(self.memory.pieces, pieces))
        else:
            self._import("app", pieces, bank_evidence.as_apps_list(pieces))

    def fetch_missing_invoice(self, random: Random) -> None:
        """See 1 in bank_evidence.py."""
        wanted = self.memory.wanted()
        transfers = [deal for deal in evidence.deals_of(self.memory.handed_in()) if deal.kind == Kind.TRANSFER]
        missing = {invoice for deal in transfers for invoice in deal.pays if invoice not in wanted}
        papers = [deal.whole or deal for deal in wanted if deal.seller in SUPPLIERS and deal.kind != Kind.TRANSFER]
        unclear = {
            each for each in missing if any(other.seller == each.seller and other is not each for other in papers)
        }
        pieces = [each for each in self.memory.pieces if each.is_row and each.deal in unclear]
        self._import_rows(one_of(pieces, random).source, pieces, random)

    # Questions.

    def answer_bank(self, random: Random) -> None:
        books = self.memory.books
        asked = [row for row in books.bank_rows_in(State.ASKED) if row.question != Question.COUNTED_TWICE]
        row = one_of((row for row in asked if not self._is_misanswered(row, books)), random)
        if row.question in _ABOUT_A_RECORD:
            self._about_record(row, books)
        elif row.question == Question.CANCELLATION:
            self._about_refund(row, books.bank_rows[row].deal)
        else:
            self._say(row, books.bank_rows[row].deal.meaning, by_row=random.random() < 0.3)

    def _about_record(self, row: StatementRow, books: Books) -> None:
        deal = books.bank_rows[row].deal
        if row.asked_entry_id:
            named = books.deals_in(row.asked_entry_id)
        else:
            named = [books.rows[books.rows_by_id[row.twin_id]].deal]
        yes = any(each in (deal, deal.whole) or each in deal.pays or each.whole in deal.pays for each in named)
        self.memory.note(f"says {yes} to r{row.pk} {deal}: {row.question} {rows.asked_about(row)}")
        rows.answer(self.shop, row.pk, about=rows.asked_about(row), yes=yes)

    def _about_refund(self, row: StatementRow, refund: Deal) -> None:
        yes = refund.refund_of in self.memory.dismissed
        self.memory.note(f"says {yes} to r{row.pk} {refund}: {row.question}")
        rows.answer(self.shop, row.pk, about=rows.asked_about(row), yes=yes)
        if yes:
            self._dismiss_at_the_bank(refund)

    def _say(self, row: StatementRow, meaning: str, *, by_row: bool) -> None:
        self.memory.note(f"says {meaning} of r{row.pk}{'' if by_row else ' and its counterparty'}")
        if by_row:
            answers.say_of_rows(self.shop, [row.pk], meaning, user=self.user)
        else:
            answers.say_of_counterparty(
                self.shop, row.counterparty, meaning, is_deposit=row.amount_krw < 0, user=self.user
            )

    def misanswer_bank(self, random: Random) -> None:
        """When asked, or later on the counterparty's page. Until it is corrected, the books follow the wrong answer."""
        books = self.memory.books
        if self.memory.closed:
            raise NothingToDoError
        answerable = books.bank_rows_in(State.ASKED, State.OPEN, State.LINKED, State.EXPLAINED)
        row = one_of(
            (row for row in answerable if books.bank_rows[row].deal.kind in (Kind.TRANSFER, Kind.MOVEMENT)), random
        )
        deal = books.bank_rows[row].deal
        if row.entry_id in self.memory.corrected_krw:
            raise NothingToDoError
        wrong = [meaning for meaning in _WRONG_ANSWERS[row.amount_krw < 0] if meaning != deal.meaning]
        self._say(row, random.choice(wrong), by_row=random.random() < 0.3)
        alike = [each.deal for each in self.memory.pieces if each.source == evidence.BANK]
        self.memory.misanswered |= {each for each in alike if each.seller == deal.seller}

    def _is_misanswered(self, row: StatementRow, books: Books) -> bool:
        return books.bank_rows[row].deal in self.memory.misanswered

    def correct_answer(self, random: Random) -> None:
        """For each direction in which the counterparty has rows, and for each row that has an answer of its own."""
        books = self.memory.books
        leads = [row for row in books.bank_rows if row.state != State.TWIN and self._is_misanswered(row, books)]
        if self.memory.closed:
            raise NothingToDoError
        seller = books.bank_rows[one_of(leads, random)].deal.seller
        own = {row: books.bank_rows[row].deal for row in leads if books.bank_rows[row].deal.seller == seller}
        directions = {row.amount_krw < 0: row for row in own}
        for row in directions.values():
            self._say(row, own[row].meaning, by_row=False)
        for row, deal in own.items():
            if row.chosen_meaning not in ("", deal.meaning):
                self._say(row, deal.meaning, by_row=True)
        self.memory.misanswered = {
            deal for deal in self.memory.misanswered if deal.seller != seller or (deal.total_krw < 0) not in directions
        }

    # Decisions about one row.

    def leave_out_bank(self, random: Random) -> None:
        books = self.memory.books
        waiting = [row for row in books.bank_rows if row.state == State.OPEN or row.question == Question.COUNTERPARTY]
        row = one_of((row for row in waiting if self._can_dismiss_at_the_bank(books.bank_rows[row].deal)), random)
        deal = books.bank_rows[row].deal
        self.memory.note(f"leaves out r{row.pk} {deal}")
        rows.set_aside(self.shop, [row.pk])
        self._dismiss_at_the_bank(deal)

    def void_bank(self, random: Random) -> None:
        books = self.memory.books
        booked = [row for row in books.booked_bank_rows() if row.state == State.LINKED]
        row = one_of((row for row in booked if self._can_dismiss_at_the_bank(books.bank_rows[row].deal)), random)
        deal = books.bank_rows[row].deal
        self.memory.note(f"voids e{row.entry_id} of r{row.pk} {deal}")
        with self.unless_refused():
            entries.void(books.bank_entries[row.entry_id], user=self.user)
            self._dismiss_at_the_bank(deal)

    def _can_dismiss_at_the_bank(self, deal: Deal) -> bool:
        """An owner who has photographed or typed a purchase decides about it there."""
        on_paper = evidence.deals_of([*self.memory.photos.values(), *self.memory.typed.values()])
        listed = [
            each for each in self.memory.pieces if each.deal is deal and (each.is_row or each.source == evidence.BANK)
        ]
        has_two_names = len({each.merchant for each in listed}) > 1
        is_settled_later = deal.kind == Kind.PURCHASE and any(each.is_row and each.day != deal.day for each in listed)
        if has_two_names or is_settled_later:  # see A in bank_evidence.py
            return False
        return deal.whole is None and deal not in on_paper and deal not in self.memory.misanswered

    def _dismiss_at_the_bank(self, deal: Deal) -> None:
        self.memory.dismissed.add(deal)
        self.memory.dismissed_at_the_bank.add(deal)

    def bring_back_bank(self, random: Random) -> None:
        books = self.memory.books
        row = one_of(books.bank_rows_in(State.ASIDE), random)
        deal = books.bank_rows[row].deal
        self.memory.note(f"brings back r{row.pk} {deal}")
        rows.set_aside(self.shop, [row.pk], aside=False)
        self._want_again(deal, books)

    def restore_bank(self, random: Random) -> None:
        books = self.memory.books
        row = one_of(books.voided_bank_rows(), random)
        deal = books.bank_rows[row].deal
        self.memory.note(f"restores e{row.entry_id} of r{row.pk} {deal}")
        has_other_evidence = any(each.source != evidence.BANK for each in self.memory.handed_in())
        with self.unless_refused(may_be=has_other_evidence or deal in self.memory.misanswered):
            entries.restore(books.bank_entries[row.entry_id], user=self.user)
            self._want_again(deal, books)

    def _want_again(self, deal: Deal, books: Books) -> None:
        """Unless it is left out or voided in another place too."""
        self.memory.dismissed_at_the_bank.discard(deal)
        is_left_out = any(books.rows[row].deal is deal for row in books.rows_in(State.ASIDE))
        is_void = any(deal in books.deals_in(pk) for pk, entry in books.entries.items() if not entry.is_counted)
        if not (is_left_out or is_void):
            self.memory.dismissed.discard(deal)

    def edit_bank(self, random: Random) -> None:
        """The memo or the account of any, and of a loan's instalment the total, so that only its interest counts."""
        books = self.memory.books
        booked = {row: entry for row, entry in books.booked_bank_rows().items() if not self._is_misanswered(row, books)}
        row = one_of(booked, random)
        entry = booked[row]
        changes = {"memo": f"메모 {entry.revision}"}
        if books.bank_rows[row].merchant == bank_evidence.INSTALMENT:
            changes["total_krw"] = bank_evidence.INTEREST_IN_INSTALMENT_KRW
        elif not entry.is_sale and random.random() < 0.5:
            changes["account"] = "supplies"
        self.memory.note(f"edits e{entry.pk} of r{row.pk}: {changes}")
        with self.unless_refused():
            entries.edit(entry, entry.values.but(**changes), user=self.user, seen_revision=entry.revision)
            if "total_krw" in changes:
                self.memory.corrected_krw[entry.pk] = changes["total_krw"]
