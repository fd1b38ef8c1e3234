"""The confirmation form's round trip, shared by the owner's screen and the staff page."""

from typing import Any

from django.http import QueryDict

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import rules
from bookkeeping.ledger.forms import EntryForm
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import corrections, posting, questions, selectors
from bookkeeping.receipts.models import Receipt, Status
from bookkeeping.receipts.questions import Answers
from bookkeeping.reconciliation.doubts import UnansweredError
from bookkeeping.shops.models import User


class Confirmation:
    def __init__(self, receipt: Receipt, data: QueryDict | None) -> None:
        self.receipt = receipt
        self.answers = Answers.sent_in(data)
        self.answered = self.answers.keys
        self.form = EntryForm(data, initial=corrections.starting_values(receipt), shop=receipt.shop)
        self.doubts = posting.open_doubts(receipt) if receipt.status == Status.CONFIRM else []
        self.asks_again = False

    def save(self, user: User) -> Entry | None:
        """None if the form has errors or new questions to show."""
        if not self.form.is_valid():
            return None
        try:
            return self._post(user)
        except UnansweredError as unanswered:
            self.doubts = unanswered.findings
            self.asks_again = True
        except RefusedError as refusal:
            self.form.add_error(None, str(refusal))
        return None

    def context(self) -> dict[str, Any]:
        return {
            "form": self.form,
            "questions": questions.ask(self.receipt, self.doubts, self.answered, self.answers.covers),
            "in_doubt": questions.fields_in_doubt(self.doubts),
            "asks_again": self.asks_again,
            "old_dates": self._old_dates(),
        }

    def _old_dates(self) -> int:
        """How many of its upload's receipts one tap in the inbox would approve, if this is one of them."""
        if not posting.has_only_an_old_date(self.receipt):
            return 0
        return len(selectors.old_dates_by_upload(self.receipt.shop).get(self.receipt.upload_id, ()))

    def _post(self, user: User) -> Entry:
        shop = self.receipt.shop
        values = self.answers.with_returned_items(shop, self.form.values())
        entry = posting.confirm(
            self.receipt,
            values,
            user=user,
            answered=self.answered,
            covers=self.answers.covers,
            needs_paper_answers=True,
        )
        if self.form.cleaned_data["remember"] and not self.receipt.is_sample:
            shown = {name: self.form.initial.get(name, "") for name in ("merchant", "account", "business_number")}
            rules.learn(shop, values.but(**shown), values, also_private=self.form.cleaned_data["always_private"])
        return entry
