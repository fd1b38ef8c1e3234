from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.accounts import Account, Flow, flow_of
from bookkeeping.ledger.models import Channel
from bookkeeping.sales.forms import MonthForm, MonthlySalesForm
from bookkeeping.statements import parsing
from bookkeeping.statements.models import Source
from extraction.statements.layouts import columns_of

__all__ = ["BookingForm", "MappingForm", "MonthForm", "MonthlySalesForm", "YearForm"]  # the months' were released here

_ROLES = {
    "date": _("Date"),
    "amount": _("Amount, VAT included"),
    "merchant": _("Seller"),
    "business_number": _("Business number"),
    "approval_number": _("Approval or order number"),
    "vat": _("VAT"),
    "status": _("Column that marks cancellations"),
    "fee": _("Fee already taken off the amount"),
}
_YEARS_OFFERED = 7  # the books are kept for five years after their return
_SOURCES = (Source.CARD, Source.CASH_RECEIPT, Source.INVOICE)


class MappingForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What is this list?"),
        choices=[
            ("", "–"),
            (_("Purchases"), [(each.value, each.label) for each in _SOURCES]),
            (_("Sales"), [(f"sales:{each.value}", each.label) for each in Channel]),
        ],
    )

    def __init__(self, data: QueryDict | None, header: list[str], earlier: parsing.Mapping | None) -> None:
        initial: dict[str, Any] = dict(earlier.columns if earlier else columns_of(header))
        if earlier:
            initial["kind"] = f"sales:{earlier.channel}" if earlier.channel else earlier.source
        super().__init__(data, initial=initial)
        self.header = header
        choices = [("", "–"), *((index, cell) for index, cell in enumerate(header) if cell)]
        for role, label in _ROLES.items():
            self.fields[role] = forms.TypedChoiceField(
                label=label, choices=choices, coerce=int, empty_value=None, required=role in ("date", "amount")
            )
        self.fields["fee"].help_text = _("Sales are booked before fees. Choose this only if the amount is a payout.")

    def clean(self) -> None:
        chosen = self._columns()
        if len(set(chosen.values())) < len(chosen):
            raise forms.ValidationError(_("One column is chosen twice."))
        if not self.cleaned_data.get("kind", "sales").startswith("sales"):
            if "merchant" not in chosen:
                self.add_error("merchant", _("A list of purchases needs a seller."))
            if "fee" in chosen:
                self.add_error("fee", _("Only a list of sales has a fee."))

    def mapping(self) -> parsing.Mapping:
        source, _colon, channel = self.cleaned_data["kind"].partition(":")
        signature = parsing.signature(self.header)
        return parsing.Mapping(signature=signature, source=source, channel=channel, columns=self._columns())

    def _columns(self) -> dict[str, int]:
        return {role: index for role in _ROLES if (index := self.cleaned_data.get(role)) is not None}


class YearForm(forms.Form):
    year = forms.TypedChoiceField(label=_("The year of the latest row"), choices=lambda: _recent_years(), coerce=int)


def _recent_years() -> list[tuple[int, str]]:
    this_year = timezone.localdate().year
    return [(year, str(year)) for year in range(this_year, this_year - _YEARS_OFFERED, -1)]


class BookingForm(forms.Form):
    account = forms.ChoiceField(
        required=False,
        choices=[
            ("", _("Choose the account by seller")),
            *((each.value, each.label) for each in Account if flow_of(each) != Flow.INCOME),
        ],
    )
