"""What the owner does with bank rows: say what they were for, book them, leave them out, or take them back."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.bank.models import Counterparty
from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.accounts import Account, is_account
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry, Evidence
from bookkeeping.reconciliation import rematching, unsure
from bookkeeping.reconciliation.bank import explaining, meanings, own_entries
from bookkeeping.reconciliation.bank.scope import around_rows, bank_rows
from bookkeeping.reconciliation.purchases import entry_token, row_token
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import WAITING, Question, State, StatementRow


@transaction.atomic
def say_of_counterparty(shop: Shop, key: str, meaning: str, *, is_deposit: bool, user: User) -> None:
    """For all its withdrawals or all its deposits, later ones too. What becomes an expense or income is booked."""
    lock_shop(shop.pk)
    _require_known(meaning, is_deposit)
    counterparty = _counterparty(shop, key)
    if is_deposit:
        counterparty.withdrawals_mean = _other_way(counterparty.withdrawals_mean, counterparty.deposits_mean, meaning)
        counterparty.deposits_mean = meaning
    else:
        counterparty.deposits_mean = _other_way(counterparty.deposits_mean, counterparty.withdrawals_mean, meaning)
        counterparty.withdrawals_mean = meaning
    counterparty.save()
    rows = list(bank_rows(shop).filter(counterparty=key))
    _apply(shop, rows, [row for row in rows if (row.amount_krw < 0) == is_deposit and not row.chosen_meaning], user)


@transaction.atomic
def answer_question(row: StatementRow, meaning: str, *, user: User) -> None:
    """As ``say_of_counterparty``, from a page that showed no answer yet. It never replaces one given since."""
    lock_shop(row.shop_id)
    is_asked = bank_rows(row.shop).filter(pk=row.pk, question=Question.COUNTERPARTY).exists()
    if not is_asked and _counterparty(row.shop, row.counterparty).meaning_of(row) not in ("", meaning):
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    say_of_counterparty(row.shop, row.counterparty, meaning, is_deposit=row.amount_krw < 0, user=user)


def _other_way(other: str, earlier: str, meaning: str) -> str:
    """What the other direction means, once this one has changed from ``earlier`` to ``meaning``.

    Saying that withdrawals to 이서윤 are the owner's own money says it of her deposits too. Changing the withdrawals to
    wages takes that back, and the deposits are asked about. An answer that the deposits were given by themselves stays.
    """
    if other and other != earlier:
        return other
    if meaning in meanings.BOTH_WAYS:
        return meaning
    return "" if other in meanings.BOTH_WAYS else other


@transaction.atomic
def say_of_rows(shop: Shop, row_ids: Collection[int], meaning: str, *, user: User) -> None:
    """For these rows alone, whatever their counterparty's others mean."""
    lock_shop(shop.pk)
    rows = list(bank_rows(shop).exclude(state=State.TWIN).in_bulk(row_ids).values())
    if not rows:
        raise RefusedError(_("Tick the rows first."))
    for row in rows:
        _require_known(meaning, row.amount_krw < 0)
        row.chosen_meaning = meaning
    bulk.update(rows, ["chosen_meaning"])
    _apply(shop, rows, rows, user)


@transaction.atomic
def say_who_it_is(shop: Shop, key: str, name: str, business_number: str) -> None:
    """The counterparty takes the money of this seller or customer, as an owner does for her shop."""
    lock_shop(shop.pk)
    counterparty = _counterparty(shop, key)
    if [name, business_number] not in counterparty.trades_as:
        counterparty.trades_as = [*counterparty.trades_as, [name, business_number]]
        counterparty.save()
    _explain_again(shop, list(bank_rows(shop).filter(counterparty=key)))


@transaction.atomic
def forget_who_it_is(shop: Shop, key: str) -> None:
    lock_shop(shop.pk)
    Counterparty.objects.filter(shop=shop, key=key).update(trades_as=[])
    bank_rows(shop).filter(counterparty=key).update(confirmed=[])
    _explain_again(shop, list(bank_rows(shop).filter(counterparty=key)))


def confirm(shop: Shop, row: StatementRow, *, is_as_shown: bool, yes: bool) -> None:
    """Whether the row pays the record that it is asked about. The caller holds the shop's lock."""
    if is_as_shown and row.question == Question.CANCELLATION:
        _answer_cancellation(shop, row, is_left_out=yes)
        return
    if not is_as_shown or row.question not in (Question.SAME, Question.PAYMENT, Question.DISMISSED):
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    record = row.asked_entry or row.twin
    tokens = _tokens_of(row.asked_entry, row.twin)
    if yes:
        row.confirmed = [*row.confirmed, *tokens]
    else:
        row.refused = [*row.refused, *tokens]
    row.save(update_fields=["confirmed", "refused"])
    is_months_cost = hasattr(record, "checklist_mark") and not hasattr(record, "wage")
    comes_again = row.question == Question.PAYMENT or (row.question == Question.SAME and is_months_cost)
    if yes and record and comes_again and row.evidence == Evidence.TRANSFER:
        say_who_it_is(shop, row.counterparty, record.merchant, record.business_number)
    else:
        _explain_again(shop, [row])


def _answer_cancellation(shop: Shop, row: StatementRow, *, is_left_out: bool) -> None:
    if is_left_out:
        set_aside(shop, [row.pk], aside=True)
        return
    row.refused = [*row.refused, row.question]
    row.save(update_fields=["refused"])
    _explain_again(shop, [row])


@transaction.atomic
def separate(shop: Shop, row_id: int) -> None:
    """The owner says that the row paid none of the records that it was matched to. They are never offered again."""
    lock_shop(shop.pk)
    row = bank_rows(shop).exclude(settled_krw=0).filter(pk=row_id).first()
    if row is None:
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    for settlement in row.settlements.all():
        row.refused = [*row.refused, *_tokens_of(settlement.entry, settlement.listed)]
    row.save(update_fields=["refused"])
    _explain_again(shop, [row])
    rematching.follow_bank(shop, explaining.after_records(shop, [row.facts]))


def book(
    shop: Shop, row_ids: Collection[int], *, user: User, account: str = "", may_guess: bool = False
) -> list[Entry]:
    """Those of the rows that are expenses or income of their own. The caller holds the shop's lock."""
    waiting = bank_rows(shop).filter(state=State.OPEN)
    open_ids = [pk for batch in batches(row_ids) for pk in waiting.filter(pk__in=batch).values_list("pk", flat=True)]
    if not open_ids:
        return []
    rematching.follow_bank(shop, explaining.explain(shop, open_ids))
    closed = periods.closed_ranges(shop)
    rows = [row for row in waiting.in_bulk(open_ids).values() if not periods.is_among(row.day, closed)]
    rows = [row for row in rows if not ledger.problem_with(own_entries.values_of(row))]
    rows.sort(key=lambda row: (row.day, row.pk))
    if account or may_guess:
        return _post(shop, rows, user, account)
    booked = []
    for are_refunds in (False, True):  # in turn, so that a refund finds a purchase of the same list
        of_one_kind = [row for row in rows if (row.amount_krw < 0) == are_refunds]
        booked += _post(shop, unsure.keep_back_bank_rows(shop, of_one_kind), user)
    return booked


def _post(shop: Shop, rows: list[StatementRow], user: User, account: str = "") -> list[Entry]:
    entries = own_entries.post(shop, rows, user, account)
    for row, entry in zip(rows, entries, strict=True):
        row.settle(State.LINKED, entry_id=entry.pk)
    rematching.write(rows)
    return entries


def set_aside(shop: Shop, row_ids: Collection[int], *, aside: bool) -> int:
    """The caller holds the shop's lock."""
    rows = list(bank_rows(shop).filter(state__in=WAITING if aside else [State.ASIDE]).in_bulk(row_ids).values())
    rows = [row for row in rows if row.question != Question.COUNTED_TWICE]
    for row in rows:
        row.settle(State.ASIDE if aside else State.OPEN, entry_id=row.entry_id)
    rematching.write(rows)
    _explain_again(shop, rows)
    return len(rows)


def delete_rows(shop: Shop, rows: list[StatementRow], *, user: User, reason: str) -> None:
    """Their entries are voided, unless another list has the same row. The caller holds the shop's lock."""
    if not rows:
        return
    leaving_ids = {row.pk for row in rows}
    affected_ids = around_rows(shop, rows) - leaving_ids
    freed = [row.facts for row in rows if row.settled_krw]
    inherited_ids = _hand_over_to_duplicates(shop, rows)
    entry_ids = {row.entry_id for row in rows if row.entry_id} - inherited_ids
    for batch in batches(leaving_ids):
        bank_rows(shop).filter(pk__in=batch).delete()
    ledger.void_entries(shop, entry_ids, user=user, reason=reason)
    rematching.follow_bank(shop, explaining.explain(shop, affected_ids) + explaining.after_records(shop, freed))


def _hand_over_to_duplicates(shop: Shop, leaving: list[StatementRow]) -> set[int | None]:
    """Another list's row takes the place of one that goes. Returns the ids of the entries that stay with those."""
    leads = {row.pk: row for row in leaving}
    heirs: dict[int, StatementRow] = {}
    for batch in batches(leads):
        for row in bank_rows(shop).filter(twin__in=batch, state=State.TWIN).order_by("pk"):
            if row.pk not in leads:
                heirs.setdefault(row.twin_id or 0, row)
    for lead_id, heir in heirs.items():
        lead = leads[lead_id]
        heir.settle(State(lead.state), entry_id=lead.entry_id)
        heir.counterparty = lead.counterparty
        heir.chosen_meaning = lead.chosen_meaning
        heir.refused = lead.refused
        heir.confirmed = lead.confirmed
        heir.save()
    return {heir.entry_id for heir in heirs.values()}


def _apply(shop: Shop, rows: list[StatementRow], answered: list[StatementRow], user: User) -> None:
    """Entries that were made from the answered rows take the new account, and those rows without one are booked."""
    closed = periods.closed_ranges(shop)
    for row in rows:  # a closed period keeps what was booked in it
        if row.state == State.LINKED and meanings.makes_entry(row.meaning) and periods.is_among(row.day, closed):
            bank_rows(shop).filter(pk=row.pk, chosen_meaning="").update(chosen_meaning=row.meaning)
    periods.require_open(shop, [row.day for row in answered if row.chosen_meaning and row.state == State.LINKED])
    _explain_again(shop, rows)
    answered_ids = [row.pk for row in answered]
    booked = bank_rows(shop).filter(state=State.LINKED).in_bulk(answered_ids).values()
    changes = {
        row.entry_id or 0: {"account": row.meaning}
        for row in booked
        if is_account(row.meaning) and row.meaning != Account.OTHER_INCOME and not periods.is_among(row.day, closed)
    }
    ledger.amend_entries(shop, changes, user=user)
    book(shop, answered_ids, user=user)


def _explain_again(shop: Shop, rows: list[StatementRow]) -> None:
    rematching.follow_bank(shop, explaining.after_rows(shop, rows))


def _counterparty(shop: Shop, key: str) -> Counterparty:
    if not bank_rows(shop).filter(counterparty=key).exists():
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    return Counterparty.objects.get_or_create(shop=shop, key=key)[0]


def _require_known(meaning: str, is_deposit: bool) -> None:
    if meaning not in meanings.answers(is_deposit=is_deposit):
        raise RefusedError(_("Choose what the money was for. Answer deposits and withdrawals separately."))


def _tokens_of(entry: Entry | None, listed: StatementRow | None) -> list[str]:
    """With an entry's rows, so that the answer holds if the entry goes and they wait again."""
    if entry is None:
        return [row_token(listed.pk)] if listed else []
    own_row_ids = entry.statement_rows.filter(is_payment=False, channel="").values_list("pk", flat=True)
    return [entry_token(entry.pk), *map(row_token, own_row_ids)]
