"""The correction form's round trip, shared by the owner's page and the staff page."""

from typing import Any

from django.db import transaction
from django.http import QueryDict

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import rules
from bookkeeping.ledger.forms import correction_form
from bookkeeping.ledger.models import Entry, SellerRule
from bookkeeping.receipts import questions
from bookkeeping.receipts.questions import Answers
from bookkeeping.reconciliation import entries
from bookkeeping.reconciliation.doubts import UnansweredError
from bookkeeping.shops.models import User
from extraction.findings import Finding


class Editing:
    def __init__(self, entry: Entry, data: QueryDict | None) -> None:
        self.entry = entry
        self.form = correction_form(data, entry)
        self.answers = Answers.sent_in(data)
        self.doubts: list[Finding] = []
        self.rule: SellerRule | None = None  # what the correction taught

    def save(self, user: User, *, may_teach: bool) -> bool:
        """False if the form has errors or questions to show."""
        if not self.form.is_valid():
            return False
        try:
            self._correct(user, may_teach)
        except UnansweredError as unanswered:
            self.doubts = unanswered.findings
        except RefusedError as refusal:
            self.form.add_error(None, str(refusal))
        else:
            return True
        return False

    def context(self) -> dict[str, Any]:
        return {"form": self.form, **questions.context(self.entry.shop, self.doubts, self.answers)}

    @transaction.atomic
    def _correct(self, user: User, may_teach: bool) -> None:
        before = self.entry.values
        values = self.form.values()
        entries.edit(
            self.entry, values, user=user, answered=self.answers.keys, covers=self.answers.covers, **self.form.change()
        )
        if may_teach and self.form.cleaned_data.get("remember") and not self.entry.is_sample:
            also_private = self.form.cleaned_data["always_private"]
            self.rule = rules.learn(self.entry.shop, before, values, also_private=also_private)
