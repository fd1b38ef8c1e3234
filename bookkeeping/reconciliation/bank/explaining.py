"""Brings bank rows up to date with the books.

What a row is follows from the records and the owner's answers as they now stand, and not from the order in which
they came. A transfer of 1,650,000 is booked as rent. When the landlord's invoice comes, the transfer pays that
and its own entry is voided; if the invoice is taken back, the entry returns.

The callers hold the shop's lock.
"""

from collections.abc import Collection
from datetime import date

from bookkeeping.bank.models import Counterparty
from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Entry, Evidence
from bookkeeping.reconciliation.bank import meanings, own_entries, repeats, scope, settlements, settling, words
from bookkeeping.reconciliation.bank.debts import OWED_FOR, Debt, Payment, debts_around
from bookkeeping.reconciliation.bank.meanings import Purpose
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.reconciliation.purchases import DISMISSED, Standing
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Question, State, StatementRow

_LARGEST_TRANSFER_FEE_KRW = 1_000
_DERIVED = ("state", "question", "entry", "asked_entry", "twin", "meaning", "settled_krw", "refused")
_PASSED_ON = "left_out_too:{}"  # in a row's ``refused``: the id of another list's row that was left out with it


def take_in(shop: Shop, new_rows: list[StatementRow]) -> list[StatementRow]:
    """Of rows that were just stored. Returns what ``explain`` does."""
    for row in new_rows:
        row.counterparty = words.counterparty_of(row)
        row.evidence = Evidence.CARD_SLIP if words.is_card_purchase(row) else Evidence.TRANSFER
    bulk.update(new_rows, ["counterparty", "evidence"])
    return after_rows(shop, new_rows)


def after_rows(shop: Shop, changed: Collection[StatementRow]) -> list[StatementRow]:
    return explain(shop, scope.around_rows(shop, changed)) if changed else []


def after_records(shop: Shop, changed: Collection[MatchKey]) -> list[StatementRow]:
    """``changed`` are the keys of purchases or issued invoices that came, went or were edited."""
    return explain(shop, scope.around_records(shop, changed)) if changed else []


def between(shop: Shop, first: date, last: date, *, only_deposits: bool = False) -> list[StatementRow]:
    rows = scope.bank_rows(shop).filter(day__range=(first, last))
    if only_deposits:
        rows = rows.filter(amount_krw__lt=0)
    return explain(shop, [pk for pk, meaning in rows.values_list("pk", "meaning") if meanings.may_pay(meaning)])


def explain(shop: Shop, row_ids: Collection[int]) -> list[StatementRow]:
    """Returns the other lists' rows that must now be left out, because the owner left out their bank rows."""
    by_id = scope.bank_rows(shop).in_bulk(row_ids)
    if not by_id:
        return []
    by_id |= scope.bank_rows(shop).in_bulk(scope.fellow_transfers(shop, by_id.values()) - by_id.keys())
    rows = list(by_id.values())
    before = {row.pk: _derived(row) for row in rows}
    payments, duplicates = _settled(shop, rows)
    # What these rows pay now, or pay no more, changes what is left for other rows. Then all are read together.
    if rival_ids := scope.around_records(shop, settlements.changed_debts(shop, payments)) - before.keys():
        return explain(shop, {*before, *rival_ids})

    entries = shop.entries.in_bulk({row.entry_id for row in rows if row.entry_id})
    left_out = []
    for payment in payments:
        row = payment.row
        entry = entries.get(row.entry_id or 0)
        _note_what_it_pays(payment)
        if _is_dismissed(row, entry):
            left_out += _left_out_with(payment)
        elif row.pk in duplicates:
            if entry and not entry.is_void:
                own_entries.withdraw(shop, entry)
            _stand(row, State.TWIN, twin_id=duplicates[row.pk])
        else:
            _follow(shop, payment, entry)
    bulk.update([row for row in rows if _derived(row) != before[row.pk]], _DERIVED)
    settlements.store(shop, payments)
    own_entries.follow_purchases(shop, entries.values())
    return left_out


def _settled(shop: Shop, rows: list[StatementRow]) -> tuple[list[Payment], dict[int, int]]:
    """What each row pays, and the duplicates with their leads. Nothing is stored."""
    known = {each.key: each for each in Counterparty.objects.filter(shop=shop)}
    duplicates, transfer_ids = _repeats_among(shop, rows)
    payments = []
    for row in rows:
        row.meaning = _meaning(row, known.get(row.counterparty), row.pk in transfer_ids)
        trades_as = known[row.counterparty].trades_as if row.counterparty in known else ()
        payments.append(Payment.of(row, trades_as))
    paying = [each for each in payments if each.row.pk not in duplicates and meanings.may_pay(each.row.meaning)]
    settling.settle(paying, debts_around(shop, paying, {row.pk for row in rows}))
    return payments, duplicates


def _repeats_among(shop: Shop, rows: list[StatementRow]) -> tuple[dict[int, int], set[int]]:
    """The duplicates with their leads, and the ids of transfers between accounts. Each needs its whole day."""
    wanted = {(row.day, abs(row.amount_krw)) for row in rows}
    by_id = {row.pk: row for row in rows}
    for days in batches({row.day for row in rows}):
        of_the_days = scope.bank_rows(shop).filter(day__in=days).values_list("pk", "day", "amount_krw")
        missing = [pk for pk, day, amount_krw in of_the_days if (day, abs(amount_krw)) in wanted and pk not in by_id]
        by_id |= scope.bank_rows(shop).in_bulk(missing)
    duplicates = repeats.duplicates(by_id.values())
    transfers = repeats.own_transfers(row for _pk, row in sorted(by_id.items()) if row.pk not in duplicates)
    return duplicates, {row.pk for row in transfers}


def _meaning(row: StatementRow, counterparty: Counterparty | None, is_own_transfer: bool) -> str:
    """What the row is for if it pays no other record: by the owner's word, or else by a rule."""
    if is_own_transfer and not row.chosen_meaning:
        return Purpose.OWN_TRANSFER
    said = row.chosen_meaning or (counterparty.meaning_of(row) if counterparty else "")
    if row.evidence != Evidence.CARD_SLIP:
        return said or words.meaning_of(row)
    # The card's own list has the household's purchases too, and its rows take the account from this one's entry.
    if said == Purpose.OWNER:
        return Account.PRIVATE
    return said or Purpose.CARD_PURCHASE


def _note_what_it_pays(payment: Payment) -> None:
    row = payment.row
    paid_krw = abs(row.amount_krw) - payment.left_krw
    row.settled_krw = -paid_krw if row.amount_krw < 0 else paid_krw
    if not payment.left_krw:
        row.meaning = Purpose.PAYMENT
    elif row.settled_krw > 0 and payment.left_krw <= _LARGEST_TRANSFER_FEE_KRW:
        row.meaning = Account.FEES


def _follow(shop: Shop, payment: Payment, entry: Entry | None) -> None:
    """Sets the row's state, and takes its own entry out of the totals or back into them."""
    row = payment.row
    own_krw = _own_krw(payment, entry) if entry and not entry.is_void else _unexplained_krw(payment)
    is_in_step = entry is None or _keep_in_step(shop, payment, entry, own_krw)
    if not is_in_step:
        _ask(payment, Question.COUNTED_TWICE)
    elif own_krw and not row.entry_id and _refunds_what_was_dismissed(shop, row):
        _stand(row, State.ASKED, question=Question.CANCELLATION)
    elif own_krw:
        _stand(row, State.LINKED if row.entry_id else State.OPEN)
    elif payment.doubt:
        _ask(payment, _question_about(payment.doubt))
    elif row.meaning:
        _stand(row, State.EXPLAINED)
    else:
        _stand(row, State.ASKED, question=Question.COUNTERPARTY)


def _refunds_what_was_dismissed(shop: Shop, row: StatementRow) -> bool:
    """Booking the refund of a debit card's purchase that was left out would take off money that was never counted."""
    if row.amount_krw > 0 or row.meaning != Purpose.CARD_PURCHASE or Question.CANCELLATION in row.refused:
        return False
    of_seller = scope.bank_rows(shop).filter(counterparty=row.counterparty, day__range=(row.day - OWED_FOR, row.day))
    large_enough = of_seller.filter(amount_krw__gte=-row.amount_krw).exclude(state=State.TWIN).select_related("entry")
    possible = [each for each in large_enough if each.amount_krw == -row.amount_krw] or list(large_enough)
    return bool(possible) and all(_is_dismissed(each, each.entry) for each in possible)


def _is_dismissed(row: StatementRow, entry: Entry | None) -> bool:
    return row.state == State.ASIDE or (row.state == State.LINKED and entry is not None and entry.is_void)


def _question_about(doubt: Debt) -> Question:
    if doubt.purchase.standing in DISMISSED:
        return Question.DISMISSED
    return Question.PAYMENT if doubt.is_on_account else Question.SAME


def _keep_in_step(shop: Shop, payment: Payment, entry: Entry, own_krw: int) -> bool:
    """Makes the row's entry count so much. False if a closed period prevents that."""
    if not own_krw:
        is_withdrawn = entry.is_void or own_entries.withdraw(shop, entry)
        if is_withdrawn and len(payment.pays) == 1 and (paid := payment.pays[0][0].purchase).is_entry:
            own_entries.pass_choices_on(shop, entry, paid.entry_id or 0)
        return is_withdrawn
    if entry.is_void and not (_suits(entry, payment.row.meaning) and own_entries.bring_back(entry)):
        payment.row.entry_id = None  # the row waits to be booked afresh
        return True
    return own_entries.resize(shop, entry, _unless_typed(payment, entry, own_krw))


def _suits(entry: Entry, meaning: str) -> bool:
    return meanings.makes_entry(meaning) and entry.is_sale == (meaning == Account.OTHER_INCOME)


def _unexplained_krw(payment: Payment) -> int:
    """What a new entry from the row would count."""
    return payment.left_krw if meanings.makes_entry(payment.row.meaning) and not payment.doubt else 0


def _own_krw(payment: Payment, entry: Entry) -> int:
    """What the row's live entry should count. It stays until the record that replaces it is booked.

    A transfer of 350,000 is booked whole, and then an invoice of 330,000 is imported. While that invoice waits, the
    entry keeps its 350,000. Once it is booked, the entry counts 20,000. An entry that was booked for only the 20,000
    does not grow for an invoice that waits.
    """
    row = payment.row
    waiting_krw = sum(paid_krw for debt, paid_krw in payment.pays if debt.is_unbooked)
    if payment.doubt and not payment.doubt.is_unbooked:
        return 0
    if row.meaning != Purpose.PAYMENT and not _suits(entry, row.meaning):
        return 0
    uncounted_krw = payment.left_krw + waiting_krw
    at_most_krw = max(abs(entry.total_krw), payment.left_krw)
    return min(uncounted_krw, at_most_krw)


def _unless_typed(payment: Payment, entry: Entry, own_krw: int) -> int:
    """A total that a person gave stays, as the interest within a loan's instalment does."""
    if "total_krw" not in entry.typed:
        return own_krw
    return min(own_krw, entry.typed["total_krw"]) if payment.pays else int(entry.typed["total_krw"])


def _left_out_with(payment: Payment) -> list[StatementRow]:
    """Each row only once, so that the owner can bring it back."""
    row = payment.row
    if len(payment.pays) != 1:
        return []
    purchase = payment.pays[0][0].purchase
    marks = [_PASSED_ON.format(row_id) for row_id in purchase.row_ids]
    was_passed_on = not set(marks).isdisjoint(row.refused)
    if was_passed_on:  # its duplicates in later lists stay as the owner has it, whichever list is undone
        row.refused = list(dict.fromkeys([*row.refused, *marks]))
    if was_passed_on or purchase.standing != Standing.WAITING or purchase.is_invoice:
        return []
    row.refused = [*row.refused, *marks]
    return purchase.rows[:1]


def _stand(row: StatementRow, state: State, *, twin_id: int | None = None, question: str = "") -> None:
    """Unlike another list's row, it keeps its entry while that is out of the totals."""
    row.settle(state, entry_id=row.entry_id, twin_id=twin_id)
    row.question = str(question)


def _ask(payment: Payment, question: Question) -> None:
    row = payment.row
    _stand(row, State.ASKED, question=question)
    if debt := payment.doubt or next((debt for debt, _paid_krw in payment.pays), None):
        if debt.purchase.is_entry:
            row.asked_entry_id = debt.purchase.entry_id
        else:
            row.twin_id = debt.purchase.row_ids[0]


def _derived(row: StatementRow) -> tuple[object, ...]:
    standing = row.state, row.question, row.entry_id, row.asked_entry_id, row.twin_id
    return *standing, row.meaning, row.settled_krw, row.refused
