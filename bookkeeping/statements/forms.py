from collections.abc import Sequence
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
from extraction.statements import amounts, labels
from extraction.statements.layouts import columns_of

__all__ = ["BookingForm", "MappingForm", "MonthForm", "MonthlySalesForm", "YearForm"]  # the months' were released here

_ROLES = {
    "date": _("Date"),
    "amount": _("Amount, VAT included"),
    "withdrawal": _("Money out"),
    "deposit": _("Money in"),
    "merchant": _("Seller or other party"),
    "time": _("Time"),
    "balance": _("Balance after it"),
    "method": _("How the money moved"),
    "business_number": _("Business number"),
    "approval_number": _("Approval or order number"),
    "vat": _("VAT"),
    "status": _("Column that marks cancellations"),
    "fee": _("Fee already taken off the amount"),
}
_OF_ANY_LIST = ("date", "amount", "merchant")
_OF_A_BANK = ("withdrawal", "deposit", "time", "balance", "method")
_YEARS_OFFERED = 7  # the books are kept for five years after their return
_SOURCES = (Source.CARD, Source.CASH_RECEIPT, Source.INVOICE)


class MappingForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What is this list?"),
        choices=[
            ("", "–"),
            (Source.BANK.value, Source.BANK.label),
            (_("Purchases"), [(each.value, each.label) for each in _SOURCES]),
            (_("Sales"), [(f"sales:{each.value}", each.label) for each in Channel]),
        ],
    )

    def __init__(
        self,
        data: QueryDict | None,
        header: list[str],
        earlier: parsing.Mapping | None,
        lines: Sequence[Sequence[str]] = (),
    ) -> None:
        """``lines`` are some of those under the header."""
        of_a_bank = labels.find([labels.spellings(cell) for cell in header], labels.BANKS)
        initial: dict[str, Any] = dict(earlier.columns if earlier else of_a_bank | columns_of(header))
        if earlier:
            initial["kind"] = f"sales:{earlier.channel}" if earlier.channel else earlier.source
        super().__init__(data, initial=initial)
        self.header = header
        self._lines = lines
        choices = [("", "–"), *((index, cell) for index, cell in enumerate(header) if cell)]
        for role, label in _ROLES.items():
            self.fields[role] = forms.TypedChoiceField(
                label=label, choices=choices, coerce=int, empty_value=None, required=role == "date"
            )
        self.fields["fee"].help_text = _("Sales are booked before fees. Choose this only if the amount is a payout.")
        self.fields["amount"].help_text = _("For a bank list: only if one column has both, with money out negative.")

    def clean(self) -> None:
        chosen = self._columns()
        if len(set(chosen.values())) < len(chosen):
            raise forms.ValidationError(_("One column is chosen twice."))
        kind = self.cleaned_data.get("kind", "sales")
        if kind == Source.BANK:
            self._clean_bank(chosen)
            return
        if "amount" not in chosen:
            self.add_error("amount", self.fields["amount"].error_messages["required"])
        if not kind.startswith("sales"):
            if "merchant" not in chosen:
                self.add_error("merchant", _("A list of purchases needs a seller."))
            if "fee" in chosen:
                self.add_error("fee", _("Only a list of sales has a fee."))

    def _clean_bank(self, chosen: dict[str, int]) -> None:
        if "merchant" not in chosen:
            self.add_error("merchant", _("A bank list needs the other party's name."))
        has_sides = "withdrawal" in chosen or "deposit" in chosen
        if has_sides == ("amount" in chosen):
            self.add_error("amount", _("Choose the columns of money out and money in, or else one signed amount."))
        elif "amount" in chosen and self._lines and not self._has_negative(chosen["amount"]):
            self.add_error(
                "amount", _("Nothing in this column is negative, so it cannot tell money out from money in.")
            )

    def _has_negative(self, column: int) -> bool:
        return any((amounts.optional(line[column]) or 0) < 0 for line in self._lines if column < len(line))

    def mapping(self) -> parsing.Mapping:
        source, _colon, channel = self.cleaned_data["kind"].partition(":")
        columns = self._columns()
        if source == Source.BANK and "amount" in columns:
            columns["deposit"] = columns.pop("amount")  # a negative deposit is a withdrawal
        return parsing.Mapping(
            signature=parsing.signature(self.header),
            source=source,
            channel=channel,
            columns=columns,
            overrides_layout=True,
        )

    def _columns(self) -> dict[str, int]:
        """The page hides the roles that this kind of list lacks, so what they hold is passed over."""
        is_bank = self.cleaned_data.get("kind") == Source.BANK
        roles = [role for role in _ROLES if role in _OF_ANY_LIST or (role in _OF_A_BANK) == is_bank]
        return {role: index for role in roles if (index := self.cleaned_data.get(role)) is not None}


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
