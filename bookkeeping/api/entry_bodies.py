"""An entry as a program sends it, with the keys and signs that it reads, and the ledger's values for it."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from bookkeeping.api.answering import Answers
from bookkeeping.api.errors import invalid
from bookkeeping.api.fields import MOST_LINES, Id, Memo, Number, Text, with_checked_numbers
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Category, Channel, Entry, Evidence, Kind, PaymentMethod
from bookkeeping.ledger.values import NEGATIVE_KINDS, SIGNED_FIELDS, EntryValues
from bookkeeping.sales.services import day_sale
from extraction.schema import AdjustmentKind
from extraction.schema.base import SignedWon
from extraction.schema.v3 import Quantity
from extraction.schema.v4 import CurrencyCode, ForeignAmount

_LEFT_OUT: Any = None  # the default of a key that may be left out, but may not be null

Clock = Annotated[str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", description="HH:MM.")]
Ignored = Annotated[
    Any, Field(description="Set by the server, and ignored here.", json_schema_extra={"readOnly": True})
]


class GivenLine(BaseModel):
    """Its amounts are as on the paper: a refund's items are positive, and a discount is negative."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["item"] | AdjustmentKind = "item"
    name: Text = ""
    quantity: Quantity | None = None
    unit_price_krw: SignedWon | None = None
    amount_krw: SignedWon
    tax_free: StrictBool = False
    account: Account | Literal[""] = Field("", description="Empty for the entry's own.")


class GivenEntry(Answers):
    kind: Kind = _LEFT_OUT
    purchased_on: date = _LEFT_OUT
    purchased_time: Clock | None = None
    total_krw: SignedWon = _LEFT_OUT
    supply_krw: SignedWon | None = None
    vat_krw: SignedWon | None = None
    tax_free_krw: SignedWon | None = None
    exempt_is_food: StrictBool | None = None
    merchant: Text = _LEFT_OUT
    business_number: Number = _LEFT_OUT
    category: Category = _LEFT_OUT
    account: Account | Literal[""] = Field(_LEFT_OUT, description="If empty, the ledger chooses.")
    channel: Channel | Literal[""] = _LEFT_OUT
    is_month_total: StrictBool = _LEFT_OUT
    payment_method: PaymentMethod | Literal[""] = _LEFT_OUT
    evidence: Evidence = _LEFT_OUT
    approval_number: Number = _LEFT_OUT
    original_approval_number: Number = _LEFT_OUT
    card_last4: Number = _LEFT_OUT
    memo: Memo = _LEFT_OUT
    currency: CurrencyCode | Literal[""] = _LEFT_OUT
    foreign_total: ForeignAmount | Literal[""] = _LEFT_OUT
    lines: list[GivenLine] = Field(_LEFT_OUT, max_length=MOST_LINES)
    refund_of_id: Id | None = None

    id: Ignored = None
    revision: Ignored = None
    created_at: Ignored = None
    basis: Ignored = None
    is_void: Ignored = None
    is_account_guessed: Ignored = None
    covered_by_id: Ignored = None
    parts: Ignored = None
    receipt_ids: Ignored = None

    def _given(self) -> dict[str, Any]:
        """Those of the ledger's values that were sent."""
        return self.model_dump(mode="json", include=self.model_fields_set & EntryValues.model_fields.keys())


class NewEntry(GivenEntry):
    """The amounts of a refund or a cancelled sale are negative."""

    kind: Kind
    purchased_on: date
    total_krw: SignedWon

    def values(self) -> EntryValues:
        given = self._given()
        _require_signs(given)
        values = EntryValues.model_validate(_unsigned(with_checked_numbers(given)))
        _require_sale_for_its_keys(values)
        if values.is_sale and not values.is_month_total and "evidence" not in given:
            return values.but(evidence=day_sale(self.purchased_on, values.channel, self.total_krw).evidence)
        return values


class EntryChange(GivenEntry):
    """Only the keys that differ from the entry count as changed, so it can be sent back whole."""

    revision: Id | None = Field(None, description="The one that was seen. 409 if the entry has changed since.")
    reason: Text = Field("", description="Kept in the entry's history.")

    def applied_to(self, entry: Entry, shown: Mapping[str, Any]) -> EntryValues:
        """``shown`` is the entry as a program reads it."""
        given = self._given()
        _require_signs({"kind": entry.kind, "total_krw": entry.total_krw} | given)
        changes = {name: value for name, value in given.items() if value != shown[name]}
        if {entry.kind, changes.get("kind")} == {Kind.PURCHASE, Kind.ASSET}:
            changes.setdefault("account", "")  # the account makes the kind, so the old one would undo the change
        values = entry.values.but(**_unsigned(with_checked_numbers(changes)))
        if values.is_sale == entry.is_sale:  # otherwise the ledger says why not
            _require_sale_for_its_keys(values)
        return values


def _require_signs(fields: Mapping[str, Any]) -> None:
    kind = fields["kind"]
    sign = -1 if kind in NEGATIVE_KINDS else 1
    if wrong := [name for name in SIGNED_FIELDS if (fields.get(name) or 0) * sign < 0]:
        message = f"The amounts of kind `{kind}` are {'negative' if sign < 0 else 'positive'}."
        raise invalid(*((name, message) for name in wrong))


def _unsigned(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {name: abs(fields[name]) for name in SIGNED_FIELDS if fields.get(name)}


def _require_sale_for_its_keys(values: EntryValues) -> None:
    if values.channel and not values.is_sale:
        raise invalid(("channel", "Only a sale or a cancelled sale has a channel."))
    if values.is_month_total and values.kind != "sale":
        raise invalid(("is_month_total", "Only a sale can be a month's total."))
