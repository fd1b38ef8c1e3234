"""For tests that are not about accounts, and whose invented sellers the ledger cannot know."""

from bookkeeping.reconciliation import rows
from bookkeeping.reconciliation.purchases import row_token
from bookkeeping.review import answers
from bookkeeping.statements.selectors import rows_without_account


def book_and_answer(shop, row_ids, user, account="supplies"):
    """Books the rows as an owner does, who then gives the account of those that wait. Returns the new entries."""
    earlier_ids = list(shop.entries.values_list("pk", flat=True))
    rows.book(shop, row_ids, user=user)
    if tokens := [row_token(row.pk) for row in rows_without_account(shop).filter(pk__in=row_ids)]:
        answers.answer_purchases(shop, tokens, account, user=user)
    return list(shop.entries.exclude(pk__in=earlier_ids).order_by("pk"))
