"""What the owner does about spending, through the services that the pages use. Each action rolls its own dice."""

import io
from dataclasses import replace
from functools import partial
from random import Random

from bookkeeping.ledger import periods
from bookkeeping.ledger.selectors import month_end
from bookkeeping.receipts import intake, queue, reading
from bookkeeping.reconciliation import entries, rows, unsettled
from bookkeeping.review import answers, undecided
from bookkeeping.statements import importing
from bookkeeping.statements.models import Question, State, Statement
from tests.bookkeeping.factories import extraction_of, picture
from tests.simulation import bank_evidence, evidence
from tests.simulation.answers import AlreadyCountedError, Answers, UnwantedRefundError
from tests.simulation.truth import MONTHS, SUPPLIERS, Deal, Kind
from tests.statement_files import as_text, table


class NothingToDoError(Exception):
    pass


def one_of(things, random: Random):
    things = list(things)
    if not things:
        raise NothingToDoError
    return random.choice(things)


def some_days(random: Random):
    """The first and last day of a download."""
    first, second = MONTHS
    ends = [first, first.replace(day=6), first.replace(day=20), second, second.replace(day=20), month_end(second)]
    return sorted(random.sample(ends, 2)) if random.random() < 0.5 else [ends[0], ends[-1]]


class Spending(Answers):
    # Handing in evidence.

    def photograph(self, random: Random) -> None:
        photos = self.memory.photos
        unseen = [each for each in self.memory.pieces if each.source == evidence.PHOTO and each not in photos.values()]
        piece = one_of(unseen, random)
        self.memory.note(f"hands in a {piece}")
        incoming = intake.inspect("영수증.png", io.BytesIO(picture(self.shop.receipts.count())))
        receipt = intake.receive(intake.start_upload(self.shop, user=self.user), incoming, user=self.user).receipt
        reading.record(queue.claim(receipt.pk), extraction_of(**evidence.as_document(piece)))
        photos[receipt.pk] = piece
        receipt.refresh_from_db()
        if not receipt.is_waiting:
            self.memory.redo(piece.deal)

    def type_in(self, random: Random) -> None:
        """A refund is typed on its purchase's page, if there is one."""
        books = self.memory.books
        mistyped = [self.memory.typed[pk] for pk in self.memory.typo_ids]
        piece = one_of((each for each in self.memory.pieces if each.source == evidence.TYPED), random)
        deal = piece.deal
        if piece in mistyped or self._is_old_news([piece], random):
            raise NothingToDoError
        is_plain = deal.kind == Kind.PURCHASE and not self._has_refunds_from(deal.seller)
        with_typo = is_plain and deal not in self.memory.dismissed and random.random() < 0.4
        values = evidence.as_values(piece, with_typo=with_typo)
        if purchases := books.counting(deal.refund_of):
            values = values.but(refund_of_id=purchases[0].pk)
        self.memory.note(f"hands in a {piece}{' with a typo' * with_typo}")
        with self.unless_refused(may_be=bool(deal.refund_of and books.counting(deal))):
            try:
                entry = self.send_form(deal, values, partial(entries.record, self.shop, user=self.user))
            except (AlreadyCountedError, UnwantedRefundError):
                return
            self.memory.typed[entry.pk] = piece
            self.memory.redo(deal)
            if with_typo:
                self.memory.typo_ids.add(entry.pk)

    def _is_old_news(self, pieces, random: Random) -> bool:
        """Only now and then does the owner hand in nothing but what they have handed in before."""
        return set(pieces) <= set(self.memory.handed_in()) and random.random() < 0.8

    def _has_refunds_from(self, seller) -> bool:
        """A typo could make any purchase large enough to explain one."""
        return any(piece.deal.refund_of and piece.deal.seller == seller for piece in self.memory.pieces)

    def import_list(self, random: Random) -> None:
        layout = one_of((each.source for each in self.memory.pieces if each.is_row), random)
        first, last = some_days(random)
        pieces = [each for each in self.memory.pieces if each.source == layout and first <= each.day <= last]
        if self._is_old_news(pieces, random):
            raise NothingToDoError
        self._import_rows(layout, pieces, random)

    def _import_rows(self, layout: str, pieces, random: Random) -> None:
        loses_zeros = random.random() < 0.4
        random.shuffle(pieces)
        self._import(
            layout, pieces, table(layout, *(evidence.as_row(each, loses_zeros=loses_zeros) for each in pieces))
        )

    def _import(self, layout: str, pieces, lines) -> None:
        file = io.BytesIO(as_text(lines))
        statement = pieces and importing.receive(self.shop, f"{layout}.csv", file, user=self.user)
        if not statement or statement.status != Statement.Status.PREVIEW:
            raise NothingToDoError
        self.memory.note(f"imports {layout} as file {statement.pk}: {evidence.deals_of(pieces)}")
        importing.accept(statement, user=self.user)
        self.memory.imports[statement] = pieces

    def undo_import(self, random: Random) -> None:
        statement = one_of(self.memory.imports, random)
        deals = evidence.deals_of(self.memory.imports[statement])
        on_paper = evidence.deals_of([*self.memory.photos.values(), *self.memory.typed.values()])
        books = self.memory.books
        self.memory.note(f"undoes file {statement.pk}")
        with self.unless_refused(may_be=any(deal.refund_of in deals for deal in on_paper)):
            importing.undo(statement, user=self.user)
            del self.memory.imports[statement]
            self._forget_decisions_without_evidence(books)

    def _forget_decisions_without_evidence(self, before) -> None:
        """A decision goes with the last of the pieces that it was known to be about."""
        dismissed = set(self.memory.dismissed)
        decided = [piece for pk, entry in before.entries.items() if not entry.is_counted for piece in before.pieces[pk]]
        for row, piece in before.rows.items():
            lead = before.rows_by_id[row.twin_id] if row.state == State.TWIN else row
            if lead.state == State.ASIDE or (row.is_payment and not before.entries[row.entry_id].is_counted):
                decided.append(piece)
        staying = evidence.deals_of(piece for piece in decided if piece in self.memory.handed_in())
        bills = [deal.whole if deal.kind == Kind.CHARGE else deal for deal in staying]
        self.memory.dismissed &= {*staying, *(each for bill in bills for each in self.memory.charges_of(bill))}
        self._keep_decisions_at_the_bank(dismissed)

    def _keep_decisions_at_the_bank(self, dismissed_before: set[Deal]) -> None:
        """One that was made about a bank row lasts as long as that row, and counts whenever the row is all there is."""
        memory = self.memory
        handed_in = memory.handed_in()
        memory.dismissed_at_the_bank &= {piece.deal for piece in handed_in if piece.source == evidence.BANK}
        shown_elsewhere = {piece.deal for piece in handed_in if piece.source != evidence.BANK}
        memory.dismissed |= memory.dismissed_at_the_bank & dismissed_before
        memory.dismissed |= memory.dismissed_at_the_bank - shown_elsewhere

    # Waiting rows and questions.

    def book_one(self, random: Random) -> None:
        self._book([one_of(self._unbooked(), random)])

    def book_all(self, random: Random) -> None:
        waiting = self._unbooked()
        one_of(waiting, random)
        self._book(waiting)

    def _unbooked(self) -> list:
        return [*self.memory.books.rows_in(State.OPEN), *self.memory.books.bank_rows_in(State.OPEN)]

    def _book(self, waiting) -> None:
        self.memory.note(f"books rows {[row.pk for row in waiting]}")
        rows.book(self.shop, [row.pk for row in waiting], user=self.user)

    def answer_account(self, random: Random) -> None:
        """Everything was bought for the shop. What was private is split off later, item by item."""
        tokens = [brief.token for brief in one_of(undecided.by_seller(self.shop).values(), random)]
        give = random.choice((answers.answer_seller, answers.answer_purchases))
        self.memory.note(f"says that {tokens} are goods, by {give.__name__}")
        give(self.shop, tokens, "goods", user=self.user)

    def leave_out(self, random: Random) -> None:
        books = self.memory.books
        row = one_of((row for row in books.rows_in(State.OPEN) if self._can_dismiss(books.rows[row].deal)), random)
        deal = books.rows[row].deal
        if deal.kind == Kind.CHARGE:
            raise NothingToDoError
        self.memory.note(f"leaves out r{row.pk} {deal}")
        rows.set_aside(self.shop, [row.pk])
        self.memory.dismissed.add(deal)

    def _can_dismiss(self, deal: Deal) -> bool:
        if deal.seller in SUPPLIERS and len(bank_evidence.invoices_of(deal.seller, self.memory.pieces)) > 1:
            return False  # see 1 in bank_evidence.py
        return all(self.memory.typed[pk].deal is not deal for pk in self.memory.typo_ids)

    def bring_back(self, random: Random) -> None:
        books = self.memory.books
        deal = books.rows[one_of(books.rows_in(State.ASIDE), random)].deal
        if any(deal in books.deals_in(pk) for pk, entry in books.entries.items() if not entry.is_counted):
            raise NothingToDoError  # it was voided too, so the way back is to restore it
        self.memory.note(f"brings back {deal}")
        left_out = [row.pk for row in books.rows_in(State.ASIDE) if books.rows[row].deal is deal]
        rows.set_aside(self.shop, left_out, aside=False)
        self.memory.dismissed.discard(deal)

    def answer(self, random: Random) -> None:
        books = self.memory.books
        questions = [partial(self.about_photo, each) for each in self.shop.receipts.waiting().order_by("pk")]
        questions += [partial(self.about_row, row, books) for row in books.rows_in(State.ASKED)]
        if not questions:
            questions = [partial(self.about_unsettled, each, books) for each in unsettled.unsettled(self.shop)]
        one_of(questions, random)()

    def separate(self, random: Random) -> None:
        books = self.memory.books
        asked = [row for row in books.rows if row.question in (Question.SAME, Question.PAYMENT) and row.asked_entry_id]
        if self.memory.closed:
            raise NothingToDoError
        self.slip_and_separate(one_of((row for row in asked if not self.is_right(row, books)), random), books)

    # Entries.

    def correct_typo(self, random: Random) -> None:
        """Only the total is corrected. If the purchase then turns out to be in the books, this copy is voided."""
        entry = self.shop.entries.get(pk=one_of(sorted(self.memory.typo_ids), random))
        deal = self.memory.typed[entry.pk].deal
        self.memory.note(f"corrects the typo in e{entry.pk} {deal}")
        edit = partial(entries.edit, entry, user=self.user, seen_revision=entry.revision)
        with self.unless_refused():
            try:
                self.send_form(deal, entry.values.but(total_krw=deal.total_krw), edit)
            except AlreadyCountedError:
                entries.void(entry, user=self.user)
                del self.memory.typed[entry.pk]
            self.memory.typo_ids.remove(entry.pk)

    def correct_day(self, random: Random) -> None:
        books = self.memory.books
        typed = [each for each in books.live() if each.pk in self.memory.typed.keys() - self.memory.typo_ids]
        entry = one_of((each for each in typed if each.purchased_on != books.deal_of(each.pk).day), random)
        deal = books.deal_of(entry.pk)
        piece = self.memory.typed[entry.pk]
        if list(self.memory.typed.values()).count(piece) > 1:  # see 7 in evidence.py
            raise NothingToDoError
        self.memory.note(f"corrects the day of e{entry.pk} {deal}")
        edit = partial(entries.edit, entry, user=self.user, seen_revision=entry.revision)
        with self.unless_refused():
            self.send_form(deal, entry.values.but(purchased_on=deal.day), edit)
            corrected = replace(piece, day=deal.day)
            self.memory.typed[entry.pk] = corrected
            self.memory.pieces[self.memory.pieces.index(piece)] = corrected

    def split(self, random: Random) -> None:
        books = self.memory.books
        whole = [each for each in books.live() if each.pk not in self.memory.typo_ids | self.memory.split_ids]
        entry = one_of((each for each in whole if books.deal_of(each.pk).private_krw > 0), random)
        deal = books.deal_of(entry.pk)
        at_the_bank = [each.deal for each in self.memory.pieces if each.source == evidence.BANK]
        if any(each.refund_of is deal and -2 * each.total_krw == deal.total_krw for each in at_the_bank):
            raise NothingToDoError  # see B in bank_evidence.py
        self.memory.note(f"splits e{entry.pk} {deal}")
        edit = partial(entries.edit, entry, user=self.user, seen_revision=entry.revision)
        with self.unless_refused():
            self.send_form(deal, entry.values.but(lines=evidence.items_of(deal)), edit)
            self.memory.split_ids.add(entry.pk)

    def link_refund(self, random: Random) -> None:
        """A partial refund that came before its purchase is linked by hand, unless a number names the purchase."""
        books = self.memory.books
        loose = {
            entry: books.deal_of(entry.pk) for entry in books.live() if entry.total_krw < 0 and not entry.refund_of
        }
        partial_refunds = [entry for entry, deal in loose.items() if -deal.total_krw < deal.refund_of.total_krw]
        refund = one_of((entry for entry in partial_refunds if books.counting(loose[entry].refund_of)), random)
        purchase = books.counting(loose[refund].refund_of)[0]
        self.memory.note(f"links e{refund.pk} to e{purchase.pk}")
        with self.unless_refused():
            entries.link_refund(refund, purchase, user=self.user)

    def void(self, random: Random) -> None:
        books = self.memory.books
        entry = one_of((each for each in books.live() if self._can_dismiss(books.deal_of(each.pk))), random)
        deal = books.deal_of(entry.pk)
        if deal.kind == Kind.CHARGE:
            raise NothingToDoError
        self.memory.note(f"voids e{entry.pk} {deal}")
        is_refunded = any(books.deal_of(each.pk).refund_of is deal for each in books.live())
        with self.unless_refused(may_be=is_refunded):
            entries.void(entry, user=self.user)
            self.memory.dismissed |= {*books.deals_in(entry.pk), *self.memory.charges_of(deal)}

    def restore(self, random: Random) -> None:
        books = self.memory.books
        void = [each for each in books.entries.values() if not each.is_counted and books.deal_of(each.pk)]
        entry = one_of((each for each in void if books.deal_of(each.pk).kind != Kind.CHARGE), random)
        deal = books.deal_of(entry.pk)
        self.memory.note(f"restores e{entry.pk} {deal}")
        lost_its_purchase = entry.refund_of and not entry.refund_of.is_counted
        with self.unless_refused(may_be=bool(deal.refund_of and (lost_its_purchase or books.counting(deal)))):
            try:
                self.send_form(deal, entry.values, lambda _, **given: entries.restore(entry, user=self.user, **given))
            except (AlreadyCountedError, UnwantedRefundError):
                return
            self.memory.dismissed -= {*books.deals_in(entry.pk), *self.memory.charges_of(deal)}

    # Periods.

    def close(self, random: Random) -> None:
        if self.memory.closed:
            raise NothingToDoError
        last = month_end(random.choice([MONTHS[0], *MONTHS]))
        self.memory.note(f"closes the books up to {last}")
        self.memory.closed = periods.close(self.shop, MONTHS[0], last, user=self.user)

    def reopen(self, random: Random) -> None:
        if not self.memory.closed:
            raise NothingToDoError
        self.memory.note("reopens the books")
        entries.reopen(self.memory.closed, user=self.user, reason="늦게 온 자료")
        self.memory.closed = None
