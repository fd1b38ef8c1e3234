"""Posting a program's document through the confirmation screen's own form and checks."""

from collections.abc import Collection
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from bookkeeping.api.errors import ApiError, Detail, invalid
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.forms import EntryForm
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import checks, drafts, posting, questions
from bookkeeping.receipts.confirmation import Confirmation
from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import User
from extraction.findings import Finding
from extraction.schema import ReceiptV2, ReceiptV3

_NEEDED = ("total_krw", "purchased_on")


def confirm(
    receipt: Receipt, document: ReceiptV2 | ReceiptV3, *, user: User, answered: Collection[str], account: str, memo: str
) -> Entry:
    if not receipt.is_waiting:
        raise RefusedError(_("This receipt is being read, or has already been dealt with."))
    if missing := [name for name in _NEEDED if getattr(document, name) is None]:
        raise invalid(*((f"receipt.{name}", "An entry needs this.") for name in missing))
    screen = Confirmation(receipt, None)
    fields = _fields(document, screen) | {"account": account, "memo": memo}
    confirmation = Confirmation(receipt, _as_typed(fields, answered))
    if not confirmation.form.is_valid():
        raise invalid(*_problems(confirmation.form))
    values = confirmation.form.values()
    doubts = [*_standing(screen, document), *checks.against_the_books(receipt, values), *checks.of_typed_values(values)]
    if not receipt.needs_splitting:  # no answer helps there, and saving says why
        _ask(doubts, answered)
    if entry := confirmation.save(user):
        return entry
    if confirmation.asks_again:  # the books changed meanwhile
        _ask(confirmation.doubts, answered)
    raise RefusedError(" ".join(map(str, confirmation.form.non_field_errors())))


def _fields(document: ReceiptV2 | ReceiptV3, screen: Confirmation) -> dict[str, Any]:
    """What version 2 cannot say stays as it was read: the check for duplicates needs it."""
    if isinstance(document, ReceiptV3):
        return drafts.draft(document)
    shown = {"kind": "purchase", "evidence": "plain", "lines": [], **screen.form.initial}
    if shown["kind"] == "refund" or any(doubt.code == "kind_unclear" for doubt in screen.doubts):
        raise ApiError(409, "refund_needs_v3", "This may be a refund, which schema version 2 cannot express.")
    return shown | document.model_dump(include={*_NEEDED, "category"})


def _as_typed(fields: dict[str, Any], answered: Collection[str]) -> QueryDict:
    lines = fields.pop("lines")
    fields |= {"lines-TOTAL_FORMS": len(lines), "lines-INITIAL_FORMS": 0}
    fields |= {f"lines-{at}-{name}": value for at, line in enumerate(lines) for name, value in line.items()}
    data = QueryDict(mutable=True)
    data.update({name: str(value) for name, value in fields.items() if value is not None})
    data.setlist("answered", list(answered))
    return data


def _problems(form: EntryForm) -> list[tuple[str, str]]:
    errors = [*form.errors.items(), ("items", form.lines.non_form_errors())]
    errors += [("items", messages) for line in form.lines for messages in line.errors.values()]
    return [
        (name if name in ("account", "memo") else f"receipt.{name}", str(message))
        for name, messages in errors
        for message in messages
    ]


def _standing(screen: Confirmation, document: ReceiptV2 | ReceiptV3) -> list[Finding]:
    """A person sees the paper's doubts above the form. A program shows that it did by a change or an answer."""
    read = screen.receipt.reading.result.receipt if screen.receipt.reading else document
    changed = {name for name, value in document if value != getattr(read, name)}
    from_paper = [doubt for doubt in screen.doubts if doubt.code not in checks.CATALOGUE]
    return [doubt for doubt in from_paper if not changed & questions.fields_in_doubt([doubt])]


def _ask(doubts: list[Finding], answered: Collection[str]) -> None:
    asked = {key: doubt for doubt in doubts if (key := posting.answer_key(doubt)) not in answered}
    if asked:
        details = [Detail.model_validate(doubt.public() | {"answer": key}) for key, doubt in asked.items()]
        raise ApiError(409, "unanswered", "Correct the document, or list each `answer` in `answered`.", details)
