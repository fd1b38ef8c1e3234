"""The one form behind confirming, typing in and correcting an entry."""

from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import (
    BusinessNumberField,
    CurrencyField,
    ForeignAmountField,
    RecentDayField,
    TextField,
    WonField,
    YesNoField,
)
from bookkeeping.ledger.accounts import SPENDING, Flow, account_choices
from bookkeeping.ledger.models import Category, Channel, Entry, Evidence, Kind, PaymentMethod
from bookkeeping.ledger.values import FOREIGN_FIELDS, SIGNED_FIELDS, EntryValues, Line
from bookkeeping.shops.models import Shop
from extraction import validation

_LINE_KINDS = [(kind, kind) for kind in ("item", "discount", "fee", "deposit", "rounding", "tax")]
_MOST_LINES = 500


class LineForm(forms.Form):
    kind = forms.ChoiceField(choices=_LINE_KINDS, required=False, widget=forms.HiddenInput)
    name = TextField(max_length=200, required=False, widget=forms.TextInput({"aria-label": _("Item")}))
    quantity = forms.FloatField(
        min_value=0, required=False, widget=forms.TextInput({"aria-label": _("Qty"), "inputmode": "decimal"})
    )
    unit_price_krw = WonField(required=False, widget=forms.HiddenInput)
    # No numeric keypad here: a phone's has no minus sign for a discount.
    amount_krw = WonField(required=False, widget=forms.TextInput({"aria-label": _("Amount"), "class": "won"}))
    tax_free = forms.BooleanField(required=False)
    account = forms.ChoiceField(
        choices=[("", _("The entry's account")), *account_choices(*SPENDING)],
        required=False,
        widget=forms.Select({"aria-label": _("This item's account")}),
    )

    def clean(self) -> None:
        if self.cleaned_data.get("name") and self.cleaned_data.get("amount_krw", 0) is None:
            self.add_error("amount_krw", _("Enter this line's amount, or remove the line."))

    def line(self) -> Line | None:
        """None for a line that was left empty or removed."""
        if self.cleaned_data.get("amount_krw") is None:
            return None
        return Line.model_validate(self.cleaned_data | {"kind": self.cleaned_data["kind"] or "item"})


LineFormSet = forms.formset_factory(LineForm, extra=0, max_num=_MOST_LINES, validate_max=True)


class EntryForm(forms.Form):
    total_krw = WonField()
    purchased_on = RecentDayField()
    merchant = TextField(max_length=200, required=False)
    # An asset account is what makes a purchase an asset.
    kind = forms.ChoiceField(
        choices=[(each, each.label) for each in (Kind.PURCHASE, Kind.REFUND)], initial=Kind.PURCHASE
    )
    account = forms.ChoiceField(choices=[("", _("Choose for me")), *account_choices(*SPENDING)], required=False)
    category = forms.ChoiceField(choices=Category.choices, initial=Category.OTHER)
    payment_method = forms.ChoiceField(choices=[("", _("Not shown")), *PaymentMethod.choices], required=False)
    vat_krw = WonField(required=False)
    supply_krw = WonField(required=False)
    tax_free_krw = WonField(required=False)
    evidence = forms.ChoiceField(choices=Evidence.choices, initial=Evidence.PLAIN)
    business_number = BusinessNumberField(required=False)
    purchased_time = forms.TimeField(
        required=False,
        input_formats=["%H:%M", "%H:%M:%S", "%H%M", "%H.%M"],
        widget=forms.TimeInput({"placeholder": "HH:MM"}, format="%H:%M"),
    )
    approval_number = TextField(max_length=40, required=False)
    original_approval_number = TextField(max_length=40, required=False)
    card_last4 = forms.RegexField(r"^[0-9]{4}$", required=False, strip=True)
    memo = TextField(max_length=500, required=False)
    currency = CurrencyField(required=False)
    foreign_total = ForeignAmountField(required=False)
    exempt_is_food = YesNoField()
    vehicle_id = forms.TypedChoiceField(label=_("Vehicle"), coerce=int, empty_value=None, required=False)
    remember = forms.BooleanField(
        label=_("If I changed the name or the account, use it for this seller from now on"),
        required=False,
        initial=True,
    )
    always_private = forms.BooleanField(label=_("This seller is always private spending"), required=False)

    TOLERANCE_KRW = validation.TOLERANCE_KRW
    MAIN: tuple[str, ...] = ("total_krw", "purchased_on", "merchant", "kind", "account", "vat_krw", "evidence")
    NEGATIVE = Kind.REFUND

    def __init__(
        self, data: QueryDict | None = None, *, initial: dict[str, Any] | None = None, shop: Shop | None = None
    ) -> None:
        super().__init__(data, initial=initial)
        fields: dict[str, Any] = self.fields
        if vehicles := list(shop.vehicles.values_list("pk", "name")) if shop else []:
            fields["vehicle_id"].choices = [("", "–"), *vehicles]
        else:
            del fields["vehicle_id"]
        for name in EntryValues.model_fields.keys() & self.fields.keys():
            self.fields[name].label = Entry._meta.get_field(name).verbose_name  # type: ignore[union-attr]
        shown = [line | {"quantity": _spell(line["quantity"])} for line in self.initial.get("lines", [])]
        self.lines = LineFormSet(data, prefix="lines", initial=shown if data is None else None)

    @cached_property
    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.MAIN]

    @cached_property
    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in EntryValues.model_fields if name in self.fields and name not in self.MAIN]

    @property
    def other_fields_have_errors(self) -> bool:
        return any(field.errors for field in self.other_fields)

    @property
    def is_split(self) -> bool:
        return any(line["account"].value() for line in self.lines)

    def clean(self) -> None:
        if self.cleaned_data.get("total_krw", 0) < 0:
            self.cleaned_data["kind"] = self.NEGATIVE.value
        for name in SIGNED_FIELDS:
            if (self.cleaned_data.get(name) or 0) < 0 and self.cleaned_data.get("kind") != self.NEGATIVE:
                self.add_error(name, _("Only a refund can have a negative amount."))

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.lines.is_valid()])

    def values(self) -> EntryValues:
        typed = {name: value for name, value in self.cleaned_data.items() if name in EntryValues.model_fields}
        unsigned = {name: abs(typed[name]) for name in SIGNED_FIELDS if typed.get(name)}
        lines = [line for form in self.lines if (line := form.line())]
        if "was_split" in self.data and "split" not in self.data:
            lines = [line.model_copy(update={"account": ""}) for line in lines]
        not_on_the_form = {name: value for name, value in self.initial.items() if name in EntryValues.model_fields}
        return EntryValues.model_validate(not_on_the_form | typed | unsigned | {"lines": lines})


class CorrectionForm(EntryForm):
    seen_revision = forms.IntegerField(widget=forms.HiddenInput)
    reason = TextField(label=_("Reason for the change"), max_length=200, required=False)

    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        initial = entry.values.model_dump() | {"seen_revision": entry.revision}
        if entry.kind == Kind.ASSET:
            initial["kind"] = Kind.PURCHASE.value
        super().__init__(data, initial=initial, shop=entry.shop)
        cast(RecentDayField, self.fields["purchased_on"]).stored_day = entry.purchased_on

    def change(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("seen_revision", "reason")}


class SaleCorrectionForm(CorrectionForm):
    kind = forms.ChoiceField(choices=[(each, each.label) for each in (Kind.SALE, Kind.SALE_REFUND)])
    account = forms.ChoiceField(choices=account_choices(Flow.INCOME))
    channel = forms.ChoiceField(choices=Channel.choices)

    MAIN = ("total_krw", "purchased_on", "channel", "kind", "account", "tax_free_krw")
    NEGATIVE = Kind.SALE_REFUND

    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        super().__init__(data, entry)
        for name in (
            "category",
            "exempt_is_food",
            "vehicle_id",
            "remember",
            "always_private",
            "supply_krw",
            "card_last4",
            *FOREIGN_FIELDS,
        ):
            self.fields.pop(name, None)
        self.fields["merchant"].label = _("Customer")


def correction_form(data: QueryDict | None, entry: Entry) -> CorrectionForm:
    return SaleCorrectionForm(data, entry) if entry.is_sale else CorrectionForm(data, entry)


class VoidForm(forms.Form):
    reason = TextField(label=_("Reason for voiding"), max_length=200, required=False)


def _spell(quantity: float | None) -> str:
    return "" if quantity is None else str(quantity).removesuffix(".0")
