"""The forms around the ledger: its filters, bulk changes, rules and closing."""

from typing import Any

from django import forms
from django.core.validators import MinValueValidator
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import BusinessNumberField, DayField, TextField, WonField, YesNoField
from bookkeeping.ledger.accounts import SPENDING, Flow, account_choices
from bookkeeping.ledger.filtering import Filters, given
from bookkeeping.ledger.models import Channel, Evidence, Kind

_ACCOUNT = _("Ledger account")


class _OneOrMore(forms.Select):
    """A person picks one value, but a link may carry several."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [value for value in data.getlist(name) if value]


def _filter(label: Any, choices: list[Any]) -> forms.Field:
    return forms.MultipleChoiceField(label=label, choices=[("", _("All")), *choices], required=False, widget=_OneOrMore)


def _amount_bound(label: Any) -> forms.Field:
    unsigned = MinValueValidator(0, _("Leave out the minus sign. Refunds are found too."))
    return WonField(label=label, required=False, validators=[unsigned])


class FilterForm(forms.Form):
    q = TextField(max_length=200, required=False)
    start = DayField(label=_("First day"), required=False)
    end = DayField(label=_("Last day"), required=False)
    min_krw = _amount_bound(_("Smallest amount"))
    max_krw = _amount_bound(_("Largest amount"))
    flow = _filter(_("Group"), Flow.choices)
    account = _filter(_ACCOUNT, account_choices(*Flow))
    kind = _filter(_("Kind"), Kind.choices)
    evidence = _filter(_("Evidence"), Evidence.choices)
    channel = _filter(_("Sales channel"), Channel.choices)
    seller = BusinessNumberField(label=_("Business number"), required=False)
    card = forms.RegexField(r"^[0-9]{4}$", label=_("Card's last four digits"), required=False, strip=True)

    def clean(self) -> None:
        start = self.cleaned_data.get("start")
        end = self.cleaned_data.get("end")
        if start and end and start > end:
            self.add_error("end", _("The last day comes before the first."))
        min_krw = self.cleaned_data.get("min_krw")
        max_krw = self.cleaned_data.get("max_krw")
        if min_krw is not None and max_krw is not None and min_krw > max_krw:
            self.add_error("max_krw", _("The largest amount is below the smallest."))

    @property
    def narrowing_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "q"]

    @property
    def is_narrowed(self) -> bool:
        return any(field.value() for field in self.narrowing_fields)

    def filters(self) -> Filters | None:
        """None if nothing is asked for. A filter with an error is left out, and the page says so."""
        self.is_valid()
        asked = given(self.cleaned_data)
        return Filters(**asked) if asked else None


class BulkAccountForm(forms.Form):
    account = forms.ChoiceField(
        choices=[("", _("Change the account to…")), *account_choices(*SPENDING)],
        widget=forms.Select({"aria-label": _("Change the account to…")}),
    )
    everything = forms.BooleanField(required=False)
    remember = forms.BooleanField(required=False)


class RuleForm(forms.Form):
    business_number = BusinessNumberField(label=_("Business number"), required=False)
    read_name = TextField(
        label=_("Name as it is read"),
        max_length=200,
        required=False,
        help_text=_("Used when there is no business number."),
    )
    name = TextField(label=_("Name in the ledger"), max_length=200, required=False)
    account = forms.ChoiceField(
        label=_ACCOUNT, choices=[("", _("Choose for me")), *account_choices(Flow.EXPENSE, Flow.PRIVATE)], required=False
    )
    sells_exempt_food = YesNoField(label=_("Its exempt goods are food"))


class ClosingForm(forms.Form):
    start = DayField(label=_("First day"))
    end = DayField(label=_("Last day"))


class ReopeningForm(forms.Form):
    reason = TextField(label=_("Reason for reopening"), max_length=200, required=False)
