"""A staff form that was sent after someone else had dealt with its receipt: what happened, and what was typed."""

from dataclasses import dataclass
from typing import NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from bookkeeping.ledger.forms import EntryForm
from bookkeeping.ledger.models import Revision
from bookkeeping.receipts.models import Closed, Receipt


class Typed(NamedTuple):
    label: str
    text: str


@dataclass(frozen=True)
class Overtaken:
    cause: str
    last_revision: Revision | None
    typed: list[Typed]


def overtaken(receipt: Receipt, data: QueryDict) -> Overtaken | None:
    """None if the receipt is still as the form showed it."""
    cause = _cause(receipt, data)
    if cause is None:
        return None
    last_revision = receipt.entry.revisions.order_by("number").last() if receipt.entry else None
    return Overtaken(cause, last_revision, _typed(receipt, data))


def _cause(receipt: Receipt, data: QueryDict) -> str | None:
    if receipt.closed_as:
        return _closing(Closed(receipt.closed_as))
    if receipt.is_in_progress:
        return _("Someone asked for a new reading of this receipt while you had it open.")
    entry = receipt.entry
    is_correction = "seen_revision" in data
    if not is_correction:
        return _("This receipt was posted while you had it open.") if entry else None
    if entry is None or data.get("seen_entry", str(entry.pk)) != str(entry.pk):
        return _("This receipt was taken from its entry while you had it open.")
    if data["seen_revision"] != str(entry.revision):
        return _("This receipt's entry was changed while you had it open.")
    return None


def _closing(closed_as: Closed) -> str:
    return {
        Closed.DISCARDED: _("Someone set this receipt aside while you had it open."),
        Closed.VOIDED: _("Someone voided this receipt's entry while you had it open."),
        Closed.REPLACED: _("Someone replaced this receipt with a new photo while you had it open."),
        Closed.SPLIT: _("Someone split this file into several receipts while you had it open."),
        Closed.JOINED: _("Someone joined this photo with others while you had it open."),
    }[closed_as]


def _typed(receipt: Receipt, data: QueryDict) -> list[Typed]:
    """As it was sent, valid or not, so that it can be copied."""
    form = EntryForm(data, shop=receipt.shop)
    rows = [Typed(str(field.label), _text(field)) for field in (*form.main_fields, *form.other_fields)]
    for line in form.lines:
        texts = [_text(line[name]) for name in ("name", "quantity", "amount_krw", "account")]
        rows.append(Typed(_("Item"), " · ".join(filter(None, texts))))
    rows.append(Typed(_("Reason for the change"), str(data.get("reason", ""))))
    return [row for row in rows if row.text]


def _text(field: forms.BoundField) -> str:
    sent = str(field.data or "")
    if sent and field.widget_type == "select":
        return next((str(option.choice_label) for option in field if option.data["selected"]), sent)
    return sent
