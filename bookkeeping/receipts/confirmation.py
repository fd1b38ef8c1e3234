"""The confirmation form's round trip, shared by the owner's screen and the staff page."""

from datetime import date
from typing import Any

from django.http import QueryDict

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import rules
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.forms import EntryForm
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import drafts, posting, questions
from bookkeeping.receipts.models import Receipt, Status
from bookkeeping.shops.models import User


class Confirmation:
    def __init__(self, receipt: Receipt, data: QueryDict | None) -> None:
        self.receipt = receipt
        self.answered = data.getlist("answered") if data else []
        self.form = EntryForm(data, initial=self._initial(), shop=receipt.shop)
        self.doubts = posting.open_doubts(receipt) if receipt.status == Status.CONFIRM else []
        self.asks_again = False

    def save(self, user: User) -> Entry | None:
        """None if the form has errors or new questions to show."""
        if not self.form.is_valid():
            return None
        try:
            return self._post(user)
        except posting.UnansweredError as unanswered:
            self.doubts, self.asks_again = unanswered.findings, True
        except RefusedError as refusal:
            self.form.add_error(None, str(refusal))
        return None

    def context(self) -> dict[str, Any]:
        return {
            "form": self.form,
            "questions": questions.ask(self.receipt, self.doubts, self.answered),
            "in_doubt": questions.fields_in_doubt(self.doubts),
            "asks_again": self.asks_again,
        }

    def _post(self, user: User) -> Entry:
        values = self.form.values()
        entry = posting.confirm(self.receipt, values, user=user, answered=self.answered)
        if self.form.cleaned_data["remember"] and not self.receipt.is_sample:
            shown = {name: self.form.initial.get(name, "") for name in ("merchant", "account", "business_number")}
            rules.learn(self.receipt.shop, values.but(**shown), values)
        return entry

    def _initial(self) -> dict[str, Any]:
        if self.receipt.reading is None:
            return {}
        result = self.receipt.reading.result
        initial = drafts.draft(result.receipt)
        if self.receipt.status != Status.CONFIRM and not result.items_clear:
            initial["lines"] = []  # half-read lines would only contradict the total that is typed in
        if any(doubt.code == "foreign_currency" for doubt in self.receipt.doubts):
            initial |= {"total_krw": None, "supply_krw": None, "vat_krw": None, "tax_free_krw": None, "lines": []}
        if initial["kind"] == "purchase" and (initial["merchant"] or initial["business_number"]):
            read = EntryValues.model_validate(initial | {"total_krw": 0, "purchased_on": date.min})
            initial |= Defaults(self.receipt.shop).fill(read).model_dump(include={"merchant", "account"})
        return initial
